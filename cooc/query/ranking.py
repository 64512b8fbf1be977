"""The one rule for ranking: scores tie at six decimals, and ties go to the lower id."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any, TypeVar

import numpy as np

from cooc.base.arrays import F64, I64, Array, Mask, offsets

Row = TypeVar("Row", bound=tuple[Any, ...])


def rounded(scores: Array) -> F64:
    return np.add(np.round(scores, 6), 0.0)  # The addition turns -0.0 into 0.0.


def best(scores: Array, top: int) -> I64:
    """The places of the highest scores, which are listed in id order."""
    losses = -rounded(scores)
    bar = np.partition(losses, top)[top] if top < len(losses) else np.inf
    places = np.flatnonzero(losses <= bar)
    return places[np.argsort(losses[places], kind="stable")[:top]]


def best_if_sure(scores: Array, sure: Mask, top: int) -> I64:
    """`best`, with thin evidence last, where it is seen only if there is nothing better."""
    return best(scores + 100 * sure, top)


def best_of_each(groups: Array, ids: Array, cosines: Array, top: int) -> tuple[I64, I64]:
    """The places of the highest cosines in each of up to 4,096 groups, and their ranks from 1."""
    losses = (10**6 - np.rint(cosines.clip(-1, 1) * 10**6)).astype(np.int64)
    order = np.argsort(groups << 51 | losses << 30 | ids)  # five times as fast as `lexsort`
    sizes = np.bincount(groups)
    ranks = np.arange(1, len(order) + 1) - np.repeat(offsets(sizes)[:-1], sizes)
    return order[ranks <= top], ranks[ranks <= top]


def as_rows(kind: type[Row], *columns: Iterable[Any]) -> list[Row]:
    """Named tuples from columns, at three times the speed of calling the class."""
    return list(map(tuple.__new__, repeat(kind), zip(*columns, strict=True)))
