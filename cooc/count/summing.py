"""Adding partial matrices a band of rows at a time, for spilling, `merge` and the cluster."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cooc.base.arrays import I32, I64, offsets
from cooc.count import kernels
from cooc.count.grid import Grid
from cooc.model.rows import Cells, cut_bands
from cooc.storage.saving import BandJobs


@dataclass(frozen=True)
class Part:
    """A partial matrix, and where its rows and columns belong in the sum."""

    cells: Cells
    new_ids: I32  # of each column
    targets: I32  # the rows of the sum that it adds to, rising
    sources: I32 | None = None  # its own row for each of those; None if they are in order

    @classmethod
    def renumbered(cls, cells: Cells, first_row: int, new_ids: I32, grid: Grid) -> "Part":
        """Rows from `first_row` on of a matrix that has a vocabulary of its own."""
        targets = new_ids[first_row : first_row + len(cells)]
        sources = np.argsort(targets).astype(np.int32)[: np.count_nonzero(targets != grid.gap)]
        return cls(cells, new_ids, targets[sources], sources)

    def select(self, rows: slice) -> "_Selection":
        first, last = np.searchsorted(self.targets, np.array([rows.start, rows.stop], np.int32))
        sources = np.arange(first, last) if self.sources is None else self.sources[first:last]
        sources = sources.astype(np.int64, copy=False)
        sizes = self.cells.sizes_of(sources)
        self.cells.pager.will_read(20 * int(sizes.sum() + len(sizes)))
        return _Selection(self, sources, self.targets[first:last] - np.int64(rows.start), sizes)


@dataclass(frozen=True)
class _Selection:
    """The rows that a part has in one band."""

    part: Part
    sources: I64
    targets: I64  # counted from the top of the band
    sizes: I64


def aligned(matrices: Iterable[Cells], grid: Grid) -> list[Part]:
    """Parts for matrices, or equal bands of them, that already have the ids of the sum."""
    same_ids = np.arange(grid.words, dtype=np.int32)
    return [Part(cells, same_ids, same_ids[: len(cells)]) for cells in matrices]


def sum_jobs(parts: Sequence[Part], rows: int, grid: Grid, band_cells: int) -> BandJobs:
    sizes = np.zeros(rows, np.int64)
    for part in parts:
        selection = part.select(slice(0, rows))
        np.add.at(sizes, selection.targets, selection.sizes)
    bands = cut_bands(sizes, band_cells)
    return [partial(_sum_band, parts, band, grid, band_cells) for band in bands]


def _sum_band(parts: Sequence[Part], rows: slice, grid: Grid, band_cells: int) -> Cells:
    height = rows.stop - rows.start
    waiting: list[_Selection] = []
    cells = 0
    for part in parts:
        # One common word's row, taken from hundreds of parts, can be many times a band.
        if cells > band_cells + grid.words:
            subtotal = _add(waiting, height, grid)
            waiting = [aligned([subtotal], grid)[0].select(slice(0, height))]
            cells = len(subtotal.data)
        waiting.append(part.select(rows))
        cells += int(waiting[-1].sizes.sum())
    return _add(waiting, height, grid)


def _add(selections: list[_Selection], height: int, grid: Grid) -> Cells:
    sizes = np.zeros(height, np.int64)
    for selection in selections:
        np.add.at(sizes, selection.targets, selection.sizes)
    starts = offsets(sizes)
    cursors, columns, amounts = starts.copy(), np.empty(starts[-1], np.int32), np.empty(starts[-1])
    for selection in selections:
        cells = selection.part.cells
        cells.pager.will_read(0)
        kernels.gather_rows(
            cells.indptr, cells.indices, cells.data,
            selection.sources, selection.targets, len(selection.sources),
            selection.part.new_ids, float(grid.scale), cursors, columns, amounts,
        )  # fmt: skip
    return grid.fill(kernels.sum_rows, (starts, columns, amounts, height), sizes)
