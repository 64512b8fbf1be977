"""Sources into blocks: UTF-8 of a bounded size that never ends inside a word or a CRLF."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from cooc.base.errors import DataError, UsageError
from cooc.model.settings import Settings
from cooc.readers.decoding import decode
from cooc.readers.sources import Source
from cooc.runtime.resources import Resources
from cooc.tokenizers import korean
from cooc.tokenizers.rules import SEPARATORS

MAX_CHUNK_BYTES = 2**20
"""The longest stretch without white space. A paragraph of Chinese is a thousandth of it."""

PADDING = b" " * 64  # Kernels read this far past the end of a text.
_SEPARATORS = [separator.encode() for separator in SEPARATORS]

Text = tuple[Source, Iterable[bytes]]


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The part of a block that comes from one source."""

    source: Source
    offset: int  # in the source
    start: int  # in the block


@dataclass(frozen=True)
class Block:
    text: bytearray  # the excerpts, joined by spaces and padded
    excerpts: list[Excerpt]


def chunk_too_long(source: Source) -> DataError:
    return DataError(
        f"{source.name} has more than {MAX_CHUNK_BYTES:,} bytes in a row with no white space, "
        "which is past the limit. Check that it is text, and put spaces or line ends in it."
    )


def read_texts(sources: list[Source], settings: Settings, resources: Resources) -> Iterator[Text]:
    """Each source as pieces of UTF-8."""
    sizes = [source.size for source in sources]
    total = None if None in sizes else sum(filter(None, sizes))
    done = 0

    def pieces(source: Source) -> Iterator[bytes]:
        nonlocal done
        for data, used in source.read(resources.block_bytes):
            done += used
            resources.progress("Reading", done, total)
            yield data

    for source in sources:
        # UTF-8 is decoded later, once for each distinct chunk.
        if settings.reading.encoding == "utf-8" and settings.tokens.tokenizer != "korean":
            yield source, pieces(source)
        else:
            yield _as_utf8(source, decode(pieces(source), source, settings), settings, resources)


def read_strings(lines: Iterable[str], settings: Settings, resources: Resources) -> Iterator[Text]:
    """Lines, with or without their line ends, as one source."""
    size = resources.block_bytes // 4

    def pieces() -> Iterator[str]:
        held = io.StringIO(newline=None)  # which makes every line end a line feed
        for line in lines:
            if not isinstance(line, str):
                raise UsageError(f"Each of lines= must be a string, not {type(line).__name__}.")
            held.write(line if line.endswith(("\n", "\r")) else line + "\n")
            if held.tell() > size:
                held.seek(0)
                yield from iter(partial(held.read, size), "")
                held = io.StringIO(newline=None)
        yield held.getvalue()

    yield _as_utf8(Source("lines", None), pieces(), settings, resources)


def _as_utf8(source: Source, text: Iterator[str], settings: Settings, resources: Resources) -> Text:
    pieces: Iterator[bytes] = (piece.encode(errors="surrogatepass") for piece in text)
    if settings.tokens.tokenizer == "korean":
        pieces = _cut_between_words(pieces, source, korean.PIECE_BYTES)
        pieces = korean.space_morphemes(pieces, settings, resources.threads)
    return source, pieces


def pack_blocks(texts: Iterable[Text], size: int) -> Iterator[Block]:
    """Small files share a block, so that ten thousand of them cost little more than one."""
    parts: list[bytes] = []
    excerpts: list[Excerpt] = []
    filled = 0
    for source, pieces in texts:
        offset = source.start
        for part in _cut_between_words(pieces, source, size):
            parts.append(part)
            excerpts.append(Excerpt(source, offset, filled))
            offset, filled = offset + len(part), filled + len(part) + 1
            if filled >= size // 2:
                yield Block(bytearray(b" ").join([*parts, PADDING]), excerpts)
                parts, excerpts, filled = [], [], 0
    if parts:
        yield Block(bytearray(b" ").join([*parts, PADDING]), excerpts)


def _cut_between_words(pieces: Iterable[bytes], source: Source, size: int) -> Iterator[bytes]:
    held = b""
    for piece in pieces:
        held += piece
        if len(held) >= size // 2:
            cut = _after_last_separator(held)
            if len(held) - cut > MAX_CHUNK_BYTES + 3:  # A separator may be partly read.
                raise chunk_too_long(source)
            if cut:
                yield held[:cut]
                held = held[cut:]
    if held:
        yield held


def _after_last_separator(data: bytes) -> int:
    cut, stop = 0, len(data) - data.endswith(b"\r")  # A line feed may follow in the next piece.
    for separator in _SEPARATORS:
        if (found := data.rfind(separator, cut, stop)) >= 0:
            cut = found + len(separator)
    return cut
