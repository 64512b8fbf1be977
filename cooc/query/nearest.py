"""The exact nearest words of many queries, in bounded memory.

Fast float32 estimates rule out every word that cannot make a list. The few that remain are scored
in float64, so no batch size or thread count can change an answer.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cooc.base.arrays import F32, F64, I64, Mask, divide_or_zero, offsets
from cooc.base.ranking import best_of_each, rounded
from cooc.model.rows import Cells, cut_bands
from cooc.model.space import Space
from cooc.query.cosines import Estimator, estimate_error, estimator, exact_cosines
from cooc.runtime.budget import Nearest
from cooc.runtime.resources import Resources, single_threaded_blas

_MOST_QUERIES = 2048  # in a batch: their scores for one word then fit the fastest cache
_MOST_ANSWERS = 2**15  # in a batch, so that one is printed while the next is searched
_BYTES_PER_WORD_AND_BATCH = 150
_TILE_SCORES = 2**20
_RULED_OUT = -100.0  # below any score
_ALONE = np.ones(1)


class Answers(NamedTuple):
    queries: I64  # places in the list of queries
    ranks: I64
    words: I64
    scores: F64


def nearest(
    space: Space, terms: I64, top: int, allowed: Mask, resources: Resources, signs: F64 = _ALONE
) -> Iterator[Answers]:
    """The best `allowed` words for each row of `terms`, a batch of rows at a time.

    A query is the sum of its terms' unit vectors, each times its sign. No term is an answer.
    """
    top = min(top, len(space))
    if space.rows.nbytes < resources.share(Nearest.ROWS):
        space = replace(space, rows=space.rows.resident())
    # Threads share out the batches if there are many and memory allows, and otherwise the words.
    fits = resources.threads * _BYTES_PER_WORD_AND_BATCH * len(space) < resources.share(
        Nearest.WORDS
    )
    outer = inner = replace(resources, threads=1)
    batches = _batches(space, terms, top, resources)
    if fits and len(batches) > 4 * resources.threads:
        outer = resources
    else:
        inner, batches = resources, _batches(space, terms, top, outer)

    def answer(batch: slice) -> Answers:
        answers = _Search(space, terms[batch], signs, top, allowed).run(inner)
        return answers._replace(queries=answers.queries + batch.start)

    with single_threaded_blas():
        yield from outer.run("Searching", answer, batches)


def _batches(space: Space, terms: I64, top: int, resources: Resources) -> list[slice]:
    room = resources.share(Nearest.BATCHES) // resources.threads
    rows = space.rows
    cells = (
        rows.sizes_of(terms).sum(axis=1) if isinstance(rows, Cells) else rows.dims * terms.shape[1]
    )
    # A query takes memory for its index and for its shortlist.
    costs = np.full(len(terms), 80 * cells + 400 * top)
    most_queries = max(1, min(_MOST_QUERIES, _MOST_ANSWERS // top))
    return cut_bands(np.maximum(costs, room // most_queries), room)


class _Search:
    def __init__(self, space: Space, terms: I64, signs: F64, top: int, allowed: Mask) -> None:
        self.space, self.terms, self.signs = space, terms, signs
        self.top, self.allowed = top, allowed
        self.lengths = np.sqrt(np.maximum(sum(map(self._dot_with_term, range(len(signs)))), 0))
        # Two estimates may each be off, and scores a millionth apart may tie.
        errors = estimate_error(space, terms.ravel()).reshape(terms.shape)
        self.margins = (2 * errors + 2e-6).sum(axis=1)
        # No word whose estimate is below its query's floor can make the list.
        self.floors = np.full(len(terms), _RULED_OUT / 2, np.float32)

    def _dot_with_term(self, term: int) -> F64:
        if len(self.signs) == 1:
            return np.ones(len(self.terms))
        return self.signs[term] * self._dots(np.arange(len(self.terms)), self.terms[:, term])

    def _dots(self, queries: I64, words: I64) -> F64:
        terms = self.terms[queries]
        cosines = exact_cosines(self.space, terms.ravel(), words.repeat(terms.shape[1]))
        return (cosines.reshape(terms.shape) * self.signs).sum(axis=1)

    def run(self, resources: Resources) -> Answers:
        rows, count = self.space.rows, len(self.terms)
        cells = rows.sizes if isinstance(rows, Cells) else np.full(len(rows), rows.dims)
        tile_scores = min(_TILE_SCORES, 2 * resources.band_cells)
        band_cells = 4 * resources.band_cells
        sizes = np.maximum(cells, count * band_cells // tile_scores)
        screen = partial(self._screen, self._estimator())
        held: list[tuple[I64, I64, F32]] = []
        limit = size = 0
        for hits in resources.map(screen, cut_bands(sizes, band_cells)):
            held.append(hits)
            if (size := size + len(hits[0])) > limit:
                held = [self._trim(held)]
                size = len(held[0][0])
                limit = size + count * self.top
        queries, words, _ = self._trim(held)
        places, ranks, scores = self._rank(queries, words)
        return Answers(queries[places], ranks, words[places], scores)

    def _estimator(self) -> Estimator:
        if len(self.signs) == 1:
            return estimator(self.space, self.terms[:, 0])
        distinct, columns = np.unique(self.terms, return_inverse=True)
        estimate, signs = estimator(self.space, distinct), self.signs.astype(np.float32)

        def combined(band: slice) -> F32:
            cosines = estimate(band)
            parts = (cosines * sign for sign in signs)
            return sum(map(partial(np.take, axis=1), parts, columns.T))

        return combined

    def _screen(self, estimate: Estimator, band: slice) -> tuple[I64, I64, F32]:
        """The words of a band that may make a list: their queries, ids and estimates."""
        if not self.allowed[band].any():
            return np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.float32)
        tile = estimate(band)
        tile[~self.allowed[band]] = _RULED_OUT
        queries, terms = np.nonzero((band.start <= self.terms) & (self.terms < band.stop))
        tile[self.terms[queries, terms] - band.start, queries] = _RULED_OUT

        floors = self.floors
        hits = tile >= floors
        if np.count_nonzero(hits) > 4 * self.top * len(floors):
            bars = np.partition(tile, -self.top, axis=0)[-self.top] - self.margins
            floors = np.maximum(floors, bars.astype(np.float32))
            hits = tile >= floors
        # Sparse rows tie at zero by the thousand, and only the first few of those can matter.
        if len(low := np.flatnonzero(floors <= 0)):
            zeros = tile[:, low] == 0
            hits[:, low] &= ~zeros | (zeros.cumsum(axis=0, dtype=np.int32) <= self.top)
        words, queries = np.divmod(np.flatnonzero(hits), len(floors))
        return queries, words + band.start, tile[words, queries]

    def _trim(self, held: list[tuple[I64, I64, F32]]) -> tuple[I64, I64, F32]:
        """Raise the floors to what the words in hand allow, and drop the words below them."""
        queries, words, estimates = map(np.concatenate, zip(*held, strict=True))
        order = np.argsort(queries * 16.0 - estimates)
        sizes = np.bincount(queries, minlength=len(self.terms))
        full = np.flatnonzero(sizes >= self.top)
        floors = np.full(len(self.terms), _RULED_OUT / 2, np.float32)
        last_listed = order[offsets(sizes)[full] + self.top - 1]
        floors[full] = estimates[last_listed] - self.margins[full]
        keep = np.flatnonzero(estimates >= floors[queries])
        if isinstance(self.space.rows, Cells) and len(self.signs) == 1:
            # No score is negative, so a later word that shares nothing cannot enter a full list.
            floors[full] = np.maximum(floors[full], np.finfo(np.float32).tiny)
        self.floors = floors
        if len(keep) > 3 * self.top * len(floors) + 10_000:  # ties, which only exact scores settle
            keep = keep[self._rank(queries[keep], words[keep])[0]]
        return queries[keep], words[keep], estimates[keep]

    def _rank(self, queries: I64, words: I64) -> tuple[I64, I64, F64]:
        scores = divide_or_zero(self._dots(queries, words), self.lengths[queries])
        places, ranks = best_of_each(queries, words, scores, self.top)
        return places, ranks, rounded(scores[places])
