"""Kernels: Python functions that Numba compiles once and that then run without Numba.

Importing Numba and loading from its own cache takes longer than counting a novel. So every file
in the package whose name ends in `kernels.py` is compiled into one object file, which llvmlite
loads in a few milliseconds. In return a kernel must be self-contained:

- An array arrives as a bare pointer. Index it; it has no length, slices or negative indices.
- It allocates nothing. The caller sizes the buffers, from counts and not from assumptions.
- It returns an int, and calls only `inline` functions and `intrinsics`.

Kernels run without the GIL, so plain threads use every core.

Indices are not checked, unless the environment has COOC_CHECK_BOUNDS=1. The same source is then
compiled with a check on every read and write, and one that goes astray raises `OverrunError`.
`pytest --check-bounds` runs the tests in that way, and fails if some kernel was never called.
"""

import ctypes
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from cooc.runtime.native.sources import CHECKS_BOUNDS, KERNEL_FILE_ENDING

P = ParamSpec("P")
Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: list["kernel[...]"] = []
INLINED: list[Callable[..., Any]] = []


class OverrunError(AssertionError):
    """A kernel went outside an array. That is a fault in cooc, whatever the input was."""


class Bounds(ctypes.Structure):
    """What a kernel is given in place of an array's address when bounds are checked."""

    FIELDS = ("address", "readable", "writable", "is_overrun", "bad_index")
    _fields_ = [(name, ctypes.c_int64) for name in FIELDS]


def inline(function: Function) -> Function:
    """Mark a function that only kernels call."""
    INLINED.append(function)
    return function


class kernel(Generic[P]):
    """Decorate a function whose parameters are ints, floats and types from `cooc.base.arrays`."""

    def __init__(self, function: Callable[P, int]) -> None:
        self.name = f"{function.__module__}.{function.__name__}"
        if not function.__code__.co_filename.endswith(KERNEL_FILE_ENDING):
            raise TypeError(f"{self.name} must be in a file that ends in {KERNEL_FILE_ENDING}")
        self.function = function
        self.parameters = dict(function.__annotations__)
        del self.parameters["return"]
        self.loaded: dict[tuple[np.dtype[Any], ...], Callable[..., int]] = {}
        update_wrapper(self, function)
        KERNELS.append(self)

    def symbol(self, dtypes: tuple[np.dtype[Any], ...]) -> str:
        """The name of the variant compiled for arrays of these types."""
        return "_".join([self.name.replace(".", "_"), *map(str, dtypes)])

    def __call__(self, *args: P.args, **_: P.kwargs) -> int:
        arrays = [arg for arg in args if isinstance(arg, np.ndarray)]
        if not all(array.flags.c_contiguous for array in arrays):
            raise TypeError(f"{self.name} needs contiguous arrays")
        dtypes = tuple(array.dtype for array in arrays)
        compiled = self.loaded.get(dtypes) or self.loaded.setdefault(dtypes, self._load(dtypes))
        values = [_pointer_to(arg) if isinstance(arg, np.ndarray) else arg for arg in args]
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        if compiled(ctypes.byref(result), ctypes.byref(exception), *values):
            raise self._failure(values)
        return result.value

    def _load(self, dtypes: tuple[np.dtype[Any], ...]) -> Callable[..., int]:
        """Numba's functions return a status, and first take places for a result and an error."""
        from cooc.runtime.native.library import address_of  # llvmlite is slow to import.

        scalars: dict[type, Any] = {int: ctypes.c_int64, float: ctypes.c_double}
        types = [scalars.get(hint, ctypes.c_void_p) for hint in self.parameters.values()]
        prototype = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *types)
        return prototype(address_of(self.symbol(dtypes)))

    def _failure(self, values: list[Any]) -> AssertionError:
        for name, value in zip(self.parameters, values, strict=True):
            if isinstance(value, ctypes.POINTER(Bounds)) and (bounds := value.contents).is_overrun:
                array = "an array" if bounds.writable == bounds.readable else "a read-only array"
                return OverrunError(
                    f"{self.name} used {name}[{bounds.bad_index}], in {array} of {bounds.readable}"
                )
        return OverrunError(f"{self.name} raised an exception, or overran a local array")


def _pointer_to(array: np.ndarray[Any, Any]) -> Any:
    if CHECKS_BOUNDS:
        writable = array.size if array.flags.writeable else 0
        return ctypes.pointer(Bounds(array.ctypes.data, array.size, writable))
    return array.ctypes.data
