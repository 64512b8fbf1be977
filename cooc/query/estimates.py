"""Fast float32 estimates of the cosines of queries with every word, and how far off they can be."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cooc.base.arrays import F32, F64, I64, divide_or_zero
from cooc.model.rows import Cells, Vectors
from cooc.model.space import Space
from cooc.query.context_lists import ContextLists
from cooc.query.cosines import BAND_CELLS, Matrix
from cooc.query.queries import ALONE, Queries

Estimator = Callable[[slice], F32]
"""Gives estimates for a band of words: a row for each word, and a column for each query."""

_ROUNDING = 2.0**-24  # the most by which one float32 operation changes a number of up to 1
_OTHER_ROUNDINGS = 8  # from converting both rows to float32 and scaling them, with some to spare

# NumPy answers a few queries, or any number that need this few multiplications, before the
# kernels would have loaded.
_FEW_QUERIES = 3
_FEW_MULTIPLICATIONS = 2 * 10**7
_MULTIPLICATIONS_PER_WORD = 16  # as costly as a word's place in a laid-out query, and its score

# A panel multiplies twelve numbers, zeros or not, in the time that a list takes for one.
_PANEL_SPEED_UP = 12


def estimate_error(queries: Queries) -> F64:
    """The most by which each query's estimates can be off.

    A dot product rounds once for each number that it adds, and so does the sum of the terms.
    """
    rows, terms = queries.matrix.rows, queries.terms
    sizes = rows.sizes_of(terms) if isinstance(rows, Cells) else np.full(terms.shape, rows.dims)
    return _ROUNDING * (sizes + _OTHER_ROUNDINGS + len(queries.signs)).sum(axis=1)


def estimator(space: Space, queries: Queries) -> Estimator:
    """Estimates of each word's cosine with each query, times that query's length.

    On sparse rows, an estimate is exactly 0 only if the word shares nothing with the query.
    """
    if np.array_equal(queries.signs, ALONE):
        return _cosine_estimator(space, queries.matrix, queries.terms[:, 0])

    # Analogies repeat their words, so each distinct term is multiplied only once.
    distinct, columns = np.unique(queries.terms.ravel(), return_inverse=True)
    columns = columns.reshape(queries.terms.shape)
    estimate_terms = _cosine_estimator(space, queries.matrix, distinct)

    def estimate(band: slice) -> F32:
        cosines = estimate_terms(band)
        sums = np.zeros((len(cosines), len(queries)), np.float32)
        shares_any = np.zeros(sums.shape, bool)
        for sign, column in zip(queries.signs.astype(np.float32), columns.T, strict=True):
            term = cosines.take(column, axis=1)
            sums += sign * term
            shares_any |= term != 0
        sums[shares_any & (sums == 0)] = np.finfo(np.float32).tiny  # The terms only cancelled.
        return sums

    return estimate


def _cosine_estimator(space: Space, matrix: Matrix, ids: I64) -> Estimator:
    """Estimates of each word's cosine with some rows of `matrix`."""
    rows, taken, scales = space.rows, matrix.rows.take(ids), divide_or_zero(1.0, matrix.norms[ids])
    if isinstance(rows, Vectors):
        return _dense_estimator(
            rows, space.norms, (taken.data * scales[:, None]).astype(np.float32)
        )
    assert isinstance(taken, Cells)
    units = replace(taken, data=(taken.data * taken.spread(scales)).astype(np.float32))
    dots = (_dots_by_kernels if worth_kernels(len(ids), rows) else _dots_by_numpy)(rows, units)

    def estimate(band: slice) -> F32:
        cosines = dots(band)
        cosines *= _inverse_column(space.norms[band])
        return cosines

    return estimate


def _inverse_column(norms: F64) -> F32:
    return divide_or_zero(1.0, norms[:, None]).astype(np.float32)


def worth_kernels(queries: int, cells: Cells) -> bool:
    """Whether so many sparse queries repay the time that the kernels take to load."""
    each = len(cells.data) + _MULTIPLICATIONS_PER_WORD * len(cells)
    return queries > _FEW_QUERIES and queries * each > _FEW_MULTIPLICATIONS


def _dense_estimator(vectors: Vectors, norms: F64, queries: F32) -> Estimator:
    def estimate(band: slice) -> F32:
        words, scales = vectors.band(band).data, _inverse_column(norms[band])
        # Either the words or their products can be scaled. Whichever has fewer numbers is.
        if len(queries) > vectors.dims:
            return (words * scales) @ queries.T
        return words @ queries.T * scales

    return estimate


def _dots_by_numpy(cells: Cells, queries: Cells) -> Estimator:
    """Lay each query out with its zeros, and look up every cell of the matrix in it."""
    laid_out = queries.dense(len(cells))

    def dots(band: slice) -> F32:
        words = cells.band(band)
        result = np.empty((len(words), len(queries)), np.float32)
        for rows in words.bands(BAND_CELLS):
            few = words.band(rows)
            for column, query in enumerate(laid_out):
                # No index is out of range, and "wrap" is NumPy's quickest way of checking.
                products = query.take(few.indices, mode="wrap")
                np.multiply(products, few.data, out=products, dtype=np.float32)
                result[rows, column] = few.sum_by_row(products, np.float32)
        return result

    return dots


def _dots_by_kernels(cells: Cells, queries: Cells) -> Estimator:
    """Index the queries by context, so that one pass over the matrix serves them all.

    A context such as "the", which many of the queries have, gets a row of the dense panels, with
    a number for every query. Any other gets a list of just the queries that have it.
    """
    from cooc.query import kernels
    from cooc.vectors.kernels import PANEL, multiply_panels, zeroed_panels

    panel_count = -(-len(queries) // PANEL)  # rounded up
    width = panel_count * PANEL
    holders = np.bincount(queries.indices, minlength=len(cells))
    common = np.flatnonzero(holders > width / _PANEL_SPEED_UP)
    del holders  # It has a number for every word.
    panel_rows = np.full(len(cells), -1, np.int32)
    panel_rows[common] = np.arange(len(common))

    is_common = panel_rows[queries.indices] >= 0
    dense = queries.where(is_common)
    panel, column = np.divmod(dense.spread(np.arange(len(queries))), PANEL)
    panels = zeroed_panels(panel_count, len(common))
    panels[panel, panel_rows[dense.indices], column] = dense.data
    lists = ContextLists.of(queries.where(~is_common), len(cells))

    def dots(band: slice) -> F32:
        words = cells.band(band)
        csr = words.indptr, words.indices, words.data.astype(np.float32, copy=False)
        common_csr = np.zeros_like(csr[0]), np.empty_like(csr[1]), np.empty_like(csr[2])
        kernels.pick_common_cells(*csr, len(words), panel_rows, *common_csr)
        result = np.empty((len(words), width), np.float32)
        multiply_panels(*common_csr, len(words), panels, panel_count, len(common), result)
        kernels.add_listed_products(*csr, len(words), *lists, result, width)
        return result[:, : len(queries)]

    return dots
