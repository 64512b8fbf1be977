"""Ranking pairs so that a high score on thin evidence does not come first."""

import numpy as np

from cooc.base.arrays import I64, Array, Mask
from cooc.base.errors import require_range
from cooc.base.ranking import best

THIN_COUNT = 2
"""A pair with a count up to this is thinly attested: two rare words may well meet by accident."""


def is_attested(counts: Array, scores: Array) -> Mask:
    """Pairs seen often enough to rank first. A negative score is never evidence of attraction."""
    return (counts > THIN_COUNT) & (scores > 0)


def best_first_among(scores: Array, preferred: Mask, top: int) -> I64:
    """The places of the highest scores, where the others come only after every preferred one.

    Scores [9, 5, 7, 8], of which the middle two are preferred, rank as [2, 1, 0, 3].
    """
    first = np.flatnonzero(preferred)
    first = first[best(scores[first], top)]
    if len(first) == top:
        return first
    others = np.flatnonzero(~preferred)
    return np.concatenate([first, others[best(scores[others], top - len(first))]])


def strongest(scores: Array, counts: Array, top: int, min_pairs: float | None) -> I64:
    """The places of the best pairs: attested ones first, unless the user has set a least count."""
    if min_pairs is None:
        return best_first_among(scores, is_attested(counts, scores), top)
    places = np.flatnonzero(reaches(counts, min_pairs))
    return places[best(scores[places], top)]


def reaches(counts: Array, min_pairs: float | None) -> Mask:
    """A weighted count can be below 1, but its pair was still seen once, so 1 keeps every pair."""
    return counts >= (min_pairs if min_pairs is not None and min_pairs > 1 else 0)


def check_min_pairs(min_pairs: float | None) -> None:
    if min_pairs is not None:
        require_range("--min-pairs", min_pairs, 0)
