"""Eight doubles as one numba value.

The kernel's loops are too short for a compiler's own vectorised ones, with their prologues and
remainders. LLVM splits these vectors to suit any processor. Every operation is IEEE 754's,
lane by lane; `multiply_add` may or may not round the product.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 8
ALL_LANES = 2**WIDTH - 1

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_LANE = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)  # type: ignore[no-untyped-call]


_LANES = _LanesType()


def _operation(result: Any, emit: Callable[..., Any]) -> Any:
    """A numba intrinsic from `emit(builder, *arguments)`. Arrays arrive as their data pointers."""

    def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
        values = cgutils.unpack_tuple(builder, packed[0])
        arguments = (
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args[0], values, strict=True)
        )
        value = emit(builder, *arguments)
        return context.get_dummy_value() if result is types.void else value

    def typing(context: Any, *arguments: Any) -> Any:
        return result(types.StarArgTuple.from_types(arguments)), generate

    return intrinsic(typing)


def _address(builder: Any, data: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), value, _LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_LANE, WIDTH)([0] * WIDTH))


def _call(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(arguments))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
        return builder.call(function, arguments)

    return emit


def _above(builder: Any, values: Any, limits: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_ordered(">", values, limits), ir.IntType(WIDTH))
    return builder.zext(mask, ir.IntType(64))


def _choose(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    choice = builder.select(condition, if_true, if_false)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


# load(array, index) and store(array, index, lanes) count in doubles, and check no bounds.
load = _operation(_LANES, lambda b, data, index: b.load(_address(b, data, index), align=8))
store = _operation(types.void, lambda b, data, i, x: b.store(x, _address(b, data, i), align=8))
spread = _operation(_LANES, _spread)
add = _operation(_LANES, lambda b, x, y: b.fadd(x, y))
subtract = _operation(_LANES, lambda b, x, y: b.fsub(x, y))
multiply = _operation(_LANES, lambda b, x, y: b.fmul(x, y))
multiply_add = _operation(_LANES, _call("fmuladd"))
absolute = _operation(_LANES, _call("fabs"))
larger = _operation(_LANES, lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
smaller = _operation(_LANES, lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
first_lane = _operation(types.float64, lambda b, x: b.extract_element(x, _LANE(0)))
with_last_lane = _operation(_LANES, lambda b, x, last: b.insert_element(x, last, _LANE(WIDTH - 1)))
# above(x, y) is a mask, with bit i set if lane i of x exceeds lane i of y.
above = _operation(types.int64, _above)
count_lanes = _operation(types.int64, lambda b, mask: b.ctpop(mask))
# choose(condition, i, j) picks an integer without a branch.
choose = _operation(types.int64, _choose)
