"""From masks to lists, for kernels."""

import numpy as np

from cooc.base.arrays import I32
from cooc.runtime.native import inline
from cooc.runtime.native.intrinsics import bit_count, lowest_bit

SPARE_PLACES = 4
"""How far past the end of its result `append_set_bits` may write."""


@inline
def append_set_bits(mask: np.uint64, base: int, result: I32, size: int) -> int:
    """Append `base` plus the position of each set bit, and return the new size."""
    end = size + bit_count(mask)
    # Always writing four, some of them past the end, spares branches that the processor could not
    # predict.
    while size < end:
        for i in range(SPARE_PLACES):
            result[size + i] = base + lowest_bit(mask)
            mask &= mask - np.uint64(1)  # clears the lowest bit
        size += SPARE_PLACES
    return end
