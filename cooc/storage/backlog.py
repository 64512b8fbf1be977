"""Arrays that grow side by side while a corpus is read, and wait for their turn in the file."""

import os
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from cooc.base.arrays import Array
from cooc.storage.spool import Overflowing, append_to, temporary_file

_BYTES_PER_ARRAY = 150  # NumPy's own, which matters when there are many small ones
_READ_BYTES = 2**22


class Backlog(Overflowing):
    """Named arrays that share one limit and one temporary file, since fields can be many.

    Unlike a `Spool`, it gives an array back in blocks of its own choosing.
    """

    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit, self._held_bytes = limit, 0
        self._held: dict[str, list[Array]] = defaultdict(list)
        self._spilled: dict[str, list[range]] = defaultdict(list)  # bytes of the file
        self._dtypes: dict[str, np.dtype[Any]] = {}
        self._largest: dict[str, int] = defaultdict(int)

    @property
    def names(self) -> list[str]:
        return sorted(self._dtypes)

    def final_dtype(self, name: str) -> np.dtype[Any]:
        """An array of int64 holds counts or places, and is stored as narrowly as they allow."""
        dtype = self._dtypes[name]
        return np.min_scalar_type(self._largest[name]) if dtype == np.int64 else dtype

    def append(self, name: str, values: Array | list[int]) -> None:
        array = np.array(values, np.int64) if isinstance(values, list) else values
        self._dtypes[name] = array.dtype
        if not len(array):
            return
        if array.dtype == np.int64:
            self._largest[name] = max(self._largest[name], int(array.max()))
        self._held[name].append(np.ascontiguousarray(array))
        self._held_bytes += array.nbytes + _BYTES_PER_ARRAY
        if self._held_bytes > self._limit:
            self._spill()

    def _spill(self) -> None:
        file = self._file = self._file or temporary_file()
        for name, arrays in self._held.items():
            start = file.seek(0, os.SEEK_END)
            for array in arrays:
                append_to(file, array)
            self._spilled[name].append(range(start, file.tell()))
        self._held.clear()
        self._held_bytes = 0

    def drain(self, name: str) -> Iterator[Array]:
        """Give up an array in blocks, once. Others may be appended to meanwhile."""
        dtype, held = self._dtypes.pop(name), self._held.pop(name, [])
        for extent in self._spilled.pop(name, []):
            assert self._file
            for start in extent[::_READ_BYTES]:
                self._file.seek(start)
                yield np.frombuffer(self._file.read(min(_READ_BYTES, extent.stop - start)), dtype)
        held.reverse()
        while held:
            self._held_bytes = max(0, self._held_bytes - held[-1].nbytes - _BYTES_PER_ARRAY)
            yield held.pop()
