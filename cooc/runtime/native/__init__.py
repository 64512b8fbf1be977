"""Kernels: Python functions that Numba compiles once and that then run without Numba.

Importing Numba and loading from its own cache takes longer than counting a novel. So every
`kernels.py` in the package is compiled into one object file, which llvmlite loads in a few
milliseconds. In return a kernel must be self-contained:

- An array arrives as a bare pointer. Index it; it has no length, slices or bounds checks.
- It allocates nothing and raises nothing. The caller sizes the buffers.
- It returns an int, and calls only `inline` functions and `intrinsics`.

Kernels run without the GIL, so plain threads use every core.
"""

import ctypes
from collections.abc import Callable
from functools import cache, update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from cooc.runtime.native.library import address_of

P = ParamSpec("P")
Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: list["kernel[...]"] = []
INLINED: list[Callable[..., Any]] = []


def inline(function: Function) -> Function:
    """Mark a function that only kernels call."""
    INLINED.append(function)
    return function


class kernel(Generic[P]):
    """Decorate a function whose parameters are ints, floats and types from `cooc.base.arrays`."""

    def __init__(self, function: Callable[P, int]) -> None:
        self.function = function
        self.parameters = [
            hint for name, hint in function.__annotations__.items() if name != "return"
        ]
        self._compiled = cache(self._bind)
        update_wrapper(self, function)
        KERNELS.append(self)

    def symbol(self, dtypes: tuple[np.dtype[Any], ...]) -> str:
        """The name of the variant compiled for arrays of these types."""
        return "_".join([self.function.__name__, *map(str, dtypes)])

    def _bind(self, dtypes: tuple[np.dtype[Any], ...]) -> Callable[..., int]:
        scalars: dict[type, Any] = {int: ctypes.c_int64, float: ctypes.c_double}
        types = [scalars.get(hint, ctypes.c_void_p) for hint in self.parameters]
        return ctypes.CFUNCTYPE(ctypes.c_int64, *types)(address_of(self.symbol(dtypes)))

    def __call__(self, *args: P.args, **_: P.kwargs) -> int:
        arrays = [arg for arg in args if isinstance(arg, np.ndarray)]
        if not all(array.flags.c_contiguous for array in arrays):
            raise TypeError(f"{self.function.__name__} needs contiguous arrays")
        compiled = self._compiled(tuple(array.dtype for array in arrays))
        return compiled(*[arg.ctypes.data if isinstance(arg, np.ndarray) else arg for arg in args])
