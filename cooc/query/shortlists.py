"""Screening: from rough estimates for every word to the exact best few for each query.

Each query has a shortlist and a floor. The floor is the estimate of the last word that would make
the list so far, less a margin for rounding. A word whose estimate is below it cannot be an answer.

Say that `top` is 2, and the margin 0.01. (It is really about 0.00004.)

    Estimates offered              Floor after them      Shortlist
    cat .80, dog .70, tea .20      .70 - .01 = .69       cat dog
    fox .90, cow .795, pen .10     .80 - .01 = .79       cat fox cow

`cow` is third by its estimate, but too close to `cat` to be ruled out. Only these three words are
scored exactly. So neither the order of the offers nor their rounding can change an answer.
"""

import threading
from typing import Literal, NamedTuple

import numpy as np

from cooc.base.arrays import F32, F64, I64, Mask, offsets
from cooc.base.ranking import STEPS, best_of_each, rounded
from cooc.model.rows import Cells, even_slices
from cooc.model.space import Space
from cooc.query.estimates import estimate_error
from cooc.query.queries import Answers, Search

BYTES_PER_WAITING_ANSWER = 80
"""What shortlists hold between offers: 4 times `top` words, at 20 bytes each."""

_LOWEST_FLOOR = np.finfo(np.float32).min
_RULED_OUT = np.float32(-np.inf)  # below even that
# Scores up to a step apart may round alike and tie. A second step covers the floor's own rounding.
_TIE_MARGIN = 2 / STEPS
# With this many times `top` words above the floors, it pays to raise them before picking any out.
_CROWDED = 4
# With this many times `top` words left after trimming, they must be ties.
_TIED = 3
_LEAST_GROUPS = 128  # NumPy is slow on shorter runs of numbers.
_PICKED_AT_ONCE = 2**15  # Ties can put a whole band above the floors.

# At its fullest, a shortlist has `_TIED` times `top` words, and two loads of `top` new ones.
_FULLEST = _TIED + 2
_PEAK_BYTES_PER_ENTRY = 120  # while they are trimmed, scored and ranked


def shortlist_bytes(space: Space, top: int) -> int:
    """The most memory that one query's shortlist takes."""
    return _PEAK_BYTES_PER_ENTRY * min(_FULLEST * top, len(space))


class _Entries(NamedTuple):
    """Words on the shortlists, in any order."""

    queries: I64
    words: I64
    estimates: F32

    def only(self, places: I64 | Mask) -> "_Entries":
        return _Entries(self.queries[places], self.words[places], self.estimates[places])


