"""Dividing a corpus into shards of about equal size, each for one worker to read."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cooc.base.errors import DataError
from cooc.model.settings import Settings
from cooc.readers.opening import is_compressed
from cooc.readers.reading import kind_of
from cooc.readers.sources import Source

# The places at which a file may be cut, from the most frequent to the safest. A space must follow
# a visible character, so that a cut never falls in the middle of a blank line.
_BETWEEN_WORDS = re.compile(rb"\n|(?<=[A-Za-z0-9.]) ")
_LINE_END = re.compile(rb"\n")
_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")

_SEARCHED_BYTES = 2**22  # If there is no place to cut within so many, that cut is left out.
# In these, a byte's meaning depends on the bytes long before it.
_STATEFUL_ENCODINGS = ("utf-16", "utf-32", "utf-7", "iso2022", "hz")
# These look at nothing beyond one chunk of text between white space.
_CHUNK_TOKENIZERS = ("period", "words", "whitespace")


def as_shared(sources: list[Source]) -> list[Source]:
    """The same files by paths that hold in any working folder."""
    for source in sources:
        if source.size is None:
            raise DataError(f"Workers cannot read {source.name}. Save it on a shared file system.")
    return [source.absolute() for source in sources]


def cut_shards(sources: list[Source], size: int, settings: Settings) -> list[list[Source]]:
    """Small files share a shard of about `size` bytes, and a large one is cut into several."""
    shards: list[list[Source]] = [[]]
    filled = 0
    for whole in sources:
        for source in _byte_ranges(whole, size, settings):
            length = (source.stop or source.size or 0) - source.start
            if shards[-1] and (filled + length > size or source.start):
                shards.append([])
                filled = 0
            shards[-1].append(source)
            filled += length
    return shards


def _byte_ranges(source: Source, size: int, settings: Settings) -> Iterator[Source]:
    """Neighbours share the white space between them, so each sees what it begins or ends."""
    assert source.size is not None
    count = round(source.size / size)
    cut = _places_to_cut(settings)
    if count < 2 or cut is None or not _can_start_midway(source, settings):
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


def _places_to_cut(settings: Settings) -> re.Pattern[bytes] | None:
    """Windows are carried across a cut. Nothing else is, so nothing else may be in progress."""
    tokens, context, lists = settings.tokens, settings.context, settings.vocabulary
    if settings.reading.documents == "line":
        return _LINE_END
    if context.window == "whole" and context.boundary == "file":
        return None
    has_runs = any(" " in (entries or "") for entries in (lists.stopwords, lists.vocab))
    if has_runs or tokens.phrases or tokens.tokenizer not in _CHUNK_TOKENIZERS:
        return _BLANK_LINE
    if context.window == "whole" or context.boundary == "sentence":
        return _LINE_END if context.boundary == "line" else _BLANK_LINE
    return _BETWEEN_WORDS


def _can_start_midway(source: Source, settings: Settings) -> bool:
    encoding = settings.reading.encoding
    if encoding.startswith(_STATEFUL_ENCODINGS) or b"a \n".decode(encoding, "replace") != "a \n":
        return False
    return kind_of(source, settings.reading) == "text" and not is_compressed(source)
