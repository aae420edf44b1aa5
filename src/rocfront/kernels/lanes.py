"""Thirty-two float32 values that a kernel handles as one.

A loop over arrays keeps its running sums in memory unless every inner length is known when it is
compiled. Lanes stay in vector registers, so one compiled kernel is fast for any number of
features. LLVM splits them to suit the processor: two registers with AVX-512, four with AVX2.

These functions work only inside kernels. Lanes also take ``+ - * /``, and a plain number stands
for itself in every lane.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_jitable,
    register_model,
    type_callable,
)
from numpy.typing import NDArray

LANES = 32
# A value can carry a tag below this in the last bits of its mantissa.
TAGS = 32

Lanes: TypeAlias = Any
# An array whose last axis holds one set of lanes.
Tiles: TypeAlias = NDArray[np.float32]

_CACHE_LINE = 64
_FLOAT, _WHOLE, _BITS = ir.FloatType(), ir.IntType(64), ir.IntType(LANES)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_WORDS, _BYTES = ir.VectorType(ir.IntType(32), LANES), ir.VectorType(ir.IntType(8), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    """How Numba knows a set of lanes."""


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def empty_tiles(shape: tuple[int, ...]) -> Tiles:
    """Allocate ``shape + (LANES,)`` on a cache line: loads that straddle two take twice as long."""
    size = LANES
    for length in shape:
        size *= length
    block = np.empty(size + _CACHE_LINE, np.float32)
    first = -np.int64(block.ctypes.data) % _CACHE_LINE // block.itemsize
    return block[first : first + size].reshape(shape + (LANES,))  # noqa: RUF005


register_jitable(empty_tiles)


def _as_vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    return _spread(builder, context.cast(builder, value, kind, types.float32), _VECTOR)


def _spread(builder: Any, number: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _WORDS(None))


def _as_set(builder: Any, marks: Any) -> Any:
    return builder.zext(builder.bitcast(marks, _BITS), _WHOLE)


def _operation(result: Any, kinds: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    """Describe to Numba an operation whose arguments are all taken as lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

    return result(*kinds), generate


def _call(builder: Any, name: str, result: Any, *values: Any, **options: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, values, **options)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    tiles_kind, index_kind = signature.args[:2]
    index = [
        context.cast(builder, value, kind, types.intp)
        for value, kind in zip(cgutils.unpack_tuple(builder, values[1]), index_kind, strict=True)
    ]
    index.append(context.get_constant(types.intp, 0))
    tiles = context.make_array(tiles_kind)(context, builder, values[0])
    pointer = cgutils.get_item_pointer(context, builder, tiles_kind, tiles, index)
    vector = ir.VectorType(context.get_data_type(tiles_kind.dtype), LANES)
    return builder.bitcast(pointer, vector.as_pointer())


def _addresses_lanes(tiles: Any, index: Any, dtype: Any = types.float32) -> bool:
    return bool(tiles.dtype == dtype and tiles.layout == "C" and len(index) == tiles.ndim - 1)


