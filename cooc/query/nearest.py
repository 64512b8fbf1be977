"""The exact nearest words of many queries: choosing a way, and sharing it among threads.

Queries go in batches, and the words that may answer them in bands. `estimates.py` multiplies a
batch by a band, and `shortlists.py` keeps what may matter. `overlaps.py` does both at once for a
very sparse matrix. Every way gives the same answers.
"""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import isqrt

import numpy as np

from cooc.base.arrays import F64, I64, Mask
from cooc.base.ranking import MOST_GROUPS
from cooc.model.space import Space
from cooc.query import planning
from cooc.query.estimates import estimator
from cooc.query.overlaps import heap_bytes, is_very_sparse, search_overlaps
from cooc.query.queries import ALONE, Answers, Queries, Search
from cooc.query.shortlists import Shortlists, shortlist_bytes
from cooc.runtime.blas import single_threaded_blas
from cooc.runtime.budget import Nearest
from cooc.runtime.resources import Resources

# So many queries keep a matrix product busy, and their scores for a word fit the fastest cache.
_MOST_QUERIES = min(2048, MOST_GROUPS)
_MOST_ANSWERS = 2**15  # in a batch, so that one is printed while the next is searched
_BATCHES_PER_THREAD = 4  # With fewer, threads would stand idle while the last batches finish.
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
    largest_query = int(planning.row_bytes(search.queries).max(initial=0))
    resources = planning.reserve(search.space, search.top, resources, largest_query)
    if search.space.rows.nbytes <= resources.share(Nearest.ROWS):
        search = _resident(search)
    if is_very_sparse(search):
        return _by_overlaps(search, resources)

    costs = planning.row_bytes(search.queries) + shortlist_bytes(search.space, search.top)
    most_queries = min(_MOST_QUERIES, _MOST_ANSWERS // search.top)
    # To be mirrored, batches must be so small that a thread can hold one's estimates by another.
    square_side = isqrt(planning.most_estimates(resources))
    small_batches = planning.query_batches(costs, min(most_queries, square_side), resources)
    are_few = len(small_batches) < _BATCHES_PER_THREAD * resources.threads
    if are_few or planning.batches_at_once(search.space, costs, resources) < resources.threads:
        batches = planning.query_batches(costs, most_queries, replace(resources, threads=1))
        return _sharing_bands(search, batches, resources)
    if _can_mirror(search, small_batches, resources):
        return _mirrored(search, small_batches, resources)
    batches = planning.query_batches(costs, most_queries, resources)
    return _sharing_batches(search, batches, resources)


def _resident(search: Search) -> Search:
    """The same search, whose matrix stays in memory from one batch to the next."""
    space, queries = replace(search.space, rows=search.space.rows.resident()), search.queries
    if queries.matrix is search.space:
        queries = replace(queries, matrix=space)
    return search._replace(space=space, queries=queries)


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
    bands = planning.narrowed_bands(bands, batch.queries, resources)
    replace(resources, threads=threads).each(
        lambda band: shortlists.offer(estimate(band), band), bands
    )
    return shortlists.answers()


def _sharing_bands(search: Search, batches: list[slice], resources: Resources) -> Iterator[Answers]:
    """One batch at a time, whose bands the threads share out. For few or very large batches."""
    bands = planning.word_bands(search.space, resources)

    def answer_batch(places: slice) -> Answers:
        return _screen(search.batch(places), bands, resources, resources.threads)

    return _each_batch(answer_batch, batches, replace(resources, threads=1))


def _sharing_batches(
    search: Search, batches: list[slice], resources: Resources
) -> Iterator[Answers]:
    """A batch on each thread, so that indexing its queries and ranking them are shared too."""
    bands = planning.word_bands(search.space, resources)

    def answer_batch(places: slice) -> Answers:
        return _screen(search.batch(places), bands, resources, threads=1)

    return _each_batch(answer_batch, batches, resources)


def _can_mirror(search: Search, batches: list[slice], resources: Resources) -> bool:
    size = len(search.space)
    return (
        search.asks_plain_words
        and np.array_equal(search.queries.terms[:, 0], np.arange(size))
        and size >= _LEAST_QUERIES_TO_MIRROR * len(batches)
        and planning.all_shortlists_fit(search, resources)
    )


def _mirrored(search: Search, batches: list[slice], resources: Resources) -> Iterator[Answers]:
    """Answer all words, estimating each pair once: the cosine of a with b is that of b with a.

    With three batches, A is multiplied by the words of A, B and C, then B by those of B and C,
    and C by its own. The estimates for A by C go to A's shortlists, and transposed to C's. So a
    batch has seen every word once it and all the batches before it have been multiplied.
    """
    shortlists = {number: Shortlists(search.batch(words)) for number, words in enumerate(batches)}
    bands = [planning.word_bands(search.space, resources, words) for words in batches]
    multiplied_up_to = [threading.Event() for _ in batches]

    def answer_batch(words: slice) -> Answers:
        ours = batches.index(words)
        try:
            estimate = estimator(search.space, search.queries.batch(words))
            for theirs in range(ours, len(batches)):
                by_band = list(map(estimate, bands[theirs]))
                estimates = by_band[0] if len(by_band) == 1 else np.concatenate(by_band)
                shortlists[ours].offer(estimates, batches[theirs])
                if theirs != ours:
                    shortlists[theirs].offer(estimates.T, words)
            if ours > 0:  # Batches start in order, so the one before is under way.
                multiplied_up_to[ours - 1].wait()
        finally:  # After an error too, or the next batch would wait for ever.
            multiplied_up_to[ours].set()
        return shortlists.pop(ours).answers()

    return _each_batch(answer_batch, batches, resources)


def _by_overlaps(search: Search, resources: Resources) -> Iterator[Answers]:
    """Each batch takes a pass over the whole matrix and little else, so batches are large."""
    costs = planning.row_bytes(search.queries) + heap_bytes(search.top)
    resources = replace(resources, threads=planning.batches_at_once(search.space, costs, resources))
    bands = planning.word_bands(search.space, resources)
    even_share = len(search.queries) // (_BATCHES_PER_THREAD * resources.threads)
    batches = planning.query_batches(costs, max(_MOST_QUERIES, even_share), resources)

    def answer_batch(places: slice) -> Answers:
        return search_overlaps(search.batch(places), bands)

    return _each_batch(answer_batch, batches, resources)
