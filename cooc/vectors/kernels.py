"""The product of a sparse matrix and a dense one, for the SVD and for many queries at once."""

import numpy as np

from cooc.base.arrays import F32, I32, I64
from cooc.runtime.native import kernel
from cooc.runtime.native.intrinsics import local_floats, prefetch

PANEL = 32
"""Columns multiplied at once. A row of them stays in registers, and all of them in the cache."""


@kernel
def multiply_panels(
    indptr: I64, indices: I32, data: F32, rows: int,
    panels: F32, count: int, height: int, result: F32,
) -> int:  # fmt: skip
    """`panels` has the shape (count, height, PANEL), and `result` (rows, count × PANEL)."""
    sums = local_floats()
    last = indptr[rows] - 1
    for panel in range(count):
        top = panel * height
        for row in range(rows):
            for column in range(PANEL):
                sums[column] = 0
            for cell in range(indptr[row], indptr[row + 1]):
                coming = (top + indices[min(cell + 16, last)]) * PANEL
                prefetch(panels, coming)
                prefetch(panels, coming + 16)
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

    Each row is used twice while it is in the cache, so M is read once and never transposed.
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


def zeroed_panels(count: int, height: int) -> F32:
    """They start on a cache line, so that a row takes two lines and not three."""
    size = count * height * PANEL
    memory = np.zeros(size + 16, np.float32)
    return memory[-memory.ctypes.data % 64 // 4 :][:size].reshape(count, height, PANEL)
