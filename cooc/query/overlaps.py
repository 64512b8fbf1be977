"""The search of a very sparse matrix, in which most pairs of words share no context.

Only the pairs that do share one are looked at. They are few enough to be scored in float64 at
once, with no estimates, which also settles the thousands of ties that such a matrix has.
"""

import numpy as np

from cooc.base.ranking import ID_BITS, STEPS
from cooc.model.rows import Cells
from cooc.query.context_lists import ContextLists
from cooc.query.cosines import BAND_CELLS
from cooc.query.estimates import worth_kernels
from cooc.query.queries import Answers, Search

# With more contexts in common than this, on average, screening every pair is the faster way.
_MOST_SHARED_CONTEXTS = 0.5
_EMPTY = -1  # a place in a heap, below every key
_BYTES_PER_QUERY = 32  # its id, norm, sum and floor
# Its key in the heap and sorted, and its four columns in the three batches that may be waiting.
_BYTES_PER_ANSWER = 2 * 8 + 3 * 32


def heap_bytes(top: int) -> int:
    """The most memory that one query's heap and answers take."""
    return _BYTES_PER_QUERY + _BYTES_PER_ANSWER * top


def is_very_sparse(search: Search) -> bool:
    """Whether `search_overlaps` can do a search, and is the faster way."""
    cells, queries = search.space.rows, search.queries
    if not isinstance(cells, Cells) or not worth_kernels(len(queries), cells):
        return False
    return search.asks_plain_words and _shared_contexts(cells) <= _MOST_SHARED_CONTEXTS


def _shared_contexts(cells: Cells) -> float:
    """How many contexts two rows have in common, on average. A sample of the rows tells."""
    step = len(cells.data) // BAND_CELLS + 1
    ids = np.arange(0, len(cells), step)
    ids = ids[cells.sizes_of(ids) <= BAND_CELLS]  # The few giants would not fit in the sample.
    holders = np.unique(cells.take(ids).indices, return_counts=True)[1]
    # A context that n rows hold is shared by n(n - 1) ordered pairs of them.
    return float((holders * (holders - 1)).sum() / max(1, len(ids) * (len(ids) - 1)))


def search_overlaps(search: Search, bands: list[slice]) -> Answers:
    """Answer a batch of plain words. `bands` cover all the rows, in order."""
    from cooc.query import kernels

    space, top, cells = search.space, search.top, search.space.cells("The search")
    ids = np.ascontiguousarray(search.queries.terms[:, 0])
    starts, queries, values = ContextLists.of(cells.take(ids), len(cells))
    lists = starts, queries, values.astype(np.float64)
    # Words that share nothing with a query tie at 0, so the first ones fill what is left of its
    # list. One more than `top` is needed, since the query itself may be among them.
    last_filler = int(np.flatnonzero(search.allowed)[: top + 1].max(initial=-1))
    query_norms, allowed = space.norms[ids], search.allowed.view(np.uint8)
    dots, floors, heaps = np.zeros(len(ids)), np.zeros(len(ids)), np.full((len(ids), top), _EMPTY)
    for band in bands:
        words = cells.band(band)
        kernels.keep_best_overlaps(
            words.indptr, words.indices, words.data.astype(np.float64), band.start, len(words),
            space.norms, allowed, *lists, len(ids), ids, query_norms, last_filler,
            dots, floors, heaps, top,
        )  # fmt: skip

    best_first = np.sort(heaps, axis=1)[:, ::-1]
    places, columns = np.nonzero((best_first != _EMPTY) & (query_norms > 0)[:, None])
    keys = best_first[places, columns]
    answers = kernels.LAST_ID - (keys & kernels.LAST_ID)
    return Answers(places, columns + 1, answers, (keys >> ID_BITS) / STEPS)
