"""Loops over sparse rows: weighting them, transposing them, and multiplying them by panels."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from cooc.base.arrays import F32, F64, I32, I64
from cooc.runtime.native import kernel
from cooc.runtime.native.intrinsics import local_floats, prefetch

PANEL = 32
"""Columns multiplied at once. A row of them stays in registers, and all of them in the cache."""

_LINE_FLOATS = 16  # in a cache line of 64 bytes
_CELLS_AHEAD = 16  # Working through so many cells takes about as long as a fetch from memory.

Numbers = Annotated[NDArray[Any], np.int32, np.int64, np.float32, np.float64]


@kernel
def keep_above_chance(
    indptr: I64, indices: I32, counts: Numbers, rows: int,
    row_totals: F64, column_totals: F64, total: float, least_ratio: float,
    kept_indptr: I64, kept_indices: I32, kept_ratios: F64,
) -> int:  # fmt: skip
    """Keep the cells whose ratio of observed to expected is above `least_ratio`, and count them.

    The arrays for the kept cells must have room for all of them.
    """
    kept = 0
    for row in range(rows):
        for cell in range(indptr[row], indptr[row + 1]):
            column = indices[cell]
            # One division, so that a pair exactly as common as chance gives exactly 1.
            ratio = counts[cell] * total / (row_totals[row] * column_totals[column])
            # Always writing is faster than a branch that the processor cannot predict.
            kept_indices[kept], kept_ratios[kept] = column, ratio
            kept += ratio > least_ratio
        kept_indptr[row + 1] = kept
    return kept


@kernel
def deal_to_columns(
    indptr: I64, indices: I32, data: F32, rows: int, first_row: int,
    first_column: int, columns: int, next_places: I64, new_indices: I32, new_data: F32,
) -> int:  # fmt: skip
    """One step of a transposition: put each cell in the next free place of its column."""
    for row in range(rows):
        for cell in range(indptr[row], indptr[row + 1]):
            column = indices[cell] - first_column
            if 0 <= column < columns:
                place = next_places[column]
                new_indices[place], new_data[place] = first_row + row, data[cell]
                next_places[column] = place + 1
    return 0


@kernel
def multiply_panels(
    indptr: I64, indices: I32, data: F32, rows: int,
    panels: F32, count: int, height: int, result: F32,
) -> int:  # fmt: skip
    """Multiply sparse rows by a dense matrix that is cut into `count` panels.

    `panels` has the shape (count, height, PANEL), and `result` (rows, count × PANEL).
    """
    sums = local_floats()
    last = indptr[rows] - 1
    for panel in range(count):
        top = panel * height
        for row in range(rows):
            for column in range(PANEL):
                sums[column] = 0
            for cell in range(indptr[row], indptr[row + 1]):
                coming = (top + indices[min(cell + _CELLS_AHEAD, last)]) * PANEL
                prefetch(panels, coming)
                prefetch(panels, coming + _LINE_FLOATS)
                value, first = data[cell], (top + indices[cell]) * PANEL
                for column in range(PANEL):
                    sums[column] += value * panels[first + column]
            for column in range(PANEL):
                result[(row * count + panel) * PANEL + column] = sums[column]
    return 0


@kernel
def multiply_gram(
    indptr: I64, indices: I32, data: F32, rows: int, panel: F32, result: F32
) -> int:  # fmt: skip
    """Add Mᵀ·M·panel to `result`, for a sparse M. Both arrays have the shape (M's columns, PANEL).

    Each row is used twice while it is in the cache, so M is read once and needs no transpose.
    """
    sums = local_floats()
    for row in range(rows):
        for column in range(PANEL):
            sums[column] = 0
        for cell in range(indptr[row], indptr[row + 1]):
            value, first = data[cell], indices[cell] * PANEL
            for column in range(PANEL):
                sums[column] += value * panel[first + column]
        for cell in range(indptr[row], indptr[row + 1]):
            value, first = data[cell], indices[cell] * PANEL
            for column in range(PANEL):
                result[first + column] += value * sums[column]
    return 0


@kernel
def add_rows(
    target: F32, target_rows: I64, source: F32, source_rows: I64, count: int, width: int
) -> int:  # fmt: skip
    """`target[target_rows[i]] += source[source_rows[i]]` for each i, on rows of `width` floats."""
    for pair in range(count):
        into, out_of = target_rows[pair] * width, source_rows[pair] * width
        for column in range(width):
            target[into + column] += source[out_of + column]
    return 0


def zeroed_panels(count: int, height: int) -> F32:
    """They start on a cache line, so that a row takes two lines and not three."""
    size = count * height * PANEL
    memory = np.zeros(size + _LINE_FLOATS, np.float32)
    floats_to_next_line = -memory.ctypes.data // memory.itemsize % _LINE_FLOATS
    return memory[floats_to_next_line:][:size].reshape(count, height, PANEL)
