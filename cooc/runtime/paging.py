"""Reading files of any size through memory maps, without keeping them resident.

A map shows a file as it is now, and not as it was when it was checked. So a `Pager` also notices
when another program has overwritten or cut the file, before anything more is read from it.
"""

import mmap
import os
import sys
import threading
import weakref
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

import numpy as np

from cooc.base.arrays import Array
from cooc.base.errors import DataError
from cooc.runtime.budget import MIB
from cooc.runtime.files import reopen

_RESIDENT_BYTES = 32 * MIB  # part of the fixed costs in budget.py
_PAGE_BYTES = 8 * MIB
# The system may map 2 MiB around any byte that is read, and a read has two ends.
_BYTES_PER_READ = 4 * MIB
# An archive ends with the checksums of its members, so its end tells one archive from another.
_END_BYTES = 4096


class MappedFile:
    """A named file, which other programs can reach. It stays readable after `file` is closed."""

    def __init__(self, file: IO[bytes]) -> None:
        self.name = os.fsdecode(file.name)
        descriptor = reopen(file)
        weakref.finalize(self, os.close, descriptor)
        self.stream = open(descriptor, "rb", buffering=0, closefd=False)  # noqa: SIM115
        self._seeking = threading.Lock()
        status = os.fstat(descriptor)
        self.content = mmap.mmap(descriptor, status.st_size, access=mmap.ACCESS_READ)
        self._end = self.content[-_END_BYTES:]
        # Windows and NFS may go on updating the time of a new file until its writer closes it.
        self._modified = None if file.writable() else status.st_mtime_ns
        _MAPPED.append(weakref.ref(self, _MAPPED.remove))

    def saved_as(self, path: os.PathLike[str]) -> None:
        """Note that a file which was mapped while open for writing is now closed and renamed."""
        self.name = os.fspath(path)
        self._modified = os.fstat(self.stream.fileno()).st_mtime_ns

    @property
    def address(self) -> int:
        return np.frombuffer(self.content, np.uint8).ctypes.data

    def read_into(self, offset: int, buffer: memoryview) -> int:
        """Fill a buffer without using the map, on any thread. Returns the bytes that were read."""
        if hasattr(os, "preadv"):
            return os.preadv(self.stream.fileno(), [buffer], offset)
        with self._seeking:
            self.stream.seek(offset)
            return self.stream.readinto(buffer)

    def was_written_to(self) -> bool:
        """Renaming, replacing or deleting a file does not count, because its bytes live on."""
        status = os.fstat(self.stream.fileno())
        is_newer = self._modified not in (None, status.st_mtime_ns)
        return is_newer or status.st_size != len(self.content)

    def is_unchanged(self) -> bool:
        # The size comes first, because reading a map past the end of its file is a crash.
        return not self.was_written_to() and self.content[-_END_BYTES:] == self._end

    def require_unchanged(self) -> None:
        if not self.is_unchanged():
            raise DataError(
                f"{self.name} was changed while it was open. Open it again. To update a file "
                "that is in use, move the new one over it instead of copying."
            )


_MAPPED: list["weakref.ref[MappedFile]"] = []


def mapped_files() -> list[MappedFile]:
    """Every named file that this process has mapped."""
    return [file for reference in _MAPPED.copy() if (file := reference())]


def require_all_unchanged() -> None:
    for file in mapped_files():
        file.require_unchanged()


def _by_page(places: Array, page_size: int) -> Iterator[slice | Array]:
    """Which of some places lie in each page that has any. Those that rise need no sorting."""
    order = None
    if (places[1:] < places[:-1]).any():
        order = np.argsort(places // page_size, kind="stable")
        places = places[order]
    later_pages = np.arange(places[0] // page_size, places[-1] // page_size) + 1
    edges = [0, *places.searchsorted(later_pages * page_size).tolist(), len(places)]
    for start, stop in pairwise(edges):
        if start < stop:
            yield slice(start, stop) if order is None else order[start:stop]


class Pager:
    """Maps files, and hands their memory back as readers move on. Mapped arrays stay valid."""

    def __init__(self, *files: MappedFile) -> None:
        self._files = files
        self._maps = [file.content for file in files]
        self._resident = 0

    def __reduce__(self) -> tuple[type["Pager"], tuple[()]]:
        self.require_unchanged()
        return Pager, ()  # A pickle copies the arrays, and so needs no maps.

    def map(self, file: IO[bytes]) -> mmap.mmap:
        """Map a temporary file, which no other program can change."""
        self._maps.append(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return self._maps[-1]

    def resident(self) -> "Pager":
        """A pager that watches the same files, but leaves in memory whatever has been read."""
        pager = Pager(*self._files)
        pager._maps = []
        return pager

    def require_unchanged(self) -> None:
        """Raise a `DataError` if a file has been overwritten or cut since it was mapped."""
        for file in self._files:
            file.require_unchanged()

    def will_read(self, size: int) -> None:
        """Call this before reading `size` consecutive bytes of a map."""
        self.require_unchanged()
        self._resident += size + _BYTES_PER_READ
        if self._resident > _RESIDENT_BYTES:
            self.release()

    def take(self, array: Array, places: Array) -> Array:
        """`array[places]`, read a page at a time so that little of the file is resident."""
        if not self._maps or not len(places):
            self.require_unchanged()
            return array.take(places, axis=0)
        taken = np.empty((len(places), *array.shape[1:]), array.dtype)
        for same_page in _by_page(places, max(1, _PAGE_BYTES // array[:1].nbytes)):
            self.will_read(_PAGE_BYTES)
            taken[same_page] = array.take(places[same_page], axis=0)
        return taken

    def release(self) -> None:
        self._resident = 0
        if sys.platform != "win32":  # which takes the memory back when it needs it
            for content in self._maps:
                content.madvise(mmap.MADV_DONTNEED)
