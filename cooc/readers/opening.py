"""The bytes of a source, decompressed: in order, or as a file that can be read in any order."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO

from cooc.base.choices import COMPRESSION_SUFFIXES
from cooc.base.errors import CoocError, DataError
from cooc.readers.compression import HEAD_BYTES, compression_of, decompress, window_size
from cooc.readers.sources import STDIN, Source
from cooc.runtime.budget import MIB, Scan
from cooc.runtime.resources import Resources

# The window of xz at its default level, and of zstd up to level 19. Even the smallest budget has
# this much for the reader.
_USUAL_WINDOW = 8 * MIB
# No file grows more than this when it is decompressed, and a window fills only as the text comes.
_BEST_RATIO = 2**15


class Input:
    """One source while it is being read."""

    def __init__(self, source: Source, resources: Resources) -> None:
        self.source = source
        self.used = 0  # how many bytes of the source itself have been read, for progress
        self._resources = resources

    def read(self, size: int) -> Iterator[bytes]:
        """Up to `size` bytes at a time."""
        source = self.source
        with damage_as_error(source), _open(source) as file:
            if source.start:
                file.seek(source.start)
            length = sys.maxsize if source.stop is None else source.stop - source.start

            def read(count: int) -> bytes:
                data = file.read(min(count, length - self.used))
                self.used += len(data)
                return data

            data = read(max(size, HEAD_BYTES))
            if source.stop is None and (compression := compression_of(data)):
                yield from decompress(compression, data, read, size, self._require_window)
                return
            if source.path.endswith(COMPRESSION_SUFFIXES):
                raise ValueError("it is not compressed as its name says")
            while data:
                yield data
                data = read(size)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """For formats whose index is at the end. A pipe or compressed file is copied first."""
        if is_seekable(self.source):
            with open(self.source.path, "rb") as file:
                yield file
            return
        from tempfile import TemporaryFile

        with TemporaryFile() as copy:
            copy.writelines(self.read(MIB))
            copy.seek(0)
            yield copy

    def require_memory(self, needed: int, reserved: int = 0) -> None:
        """Refuse a cost that could not be known, and so reserved, before the job started."""
        if needed > reserved:
            self._resources.reserve(0, f"Reading {self.source.name}", (Scan.READER, needed))

    def _require_window(self, window: int) -> None:
        if (needed := _filled(window, self.source)) > _USUAL_WINDOW:
            self.require_memory(needed, window_cost(self.source))


def _open(source: Source) -> AbstractContextManager[IO[bytes]]:
    if source.path == STDIN:
        return nullcontext(sys.stdin.buffer)
    # A pipe needs a buffer to give whole blocks. For a file, one only costs time to set up.
    return open(source.path, "rb", buffering=-1 if source.size is None else 0)


@contextmanager
def damage_as_error(source: Source, kind: str = "") -> Iterator[None]:
    """Wrap a library's work on a file. Each has exceptions of its own for a damaged one."""
    try:
        yield
    except (CoocError, MemoryError):
        raise
    except Exception as error:
        other = f", or is not {kind}" if kind else ""
        detail = " ".join(str(error).split())[:200] or type(error).__name__
        cause = getattr(error, "strerror", None) or f"it is cut off or damaged{other} ({detail})"
        raise DataError(f"Cannot read {source.name}: {cause}. Check that file.") from error


def is_compressed(source: Source) -> bool:
    """Whether a file is. A stream cannot be looked at in advance."""
    return compression_of(_head(source)) is not None


def is_seekable(source: Source) -> bool:
    return source.size is not None and not is_compressed(source)


def window_cost(source: Source) -> int:
    """The memory to reserve for a decompressor's window, if it is larger than usual."""
    # Looking into each of many small files would double the time that it takes to read them.
    if (source.size or 0) < MIB and not source.path.endswith(COMPRESSION_SUFFIXES):
        return 0
    head = _head(source)
    compression = compression_of(head)
    window = _filled(window_size(compression, head), source) if compression else 0
    return window if window > _USUAL_WINDOW else 0


def _filled(window: int, source: Source) -> int:
    return window if source.size is None else min(window, source.size * _BEST_RATIO)


def _head(source: Source) -> bytes:
    if source.size is None:
        return b""
    with damage_as_error(source), open(source.path, "rb", buffering=0) as file:
        return file.read(HEAD_BYTES)
