"""Finding what to read, and opening it."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

from xopen import xopen

from cooc.base.arguments import StrPath
from cooc.base.errors import DataError, os_errors_as
from cooc.storage.output import is_own_output

STDIN = "-"
_BUNDLE = re.compile(rb"PK\x03\x04|.{257}ustar(\x00|  \x00)", re.DOTALL)


@dataclass(frozen=True)
class Source:
    """A file, a pipe or standard input; or the bytes `start:stop` of a plain file."""

    path: str
    size: int | None  # on disk; None for a stream
    start: int = 0
    stop: int | None = None
    file: str = ""  # the field `file`, which is the same on every system
    given: str | None = None  # the path as the user wrote it, once `path` is absolute

    @property
    def name(self) -> str:
        """What errors call it."""
        return "standard input" if self.path == STDIN else self.given or self.path

    def absolute(self) -> "Source":
        """The same source by a path that holds in any working folder, for a worker."""
        return replace(self, path=os.path.abspath(self.path), given=self.name)

    @property
    def identity(self) -> str | int:
        """What `os.stat` takes to find this source."""
        return 0 if self.path == STDIN else self.path

    def read(self, size: int) -> Iterator[tuple[bytes, int]]:
        """Decompressed pieces, each with how many bytes of the source itself it used up."""
        try:
            with ExitStack() as stack:
                raw = sys.stdin.buffer
                if self.path != STDIN:
                    raw = stack.enter_context(open(self.path, "rb", buffering=2**16))
                if self.stop is None:
                    stream, left = _unpacked(raw), sys.maxsize
                else:
                    stream, left = raw, self.stop - raw.seek(self.start)
                position = self.start
                while data := stream.read(min(size, left)):
                    if not position and _BUNDLE.match(data):
                        raise DataError(
                            f"{self.name} is a tar, zip or .npz archive, not text. To count the "
                            "files in one, unpack it and give the folder."
                        )
                    is_packed = stream is not raw and self.size is not None
                    used = raw.tell() - position if is_packed else len(data)
                    position, left = position + used, left - len(data)
                    yield data, used
        except (DataError, MemoryError):
            raise
        except Exception as error:  # Each decompressor has exceptions of its own.
            cause = getattr(error, "strerror", None) or f"it is cut off or damaged ({error})"
            raise DataError(f"Cannot read {self.name}: {cause}. Check that file.") from error


def _unpacked(raw: BinaryIO) -> Any:
    stream: Any = xopen(raw, "rb", threads=0)
    # Python's bz2 and lzma take a later stream that starts badly for the end, and so lose its text.
    if type(stream).__module__ in ("bz2", "lzma"):
        stream._buffer.raw._trailing_error = ()
    return stream


class Found(list[Source]):
    skipped = 0

    @property
    def sources(self) -> list[Source]:
        return list(self)


def find_sources(paths: Iterable[StrPath], exclude: Iterable[str] = ()) -> Found:
    """Every source under some paths, in reading order. A missing or unreadable one is an error."""
    found = Found()
    for path in map(os.fspath, paths):
        for source in _visit(path, ()):
            named = source.path == path
            file = os.path.basename(path) if named else os.path.relpath(source.path, path)
            found.append(replace(source, file=file.replace(os.sep, "/")))
    return found


def refuse_repeated_streams(sources: list[Source]) -> None:
    streams = [source.name for source in sources if source.size is None]
    if len(streams) > len(set(streams)):
        raise DataError(f"{max(streams, key=streams.count)} can be read only once. Name it once.")


def _visit(path: str, parents: tuple[tuple[int, int], ...]) -> Iterator[Source]:
    if path == STDIN:
        yield Source(path, None)
        return
    with os_errors_as(f"Cannot read {path}", "Check the path and its permissions."):
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            folder = status.st_dev, status.st_ino
            if folder not in parents:  # a link that loops back
                for name in sorted(os.listdir(path), key=os.fsencode):
                    if not name.startswith("."):
                        yield from _visit(os.path.join(path, name), (*parents, folder))
        elif stat.S_ISREG(status.st_mode):
            if not (parents and is_own_output(path, status.st_size)):
                os.close(os.open(path, os.O_RDONLY))
                yield Source(path, status.st_size)
        elif not parents:  # A pipe that is merely lying in a folder would block for ever.
            yield Source(path, None)
