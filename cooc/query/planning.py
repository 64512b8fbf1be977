"""Keeping a neighbour search within `--memory`: batches of queries, and bands of words."""

import numpy as np

from cooc.base.arrays import I64
from cooc.model.rows import Cells, Vectors, cut_bands
from cooc.model.space import Space
from cooc.query.cosines import BYTES_PER_TAKEN_CELL
from cooc.query.queries import Queries, Search
from cooc.query.shortlists import BYTES_PER_WAITING_ANSWER, shortlist_bytes
from cooc.runtime.budget import LEAST_SHARED, Nearest
from cooc.runtime.resources import Resources

# Arrays with an entry for each word: the queries' ids and least counts, and the allowed words.
_BYTES_PER_WORD = 17
# And for each sparse batch that is under way, the starts of its lists and its rows in the panels.
_BYTES_PER_WORD_AND_BATCH = 24
_BYTES_PER_DENSE_VALUE = 16  # of a query, which is taken, scaled in float64 and narrowed again

# `Resources.band_cells` allows for 96 bytes a cell. Here a cell is read in place and costs under a
# quarter of that, and an estimate with its masks costs under half.
_CELLS_PER_BAND_CELL = 4
_ESTIMATES_PER_BAND_CELL = 2


def reserve(
    space: Space, top: int, resources: Resources, query_bytes: int | None = None
) -> Resources:
    """What is left for a search, or a refusal. This allocates nothing that is large itself.

    `query_bytes` is the largest of `row_bytes`. By default, any one word may be a query.
    """
    # One query cannot be cut up, and any row may have to be scored exactly as its answer.
    longest_row = _longest_row_bytes(space.rows)
    one_query = (longest_row if query_bytes is None else query_bytes) + shortlist_bytes(space, top)
    word_arrays = (_BYTES_PER_WORD + _BYTES_PER_WORD_AND_BATCH) * len(space)
    # That query is a batch, so only what the batches' share may lack is set aside for it.
    beyond_share = max(0, one_query + longest_row - int(Nearest.BATCHES * LEAST_SHARED))
    return resources.reserve(
        space.fixed_bytes + word_arrays + beyond_share,
        f"Searching {space.name} with --top {min(top, len(space))}",
    )


def row_bytes(queries: Queries) -> I64:
    """What the rows of each query's terms cost while its batch is under way."""
    rows, terms = queries.matrix.rows, queries.terms
    if isinstance(rows, Cells):
        return BYTES_PER_TAKEN_CELL * rows.sizes_of(terms).sum(axis=1)
    return np.full(len(terms), _BYTES_PER_DENSE_VALUE * rows.dims * terms.shape[1])


def _longest_row_bytes(rows: Cells | Vectors) -> int:
    if isinstance(rows, Vectors):
        return _BYTES_PER_DENSE_VALUE * rows.dims
    return BYTES_PER_TAKEN_CELL * rows.longest_row()


def batches_at_once(space: Space, costs: I64, resources: Resources) -> int:
    """How many threads can each hold a batch of their own, given the bytes of each query."""
    largest = int(costs.max(initial=0)) + _longest_row_bytes(space.rows)
    room_for = [resources.share(Nearest.BATCHES) // max(1, largest)]
    if isinstance(space.rows, Cells):
        word_arrays = _BYTES_PER_WORD_AND_BATCH * len(space)
        room_for.append(1 + resources.share(Nearest.WORDS) // word_arrays)  # One is reserved.
    return max(1, min(resources.threads, *room_for))


def all_shortlists_fit(search: Search, resources: Resources) -> bool:
    """Whether every word can have a shortlist at the same time, while each thread has a batch."""
    for_batches = _BYTES_PER_WORD_AND_BATCH * resources.threads
    each_word = for_batches + BYTES_PER_WAITING_ANSWER * search.top
    return each_word * len(search.space) <= resources.share(Nearest.WORDS)


def query_batches(costs: I64, most_queries: int, resources: Resources) -> list[slice]:
    """Batches of which one fits on each thread, given the bytes of each query."""
    room = resources.share(Nearest.BATCHES) // resources.threads
    # Counting each query as at least this costly also keeps a batch within `most_queries`.
    least_cost = room // max(1, most_queries)
    return cut_bands(np.maximum(costs, least_cost), room)


def word_bands(space: Space, resources: Resources, words: slice | None = None) -> list[slice]:
    """Cut a run of words, or else all of them, into bands of few enough cells."""
    words = slice(0, len(space)) if words is None else words
    rows, most_cells = space.rows, _CELLS_PER_BAND_CELL * resources.band_cells
    if isinstance(rows, Vectors):
        return _even_bands(words, most_cells // rows.dims)
    bands = cut_bands(np.diff(rows.indptr[words.start : words.stop + 1]), most_cells)
    return [slice(words.start + band.start, words.start + band.stop) for band in bands]


def most_estimates(resources: Resources) -> int:
    """How many estimates a thread may hold."""
    return _ESTIMATES_PER_BAND_CELL * resources.band_cells


def narrowed_bands(bands: list[slice], queries: Queries, resources: Resources) -> list[slice]:
    """Cut bands further, so that each gives few enough estimates with these queries' terms."""
    most_words = most_estimates(resources) // queries.terms.size
    return [narrow for band in bands for narrow in _even_bands(band, most_words)]


def _even_bands(words: slice, size: int) -> list[slice]:
    size = max(1, size)
    starts = range(words.start, words.stop, size)
    return [slice(start, min(start + size, words.stop)) for start in starts]
