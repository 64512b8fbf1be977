"""Reading files of any size through memory maps without keeping them resident."""

import mmap
from typing import IO

import numpy as np

from cooc.base.arrays import Array

_RESIDENT_BYTES = 32 * 2**20
_STRETCH_BYTES = 8 * 2**20
# The system may map a whole huge page around any byte that is read.
_BYTES_PER_READ = 4 * 2**20


class Pager:
    """Maps files, and hands their pages back as readers move on. Mapped arrays stay valid."""

    def __init__(self) -> None:
        self._maps: list[mmap.mmap] = []
        self._resident = 0

    def __reduce__(self) -> tuple[type["Pager"], tuple[()]]:
        return Pager, ()  # A pickle copies the arrays, and so needs no maps.

    def map(self, file: IO[bytes]) -> mmap.mmap:
        self._maps.append(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return self._maps[-1]

    def will_read(self, size: int) -> None:
        self._resident += size + _BYTES_PER_READ
        if self._resident > _RESIDENT_BYTES:
            self.release()

    def take(self, array: Array, places: Array) -> Array:
        """`array[places]`, read a stretch of the file at a time so that few pages are resident."""
        if not self._maps or not len(places):
            return array.take(places, axis=0)
        taken = np.empty((len(places), *array.shape[1:]), array.dtype)
        stretches = places // (_STRETCH_BYTES // array[0].nbytes)
        order = np.argsort(stretches, kind="stable")
        for here in np.split(order, np.flatnonzero(np.diff(stretches[order])) + 1):
            self.will_read(_STRETCH_BYTES)
            taken[here] = array.take(places[here], axis=0)
        return taken

    def release(self) -> None:
        self._resident = 0
        if hasattr(mmap, "MADV_DONTNEED"):
            for pages in self._maps:
                pages.madvise(mmap.MADV_DONTNEED)
