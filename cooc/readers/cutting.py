"""Cutting UTF-8 into blocks between words, and finding its lines."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np

from cooc.base.arrays import I64
from cooc.base.errors import DataError

Item = TypeVar("Item")

SEPARATORS = (
    " \n\r\t\v\f\0\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
    "\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
)
"""White space: what `str.split` splits at, and NUL and the byte-order mark."""

WHITE_SPACE = re.compile(f"[{SEPARATORS}]+")

MAX_CHUNK_BYTES = 2**20
"""The longest run without white space. A paragraph of Chinese is a thousandth of it."""

_SEPARATORS = [separator.encode() for separator in SEPARATORS]
_ANY_SEPARATOR = re.compile(b"|".join(map(re.escape, _SEPARATORS)))
_LONGEST_SEPARATOR = 3  # bytes
_CR, _LF = b"\r\n"


def as_one_chunk(token: str) -> str:
    """`New_York` for ` New York`."""
    return WHITE_SPACE.sub("_", token.strip(SEPARATORS))


def cut_between_words(data: Iterable[bytes], size: int, name: str) -> Iterator[bytes]:
    """The same bytes, in blocks of about `size` that never end inside a word or a CRLF.

    With a size of 8, `hot te`, `a and m`, `ilk` becomes `hot `, `tea and `, `milk`.
    """
    held = b""
    for read in data:
        for start in range(0, len(read), size):
            held += read[start : start + size]
            if len(held) > MAX_CHUNK_BYTES:
                _refuse_long_chunk(held, name, complete=False)
            if len(held) >= size // 2 and (cut := _after_last_separator(held)):
                yield held[:cut]
                held = held[cut:]
    if held:
        _refuse_long_chunk(held, name, complete=True)
        yield held


def _refuse_long_chunk(data: bytes, name: str, complete: bool) -> None:
    """Only a chunk that lies across the limit's place in a block can be longer than the limit."""
    if len(data) <= MAX_CHUNK_BYTES:
        return
    start = _after_last_separator(data, MAX_CHUNK_BYTES)
    if following := _ANY_SEPARATOR.search(data, start):
        end = following.start()
    else:  # The last bytes may be the start of a separator.
        end = len(data) if complete else len(data) - (_LONGEST_SEPARATOR - 1)
    if end - start > MAX_CHUNK_BYTES:
        raise DataError(
            f"{name} has more than {MAX_CHUNK_BYTES:,} bytes in a row with no white space, "
            "which is past the limit. Check that it is text, and put spaces or line ends in it."
        )


def _after_last_separator(data: bytes, stop: int | None = None) -> int:
    if stop is None:
        stop = len(data) - data.endswith(b"\r")  # A line feed may follow.
    cut = 0
    for separator in _SEPARATORS:
        if (found := data.rfind(separator, cut, stop)) >= 0:
            cut = found + len(separator)
    return cut


def in_batches(
    items: Iterable[Item], size: int, size_of: Callable[[Any], int] = len
) -> Iterator[list[Item]]:
    """Consecutive items, in lists that end once their sizes add up to `size`."""
    batch, filled = [], 0
    for item in items:
        batch.append(item)
        filled += size_of(item) + 1  # so that empty items fill a batch too
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def line_starts(text: bytes) -> I64:
    """The place after each LF, CRLF or CR."""
    feeds = np.flatnonzero(np.frombuffer(text, np.uint8) == _LF)
    returns = _lone_returns(text)
    return (np.union1d(feeds, returns) if len(returns) else feeds) + 1


def split_lines(text: bytes) -> list[bytes]:
    """Lines with their line ends. `readlines` knows only LF, but is three times as fast."""
    return text.splitlines(True) if len(_lone_returns(text)) else io.BytesIO(text).readlines()


def count_line_ends(text: bytes) -> int:
    feeds = np.count_nonzero(np.frombuffer(text, np.uint8) == _LF)  # faster than `bytes.count`
    return int(feeds) + len(_lone_returns(text))


def _lone_returns(text: bytes) -> I64:
    """The place of each CR that is not part of a CRLF."""
    if b"\r" not in text:
        return np.zeros(0, np.int64)
    data = np.frombuffer(text, np.uint8)
    returns = np.flatnonzero(data == _CR)
    return returns[data.take(returns + 1, mode="clip") != _LF]
