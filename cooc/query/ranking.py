"""The old home of `cooc.base.ranking`."""

from cooc.base.arrays import I64, Array, Mask
from cooc.base.ranking import as_rows, best, best_of_each, rounded

__all__ = ["as_rows", "best", "best_if_sure", "best_of_each", "rounded"]


def best_if_sure(scores: Array, sure: Mask, top: int) -> I64:
    return best(scores + 100 * sure, top)
