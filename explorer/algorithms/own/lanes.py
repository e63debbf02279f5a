"""Sixteen `float32` values that a kernel treats as one, so that eight matrices cost as little as one.

Numba leaves so short a loop unvectorised. Here LLVM is given the vector itself, and maps it to whichever
registers the processor has. Lanes never mix, so results do not depend on that choice.
"""

import operator
from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from explorer.core.compiled import inlined

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def zeros_in_lanes(*shape: int) -> np.ndarray:
    """(*shape, LANES) zeros, placed so that each row is one cache line and not parts of two."""
    size = prod(shape) * LANES
    spare = np.zeros(size + LANES, np.float32)
    start = -spare.ctypes.data // spare.itemsize % LANES
    return spare[start : start + size].reshape(*shape, LANES)


def _is_table(array: Any) -> bool:
    return (array.dtype, array.ndim, array.layout) == (types.float32, 2, "C")


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    return cgutils.gep(builder, builder.bitcast(table.data, _VECTOR.as_pointer()), arguments[1])


@intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    """`table[row]` of a contiguous (rows, LANES) `float32` array. Bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4, typ=_VECTOR)

    return (_lanes(table, types.intp), generate) if _is_table(table) else None


@intrinsic
def store(_: Any, table: Any, row: Any, values: Any) -> Any:
    """`table[row] = values`, for a table as in `load`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), 4)

    return (types.none(table, types.intp, _lanes), generate) if _is_table(table) else None


@inlined
def add_to(table: np.ndarray, row: int, values: np.ndarray) -> None:
    store(table, row, load(table, row) + values)


@intrinsic
def ones(_: Any) -> Any:
    return _lanes(), lambda *_: ir.Constant(_VECTOR, [1.0] * LANES)


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda _, builder, __, pair: getattr(builder, instruction)(*pair)

    @overload(operation)
    def choose(left, right):  # type: ignore[no-untyped-def]  # Numba compares the two signatures.
        return (lambda left, right: apply(left, right)) if left == right == _lanes else None


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
