"""The one rule for ranking: scores are compared at six decimals, and ties go to the lower id."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any, TypeVar

import numpy as np

from cooc.base.arrays import F64, I64, Array, offsets

Row = TypeVar("Row", bound=tuple[Any, ...])

DECIMALS = 6
STEPS = 10**DECIMALS
"""How many different scores there are between 0 and 1."""

# A group, a cosine and an id are packed into the 63 bits of one sort key.
ID_BITS = 30  # A vocabulary has at most 2³⁰ words.
_COSINE_BITS = 21  # There are two million steps from -1 to 1.
MOST_GROUPS = 2 ** (63 - _COSINE_BITS - ID_BITS)


def rounded(scores: Array) -> F64:
    return np.add(np.round(scores, DECIMALS), 0.0)  # The addition turns -0.0 into 0.0.


def best(scores: Array, top: int) -> I64:
    """The places of the `top` highest scores, best first. Ties go to the earlier place.

    >>> best(np.array([0.2, 0.9, 0.2000001, 0.1]), 3).tolist()
    [1, 0, 2]
    """
    losses = -rounded(scores)  # NumPy sorts from low to high.
    worst_needed = np.partition(losses, top)[top] if top < len(losses) else np.inf
    places = np.flatnonzero(losses <= worst_needed)
    return places[np.argsort(losses[places], kind="stable")[:top]]


def best_of_each(groups: I64, ids: I64, cosines: F64, top: int) -> tuple[I64, I64]:
    """The places of the `top` highest cosines in each group, and their ranks from 1.

    Groups are numbered from 0 up to `MOST_GROUPS`, and come out in that order.

    >>> groups, ids = np.array([1, 0, 1, 1]), np.array([7, 7, 5, 6])
    >>> places, ranks = best_of_each(groups, ids, np.array([0.5, 0.1, 0.5, 0.2]), top=2)
    >>> places.tolist(), ranks.tolist()
    ([1, 2, 0], [1, 1, 2])
    """
    steps_below_one = (STEPS - np.rint(cosines.clip(-1, 1) * STEPS)).astype(np.int64)
    # Sorting one packed key is five times as fast as `np.lexsort` of the three.
    order = np.argsort((groups << _COSINE_BITS | steps_below_one) << ID_BITS | ids)
    sizes = np.bincount(groups)
    assert len(sizes) <= MOST_GROUPS, "a key has overflowed"
    ranks = np.arange(1, len(order) + 1) - np.repeat(offsets(sizes)[:-1], sizes)
    return order[ranks <= top], ranks[ranks <= top]


def as_rows(kind: type[Row], *columns: Iterable[Any]) -> list[Row]:
    """Named tuples from columns, at three times the speed of calling the class."""
    return list(map(tuple.__new__, repeat(kind), zip(*columns, strict=True)))
