"""The totals of a count matrix, against which an association measure judges its cells."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from cooc.base.arrays import F64, I64, Array
from cooc.base.records import record
from cooc.model.measures import Pairs
from cooc.model.rows import Cells
from cooc.model.space import Space
from cooc.runtime.resources import Resources

MARGIN_BYTES = 32
"""For each word: its row and column sums, and the arrays from which bands are cut."""


@record
class Margins:
    """The row sums, column sums and total of a count matrix."""

    rows: F64
    columns: F64
    total: float

    @classmethod
    def of(cls, counts: Space, resources: Resources) -> "Margins":
        """Adding up reads the whole matrix, so it is done once for each space."""
        if counts not in _known_margins:
            _known_margins[counts] = cls._add_up(counts, resources)
        return _known_margins[counts]

    @classmethod
    def _add_up(cls, counts: Space, resources: Resources) -> "Margins":
        cells = counts.cells("Association", "counts")
        rows = columns = row_totals(cells, resources)
        if not counts.origin.build.context.symmetric:
            columns = np.zeros(len(cells))
            # In order, so that rounding is always the same.
            for band in map(cells.band, _summed_bands(cells, resources)):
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


def row_totals(cells: Cells, resources: Resources) -> F64:
    bands = _summed_bands(cells, resources)
    return np.concatenate(list(resources.map(lambda rows: cells.band(rows).totals(), bands)))


def _summed_bands(cells: Cells, resources: Resources) -> list[slice]:
    """A sum needs under a quarter of the memory that other work needs for each cell."""
    return cells.bands(4 * resources.band_cells)


@record
class Totals:
    """All that the measures of collocation need to know of a count matrix, besides its cells.

    With a window, the 2×2 table counts pairs, so its margins are the matrix's own. With
    `--window whole` it counts units: those that hold one word, the other, both or neither.
    """

    margins: Margins
    frequencies: I64

    @classmethod
    def of(cls, counts: Space, resources: Resources) -> "Totals":
        frequencies = frequencies_of(counts)
        if counts.units is None:
            return cls(Margins.of(counts, resources), frequencies)
        units_with_word = frequencies.astype(np.float64)
        return cls(Margins(units_with_word, units_with_word, float(counts.units)), frequencies)

    def pairs(self, cells: Cells, rows: slice | Array) -> Pairs:
        """`cells` are these rows of the matrix, or some of their cells."""
        summed = cells.spread(self.frequencies[rows]).astype(np.float64)
        summed += self.frequencies.take(cells.indices)
        return replace(self.margins.pairs(cells, rows), frequencies=summed)


def frequencies_of(space: Space) -> I64:
    """Each word's f: how often it occurs, or with `--window whole`, in how many units."""
    return space.counts if space.unit_counts is None else space.unit_counts
