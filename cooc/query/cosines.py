"""Cosines between rows: exact for chosen pairs, and estimated for queries against every word."""

from collections.abc import Callable

import numpy as np

from cooc.base.arrays import F32, F64, I64, divide_or_zero, offsets
from cooc.model.rows import Cells, Vectors, cut_bands, even_slices
from cooc.model.space import Space

Estimator = Callable[[slice], F32]
"""Gives float32 cosines for a band of words: a row for each word, a column for each query."""

_CHUNK_CELLS = 2**18
# Up to this much work NumPy has finished before the kernels would have loaded.
_FEW_QUERIES, _LITTLE_WORK = 3, 2 * 10**7
_DENSE_SHARE = 12  # A context that one query in twelve has is cheaper as a dense row.


def exact_cosines(space: Space, first: I64, second: I64) -> F64:
    """The float64 cosine of each pair, or 0 where a word has no contexts."""
    if isinstance(space.rows, Vectors):
        dots = np.empty(len(first))
        for pairs in even_slices(len(first), _CHUNK_CELLS // space.rows.dims + 1):
            left, right = (space.rows.take(ids[pairs]).data for ids in (first, second))
            dots[pairs] = np.einsum("ij,ij->i", left, right, dtype=np.float64)
    else:
        dots = _sparse_dots(space.rows, first, second)
    return divide_or_zero(dots, space.norms[first] * space.norms[second])


def _sparse_dots(cells: Cells, first: I64, second: I64) -> F64:
    """Lay a few of the first rows out densely, and look up the cells of their partners there."""
    order = np.argsort(first, kind="stable")
    distinct, slots = np.unique(first[order], return_inverse=True)
    width = len(cells)
    height = max(1, min(len(distinct), 2**20 // width))
    laid_out, dots = np.zeros(height * width, cells.data.dtype), np.zeros(len(first))
    sizes = cells.sizes_of(second)
    for group in even_slices(len(distinct), height):
        rows = cells.take(distinct[group])
        places = rows.spread(np.arange(len(rows)) * width) + rows.indices
        laid_out[places] = rows.data
        members = slice(*np.searchsorted(slots, [group.start, group.stop]))
        pairs, bases = order[members], (slots[members] - group.start) * width
        for chunk in cut_bands(sizes[pairs], _CHUNK_CELLS):
            partners = cells.take(second[pairs[chunk]])
            facing = laid_out.take(partners.spread(bases[chunk]) + partners.indices)
            products = np.multiply(facing, partners.data, dtype=np.float64)
            dots[pairs[chunk]] = partners.sum_by_row(products)
        laid_out[places] = 0
    return dots


def estimate_error(space: Space, queries: I64) -> F64:
    """The most by which an estimate can be off: float32 rounds once for each term of a sum."""
    rows = space.rows
    terms = rows.dims if isinstance(rows, Vectors) else rows.sizes_of(queries)
    return np.full(len(queries), 2.0**-24) * (terms + 8)


def estimator(space: Space, queries: I64) -> Estimator:
    rows = space.rows
    inverse_norms = divide_or_zero(1.0, space.norms).astype(np.float32)
    if isinstance(rows, Vectors):
        units = (rows.take(queries).data * inverse_norms[queries, None]).T
        return lambda band: (rows.band(band).data * inverse_norms[band, None]) @ units
    taken = rows.take(queries)
    weights = taken.data.astype(np.float32) * taken.spread(inverse_norms[queries])
    few = len(queries) <= _FEW_QUERIES or len(queries) * len(rows.data) <= _LITTLE_WORK
    make = _one_by_one if few else _all_at_once
    dots = make(Cells(taken.indptr, taken.indices, weights), len(rows))
    return lambda band: dots(rows.band(band), inverse_norms[band])


def _one_by_one(queries: Cells, width: int) -> Callable[[Cells, F32], F32]:
    laid_out = queries.dense(width)

    def dots(band: Cells, scales: F32) -> F32:
        scores = np.empty((len(band), len(queries)), np.float32)
        for rows in band.bands(_CHUNK_CELLS // 2):
            chunk = band.band(rows)
            for column, query in enumerate(laid_out):
                products = query.take(chunk.indices, mode="wrap")  # the quickest mode
                np.multiply(products, chunk.data, out=products, dtype=np.float32)
                scores[rows, column] = chunk.sum_by_row(products, np.float32)
        return scores * scales[:, None]

    return dots


def _all_at_once(queries: Cells, width: int) -> Callable[[Cells, F32], F32]:
    from cooc.query import kernels
    from cooc.vectors.kernels import PANEL, multiply_panels, zeroed_panels

    count = len(queries)
    sizes = np.bincount(queries.indices, minlength=width)
    is_dense = sizes * _DENSE_SHARE > count
    slots = np.where(is_dense, np.cumsum(is_dense) - 1, -1).astype(np.int32)
    across, height = -(-count // PANEL), int(np.count_nonzero(is_dense))
    panels = zeroed_panels(across, height)
    starts = offsets(np.where(is_dense, 0, sizes))
    lists = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    arrays = queries.indptr, queries.indices, queries.data
    kernels.index_queries(*arrays, count, slots, panels, height, starts.copy(), *lists)

    def dots(band: Cells, scales: F32) -> F32:
        weights = np.multiply(band.data, band.spread(scales), dtype=np.float32)
        cells = band.indptr, band.indices, weights, len(band)
        slotted = np.zeros_like(band.indptr), np.empty_like(band.indices), np.empty_like(weights)
        kernels.pick_slotted(*cells, slots, *slotted)
        scores = np.empty((len(band), across * PANEL), np.float32)
        multiply_panels(*slotted, len(band), panels, across, height, scores)
        kernels.add_listed(*cells, starts, *lists, scores, across * PANEL)
        return scores[:, :count]

    return dots
