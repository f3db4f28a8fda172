"""Runs of floats that Numba keeps in vector registers.

The code is LLVM's portable vector form, so it becomes AVX-512, AVX2 or NEON as the processor allows.
A run's length is part of its type: `load(array, start, size)` takes one lane group per item of `size`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from sensemill.adagram.layout import LANES

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_WHOLES = ir.VectorType(ir.IntType(32), LANES)
_MANTISSA_BITS = 23
_ROOT_OF_HALF = 0x3F3504F3  # as a float's bits

intrinsic: Any = extending.intrinsic  # its own annotations count the typing context as an argument

ONE = (0,)
SQUARE = (0,) * LANES


class Floats(types.Type):
    def __init__(self, groups: int):
        self.groups = groups
        super().__init__(f"Floats({groups})")


@register_model(Floats)
class _FloatsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Floats):
        super().__init__(manager, kind, ir.ArrayType(_FLOATS, kind.groups))


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [start])


def _groups_at(builder: Any, address: Any, count: int) -> list[Any]:
    first = builder.bitcast(address, _FLOATS.as_pointer())
    return [builder.gep(first, [ir.IntType(64)(group)]) for group in range(count)]


def _groups_of(context: Any, builder: Any, kind: Any, value: Any, count: int) -> list[Any]:
    """The lane groups of a run. A number fills every lane."""
    if isinstance(kind, Floats):
        return cgutils.unpack_tuple(builder, value, count)
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return [builder.shuffle_vector(first, first, _WHOLES(None))] * count


@intrinsic
def load(typing: Any, array: Any, start: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        places = _groups_at(builder, _address(context, builder, array, *values[:2]), len(size))
        return cgutils.pack_array(builder, [builder.load(place, align=4) for place in places])

    return Floats(len(size))(array, types.int64, size), emit


@intrinsic
def store(typing: Any, array: Any, start: Any, run: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        places = _groups_at(builder, _address(context, builder, array, *values[:2]), run.groups)
        for group, place in zip(cgutils.unpack_tuple(builder, values[2]), places, strict=True):
            builder.store(group, place, align=4)

    return types.void(array, types.int64, run), emit


@intrinsic
def prefetch(typing: Any, array: Any, start: Any, size: Any) -> Any:
    """Start to bring what `load` would read into the cache."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        whole = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, whole, whole, whole])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for place in _groups_at(builder, _address(context, builder, array, *values[:2]), len(size)):
            builder.call(function, [builder.bitcast(place, cgutils.voidptr_t), whole(0), whole(3), whole(1)])

    return types.void(array, types.int64, size), emit


@intrinsic
def zeros(typing: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.pack_array(builder, [_FLOATS(None)] * len(size))

    return Floats(len(size))(size), emit


def _lanewise(instruction: Callable[[Any, Any, Any], Any]) -> Any:
    """A function of two runs, or of a run and a number."""

    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        run = left if isinstance(left, Floats) else right

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            lefts = _groups_of(context, builder, left, values[0], run.groups)
            rights = _groups_of(context, builder, right, values[1], run.groups)
            pairs = zip(lefts, rights, strict=True)
            return cgutils.pack_array(builder, [instruction(builder, *pair) for pair in pairs])

        return run(left, right), emit

    return apply


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    apply = _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))

    @overload(operation, jit_options={"forceinline": True})
    def choose(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if isinstance(left, Floats) or isinstance(right, Floats) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")

maximum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


def _exponent(builder: Any, group: Any) -> Any:
    offset = builder.sub(builder.bitcast(group, _WHOLES), _WHOLES(_ROOT_OF_HALF))
    return builder.ashr(offset, _WHOLES(_MANTISSA_BITS))


def _scaled(builder: Any, group: Any, exponent: Any) -> Any:
    shifted = builder.shl(builder.fptosi(exponent, _WHOLES), _WHOLES(_MANTISSA_BITS))
    return builder.bitcast(builder.add(builder.bitcast(group, _WHOLES), shifted), _FLOATS)


ldexp = _lanewise(_scaled)


@intrinsic
def exponent(typing: Any, run: Any) -> Any:
    """The nearest whole number to each lane's binary logarithm."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        groups = cgutils.unpack_tuple(builder, values[0])
        return cgutils.pack_array(builder, [builder.sitofp(_exponent(builder, g), _FLOATS) for g in groups])

    return run(run), emit


@intrinsic
def fold(typing: Any, run: Any) -> Any:
    """Add a run's groups, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total, *rest = cgutils.unpack_tuple(builder, values[0])
        for group in rest:
            total = builder.fadd(total, group, flags=["contract"])
        return cgutils.pack_array(builder, [total])

    return Floats(1)(run), emit


def _pair_sums(builder: Any, left: Any, right: Any, span: int) -> Any:
    """Add lanes that lie `span` apart: the sums of `left` and of `right` alternate in runs of `span`."""
    own = [lane + LANES * bool(lane & span) for lane in range(LANES)]
    kept = builder.shuffle_vector(left, right, _WHOLES(own))
    return builder.fadd(kept, builder.shuffle_vector(left, right, _WHOLES([lane ^ span for lane in own])))


@intrinsic
def totals(typing: Any, square: Any) -> Any:
    """The sum of each of LANES groups, in that group's lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        groups = cgutils.unpack_tuple(builder, values[0], LANES)
        span = 1
        while len(groups) > 1:
            groups = [_pair_sums(builder, *pair, span) for pair in zip(groups[::2], groups[1::2], strict=True)]
            span *= 2
        return cgutils.pack_array(builder, groups)

    return Floats(1)(square), emit


@intrinsic
def total(typing: Any, run: Any) -> Any:
    """The sum of one group's lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        group = builder.extract_value(values[0], 0)
        for bit in range(LANES.bit_length() - 1):
            group = _pair_sums(builder, group, group, 1 << bit)
        return builder.extract_element(group, ir.IntType(32)(0))

    return types.float32(run), emit
