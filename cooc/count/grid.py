"""The matrix being filled: its size, its units, and the space in which a row is added up."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cooc.base.arrays import F64, Array, narrowed
from cooc.count.kernels import SPARE_CELLS
from cooc.model.rows import Cells
from cooc.model.settings import Settings

_LARGEST_EXACT_DIVISOR = 22  # The next prime would cut the largest exact cell 23-fold.
_scratch = threading.local()


@dataclass(frozen=True)
class Grid:
    """Weights are counted as whole numbers of `1 / scale`.

    Whole numbers add exactly in any order, so no split into threads, segments or shards can
    change a cell.
    """

    words: int
    left: F64  # the weight at each distance, in units
    right: F64
    scale: int
    weighted: bool

    @classmethod
    def of(cls, settings: Settings, words: int) -> "Grid":
        reach = min(max(settings.context.sides), _LARGEST_EXACT_DIVISOR)
        scale = {
            "flat": 1,
            "linear": math.lcm(*filter(None, settings.context.sides)),
            "harmonic": math.lcm(*range(1, reach + 1)),
        }[settings.context.weights]

        def side(size: int) -> F64:
            distances = np.arange(1, size + 1)
            if settings.context.weights == "linear":
                return (size - distances + 1) * scale / size
            return (
                np.rint(scale / distances)
                if settings.context.weights == "harmonic"
                else np.ones(size)
            )

        left, right = map(side, settings.context.sides)
        return cls(words, left, right, scale, settings.context.weights != "flat")

    @property
    def gap(self) -> int:
        """The id that stands for every dropped word."""
        return self.words

    @property
    def reach(self) -> int:
        return max(len(self.left), len(self.right))

    def most_cells(self, additions: Array) -> Array:
        """A bound on the cells of rows that get so many additions each."""
        return np.minimum(additions, self.words)

    def fill(self, kernel: Callable[..., int], inputs: tuple[Any, ...], additions: Array) -> Cells:
        """Run `count_rows` or `sum_rows` for a band whose rows get at most so many additions."""
        room = int(self.most_cells(additions).sum()) + SPARE_CELLS
        indptr = np.zeros(len(additions) + 1, np.int64)
        columns, units = np.empty(room, np.int32), np.empty(room)
        kernel(*inputs, self.gap, *self._row_space(), indptr, columns, units)
        units = units[: indptr[-1]]
        values = units / self.scale if self.weighted else narrowed(units)
        return Cells(indptr, columns[: len(units)].copy(), values)

    def _row_space(self) -> tuple[Array, ...]:
        """This thread's sums and marks, which the kernels always leave zeroed."""
        if getattr(_scratch, "words", -1) < self.words:
            regions = (self.gap >> 12) + 1
            _scratch.words = self.words
            _scratch.arrays = (
                np.zeros(self.gap + 1),
                np.zeros(64 * regions, np.uint64),
                np.zeros(64 * regions, np.uint8),
                np.zeros(regions + 64, np.uint8),
            )
        return _scratch.arrays
