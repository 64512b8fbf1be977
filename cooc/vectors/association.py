"""How strongly two words attract each other. Each formula is here once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from cooc.base.arrays import F64, Array
from cooc.model.rows import Cells
from cooc.model.space import Space
from cooc.runtime.resources import Resources


@dataclass(frozen=True)
class Pairs:
    """Cells of a count matrix beside their margins, all as float64 so that nothing overflows."""

    observed: F64
    row: F64
    column: F64
    total: float

    @cached_property
    def expected(self) -> F64:
        return self.row * self.column / self.total


def pmi(pairs: Pairs) -> F64:
    # One division, so that a pair exactly as common as chance scores exactly zero.
    return np.log2(pairs.observed * pairs.total / (pairs.row * pairs.column))


def npmi(pairs: Pairs) -> F64:
    surprise = np.log2(pairs.total / pairs.observed)
    # A pair that is the whole matrix gives 0/0. Its words only ever occur together: 1.
    return np.divide(pmi(pairs), surprise, out=np.ones_like(surprise), where=surprise > 0)


def logdice(pairs: Pairs) -> F64:
    return 14 + np.log2(2 * pairs.observed / (pairs.row + pairs.column))


def t_score(pairs: Pairs) -> F64:
    return (pairs.observed - pairs.expected) / np.sqrt(pairs.observed)


def log_likelihood(pairs: Pairs) -> F64:
    """G² of the 2×2 table, negated where the pair is rarer than chance."""
    excess = pairs.observed - pairs.expected
    other_rows, other_columns = pairs.total - pairs.row, pairs.total - pairs.column
    g2 = (
        _deviance(pairs.expected, excess)
        + _deviance(pairs.row * other_columns / pairs.total, -excess)
        + _deviance(other_rows * pairs.column / pairs.total, -excess)
        + _deviance(other_rows * other_columns / pairs.total, excess)
    )
    return 2 * g2 * np.sign(excess)


def _deviance(expected: F64, excess: F64) -> F64:
    """O·ln(O/E), by log1p because O/E is within 1e-9 of 1 in a large table's last cell."""
    observed = expected + excess
    seen = (observed > 1e-12 * expected) & (expected > 0)
    return observed * np.log1p(np.divide(excess, expected, out=np.zeros_like(excess), where=seen))


MEASURES: dict[str, Callable[[Pairs], F64]] = {
    "count": lambda pairs: pairs.observed,
    "pmi": pmi,
    "npmi": npmi,
    "logdice": logdice,
    "t-score": t_score,
    "log-likelihood": log_likelihood,
}


@dataclass(frozen=True)
class Margins:
    """The row sums, column sums and total of a count matrix."""

    rows: F64
    columns: F64
    total: float

    @classmethod
    def of(cls, counts: Space, resources: Resources) -> "Margins":
        if counts not in _known_margins:
            _known_margins[counts] = cls._add_up(counts, resources)
        return _known_margins[counts]

    @classmethod
    def _add_up(cls, counts: Space, resources: Resources) -> "Margins":
        cells = counts.cells("Association", "counts")
        bands = cells.bands(4 * resources.band_cells)
        rows = np.concatenate(list(resources.map(lambda at: cells.band(at).totals(), bands)))
        columns = rows
        if not counts.origin.build.context.symmetric:
            columns = np.zeros(len(cells))
            for band in map(cells.band, bands):  # in order, so that rounding is always the same
                np.add.at(columns, band.indices, band.data.astype(np.float64))
        return cls(rows, columns, float(rows.sum()))

    def smoothed(self, power: float) -> "Margins":
        """Context counts raised to a power, which makes rare contexts less surprising."""
        columns = self.columns**power
        return Margins(self.rows, columns, float(columns.sum()))

    def pairs(self, cells: Cells, rows: slice | Array) -> Pairs:
        """`cells` are these rows of the matrix, or some of their cells."""
        observed = cells.data.astype(np.float64)
        return Pairs(
            observed, cells.spread(self.rows[rows]), self.columns.take(cells.indices), self.total
        )


_known_margins: WeakKeyDictionary[Space, Margins] = WeakKeyDictionary()
