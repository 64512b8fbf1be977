"""Dividing a corpus into pieces of about equal size, each for one worker to read."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from xopen import xopen

from cooc.base.errors import DataError
from cooc.model.settings import Settings
from cooc.readers.sources import Source

_SEARCHED_BYTES = 2**22
# In these, a byte's meaning depends on the bytes long before it.
_STATEFUL_ENCODINGS = ("utf-16", "utf-32", "utf-7", "iso2022", "hz")


def as_shared(sources: list[Source]) -> list[Source]:
    """The same files by paths that hold in any working folder."""
    for source in sources:
        if source.size is None:
            raise DataError(f"Workers cannot read {source.name}. Save it on a shared file system.")
    return [replace(source, path=os.path.abspath(source.path)) for source in sources]


def cut_pieces(sources: list[Source], size: int, settings: Settings) -> list[list[Source]]:
    pieces: list[list[Source]] = [[]]
    filled = 0
    for source in sources:
        for stretch in _stretches(source, size, settings):
            length = (stretch.stop or stretch.size or 0) - stretch.start
            if pieces[-1] and (filled + length > size or stretch.start):
                pieces.append([])
                filled = 0
            pieces[-1].append(stretch)
            filled += length
    return pieces


def _stretches(source: Source, size: int, settings: Settings) -> Iterator[Source]:
    """Neighbours share the separator between them, so each can tell whether a line is blank."""
    assert source.size is not None
    count = round(source.size / size)
    if count < 2 or not _can_start_midway(source, settings):
        yield source
        return
    # Korean is analysed a line at a time. Other text may also be cut after a visible character.
    cut = re.compile(rb"\n" if settings.tokens.tokenizer == "korean" else rb"\n|(?<=[A-Za-z0-9.]) ")
    start = 0
    with open(source.path, "rb") as file:
        for share in range(1, count):
            near = file.seek(max(source.size * share // count, start + 1))
            if found := cut.search(file.read(_SEARCHED_BYTES)):
                yield replace(source, start=start, stop=near + found.end())
                start = near + found.start()
    yield replace(source, start=start, stop=source.size)


def _can_start_midway(source: Source, settings: Settings) -> bool:
    encoding = settings.reading.encoding
    if encoding.startswith(_STATEFUL_ENCODINGS) or b"a \n".decode(encoding, "replace") != "a \n":
        return False
    with open(source.path, "rb") as raw:
        return xopen(raw, "rb", threads=0) is raw  # not compressed
