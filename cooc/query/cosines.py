"""Exact cosines, in float64, of chosen pairs of rows."""

from typing import NamedTuple, Protocol

import numpy as np

from cooc.base.arrays import F64, I64, divide_or_zero
from cooc.model.rows import Cells, Vectors, cut_bands, even_slices

BAND_CELLS = 2**17
"""Cells that NumPy handles at once. More would not fit the cache, and fewer waste its calls."""

BYTES_PER_TAKEN_CELL = 80
"""What a cell costs while its row is copied out of a matrix, laid out or indexed."""

_LAID_OUT_VALUES = 2**20  # zeros included: at most 8 MB, unless one row is longer


class Matrix(Protocol):
    """Rows and their lengths. A `Space` is one."""

    @property
    def rows(self) -> Cells | Vectors: ...

    @property
    def norms(self) -> F64: ...


class OutsideRows(NamedTuple):
    """A `Matrix` of rows that are no words of a space, such as a caller's own vectors."""

    rows: Cells | Vectors
    norms: F64


def exact_cosines(matrix: Matrix, first: I64, second: I64, other: Matrix | None = None) -> F64:
    """The cosine of each pair of rows, or 0 where one of them is empty.

    `first` are rows of `matrix`. So are `second`, unless an `other` matrix is given.
    """
    other = matrix if other is None else other
    left, right = matrix.rows, other.rows
    if isinstance(left, Cells) and isinstance(right, Cells):
        dots = _sparse_dots(left, first, right, second)
    else:
        assert isinstance(left, Vectors) and isinstance(right, Vectors)
        dots = _dense_dots(left, first, right, second)
    return divide_or_zero(dots, matrix.norms[first] * other.norms[second])


def _dense_dots(left: Vectors, first: I64, right: Vectors, second: I64) -> F64:
    dots = np.empty(len(first))
    for pairs in even_slices(len(first), max(1, BAND_CELLS // left.dims)):
        a, b = left.take(first[pairs]).data, right.take(second[pairs]).data
        dots[pairs] = np.einsum("ij,ij->i", a, b, dtype=np.float64)
    return dots


def _sparse_dots(left: Cells, first: I64, right: Cells, second: I64) -> F64:
    """Lay out a few of the first rows with their zeros, and look up their partners' cells there.

    With four contexts, the row {1: 2.0, 3: 5.0} is laid out as [0, 2, 0, 5]. Its partner
    {0: 7.0, 3: 1.0} then faces [0, 5], and the dot product is 0·7 + 5·1.
    """
    width = len(right)  # A sparse space has a column for each of its words.
    by_first = np.argsort(first, kind="stable")
    distinct, which_distinct = np.unique(first[by_first], return_inverse=True)
    most_rows = max(1, min(len(distinct), _LAID_OUT_VALUES // width))
    laid_out, dots = np.zeros(most_rows * width, left.data.dtype), np.zeros(len(first))

    # Counting each row as at least this large also keeps a group within `most_rows`.
    least_size = BAND_CELLS // most_rows
    for group in cut_bands(np.maximum(left.sizes_of(distinct), least_size), BAND_CELLS):
        rows = left.take(distinct[group])
        places = rows.spread(np.arange(len(rows)) * width) + rows.indices
        laid_out[places] = rows.data

        in_group = slice(*np.searchsorted(which_distinct, [group.start, group.stop]))
        pairs, row_starts = by_first[in_group], (which_distinct[in_group] - group.start) * width
        for band in cut_bands(right.sizes_of(second[pairs]), BAND_CELLS):
            partners = right.take(second[pairs[band]])
            facing = laid_out.take(partners.spread(row_starts[band]) + partners.indices)
            products = np.multiply(facing, partners.data, dtype=np.float64)
            dots[pairs[band]] = partners.sum_by_row(products)
        laid_out[places] = 0
    return dots