class Shortlists:
    """The words that may still answer a batch of queries. Threads may offer at the same time."""

    def __init__(self, search: Search) -> None:
        self._search = search
        queries = search.queries
        self._answer_count = len(queries) * search.top  # in all the finished lists together
        # Of two estimates that are compared, each may be off.
        self._margins = 2 * estimate_error(queries) + _TIE_MARGIN * len(queries.signs)
        has_rows = queries.matrix.norms[queries.terms].any(axis=1)
        self._floors = np.where(has_rows, _LOWEST_FLOOR, np.inf).astype(np.float32)
        self._held = [_Entries(np.zeros(0, np.int64), np.zeros(0, np.int64), self._floors[:0])]
        self._untrimmed = 0
        self._lock = threading.Lock()

    def offer(self, estimates: F32, band: slice) -> None:
        """Take the estimates for a band of words: a row for each word, a column for each query."""
        top = self._search.top
        # Another thread may raise the floors meanwhile, but lower ones are never wrong.
        floors = self._floors.copy()
        is_hit = estimates >= floors
        if np.count_nonzero(is_hit) > _CROWDED * self._answer_count:
            estimates = self._usable(estimates, band, np.arange(len(floors)))
            band_floors = _reached_by(top, estimates) - self._margins
            floors = np.maximum(floors, band_floors.astype(np.float32))
            is_hit = estimates >= floors

        # Sparse rows that share nothing with a query tie at 0 by the thousand. Ties go to the
        # lower id, so only the first `top` of them can matter.
        if isinstance(self._search.space.rows, Cells) and len(low := np.flatnonzero(floors <= 0)):
            is_zero = self._usable(estimates[:, low], band, low) == 0
            is_hit[:, low] &= ~is_zero | (is_zero.cumsum(axis=0, dtype=np.int32) <= top)

        # Estimates may lie in memory by row or by column, and NumPy is quick only along that way.
        order: Literal["C", "F"] = "F" if is_hit.flags.f_contiguous else "C"
        hits = np.flatnonzero(is_hit.ravel(order))
        for some in even_slices(len(hits), max(_PICKED_AT_ONCE, self._answer_count)):
            rows, queries = np.unravel_index(hits[some], is_hit.shape, order)
            entries = _Entries(queries, band.start + rows, estimates[rows, queries])
            self._add(entries.only(self._may_answer(entries.words, queries)))

    def answers(self) -> Answers:
        """The exact lists, once every band has been offered."""
        self._trim()
        [entries] = self._held
        places, ranks, scores = self._rank(entries)
        return Answers(entries.queries[places], ranks, entries.words[places], rounded(scores))

    def _may_answer(self, words: I64, queries: I64) -> Mask:
        """Whether each word may answer the query beside it. A column and a row give a table."""
        search = self._search
        is_usable = search.space.counts[words] >= search.queries.least_counts[queries]
        is_usable &= search.allowed[words]
        for left_out in search.queries.left_out.T:
            is_usable &= words != left_out[queries]
        return is_usable

    def _usable(self, estimates: F32, band: slice, queries: I64) -> F32:
        """A band's estimates for some queries, with the words that may not answer ruled out."""
        words = np.arange(band.start, band.stop)
        return np.where(self._may_answer(words[:, None], queries), estimates, _RULED_OUT)

    def _add(self, entries: _Entries) -> None:
        with self._lock:
            self._held.append(entries)
            self._untrimmed += len(entries.words)
            # Trimming sorts all that is held, so it waits for enough new words.
            if self._untrimmed >= self._answer_count:
                self._trim()

    def _trim(self) -> None:
        """Raise the floors as far as the words in hand allow, and drop the words below them."""
        top = self._search.top
        entries = _Entries(*map(np.concatenate, zip(*self._held, strict=True)))
        self._held = []

        # One sort orders the entries by query, and then by falling estimate. With one term, the
        # estimates lie between -1 and 1. So at a spacing of 3 the keys of query 0 are near 0,
        # those of query 1 are near 3, and they cannot overlap.
        spacing = 2.0 * len(self._search.queries.signs) + 1
        order = np.argsort(entries.queries * spacing - entries.estimates)
        sizes = np.bincount(entries.queries, minlength=len(self._floors))
        full = np.flatnonzero(sizes >= top)
        last_listed = entries.estimates[order[offsets(sizes)[full] + top - 1]]
        self._floors[full] = np.maximum(self._floors[full], last_listed - self._margins[full])

        entries = entries.only(entries.estimates >= self._floors[entries.queries])
        if len(entries.words) > _TIED * self._answer_count:  # Only exact scores can settle ties.
            entries = entries.only(self._rank(entries)[0])
        self._held, self._untrimmed = [entries], 0

    def _rank(self, entries: _Entries) -> tuple[I64, I64, F64]:
        """The places of the entries that make the lists, their ranks and their exact scores."""
        search = self._search
        scores = search.queries.cosines(entries.queries, search.space, entries.words)
        places, ranks = best_of_each(entries.queries, entries.words, scores, search.top)
        return places, ranks, scores[places]


def _reached_by(top: int, estimates: F32) -> F32:
    """For each query, a high estimate that at least `top` words of a crowded band reach.

    The words are dealt into groups, and only the best of each is looked at. That is several times
    as fast as looking at all. With many more groups than `top`, few of the best share a group.
    """
    groups = min(len(estimates), max(_LEAST_GROUPS, _CROWDED * top))
    rounds = len(estimates) // groups
    best_in_group = estimates[: rounds * groups].reshape(rounds, groups, -1).max(axis=0)
    return np.partition(best_in_group, -top, axis=0)[-top]
