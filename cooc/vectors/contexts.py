"""The matrix that `svd` factors: a row for every word, and a column for each common context.

A context is a common word in some position. With word order there are five positions, and their
PPMI matrices stand side by side:

    in the window | one to the right | one to the left | two to the right | two to the left

The whole matrix is never held. Its bands are weighted from the counts whenever they are needed.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array, hstack

from cooc.base.arrays import I64, narrowed
from cooc.base.records import record
from cooc.model.rows import Cells, cut_bands
from cooc.model.space import Space
from cooc.runtime.budget import Reduce
from cooc.runtime.resources import Resources
from cooc.vectors.association import Margins, row_totals
from cooc.vectors.scratch import store_transposed
from cooc.vectors.weighting import weigh

_FADING = 0.75  # The word two places away weighs this share of the next word.


@record
class _Position:
    source: Cells
    weights_of: Callable[[slice], Cells]  # a band's weights, with the common words alone
    scale: float = 1.0


class Contexts:
    """`common` are the ids of the words that serve as contexts, in rising order."""

    def __init__(
        self,
        space: Space,
        common: I64,
        smoothing: float,
        order_weight: float,
        resources: Resources,
    ) -> None:
        self.common = common
        self.place_among_common = np.full(len(space), -1, np.int32)
        self.place_among_common[common] = np.arange(len(common))
        self._smoothing = smoothing

        window = space.cells("svd")
        if space.kind == "ppmi":
            self._positions = [_Position(window, partial(self._as_given, window))]
        else:
            self._positions = [self._weighted(window, Margins.of(space, resources), 1.0)]
        for distance, right in enumerate(space.word_order if order_weight else (), 1):
            scale = order_weight * _FADING ** (distance - 1)
            # b is to the left of a exactly as often as a is to the right of b.
            left = store_transposed(right, resources.band_cells, resources.share(Reduce.SOLVER))
            rows, columns = row_totals(right, resources), row_totals(left, resources)
            self._positions += [
                self._weighted(right, Margins(rows, columns, rows.sum()), scale),
                self._weighted(left, Margins(columns, rows, rows.sum()), scale),
            ]
        self.width = len(self._positions) * len(common)

    def _weighted(self, counts: Cells, margins: Margins, scale: float) -> _Position:
        margins = margins.smoothed(self._smoothing)
        # A context that is expected infinitely often is never above chance, and so drops out.
        columns = np.where(self.place_among_common >= 0, margins.columns, np.inf)
        return _Position(counts, partial(weigh, counts, replace(margins, columns=columns)), scale)

    def _as_given(self, weights: Cells, rows: slice) -> Cells:
        band = weights.band(rows)
        return band.where(self.place_among_common[band.indices] >= 0)

    def most_cells(self) -> I64:
        """A bound on the cells in each row."""
        sizes = np.zeros(len(self.place_among_common), np.int64)
        for position in self._positions:
            sizes += np.minimum(position.source.sizes, len(self.common))
        return sizes

    def bands(self, cells: int, cells_per_row: int = 0) -> list[slice]:
        """Bands that read at most so many cells, if each row also costs `cells_per_row`."""
        sizes = np.full(len(self.place_among_common), cells_per_row)
        for position in self._positions:
            sizes += position.source.sizes
        return cut_bands(sizes, cells)

    def band(self, rows: slice) -> csr_array:
        side_by_side = []
        for position in self._positions:
            band = position.weights_of(rows)
            data = band.data * np.float32(position.scale)
            arrays = data, self.place_among_common.take(band.indices), narrowed(band.indptr)
            side_by_side.append(csr_array(arrays, shape=(len(band), len(self.common))))
        return hstack(side_by_side, format="csr")


def as_cells(band: csr_array) -> Cells:
    return Cells(band.indptr.astype(np.int64), band.indices.astype(np.int32, copy=False), band.data)
