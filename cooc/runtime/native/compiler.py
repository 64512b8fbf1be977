"""Compiles every kernel with Numba and writes one object file to standard output.

This runs as a process of its own, so the job that needs the kernels never carries Numba's memory.
"""

import sys
from collections.abc import Iterator
from importlib import import_module
from itertools import product
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba import types
from numba.extending import register_jitable

from cooc.runtime.native import INLINED, KERNELS, kernel
from cooc.runtime.native.lowering import Pointer
from cooc.runtime.native.machine import target_machine
from cooc.runtime.native.sources import kernel_modules

# No reference counting and no wrappers: the code must not call back into Numba or Python.
OPTIONS = {
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "fastmath": {"contract"},
}


def _variants(source: "kernel[...]") -> Iterator[tuple[str, Any]]:
    """The symbol and Numba signature for each combination of dtypes that a kernel accepts."""
    scalars = {int: types.int64, float: types.float64}
    hints = source.parameters.values()
    for choice in product(*[hint.__metadata__ for hint in hints if hint not in scalars]):
        dtypes = tuple(map(np.dtype, choice))
        pointers = (Pointer(numba.from_dtype(dtype)) for dtype in dtypes)
        parameters = [scalars.get(hint) or next(pointers) for hint in hints]
        yield source.symbol(dtypes), types.int64(*parameters)


def _compile(source: "kernel[...]", symbol: str, signature: Any) -> Any:
    """An LLVM module in which only the kernel is public, under the name `symbol`."""
    [compiled] = numba.njit(signature, **OPTIONS)(source.function).overloads.values()
    module = llvm.parse_assembly(compiled.library.get_llvm_str())
    for function in module.functions:
        if function.name == compiled.fndesc.llvm_func_name:
            function.name = symbol
        elif not function.is_declaration:
            function.linkage = "internal"
    for variable in module.global_variables:
        if not variable.is_declaration:
            variable.linkage = "internal"
    return module


def compile_kernels() -> bytes:
    for name in kernel_modules():
        import_module(name)
    for function in INLINED:
        register_jitable(forceinline=True, **OPTIONS)(function)
    machine = target_machine()
    library = llvm.parse_assembly("")
    # The layout also says how symbols are spelled. On macOS they start with an underscore.
    library.triple, library.data_layout = llvm.get_process_triple(), str(machine.target_data)
    for source in KERNELS:
        for symbol, signature in _variants(source):
            library.link_in(_compile(source, symbol, signature))

    # Numba has vectorized the loops. This pass adds runs of like statements, such as a panel's.
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.slp_vectorization, tuning.loop_vectorization = True, False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(library, passes)
    for needed in library.functions:
        if needed.is_declaration and not needed.name.startswith("llvm."):
            raise RuntimeError(f"a kernel is not self-contained: it calls {needed.name}")
    return machine.emit_object(library)


if __name__ == "__main__":
    sys.stdout.buffer.write(compile_kernels())