def _load(_: Any, tiles: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return (_LANES(tiles, index), generate) if _addresses_lanes(tiles, index) else None


def _opaque(_: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.asm(ir.FunctionType(_WHOLE, [_WHOLE]), "", "=r,0", values, side_effect=True)

    return types.int64(types.int64), generate


def _store(_: Any, tiles: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _as_vector(context, builder, values[2], lanes)
        builder.store(vector, _address(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return (types.none(tiles, index, lanes), generate) if _addresses_lanes(tiles, index) else None


def _fill(_: Any, number: Any) -> Any:
    return _operation(_LANES, (number,), lambda builder, vector: vector)


def _multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    return _operation(_LANES, (a, b, c), lambda builder, *v: _call(builder, "fmuladd", _VECTOR, *v))


def _sqrt(_: Any, a: Any) -> Any:
    return _operation(_LANES, (a,), lambda builder, v: _call(builder, "sqrt", _VECTOR, v))


def _if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)

    return _operation(_LANES, (a, b, then, otherwise), emit)


def _minimum(_: Any, a: Any, b: Any) -> Any:
    return _operation(
        _LANES, (a, b), lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b)
    )


def _maximum(_: Any, a: Any, b: Any) -> Any:
    return _operation(
        _LANES, (a, b), lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b)
    )


def _any_at_most(_: Any, a: Any, b: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        mask = builder.bitcast(builder.fcmp_ordered("<=", a, b), _BITS)
        return builder.icmp_unsigned("!=", mask, mask.type(0))

    return _operation(types.boolean, (a, b), emit)


def _bits_at_most(_: Any, a: Any, b: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return _as_set(builder, builder.fcmp_ordered("<=", a, b))

    return _operation(types.int64, (a, b), emit)


def _tagged(_: Any, a: Any, tag: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kept = builder.and_(builder.bitcast(values[0], _WORDS), _WORDS([-TAGS] * LANES))
        return builder.bitcast(builder.or_(kept, _spread(builder, values[1], _WORDS)), _VECTOR)

    return _LANES(_LANES, types.int32), generate


def _bits_tagged(_: Any, a: Any, tag: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        tags = builder.and_(builder.bitcast(values[0], _WORDS), _WORDS([TAGS - 1] * LANES))
        pair = builder.trunc(tags, _BYTES), _spread(builder, values[1], _BYTES)
        return _as_set(builder, builder.icmp_unsigned("==", *pair))

    return types.int64(_LANES, types.int8), generate


def _on_integers(name: str) -> Any:
    def emit(builder: Any, *vectors: Any) -> Any:
        a, b = (builder.bitcast(vector, _WORDS) for vector in vectors)
        return builder.bitcast(builder.select(builder.icmp_signed(name, a, b), a, b), _VECTOR)

    return intrinsic(lambda _, a, b: _operation(_LANES, (a, b), emit))


def _bits_in_both(_: Any, a: Any, b: Any) -> Any:
    def emit(builder: Any, *vectors: Any) -> Any:
        words = (builder.bitcast(vector, _WORDS) for vector in vectors)
        return builder.bitcast(builder.and_(*words), _VECTOR)

    return _operation(_LANES, (a, b), emit)


def _bits_not_empty(_: Any, a: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        return _as_set(
            builder, builder.icmp_unsigned("!=", builder.bitcast(vector, _WORDS), _WORDS(None))
        )

    return _operation(types.int64, (a,), emit)


def _count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(*values)


def _lowest_bit(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(*values, cgutils.true_bit)

    return types.int64(types.int64), generate


def _sum_at_bits(_: Any, numbers: Any, index: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = builder.load(_address(context, builder, signature, values), align=8)
        mask = builder.bitcast(builder.trunc(values[2], _BITS), ir.VectorType(ir.IntType(1), LANES))
        kind, name = ir.FunctionType(_WHOLE, [vector.type]), f"llvm.vector.reduce.add.v{LANES}i64"
        add = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(add, [builder.select(mask, vector, vector.type(None))])

    signature = types.int64(numbers, index, types.int64)
    return (signature, generate) if _addresses_lanes(numbers, index, types.int64) else None


def _total(_: Any, a: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        return _call(builder, "vector.reduce.fadd", _FLOAT, _FLOAT(0), vector, fastmath=["reassoc"])

    return _operation(types.float32, (a,), emit)


load = intrinsic(_load)  # load(tiles, (i, j)) is tiles[i, j, :]
store = intrinsic(_store)  # store(tiles, (i, j), lanes)
# The same integer. Loads from it stay in their loop, where LLVM would copy them to the stack first.
opaque = intrinsic(_opaque)
fill = intrinsic(_fill)  # fill(number)
multiply_add = intrinsic(_multiply_add)  # multiply_add(a, b, c) is a * b + c
sqrt = intrinsic(_sqrt)
if_less = intrinsic(_if_less)  # if_less(a, b, x, y) is np.where(a < b, x, y)
minimum = intrinsic(_minimum)
maximum = intrinsic(_maximum)
any_at_most = intrinsic(_any_at_most)  # any_at_most(a, b) is (a <= b).any()
total = intrinsic(_total)  # The sum of the lanes.
# A set of lanes is an integer, with bit i for lane i.
bits_at_most = intrinsic(_bits_at_most)  # bits_at_most(a, b) is the set where a <= b
tagged = intrinsic(_tagged)  # tagged(a, tag) is a, but for the last bits
bits_tagged = intrinsic(_bits_tagged)  # bits_tagged(a, tag) is the set where a has that tag
# For values that are not negative. Integer units do these while the float units multiply.
lesser, greater = _on_integers("<"), _on_integers(">")
# For lanes that hold words of 32 bits: a & b, and the set of the words that are not 0.
intersection, bits_not_empty = intrinsic(_bits_in_both), intrinsic(_bits_not_empty)
count_bits = intrinsic(_count_bits)
lowest_bit = intrinsic(_lowest_bit)  # The first lane of a set that is not empty.
sum_at_bits = intrinsic(_sum_at_bits)  # sum_at_bits(integers, (i,), bits) sums integers[i, bits]


def _define_operator(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    """Emit the instruction in place. An ``overload`` would be compiled as a function of its own."""
    type_callable(symbol)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
    _, generate = _operation(_LANES, (), lambda builder, *v: getattr(builder, instruction)(*v))
    for kinds in [(_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES)]:
        lower_builtin(symbol, *kinds)(generate)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
