"""Matrices that are read several times and may not fit in memory, kept in temporary files."""

from collections.abc import Iterable
from typing import IO, Any

import numpy as np

from cooc.base.arrays import F32, Array, offsets
from cooc.model.rows import Cells, Vectors, cut_bands
from cooc.runtime.paging import Pager
from cooc.storage.spool import append_to, temporary_file
from cooc.vectors.algebra import column_sizes, transposed


def store_vectors(bands: Iterable[F32], dims: int) -> Vectors:
    pager = Pager()
    with temporary_file() as file:
        for band in bands:
            append_to(file, np.ascontiguousarray(band))
        return Vectors(_mapped(file, np.float32, pager).reshape(-1, dims), pager)


def store_transposed(matrix: Cells, band_cells: int, room: int) -> Cells:
    """The transpose of a square matrix. Each pass over it gathers `room` bytes of its columns."""
    bands, pager = matrix.bands(band_cells), Pager()
    sizes = column_sizes(map(matrix.band, bands), len(matrix))
    bytes_per_cell = 8  # an int32 index and a float32 value
    with temporary_file() as indices, temporary_file() as data:
        for columns in cut_bands(sizes, room // bytes_per_cell):
            rows = transposed(map(matrix.band, bands), sizes, columns)
            append_to(indices, rows.indices)
            append_to(data, rows.data)
            del rows  # before the next pass fills as much again
        arrays = _mapped(indices, np.int32, pager), _mapped(data, np.float32, pager)
        return Cells(offsets(sizes), *arrays, pager)


def _mapped(file: IO[bytes], dtype: Any, pager: Pager) -> Array:
    """All that was written to a file. The array keeps the file alive after it is closed."""
    is_empty = file.tell() == 0  # An empty file cannot be mapped.
    return np.empty(0, dtype) if is_empty else np.frombuffer(pager.map(file), dtype)
