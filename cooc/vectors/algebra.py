"""Small steps of linear algebra that making vectors needs, for matrices that come in bands."""

from collections.abc import Iterable

import numpy as np

from cooc.base.arrays import F32, I64, Array, offsets
from cooc.model.rows import Cells, even_slices
from cooc.vectors.kernels import PANEL, deal_to_columns, multiply_panels, zeroed_panels


def lengths(vectors: F32) -> F32:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def unit_rows(vectors: F32) -> F32:
    """Each row at length 1. A row of zeros stays as it is."""
    norms = lengths(vectors)
    return np.divide(vectors, np.where(norms > 0, norms, np.float32(1))[:, None])


def column_sizes(bands: Iterable[Cells], width: int) -> I64:
    """How many cells each column has."""
    sizes = np.zeros(width, np.int64)
    for band in bands:
        np.add.at(sizes, band.indices, 1)
    return sizes


def transposed(bands: Iterable[Cells], sizes: I64, columns: slice) -> Cells:
    """Some columns of a matrix, as float32 rows. `sizes` are the matrix's `column_sizes`."""
    indptr = offsets(sizes[columns])
    result = Cells(indptr, np.empty(indptr[-1], np.int32), np.empty(indptr[-1], np.float32))
    next_places, first_row = indptr[:-1].copy(), 0
    for band in bands:
        deal_to_columns(
            band.indptr, band.indices, band.data.astype(np.float32, copy=False), len(band),
            first_row, columns.start, len(result), next_places, result.indices, result.data,
        )  # fmt: skip
        first_row += len(band)
    return result


class Panels:
    """A dense matrix, laid out so that sparse rows can be multiplied by it quickly."""

    def __init__(self, height: int, width: int) -> None:
        self._width = width
        self._columns = even_slices(width, PANEL)
        self._panels = zeroed_panels(len(self._columns), height)

    def __setitem__(self, rows: slice, values: F32) -> None:
        for panel, columns in zip(self._panels, self._columns, strict=True):
            panel[rows, : columns.stop - columns.start] = values[:, columns]

    def __getitem__(self, rows: Array) -> F32:
        return np.hstack([panel[rows] for panel in self._panels])[:, : self._width]

    def multiply(self, band: Cells) -> F32:
        """The band times this matrix."""
        count, height, _ = self._panels.shape
        result = np.empty((len(band), count * PANEL), np.float32)
        multiply_panels(
            band.indptr, band.indices, band.data, len(band), self._panels, count, height, result
        )
        return result[:, : self._width]
