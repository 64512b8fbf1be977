"""What each matrix of a count file counts: which places around a word, and with what weights."""

import math

import numpy as np

from cooc.base.arrays import I32
from cooc.base.errors import DataError
from cooc.base.records import record
from cooc.model.settings import ContextSettings
from cooc.model.space import WORD_ORDER_DISTANCES

MAX_UNIT_WORDS = 5000
"""The most distinct words in a unit of `--window whole`. So many make 25 million cells, or 200 MB.

A long article has fewer, and a novel has more.
"""

# Harmonic weights are exact up to this distance. The next is a prime, which would make the scale
# 23 times larger, and more than an int32 holds.
_FARTHEST_EXACT = 22


@record
class Window:
    """Weights are counted as whole multiples of `1 / scale`.

    Whole numbers add exactly in any order, so no split into threads, segments or shards can
    change a cell. The harmonic weights 1, 1/2, 1/3 are counted as 6, 3, 2 with a scale of 6.
    """

    left: I32  # the weight at each distance, nearest first
    right: I32
    scale: int = 1
    weighted: bool = False  # whether the cells are floats
    skipped: int = 0  # how many of the nearest places on the right are passed over
    whole: bool = False

    @property
    def reach(self) -> int:
        return max(len(self.left), len(self.right))

    @property
    def places(self) -> int:
        """How many words it can hold."""
        return len(self.left) + len(self.right) - self.skipped


def windows_of(context: ContextSettings) -> list[Window]:
    """The window of the main matrix, and then those of word order."""
    if context.window == "whole":
        # The tally has left each word once in each unit, and no window crosses a boundary. So a
        # flat window that reaches both ends of any unit counts each of its pairs once.
        return [Window(_ones(MAX_UNIT_WORDS), _ones(MAX_UNIT_WORDS), whole=True)]
    distances = WORD_ORDER_DISTANCES if context.word_order else ()
    word_order = [Window(_ones(0), _ones(distance), skipped=distance - 1) for distance in distances]
    return [_sliding(context.window, context.weights), *word_order]


def reach_of(windows: list[Window]) -> int:
    return max(window.reach for window in windows)


def _sliding(sides: tuple[int, int], weights: str) -> Window:
    if weights == "flat":
        return Window(_ones(sides[0]), _ones(sides[1]))
    distances = [np.arange(1, size + 1) for size in sides]
    if weights == "linear":
        scale = math.lcm(*filter(None, sides))
        scaled = [(len(side) - side + 1) * scale / len(side) for side in distances]
    else:
        scale = math.lcm(*range(1, min(max(sides), _FARTHEST_EXACT) + 1))
        scaled = [scale / side for side in distances]
    left, right = (np.rint(side).astype(np.int32) for side in scaled)
    return Window(left, right, scale, weighted=True)


def _ones(size: int) -> I32:
    return np.ones(size, np.int32)


def refuse_long_unit(words: int) -> None:
    """Call with a number of distinct kept words that one unit is known to have."""
    if words > MAX_UNIT_WORDS:
        raise DataError(
            f"--window whole pairs all the words of a unit, and one unit has more than "
            f"{MAX_UNIT_WORDS:,} different words: over {MAX_UNIT_WORDS**2 // 10**6} million cells. "
            "Make the units shorter with --boundary sentence, line or paragraph, or keep fewer "
            f"words with --max-vocab {MAX_UNIT_WORDS}."
        )
