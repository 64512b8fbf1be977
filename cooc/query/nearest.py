"""The exact nearest words of many queries: cutting the work to fit, and sharing it among threads.

Queries go in batches, and the words that may answer them in bands. `estimates.py` multiplies a
batch by a band, and `shortlists.py` keeps what may matter. `overlaps.py` does both at once for a
very sparse matrix.
"""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import isqrt

import numpy as np

from cooc.base.arrays import F64, I64, Mask
from cooc.model.rows import Cells, Vectors, cut_bands, even_slices
from cooc.model.space import Space
from cooc.query.cosines import BAND_CELLS, BYTES_PER_TAKEN_CELL
from cooc.query.estimates import estimator
from cooc.query.overlaps import is_very_sparse, search_overlaps
from cooc.query.queries import Answers, Queries, Search
from cooc.query.shortlists import BYTES_PER_WAITING_ANSWER, Shortlists, shortlist_bytes
from cooc.runtime.blas import single_threaded_blas
from cooc.runtime.budget import Nearest
from cooc.runtime.resources import Resources

ALONE = np.ones(1)
"""The signs of a query that is one word."""

# Arrays with an entry for each word: the queries' ids and least counts, and the allowed words.
_BYTES_PER_WORD = 17
# And for each sparse batch that is under way, the starts of its lists and its rows in the panels.
_BYTES_PER_WORD_AND_BATCH = 24
_BYTES_PER_DENSE_VALUE = 16  # of a query, which is taken, scaled in float64 and narrowed again

# So many queries keep a matrix product busy, and their scores for a word fit the fastest cache.
_MOST_QUERIES = 2048
_MOST_ANSWERS = 2**15  # in a batch, so that one is printed while the next is searched
_BATCHES_PER_THREAD = 4  # With fewer, threads would stand idle while the last batches finish.
# A band's cells are read in place, at a quarter of the cost that `Resources.band_cells` allows
# for. Its estimates and their masks cost less than half.
_CELLS_PER_BAND_CELL = 4
_ESTIMATES_PER_BAND_CELL = 2
# Every batch offers to every other, so small ones would spend more on offers than they save.
_LEAST_QUERIES_TO_MIRROR = 128


def nearest(
    space: Space, terms: I64, top: int, allowed: Mask, resources: Resources, signs: F64 = ALONE
) -> Iterator[Answers]:
    """The best `allowed` words for each row of `terms`, none of which answers its own query."""
    queries = Queries(space, terms, signs, terms, np.ones(len(terms), np.int64))
    return answer(Search(space, queries, top, allowed), resources)


