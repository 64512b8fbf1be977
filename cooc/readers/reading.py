"""From sources and Python objects to batches of documents."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from cooc.base.arrays import offsets
from cooc.base.errors import UsageError
from cooc.model.documents import Documents, Tagged
from cooc.model.settings import ReadingSettings, Settings
from cooc.readers.cutting import cut_between_words
from cooc.readers.decoding import decode
from cooc.readers.plain import as_documents
from cooc.readers.sources import Source
from cooc.runtime.resources import Resources


class Matches:
    def __add__(self, other: "Matches") -> "Matches":
        return self

    def require_some(self, reading: ReadingSettings) -> None:
        pass


def kind_of(source: Source, reading: ReadingSettings) -> str:
    return "text"


def reading_cost(sources: Sequence[Source], reading: ReadingSettings) -> int:
    return 0


def read_sources(
    sources: Sequence[Source],
    reading: ReadingSettings,
    resources: Resources,
    with_fields: bool,
    matches: Matches | None = None,
) -> Iterator[Documents]:
    sizes = [source.size for source in sources]
    total = None if None in sizes else sum(filter(None, sizes))
    done = 0

    def read(source: Source) -> Iterator[bytes]:
        nonlocal done
        for data, used in source.read(resources.block_bytes):
            done += used
            resources.progress("Reading", done, total)
            yield data

    unchecked = (reading.encoding, reading.encoding_errors) == ("utf-8", "strict")
    for source in sources:
        data = read(source)
        if not unchecked:
            data = (text.encode() for text in decode(data, source, Settings(reading)))
        blocks = cut_between_words(data, resources.block_bytes, source.name)
        yield from as_documents(blocks, source, reading.documents == "line", unchecked)


def read_lines(
    lines: Iterable[str], reading: ReadingSettings, resources: Resources, with_fields: bool
) -> Iterator[Documents]:
    def data() -> Iterator[bytes]:
        for line in lines:
            if not isinstance(line, str):
                raise UsageError(f"Each of lines= must be a string, not {type(line).__name__}.")
            yield (line if line.endswith(("\n", "\r")) else line + "\n").encode()

    blocks = cut_between_words(data(), resources.block_bytes, "lines=")
    return as_documents(blocks, Source("lines", None, file="lines"), reading.documents == "line")


def read_documents(
    documents: Iterable[str | Sequence[str]],
    reading: ReadingSettings,
    resources: Resources,
    with_fields: bool,
) -> Iterator[Documents]:
    for row, document in enumerate(documents, 1):
        tagged = None
        if not isinstance(document, str):
            edges = offsets(np.array([len(word.encode()) + 1 for word in document], np.int64))
            tagged, document = Tagged(document, edges[:-1], edges[1:] - 1), " ".join(document)
        text = document.encode() + b"\n"
        yield Documents("documents", text, np.zeros(1, np.int64), np.array([row]), tagged=tagged)


def read_table(
    table: Any, reading: ReadingSettings, resources: Resources, with_fields: bool
) -> Iterator[Documents]:
    raise NotImplementedError
