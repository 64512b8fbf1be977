"""Array types. Each carries its dtypes at run time, from which kernels get their signatures."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

U8 = Annotated[NDArray[np.uint8], np.uint8]
U32 = Annotated[NDArray[np.uint32], np.uint32]
U64 = Annotated[NDArray[np.uint64], np.uint64]
I32 = Annotated[NDArray[np.int32], np.int32]
I64 = Annotated[NDArray[np.int64], np.int64]
F32 = Annotated[NDArray[np.float32], np.float32]
F64 = Annotated[NDArray[np.float64], np.float64]
Counts = Annotated[NDArray[Any], np.int32, np.int64, np.float64]
Mask = NDArray[np.bool_]
Array = NDArray[Any]


def with_room(array: Array, size: int) -> Array:
    """The array itself, or a zero-padded copy of at least `size`. Doubling keeps growth linear."""
    if size <= len(array):
        return array
    grown = np.zeros(max(size, 2 * len(array)), array.dtype)
    grown[: len(array)] = array
    return grown


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def offsets(sizes: Array) -> I64:
    """Where each of some runs starts when they are laid end to end, then where the last ends."""
    result = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=result[1:])
    return result


def ranges(starts: Array, stops: Array) -> I64:
    """The numbers in some ranges, end to end: starts [2, 7] and stops [4, 8] give [2, 3, 7]."""
    sizes = stops - starts
    places = offsets(sizes)
    return np.repeat(starts - places[:-1], sizes) + np.arange(places[-1])


def narrowed(integers: Array) -> Array:
    """Whole non-negative numbers as int32 where they fit, and as int64 where they do not."""
    return integers.astype(np.int32 if integers.max(initial=0) < 2**31 else np.int64)


def divide_or_zero(top: Array | float, bottom: Array) -> F64:
    return np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom != 0)
