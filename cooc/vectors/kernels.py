"""The product of a sparse matrix and a narrow dense one, where an SVD spends its time."""

from cooc.arrays import F32, I32, I64
from cooc.native import kernel
from cooc.native.intrinsics import local_floats, prefetch

PANEL = 32
"""Columns multiplied at once. A row of them stays in registers, and all of them in the cache."""


@kernel
def multiply_panel(indptr: I64, indices: I32, data: F32, rows: int, panel: F32, result: F32) -> int:
    sums = local_floats()
    last = indptr[rows] - 1
    for row in range(rows):
        for column in range(PANEL):
            sums[column] = 0
        for cell in range(indptr[row], indptr[row + 1]):
            coming = indices[min(cell + 16, last)] * PANEL
            prefetch(panel, coming)
            prefetch(panel, coming + 16)
            value, first = data[cell], indices[cell] * PANEL
            for column in range(PANEL):
                sums[column] += value * panel[first + column]
        for column in range(PANEL):
            result[row * PANEL + column] = sums[column]
    return 0
