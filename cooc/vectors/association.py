"""The totals of a count matrix, against which an association measure judges its cells."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from cooc.base.arrays import F64, Array
from cooc.model.measures import Pairs
from cooc.model.measures import pmi as pmi  # until weighting.py has moved
from cooc.model.rows import Cells
from cooc.model.space import Space
from cooc.runtime.resources import Resources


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
