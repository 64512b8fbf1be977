"""Association measures: how strongly two words attract each other. Each formula is here once.

docs/statistics.md names the convention of each, and a tool that shares it.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from cooc.base.arrays import F64
from cooc.base.records import record


@record
class Pairs:
    """A 2×2 table for each of some pairs of words. Arrays are float64, so that nothing overflows.

                b           not b
    a           observed    ·           row
    not a       ·           ·
                column                  total
    """

    observed: F64
    row: F64
    column: F64
    total: float
    # f_a + f_b, for logDice and Jaccard. None means `row + column`, which is right unless the
    # table counts places in windows, of which each occurrence of a word has several.
    frequencies: F64 | None = None

    @cached_property
    def expected(self) -> F64:
        """The count if the two words were independent."""
        return self.row * self.column / self.total

    @property
    def summed_frequencies(self) -> F64:
        return self.row + self.column if self.frequencies is None else self.frequencies


def pmi(pairs: Pairs) -> F64:
    # One division, so that a pair exactly as common as chance scores exactly zero.
    return np.log2(pairs.observed * pairs.total / (pairs.row * pairs.column))


def npmi(pairs: Pairs) -> F64:
    surprise = np.log2(pairs.total / pairs.observed)
    # A pair that is the whole table gives 0/0. Its words only ever occur together, which is 1.
    return np.divide(pmi(pairs), surprise, out=np.ones_like(surprise), where=surprise > 0)


def logdice(pairs: Pairs) -> F64:
    """Rychlý's formula. The 14 is the score of two words that only ever occur together."""
    return 14 + np.log2(2 * pairs.observed / pairs.summed_frequencies)


def jaccard(pairs: Pairs) -> F64:
    """The share of the two words' occurrences that they have in common.

    In `a b a b` with a wide window, each `a` meets both `b`s, so O is 4 and f_a + f_b − O is 0.
    Words that meet more often than they occur get the highest score, which is 1.
    """
    either = pairs.summed_frequencies - pairs.observed
    return pairs.observed / np.maximum(either, pairs.observed)


def t_score(pairs: Pairs) -> F64:
    return (pairs.observed - pairs.expected) / np.sqrt(pairs.observed)


def log_likelihood(pairs: Pairs) -> F64:
    """G² of the 2×2 table, negated where the pair is rarer than chance."""
    # The margins are fixed, so all four cells are equally far from what is expected of them.
    excess = pairs.observed - pairs.expected
    other_rows, other_columns = pairs.total - pairs.row, pairs.total - pairs.column
    deviance = (
        _deviance(pairs.expected, excess)
        + _deviance(pairs.row * other_columns / pairs.total, -excess)
        + _deviance(other_rows * pairs.column / pairs.total, -excess)
        + _deviance(other_rows * other_columns / pairs.total, excess)
    )
    return 2 * deviance * np.sign(excess)


def _deviance(expected: F64, excess: F64) -> F64:
    """One cell's O·ln(O/E) − (O − E), where O = E + excess.

    The second term adds up to 0 over a table. It keeps every cell's share positive, which matters
    where windows overlap so much that a cell of the table would be negative. That cell is empty.
    """
    expected = np.maximum(expected, 0)
    excess = np.where(expected > 0, np.maximum(excess, -expected), 0)
    observed = expected + excess
    # O/E is within 1e-9 of 1 in the last cell of a large table, where only log1p is exact enough.
    relative_excess = np.divide(excess, expected, out=np.zeros_like(excess), where=observed > 0)
    return observed * np.log1p(relative_excess) - excess


MEASURES: dict[str, Callable[[Pairs], F64]] = {
    "count": lambda pairs: pairs.observed,
    "pmi": pmi,
    "npmi": npmi,
    "logdice": logdice,
    "jaccard": jaccard,
    "t-score": t_score,
    "log-likelihood": log_likelihood,
}
