"""Processor operations for kernels. These are declarations: `lowering.py` gives their code."""

import numpy as np

from cooc.base.arrays import F32, U8, Array

COMPARED_BYTES = 16
LOCAL_FLOATS = 64


def prefetch(array: Array, index: int) -> None:
    """Start loading `array[index]` into the cache. Any index is safe."""
    raise NotImplementedError


def eight_bytes(text: U8, index: int) -> np.uint64:
    """`text[index : index + 8]` as a little-endian number."""
    raise NotImplementedError


def store_eight_bytes(text: U8, index: int, value: np.uint64) -> None:
    """The reverse of `eight_bytes`."""
    raise NotImplementedError


def bytes_between(text: U8, index: int, low: int, high: int) -> np.uint64:
    """A mask whose bit i says whether `low <= text[index + i] <= high`, for 64 bytes."""
    raise NotImplementedError


def common_prefix(text: U8, index: int, other: U8, other_index: int) -> int:
    """How many of the next `COMPARED_BYTES` are the same in both texts before one differs."""
    raise NotImplementedError


def lowest_bit(mask: np.uint64) -> int:
    """The position of the lowest set bit, or 64 if there is none."""
    raise NotImplementedError


def bit_count(mask: np.uint64) -> int:
    raise NotImplementedError


def local_floats() -> F32:
    """Room for `LOCAL_FLOATS` that nothing else can point to, so they can live in registers."""
    raise NotImplementedError
