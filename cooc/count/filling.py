"""Running a kernel that fills a band of rows, with the arrays that it needs."""

import math
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from cooc.base.arrays import I64, Array, narrowed
from cooc.count.windows import Window
from cooc.model.rows import Cells
from cooc.runtime.native.bits import SPARE_PLACES

BYTES_PER_WORD_AND_THREAD = 32  # a row's sums, and room for its cells

_this_thread = threading.local()


def fill_band(
    kernel: Callable[..., int],
    inputs: tuple[Any, ...],
    additions: I64,
    words: int,
    window: Window,
    largest_sum: float = math.inf,
) -> Cells:
    """Run `count_rows` or `sum_rows`. `additions` bounds how often each row is added to."""
    room = int(np.minimum(additions, words).sum()) + 1 + SPARE_PLACES  # The 1 is for the gap.
    indptr = np.zeros(len(additions) + 1, np.int64)
    columns, values = _room_for_cells(room)
    sums, *marks = _empty_row(words)
    fits_int32 = largest_sum < 2**31
    if fits_int32:  # Twice as much of the row stays in the cache, which is faster.
        sums = sums.view(np.int32)
    kernel(*inputs, words, sums, *marks, indptr, columns, values)

    columns, values = columns[: indptr[-1]].copy(), values[: indptr[-1]]
    if window.weighted:
        return Cells(indptr, columns, values / window.scale)
    return Cells(indptr, columns, values.astype(np.int32) if fits_int32 else narrowed(values))


def _room_for_cells(cells: int) -> tuple[Array, Array]:
    """This thread's arrays of columns and values. New ones would be paged in for every band."""
    if getattr(_this_thread, "cells", -1) < cells:
        _this_thread.room = np.empty(cells, np.int32), np.empty(cells)
        _this_thread.cells = cells
    return _this_thread.room


def _empty_row(words: int) -> tuple[Array, ...]:
    """This thread's sums and three levels of marks. The kernels always leave them zeroed."""
    if getattr(_this_thread, "words", -1) < words:
        # There is a mark for each cell, each group of 64 cells, and each region of 64 groups.
        regions = words // 4096 + 1
        _this_thread.row = (
            np.zeros(4096 * regions),
            np.zeros(64 * regions, np.uint64),
            np.zeros(64 * regions, np.uint8),
            np.zeros(regions + 64, np.uint8),  # Marks are read 64 at a time.
        )
        _this_thread.words = words
    return _this_thread.row
