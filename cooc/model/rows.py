"""The numbers of a space, a row for each word: sparse `Cells` or dense `Vectors`.

Either may be mapped from a file larger than memory, so read them by `band` or `take`.
"""

from collections.abc import Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from cooc.base.arrays import F32, F64, I32, I64, Array, Mask, offsets, ranges
from cooc.base.records import record
from cooc.runtime.paging import Pager

_ROWS_MEASURED_AT_ONCE = 2**16


def cut_bands(row_sizes: Array, band_size: int) -> list[slice]:
    """Cut the rows into bands that hold at most `band_size`, or else one row.

    Each row counts as one more than its size, since even an empty row is some work. So sizes of
    [2, 1, 9, 0, 3] and a band size of 5 give the rows 0:2, 2:3 and 3:5.
    """
    ends = offsets(row_sizes + 1)
    bands, first = [], 0
    while first < len(row_sizes):
        stop = int(np.searchsorted(ends, ends[first] + band_size, "right")) - 1
        bands.append(slice(first, max(stop, first + 1)))
        first = bands[-1].stop
    return bands


def even_slices(total: int, size: int) -> list[slice]:
    """For a total of 5 and a size of 2: 0:2, 2:4 and 4:5."""
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


@record
class Cells:
    """Sparse rows in SciPy's CSR layout, with rising indices in each row and positive values.

    The rows [0, 5, 0], [0, 0, 0] and [2, 0, 7] have the indptr [0, 1, 1, 3], the indices
    [1, 0, 2] and the data [5, 2, 7].
    """

    indptr: I64
    indices: I32
    data: Array
    pager: Pager = field(default_factory=Pager)

    @classmethod
    def stack(cls, bands: Sequence["Cells"]) -> "Cells":
        return cls(
            offsets(np.concatenate([band.sizes for band in bands])),
            np.concatenate([band.indices for band in bands]),
            np.concatenate([band.data for band in bands]),
        )

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @property
    def sizes(self) -> I64:
        """How many cells each row has."""
        return np.diff(self.indptr)

    def longest_row(self) -> int:
        """The most cells in a row. It takes little memory, so a job can ask before reserving."""
        bands = even_slices(len(self), _ROWS_MEASURED_AT_ONCE)
        return max(int(np.diff(self.indptr[rows.start : rows.stop + 1]).max()) for rows in bands)

    def sizes_of(self, rows: Array) -> I64:
        return self.indptr[rows + 1] - self.indptr[rows]

    @property
    def bytes_per_cell(self) -> int:
        return self.indices.itemsize + self.data.itemsize

    @property
    def nbytes(self) -> int:
        return self.indices.nbytes + self.data.nbytes

    def resident(self) -> Self:
        """The same rows, whose pages stay in memory once they are read."""
        return replace(self, pager=self.pager.resident())

    def bands(self, cells: int) -> list[slice]:
        return cut_bands(self.sizes, cells)

    def band(self, rows: slice) -> "Cells":
        """Consecutive rows, without a copy."""
        start, stop = self.indptr[rows.start], self.indptr[rows.stop]
        self.pager.will_read((stop - start) * self.bytes_per_cell)
        indptr = self.indptr[rows.start : rows.stop + 1] - start
        return Cells(indptr, self.indices[start:stop], self.data[start:stop])

    def row(self, row: int) -> "Cells":
        return self.band(slice(row, row + 1))

    def take(self, rows: Array) -> "Cells":
        """A copy of any rows, in the order given."""
        indptr = offsets(self.sizes_of(rows))
        places = ranges(self.indptr[rows], self.indptr[rows + 1])
        take = self.pager.take
        return Cells(indptr, take(self.indices, places), take(self.data, places))

    def where(self, keep: Mask, values: Array | None = None) -> "Cells":
        """Only some cells, with their own values or new ones."""
        kept = np.flatnonzero(keep)
        data = self.data if values is None else values
        return Cells(np.searchsorted(kept, self.indptr), self.indices.take(kept), data.take(kept))

    def spread(self, row_values: Array) -> Array:
        """For each cell, the value of its row."""
        return np.repeat(row_values, self.sizes)

    def sum_by_row(self, cell_values: Array, dtype: type = np.float64) -> Array:
        sums: Array = np.zeros(len(self), dtype)
        # For an empty row, `reduceat` would give the next row's first cell.
        filled = np.flatnonzero(self.sizes)
        sums[filled] = np.add.reduceat(cell_values, self.indptr[filled], dtype=dtype)
        return sums

    def totals(self) -> F64:
        return self.sum_by_row(self.data)

    def norms(self) -> F64:
        return np.sqrt(self.sum_by_row(np.square(self.data, dtype=np.float64)))

    def columns(self, ids: Array) -> Array:
        """A dense copy of some distinct columns, in the order given."""
        order = np.argsort(ids)
        wanted = self.where(np.isin(self.indices, ids))
        places: Array = order[np.searchsorted(ids, wanted.indices, sorter=order)]
        return replace(wanted, indices=places).dense(len(ids))

    def dense(self, width: int) -> Array:
        result = np.zeros((len(self), width), self.data.dtype)
        result[self.spread(np.arange(len(self))), self.indices] = self.data
        return result


@record
class Vectors:
    """Dense rows. One that is all zeros belongs to a word with no vector."""

    data: F32
    pager: Pager = field(default_factory=Pager)

    def __len__(self) -> int:
        return len(self.data)

    @property
    def dims(self) -> int:
        return self.data.shape[1]

    @property
    def nbytes(self) -> int:
        return self.data.nbytes

    def resident(self) -> Self:
        """The same rows, whose pages stay in memory once they are read."""
        return replace(self, pager=self.pager.resident())

    def bands(self, cells: int) -> list[slice]:
        return even_slices(len(self), max(1, cells // self.dims))

    def band(self, rows: slice) -> "Vectors":
        self.pager.will_read(self.data[rows].nbytes)
        return Vectors(self.data[rows])

    def take(self, rows: Array) -> "Vectors":
        return Vectors(self.pager.take(self.data, rows))

    def norms(self) -> F64:
        return np.sqrt(np.einsum("ij,ij->i", self.data, self.data, dtype=np.float64))
