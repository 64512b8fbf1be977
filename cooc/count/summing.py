"""Adding matrices a band of rows at a time, for spilling, `merge` and the cluster."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from cooc.base.arrays import I32, I64, offsets
from cooc.base.records import record
from cooc.count import kernels
from cooc.count.filling import fill_band
from cooc.count.windows import Window
from cooc.model.rows import Cells, cut_bands
from cooc.storage.saving import BandJobs


@record
class Addend:
    """A matrix, or a band of one, and where its rows and columns belong in the sum."""

    cells: Cells
    new_ids: I32  # of each column
    targets: I32  # the rows of the sum that it adds to, rising
    sources: I32 | None = None  # its own row for each of those; None if they are in order

    @classmethod
    def renumbered(cls, cells: Cells, first_row: int, new_ids: I32, gap: int) -> "Addend":
        """The rows from `first_row` on of a matrix that has a vocabulary of its own.

        New ids of [2, gap, 0] give the targets [0, 2], from the sources [2, 0].
        """
        targets = new_ids[first_row : first_row + len(cells)]
        sources = np.argsort(targets).astype(np.int32)[: np.count_nonzero(targets != gap)]
        return cls(cells, new_ids, targets[sources], sources)

    def select(self, rows: slice) -> "_Selection":
        first, last = np.searchsorted(self.targets, np.array([rows.start, rows.stop], np.int32))
        sources = np.arange(first, last) if self.sources is None else self.sources[first:last]
        sources = sources.astype(np.int64, copy=False)
        self.cells.pager.will_read(len(sources) * self.cells.indptr.itemsize)
        targets = self.targets[first:last] - np.int64(rows.start)
        return _Selection(self, sources, targets, self.cells.sizes_of(sources))


@record
class _Selection:
    """The rows that an addend has in one band of the sum."""

    addend: Addend
    sources: I64
    targets: I64  # counted from the top of the band
    sizes: I64


def aligned(matrices: Iterable[Cells], words: int) -> list[Addend]:
    """Addends for matrices, or equal bands of them, that already have the ids of the sum."""
    same_ids = np.arange(words, dtype=np.int32)
    return [Addend(cells, same_ids, same_ids[: len(cells)]) for cells in matrices]


def sum_jobs(
    addends: Sequence[Addend], rows: int, words: int, window: Window, band_cells: int
) -> BandJobs:
    """The jobs that compute a sum of so many rows, with a column for each word."""
    sizes = _row_sizes((addend.select(slice(0, rows)) for addend in addends), rows)
    return [
        partial(_sum_band, addends, band, words, window, band_cells)
        for band in cut_bands(sizes, band_cells)
    ]


def _row_sizes(selections: Iterable[_Selection], rows: int) -> I64:
    """How many cells are to be added to each row."""
    sizes = np.zeros(rows, np.int64)
    for selection in selections:
        np.add.at(sizes, selection.targets, selection.sizes)
    return sizes


def _sum_band(
    addends: Sequence[Addend], rows: slice, words: int, window: Window, band_cells: int
) -> Cells:
    height = rows.stop - rows.start
    waiting: list[_Selection] = []
    cells = 0
    for addend in addends:
        # One common word's row, taken from hundreds of addends, can be many times a band. What
        # has been taken so far is then added up first, which leaves at most a cell for each word.
        if cells > band_cells + words:
            subtotal = _add(waiting, height, words, window)
            waiting = [aligned([subtotal], words)[0].select(slice(0, height))]
            cells = len(subtotal.data)
        waiting.append(addend.select(rows))
        cells += int(waiting[-1].sizes.sum())
    return _add(waiting, height, words, window)


def _add(selections: list[_Selection], height: int, words: int, window: Window) -> Cells:
    """Gather the cells of each row side by side, and then add those that share a column."""
    sizes = _row_sizes(selections, height)
    starts = offsets(sizes)
    cursors, columns, amounts = starts.copy(), np.empty(starts[-1], np.int32), np.empty(starts[-1])
    for selection in selections:
        cells = selection.addend.cells
        cells.pager.will_read(int(selection.sizes.sum()) * cells.bytes_per_cell)
        kernels.gather_rows(
            cells.indptr, cells.indices, cells.data,
            selection.sources, selection.targets, len(selection.sources),
            selection.addend.new_ids, float(window.scale), cursors, columns, amounts,
        )  # fmt: skip
    return fill_band(kernels.sum_rows, (starts, columns, amounts, height), sizes, words, window)
