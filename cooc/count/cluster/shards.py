"""Dividing a corpus into shards of about equal size, each for one worker to read."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cooc.base.errors import DataError
from cooc.model.settings import ReadingSettings, Settings
from cooc.readers.opening import is_compressed
from cooc.readers.reading import kind_of
from cooc.readers.sources import Source
from cooc.runtime.resources import Resources
from cooc.scan.pipeline import Pipeline
from cooc.tokenizers import tokenizer_for
from cooc.tokenizers.protocols import Tagger

# The places at which a file may be cut, from the most frequent to the safest. A space must follow
# a visible character, so that a cut never falls in the middle of a blank line.
_BETWEEN_WORDS = re.compile(rb"\n|(?<=[A-Za-z0-9.]) ")
_LINE_END = re.compile(rb"\n")
_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")

_SEARCHED_BYTES = 2**22  # If there is no place to cut within so many, that cut is left out.
# In these, a byte's meaning depends on the bytes long before it.
_STATEFUL_ENCODINGS = ("utf-16", "utf-32", "utf-7", "iso2022", "hz")


def as_shared(sources: list[Source]) -> list[Source]:
    """The same files by paths that hold in any working folder."""
    for source in sources:
        if source.size is None:
            raise DataError(f"Workers cannot read {source.name}. Save it on a shared file system.")
    return [source.absolute() for source in sources]


def cut_shards(
    sources: list[Source], size: int, settings: Settings, resources: Resources
) -> list[list[Source]]:
    """Small files share a shard of about `size` bytes, and a large one is cut into several."""
    cut = _places_to_cut(settings, resources)
    shards: list[list[Source]] = [[]]
    filled = 0
    for whole in sources:
        for source in _byte_ranges(whole, size, cut, settings.reading):
            length = (source.stop or source.size or 0) - source.start
            if shards[-1] and (filled + length > size or source.start):
                shards.append([])
                filled = 0
            shards[-1].append(source)
            filled += length
    return shards


def _byte_ranges(
    source: Source, size: int, cut: re.Pattern[bytes] | None, reading: ReadingSettings
) -> Iterator[Source]:
    """Neighbours share the white space between them, so each sees what it begins or ends."""
    assert source.size is not None
    count = round(source.size / size)
    if count < 2 or cut is None or not _can_start_midway(source, reading):
        yield source
        return
    start = stop = 0
    with open(source.path, "rb") as file:
        for number in range(1, count):
            near = file.seek(max(source.size * number // count, stop + 1))
            if found := cut.search(file.read(_SEARCHED_BYTES)):
                stop = near + found.end()
                yield replace(source, start=start, stop=stop)
                start = near + found.start()
    yield replace(source, start=start, stop=source.size)


def _places_to_cut(settings: Settings, resources: Resources) -> re.Pattern[bytes] | None:
    """Only sliding windows are carried across a cut. A unit, passage or phrase must end there."""
    if settings.reading.documents == "line":
        return _LINE_END
    is_whole, boundary = settings.context.window == "whole", settings.context.boundary
    if is_whole and boundary == "file":
        return None
    tokenizer = tokenizer_for(settings.tokens)
    if isinstance(tokenizer, Tagger):
        # Only the model could tell whether an entry has several tokens.
        lists = settings.tokens.phrases, settings.vocabulary.stopwords, settings.vocabulary.vocab
        goes_on = is_whole or any(lists)
        crosses_lines = tokenizer.joins_lines or (goes_on and boundary != "line")
        return _BLANK_LINE if crosses_lines else _LINE_END
    if is_whole or Pipeline(settings, resources).has_runs:
        return _LINE_END if boundary == "line" else _BLANK_LINE
    return _BETWEEN_WORDS


def _can_start_midway(source: Source, reading: ReadingSettings) -> bool:
    encoding = reading.encoding
    if encoding.startswith(_STATEFUL_ENCODINGS) or b"a \n".decode(encoding, "replace") != "a \n":
        return False
    return kind_of(source, reading) == "text" and not is_compressed(source)
