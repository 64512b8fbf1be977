"""Compiles every kernel with Numba and writes one object file to standard output.

This runs as a process of its own, so the job that needs the kernels never carries Numba's memory.
"""

import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import product
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, register_jitable, type_callable

from cooc.runtime.native import INLINED, KERNELS, intrinsics, kernel
from cooc.runtime.native.library import PACKAGE, kernel_files, target_machine

# No reference counting and no exceptions: the code must not call back into Numba.
OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract"}}
INT8, INT32, INT64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)


def implements(
    declaration: Callable[..., Any], result: Any
) -> Callable[[Callable[..., Any]], None]:
    """Decorate a function that emits the LLVM instructions of one intrinsic."""

    def register(emit: Callable[..., Any]) -> None:
        arity = declaration.__code__.co_argcount
        type_callable(declaration)(lambda _: lambda a=None, b=None, c=None, d=None: result)

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            widened = [
                context.cast(builder, value, kind, types.int64) if is_integer else value
                for value, kind in zip(values, signature.args, strict=True)
                for is_integer in [isinstance(kind, types.Integer)]
            ]
            return emit(builder, *widened) or context.get_dummy_value()

        lower_builtin(declaration, *[types.Any] * arity)(lower)

    return register


def _load(builder: Any, text: Any, index: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(text, [index]), kind.as_pointer()), align=1)


@implements(intrinsics.prefetch, types.none)
def _prefetch(builder: Any, array: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(array, [index]), INT8.as_pointer())
    kind = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, INT32(0), INT32(3), INT32(1)])  # read, keep close, data


@implements(intrinsics.eight_bytes, types.uint64)
def _eight_bytes(builder: Any, text: Any, index: Any) -> Any:
    return _load(builder, text, index, INT64)


@implements(intrinsics.bytes_between, types.uint64)
def _bytes_between(builder: Any, text: Any, index: Any, low: Any, high: Any) -> Any:
    vector = ir.VectorType(INT8, 64)

    def spread(value: Any) -> Any:
        first = builder.insert_element(vector(None), builder.trunc(value, INT8), INT32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(INT32, 64)(None))

    above_low = builder.sub(_load(builder, text, index, vector), spread(low))
    within = builder.icmp_unsigned("<=", above_low, spread(builder.sub(high, low)))
    return builder.bitcast(within, INT64)


@implements(intrinsics.lowest_bit, types.int64)
def _lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, cgutils.false_bit)


@implements(intrinsics.bit_count, types.int64)
def _bit_count(builder: Any, mask: Any) -> Any:
    return builder.ctpop(mask)


@implements(intrinsics.local_floats, types.CPointer(types.float32))
def _local_floats(builder: Any) -> Any:
    return cgutils.alloca_once(builder, ir.FloatType(), size=64)


def _variants(source: "kernel[...]") -> Iterator[tuple[str, Any]]:
    """The symbol and Numba signature for each combination of dtypes that a kernel accepts."""
    scalars = {int: types.int64, float: types.float64}
    arrays = [hint for hint in source.parameters if hint not in scalars]
    for choice in product(*[hint.__metadata__ for hint in arrays]):
        dtypes = tuple(map(np.dtype, choice))
        pointers = (types.CPointer(numba.from_dtype(dtype)) for dtype in dtypes)
        parameters = [scalars.get(hint) or next(pointers) for hint in source.parameters]
        yield source.symbol(dtypes), types.int64(*parameters)


def compile_kernels() -> bytes:
    for file in kernel_files():
        import_module(".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts))
    for function in INLINED:
        register_jitable(forceinline=True, **OPTIONS)(function)
    library = llvm.parse_assembly("")
    for source in KERNELS:
        for symbol, signature in _variants(source):
            compiled = numba.cfunc(signature, **OPTIONS)(source.function)
            module = llvm.parse_assembly(compiled.inspect_llvm())
            for part in module.functions:
                if part.name == compiled.native_name:
                    part.name = symbol
                elif not part.is_declaration:
                    part.linkage = "internal"
            library.link_in(module)

    # With its insides private, LLVM sees that a kernel never fails and drops Numba's error path.
    machine = target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.slp_vectorization, tuning.loop_vectorization = True, False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(library, passes)
    for part in library.functions:
        if part.is_declaration and not part.name.startswith("llvm."):
            raise RuntimeError(f"a kernel is not self-contained: it calls {part.name}")
    return machine.emit_object(library)


if __name__ == "__main__":
    sys.stdout.buffer.write(compile_kernels())
