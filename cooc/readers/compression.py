"""Compressed files: gz, bz2, xz and zst, each of one stream or of several in a row."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from cooc.base.records import record

HEAD_BYTES = 2**12
"""Enough of a stream to hold its header."""

_READ_BYTES = 2**16
_WINDOW_SIZES = [2**bits for bits in range(20, 32)]  # Both xz and zstd stop at 2 GiB.
_XZ_STATE_BYTES = 2**18  # what xz's decoder counts beside its window


@record
class Compression:
    signature: re.Pattern[bytes]
    # Makes an object like `lzma.LZMADecompressor`, which refuses a window above the given size.
    decompressor: Callable[[int], Any]


class _Gzip:
    """zlib's decompressor with the interface that the other three share."""

    def __init__(self, window: int) -> None:
        from zlib_ng import zlib_ng

        self._zlib = zlib_ng.decompressobj(16 + zlib_ng.MAX_WBITS)  # 16 asks for a gzip header
        self.needs_input, self.eof, self.unused_data = True, False, b""

    def decompress(self, data: bytes, size: int) -> bytes:
        result = self._zlib.decompress(self._zlib.unconsumed_tail + data, size)
        self.needs_input = len(result) < size
        self.eof, self.unused_data = self._zlib.eof, self._zlib.unused_data
        return result


def _bzip2(window: int) -> Any:
    import bz2

    return bz2.BZ2Decompressor()


def _xz(window: int) -> Any:
    import lzma

    return lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=window + _XZ_STATE_BYTES)


def _zstd(window: int) -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    limit: dict[int, int] = {zstd.DecompressionParameter.window_log_max: window.bit_length() - 1}
    return zstd.ZstdDecompressor(options=limit)


_COMPRESSIONS = (
    Compression(re.compile(rb"\x1f\x8b"), _Gzip),
    # Text can start with BZh, so the signature of the first block, or of the end, must follow.
    Compression(re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"), _bzip2),
    Compression(re.compile(rb"\xfd7zXZ\0"), _xz),
    # The second signature is that of a frame to skip, with which pzstd begins.
    Compression(re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"), _zstd),
)


def compression_of(head: bytes) -> Compression | None:
    return next((kind for kind in _COMPRESSIONS if kind.signature.match(head)), None)


def window_size(compression: Compression, head: bytes) -> int:
    """How much of its output a stream keeps in memory: the least limit that accepts its header."""
    for size in _WINDOW_SIZES:
        with suppress(Exception):  # Each library has exceptions of its own.
            compression.decompressor(size).decompress(head, 1)
            return size
    return _WINDOW_SIZES[0]  # It is damaged, which reading it will report.


def decompress(
    compression: Compression,
    head: bytes,
    read: Callable[[int], bytes],
    size: int,
    require_window: Callable[[int], None],
) -> Iterator[bytes]:
    """What `head` and the rest of a file hold, at most `size` bytes at a time.

    `bz2.open` and `lzma.open` take a later stream that starts badly for the end of the file, and
    so lose its text in silence. Here only zeros may lie between streams, as xz and tapes pad.
    """
    data = head
    while data := _next_stream(data, read):
        window = window_size(compression, data[:HEAD_BYTES])
        require_window(window)
        stream = compression.decompressor(window)
        while not stream.eof:
            if stream.needs_input and not data and not (data := read(_READ_BYTES)):
                raise EOFError("it ends inside a compressed stream")
            if result := stream.decompress(data, size):
                yield result
            data = b""
        data = stream.unused_data


def _next_stream(data: bytes, read: Callable[[int], bytes]) -> bytes:
    """The head of the next stream, past any padding. Empty at the end of the file."""
    while len(data := data.lstrip(b"\0")) < HEAD_BYTES and (more := read(_READ_BYTES)):
        data += more
    return data