def answer(search: Search, resources: Resources) -> Iterator[Answers]:
    """The answers, a batch of queries at a time. A query whose row is empty gets none.

    A search that does not fit the budget is refused by this call, and not at the first batch.
    """
    search = search._replace(top=min(search.top, len(search.space)))
    row_bytes = int(_row_bytes(search.queries).max(initial=0))
    resources = reserve(search.space, search.top, resources, row_bytes)
    if search.space.rows.nbytes <= resources.share(Nearest.ROWS):
        search = _resident(search)
    if is_very_sparse(search):
        return _by_overlaps(search, resources)

    most_queries = min(_MOST_QUERIES, _MOST_ANSWERS // search.top)
    # The estimates of one batch by another must fit in a band.
    batches = _batches(search, min(most_queries, isqrt(_most_estimates(resources))), resources)
    is_long = len(batches) >= _BATCHES_PER_THREAD * resources.threads
    if not is_long or _batches_at_once(search, resources) < resources.threads:
        return _sharing_bands(search, most_queries, resources)
    if _can_mirror(search, batches, resources):
        return _mirrored(search, batches, resources)
    return _sharing_batches(search, _batches(search, most_queries, resources), resources)


def reserve(
    space: Space, top: int, resources: Resources, row_bytes: int | None = None
) -> Resources:
    """What is left for a search, or a refusal. This allocates nothing that is large itself.

    `row_bytes` is the cost of the largest query's rows. By default any word may be a query.
    """
    # One query cannot be cut up, and any row may have to be scored exactly as its answer.
    longest_row = _longest_row_bytes(space.rows)
    one_query = (longest_row if row_bytes is None else row_bytes) + shortlist_bytes(space, top)
    return resources.reserve(
        space.fixed_bytes + one_query + longest_row,
        f"Searching {space.name} with --top {min(top, len(space))}",
        (Nearest.WORDS, (_BYTES_PER_WORD + _BYTES_PER_WORD_AND_BATCH) * len(space)),
    )


def _longest_row_bytes(rows: Cells | Vectors) -> int:
    if isinstance(rows, Vectors):
        return _BYTES_PER_DENSE_VALUE * rows.dims
    ends = (rows.indptr[band.start : band.stop + 1] for band in even_slices(len(rows), BAND_CELLS))
    return BYTES_PER_TAKEN_CELL * max(int(np.diff(band).max()) for band in ends)


def _resident(search: Search) -> Search:
    """The same search, whose matrix stays in memory from one batch to the next."""
    space, queries = replace(search.space, rows=search.space.rows.resident()), search.queries
    if queries.matrix is search.space:
        queries = replace(queries, matrix=space)
    return search._replace(space=space, queries=queries)


def _row_bytes(queries: Queries) -> I64:
    """What the rows of each query's terms cost."""
    rows, terms = queries.matrix.rows, queries.terms
    if isinstance(rows, Cells):
        return BYTES_PER_TAKEN_CELL * rows.sizes_of(terms).sum(axis=1)
    return np.full(len(terms), _BYTES_PER_DENSE_VALUE * rows.dims * terms.shape[1])


def _costs(search: Search) -> I64:
    """The bytes that each query takes while its batch is under way."""
    return _row_bytes(search.queries) + shortlist_bytes(search.space, search.top)


def _batches_at_once(search: Search, resources: Resources) -> int:
    """How many threads can each hold a batch of their own."""
    largest = int(_costs(search).max(initial=0)) + _longest_row_bytes(search.space.rows)
    room_for = [resources.share(Nearest.BATCHES) // max(1, largest)]
    if isinstance(search.space.rows, Cells):
        bytes_per_word = resources.share(Nearest.WORDS) // len(search.space)
        room_for.append((bytes_per_word - _BYTES_PER_WORD) // _BYTES_PER_WORD_AND_BATCH)
    return max(1, min(resources.threads, *room_for))


def _batches(search: Search, most_queries: int, resources: Resources) -> list[slice]:
    """Batches of which one fits on each thread."""
    room = resources.share(Nearest.BATCHES) // resources.threads
    # Counting each query as at least this costly also keeps a batch within `most_queries`.
    least_cost = room // max(1, most_queries)
    return cut_bands(np.maximum(_costs(search), least_cost), room)


def _bands(space: Space, words: slice, resources: Resources) -> list[slice]:
    """Cut a run of words into bands of few enough cells."""
    rows, most_cells = space.rows, _CELLS_PER_BAND_CELL * resources.band_cells
    if isinstance(rows, Cells):
        bands = cut_bands(np.diff(rows.indptr[words.start : words.stop + 1]), most_cells)
    else:
        bands = even_slices(words.stop - words.start, max(1, most_cells // rows.dims))
    return [_shifted(band, words.start) for band in bands]


def _most_estimates(resources: Resources) -> int:
    return _ESTIMATES_PER_BAND_CELL * resources.band_cells


def _for_estimates(bands: list[slice], batch: Search, resources: Resources) -> list[slice]:
    """Cut bands further, so that each has few enough estimates for this batch's terms."""
    most_words = max(1, _most_estimates(resources) // batch.queries.terms.size)
    return [
        _shifted(words, band.start)
        for band in bands
        for words in even_slices(band.stop - band.start, most_words)
    ]


def _shifted(ids: slice, by: int) -> slice:
    return slice(ids.start + by, ids.stop + by)


def _each_batch(
    answer_batch: Callable[[slice], Answers], batches: list[slice], resources: Resources
) -> Iterator[Answers]:
    """Answer batches on threads, and number their queries as in the whole list."""

    def run(places: slice) -> Answers:
        answers = answer_batch(places)
        return answers._replace(queries=answers.queries + places.start)

    results = resources.run("Searching", run, batches)
    while True:
        # The limit is lifted while the caller's own code runs. It is set on the caller's thread,
        # because only the thread that sets it can lift it.
        with single_threaded_blas():
            answers = next(results, None)
        if answers is None:
            return
        yield answers


def _screen(batch: Search, bands: list[slice], resources: Resources, threads: int) -> Answers:
    """Offer every band to one batch, on so many threads."""
    estimate, shortlists = estimator(batch.space, batch.queries), Shortlists(batch)
    replace(resources, threads=threads).each(
        lambda band: shortlists.offer(estimate(band), band), _for_estimates(bands, batch, resources)
    )
    return shortlists.answers()


def _sharing_bands(search: Search, most_queries: int, resources: Resources) -> Iterator[Answers]:
    """One batch at a time, whose bands the threads share out. For few or very large batches."""
    bands = _bands(search.space, slice(0, len(search.space)), resources)
    alone = replace(resources, threads=1)
    return _each_batch(
        lambda places: _screen(search.batch(places), bands, resources, resources.threads),
        _batches(search, most_queries, alone),
        alone,
    )


def _sharing_batches(
    search: Search, batches: list[slice], resources: Resources
) -> Iterator[Answers]:
    """A batch on each thread, so that indexing its queries and ranking them are shared too."""
    bands = _bands(search.space, slice(0, len(search.space)), resources)
    return _each_batch(
        lambda places: _screen(search.batch(places), bands, resources, 1), batches, resources
    )


def _can_mirror(search: Search, batches: list[slice], resources: Resources) -> bool:
    """Whether the queries are all the words, in order, and all their shortlists fit at once."""
    queries, size = search.queries, len(search.space)
    spare_bytes_per_word = resources.share(Nearest.WORDS) // size - _BYTES_PER_WORD
    needed = _BYTES_PER_WORD_AND_BATCH * resources.threads + BYTES_PER_WAITING_ANSWER * search.top
    return (
        queries.matrix is search.space
        and queries.signs.tolist() == [1]
        and np.array_equal(queries.terms[:, 0], np.arange(size))
        and size >= _LEAST_QUERIES_TO_MIRROR * len(batches)
        and needed <= spare_bytes_per_word
    )


def _mirrored(search: Search, batches: list[slice], resources: Resources) -> Iterator[Answers]:
    """Estimate each pair of words once, since the cosine of a with b is that of b with a.

    With three batches, A is multiplied by the words of A, B and C, then B by those of B and C,
    and C by its own. The estimates for A by C go to A's shortlists, and transposed to C's. So a
    batch has seen every word once it and all the batches before it have been multiplied.
    """
    shortlists = {places.start: Shortlists(search.batch(places)) for places in batches}
    bands = {places.start: _bands(search.space, places, resources) for places in batches}
    multiplied = {places.stop: threading.Event() for places in batches}  # all words before it

    def answer_batch(places: slice) -> Answers:
        try:
            estimate = estimator(search.space, search.queries.batch(places))
            for other in batches[batches.index(places) :]:
                by_band = list(map(estimate, bands[other.start]))
                estimates = by_band[0] if len(by_band) == 1 else np.concatenate(by_band)
                shortlists[places.start].offer(estimates, other)
                if other != places:
                    shortlists[other.start].offer(estimates.T, places)
            if places.start:  # Batches start in order, so the one before is under way.
                multiplied[places.start].wait()
        finally:  # After an error too, or the next batch would wait for ever.
            multiplied[places.stop].set()
        return shortlists.pop(places.start).answers()

    return _each_batch(answer_batch, batches, resources)


def _by_overlaps(search: Search, resources: Resources) -> Iterator[Answers]:
    """Each batch takes a pass over the whole matrix and little else, so batches are large."""
    resources = replace(resources, threads=_batches_at_once(search, resources))
    bands = _bands(search.space, slice(0, len(search.space)), resources)
    even_share = len(search.queries) // (_BATCHES_PER_THREAD * resources.threads)
    batches = _batches(search, max(_MOST_QUERIES, even_share), resources)
    return _each_batch(
        lambda places: search_overlaps(search.batch(places), bands), batches, resources
    )
