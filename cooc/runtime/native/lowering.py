"""The LLVM instructions for indexing and for each intrinsic, with or without bounds checks.

Only the compiler imports this. An intrinsic never sees a bare pointer: it gets a `Memory`, and so
each of its reads and writes is checked like any other.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from cooc.runtime.native import Bounds, intrinsics
from cooc.runtime.native.sources import CHECKS_BOUNDS

INT8, INT32, INT64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)


class Pointer(types.CPointer):  # type: ignore[misc]
    """The Numba type of an array in a kernel. With bounds checks, it points to a `Bounds`."""


register_model(Pointer)(models.PointerModel)


@dataclass
class Memory:
    """An array, in the function that is being compiled."""

    context: Any
    builder: Any
    pointer: Any

    def load(self, index: Any, kind: Any = None, count: int = 1) -> Any:
        """One element, or `count` of them as a single value of another kind."""
        address = self._checked_address(index, count, "readable")
        if kind is None:
            return self.builder.load(address)
        return self.builder.load(self.builder.bitcast(address, kind.as_pointer()), align=1)

    def store(self, index: Any, value: Any, count: int = 1) -> None:
        """One element, or a value that covers `count` of them."""
        address = self._checked_address(index, count, "writable")
        address = self.builder.bitcast(address, value.type.as_pointer())
        self.builder.store(value, address, align=None if count == 1 else 1)

    def prefetch(self, index: Any) -> None:
        """A hint to the processor, which reads nothing and so needs no check."""
        address = self.builder.bitcast(self._address(index), INT8.as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
        function = cgutils.get_or_insert_function(self.builder.module, kind, "llvm.prefetch.p0")
        self.builder.call(function, [address, INT32(0), INT32(3), INT32(1)])  # read, keep, data

    def _address(self, index: Any) -> Any:
        start = self.pointer
        if CHECKS_BOUNDS:
            start = self.builder.inttoptr(self.builder.load(self._field("address")), start.type)
        return self.builder.gep(start, [index])

    def _checked_address(self, index: Any, count: int, length_field: str) -> Any:
        if CHECKS_BOUNDS:
            builder = self.builder
            last_start = builder.sub(builder.load(self._field(length_field)), INT64(count))
            is_before = builder.icmp_signed("<", index, INT64(0))
            is_after = builder.icmp_signed(">", index, last_start)
            with builder.if_then(builder.or_(is_before, is_after), likely=False):
                last = builder.add(index, INT64(count - 1))
                builder.store(builder.select(is_before, index, last), self._field("bad_index"))
                builder.store(INT64(1), self._field("is_overrun"))
                self.context.call_conv.return_exc(builder)
        return self._address(index)

    def _field(self, name: str) -> Any:
        fields = self.builder.bitcast(self.pointer, INT64.as_pointer())
        return self.builder.gep(fields, [INT64(Bounds.FIELDS.index(name))])


def _argument(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """An array becomes a `Memory`, and any integer takes 64 bits."""
    if isinstance(kind, Pointer):
        return Memory(context, builder, value)
    if isinstance(kind, types.Integer):
        return context.cast(builder, value, kind, types.int64)
    return value


def _getitem(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, index = values
    return Memory(context, builder, array).load(index)


def _setitem(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, index, value = values
    Memory(context, builder, array).store(index, value)


lower_builtin(operator.getitem, Pointer, types.Integer)(_getitem)
lower_builtin(operator.setitem, Pointer, types.Integer, types.Any)(_setitem)


def implements(
    declaration: Callable[..., Any], result: Any
) -> Callable[[Callable[..., Any]], None]:
    """Decorate a function that emits the instructions of one intrinsic, of up to four arguments."""

    def register(emit: Callable[..., Any]) -> None:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pairs = zip(values, signature.args, strict=True)
            arguments = [_argument(context, builder, *pair) for pair in pairs]
            return emit(builder, *arguments) or context.get_dummy_value()

        type_callable(declaration)(lambda _: lambda a=None, b=None, c=None, d=None: result)
        lower_builtin(declaration, *[types.Any] * declaration.__code__.co_argcount)(lower)

    return register


@implements(intrinsics.prefetch, types.none)
def _prefetch(builder: Any, array: Memory, index: Any) -> None:
    array.prefetch(index)


@implements(intrinsics.eight_bytes, types.uint64)
def _eight_bytes(builder: Any, text: Memory, index: Any) -> Any:
    return text.load(index, INT64, count=8)


@implements(intrinsics.store_eight_bytes, types.none)
def _store_eight_bytes(builder: Any, text: Memory, index: Any, value: Any) -> None:
    text.store(index, value, count=8)


@implements(intrinsics.bytes_between, types.uint64)
def _bytes_between(builder: Any, text: Memory, index: Any, low: Any, high: Any) -> Any:
    vector = ir.VectorType(INT8, 64)

    def repeated(value: Any) -> Any:
        first = builder.insert_element(vector(None), builder.trunc(value, INT8), INT32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(INT32, 64)(None))

    # A byte below `low` wraps round to a large number, so one comparison tests both ends.
    above_low = builder.sub(text.load(index, vector, count=64), repeated(low))
    within = builder.icmp_unsigned("<=", above_low, repeated(builder.sub(high, low)))
    return builder.bitcast(within, INT64)


@implements(intrinsics.common_prefix, types.int64)
def _common_prefix(builder: Any, text: Memory, index: Any, other: Memory, other_index: Any) -> Any:
    size = intrinsics.COMPARED_BYTES
    vector = ir.VectorType(INT8, size)
    both = text.load(index, vector, size), other.load(other_index, vector, size)
    differences = builder.bitcast(builder.icmp_unsigned("!=", *both), ir.IntType(size))
    return builder.zext(builder.cttz(differences, cgutils.false_bit), INT64)


@implements(intrinsics.lowest_bit, types.int64)
def _lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, cgutils.false_bit)


@implements(intrinsics.bit_count, types.int64)
def _bit_count(builder: Any, mask: Any) -> Any:
    return builder.ctpop(mask)


@implements(intrinsics.local_floats, Pointer(types.float32))
def _local_floats(builder: Any) -> Any:
    floats = cgutils.alloca_once(builder, ir.FloatType(), size=intrinsics.LOCAL_FLOATS)
    if not CHECKS_BOUNDS:
        return floats
    bounds = cgutils.alloca_once(builder, INT64, size=len(Bounds.FIELDS))
    length = INT64(intrinsics.LOCAL_FLOATS)
    for field, value in enumerate([builder.ptrtoint(floats, INT64), length, length]):
        builder.store(value, builder.gep(bounds, [INT64(field)]))
    return builder.bitcast(bounds, floats.type)
