"""Standard input and output that lose nothing, however the calling program has set them up.

Python's own streams can: an unbuffered one ignores a short write, as when a job is suspended and
resumed, and a buffered one gives up on a full non-blocking pipe.
"""

import errno
import io
import sys
import time
from typing import Any, TextIO

from cooc.base.errors import UsageError


def write_stdout(data: bytes | bytearray | memoryview) -> None:
    """Send all of these bytes to standard output now, unaltered."""
    if not hasattr(sys.stdout, "buffer"):
        raise UsageError("Standard output takes only text here. Name a file with -o.")
    sys.stdout.flush()
    _write_all(_raw(sys.stdout), data)


def read_stdin(size: int) -> bytes:
    """Up to `size` bytes, as soon as any have arrived. Only the end of the input gives none."""
    raw = _raw(sys.stdin)
    while (data := raw.read(size)) is None:
        _wait_for(readable=[raw], writable=[])
    return data


def lossless(stream: TextIO) -> TextIO:
    """The same stream as UTF-8 text with LF line ends, in which every write is whole."""
    return io.TextIOWrapper(
        _WholeWriter(stream), "utf-8", "backslashreplace", newline="\n", write_through=True
    )


class _WholeWriter(io.RawIOBase):
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream  # Dropping it would close the file.
        self._raw = _raw(stream)
        self.name = stream.name

    def fileno(self) -> int:
        return self._raw.fileno()

    def isatty(self) -> bool:
        return self._raw.isatty()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        _write_all(self._raw, data)
        return len(data)


def _raw(stream: TextIO) -> Any:
    """The layer that tells how much each call has really read or written."""
    return getattr(stream.buffer, "raw", stream.buffer)


def _write_all(raw: Any, data: bytes | bytearray | memoryview) -> None:
    rest = memoryview(data).cast("B") if len(data) else b""
    while rest:
        try:
            written = raw.write(rest)
        except OSError as error:
            if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for EPIPE
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
            raise
        if written:
            rest = rest[written:]
        else:
            _wait_for(readable=[], writable=[raw])


def _wait_for(readable: list[Any], writable: list[Any]) -> None:
    """Wait until a non-blocking stream is ready."""
    if sys.platform == "win32":  # whose `select` takes only sockets
        time.sleep(0.001)
    else:
        import select

        select.select(readable, writable, [])
