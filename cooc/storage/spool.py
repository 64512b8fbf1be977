"""Arrays that wait in the temporary folder when memory cannot hold them."""

import os
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import IO, Any, Self

import numpy as np

from cooc.base.arrays import Array
from cooc.base.errors import DataError, os_errors_as


def temporary_folder() -> str | None:
    """The folder that TMPDIR names, or None for the system's own.

    Python would pass over a bad one in silence, and could fill a disk that the user meant to spare.
    """
    folder = os.environ.get("TMPDIR")
    if folder and not (os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)):
        raise DataError(
            f"TMPDIR is '{folder}', which is not a folder that can be written to. "
            "Make it one, or unset TMPDIR."
        )
    return folder or None


def temporary_errors() -> AbstractContextManager[None]:
    folder = os.environ.get("TMPDIR") or tempfile.tempdir or ""
    return os_errors_as(
        f"Cannot use the temporary folder {folder}".strip(),
        "Free some space, set TMPDIR to another folder, or raise --memory.",
    )


def append_to(file: IO[bytes], array: Array) -> None:
    with temporary_errors():
        file.write(array.data)
        file.flush()


def temporary_file() -> IO[bytes]:
    """A file with no name, which vanishes even if the process is killed."""
    with temporary_errors():
        return tempfile.TemporaryFile(dir=temporary_folder())


class Overflowing:
    """A store that opens a temporary file once it needs one, and closes it when its `with` ends."""

    def __init__(self) -> None:
        temporary_folder()  # A bad one is reported now, and not after an hour of work.
        self._file: IO[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            with temporary_errors():
                self._file.close()


class Spool(Overflowing):
    """A queue of arrays. The first `limit` bytes stay in memory and the rest go to disk."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self._room = limit
        self._held: deque[Array] = deque()
        self._spilled: list[tuple[int, np.dtype[Any]]] = []
        self._dtypes: set[np.dtype[Any]] = set()

    @property
    def dtype(self) -> np.dtype[Any]:
        """The narrowest type that holds every array."""
        return np.result_type(*self._dtypes)

    def append(self, array: Array) -> None:
        self._dtypes.add(array.dtype)
        self._room -= array.nbytes
        if self._room >= 0:
            self._held.append(array)
        else:
            self._file = self._file or temporary_file()
            append_to(self._file, array)
            self._spilled.append((len(array), array.dtype))

    def drain(self) -> Iterator[Array]:
        """Give up the arrays in order, once."""
        while self._held:
            yield self._held.popleft()
        if self._file:
            self._file.seek(0)
            for length, dtype in self._spilled:
                yield np.frombuffer(self._file.read(length * dtype.itemsize), dtype)
