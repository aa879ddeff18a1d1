"""Turn plain Python arithmetic into machine code that works on several boxes at once.

A function is run once on `Lanes`, whose operators emit LLVM instructions. Each is one IEEE 754
operation, never fused or reordered, and no lane affects another. So every lane gets the very bits
that the same function gives on Python floats, on any processor.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

WIDTH = 4

# A float or a truth value; or `Lanes` of them; or, where nothing is selected, a numpy array.
Number: TypeAlias = Any
Numbers = TypeVar("Numbers", bound=tuple[Number, ...])

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


def _operator(instruction: str, *options: str, swapped: bool = False) -> Callable[..., "Lanes"]:
    def apply(self: "Lanes", other: Number) -> "Lanes":
        operands = self.value, _value(other)
        emit = getattr(self.builder, instruction)
        return Lanes(self.builder, emit(*options, *(operands[::-1] if swapped else operands)))

    return apply


@dataclass(frozen=True)
class Lanes:
    """A double or a truth value for each box, or one truth value for them all."""

    builder: Any
    value: Any

    __add__ = __radd__ = _operator("fadd")
    __mul__ = __rmul__ = _operator("fmul")
    __sub__, __rsub__ = _operator("fsub"), _operator("fsub", swapped=True)
    __truediv__, __rtruediv__ = _operator("fdiv"), _operator("fdiv", swapped=True)
    __lt__, __gt__ = _operator("fcmp_ordered", "<"), _operator("fcmp_ordered", ">")
    __and__ = _operator("and_")

    def __neg__(self) -> "Lanes":
        return Lanes(self.builder, self.builder.fneg(self.value))

    def __abs__(self) -> "Lanes":
        kind, name = ir.FunctionType(_VECTOR, [_VECTOR]), f"llvm.fabs.v{WIDTH}f64"
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return Lanes(self.builder, self.builder.call(function, [self.value]))

    def __bool__(self) -> bool:
        raise TypeError("traced code must branch with `select` or `when`")


def _value(number: Number) -> Any:
    return number.value if isinstance(number, Lanes) else _VECTOR([float(number)] * WIDTH)


def select(condition: Number, if_true: Number, if_false: Number) -> Number:
    if not isinstance(condition, Lanes):
        return if_true if condition else if_false
    builder = condition.builder
    return Lanes(builder, builder.select(condition.value, _value(if_true), _value(if_false)))


def larger(a: Number, b: Number) -> Number:
    return select(a > b, a, b)


def smaller(a: Number, b: Number) -> Number:
    return select(a < b, a, b)


def when(
    condition: Number, then: Callable[[], Numbers], otherwise: Callable[[], Numbers]
) -> Numbers:
    """`then() if condition else otherwise()` for named tuples. It skips `then` if no lane asks."""
    if not isinstance(condition, Lanes):
        return then() if condition else otherwise()
    builder = condition.builder
    if not isinstance(condition.value.type, ir.VectorType):
        return _branch(builder, condition.value, then, otherwise)
    usual = otherwise()
    bits = builder.bitcast(condition.value, ir.IntType(WIDTH))

    def mixed() -> Numbers:
        return type(usual)(*(select(condition, *pair) for pair in zip(then(), usual, strict=True)))

    return _branch(builder, builder.icmp_unsigned("!=", bits, bits.type(0)), mixed, lambda: usual)


def _branch(builder: Any, flag: Any, *sides: Callable[[], Numbers]) -> Numbers:
    results, ends = [], []
    with builder.if_else(flag) as blocks:
        for block, side in zip(blocks, sides, strict=True):
            with block:
                results.append(side())
                ends.append(builder.block)
    joined = [builder.phi(_VECTOR) for _ in results[0]]
    for result, end in zip(results, ends, strict=True):
        for phi, number in zip(joined, result, strict=True):
            phi.add_incoming(_value(number), end)
    kind: Callable[..., Numbers] = type(results[0])
    return kind(*(Lanes(builder, phi) for phi in joined))


@dataclass(frozen=True)
class Cell:
    """A place in memory, counted in vectors. No bounds are checked."""

    builder: Any
    pointer: Any

    def __add__(self, offset: int) -> "Cell":
        return Cell(self.builder, self.builder.gep(self.pointer, [ir.IntType(64)(offset)]))

    def __getitem__(self, offset: int) -> Lanes:
        return Lanes(self.builder, self.builder.load((self + offset).pointer, align=8))

    def __setitem__(self, offset: int, number: Number) -> None:
        self.builder.store(_value(number), (self + offset).pointer, align=8)


def traced(function: Callable[..., None]) -> Any:
    """Let numba code call `function(memory, *arguments)`, where `memory` is an array of doubles.

    An integer arrives as that `Cell` of the memory. A float or a truth value arrives as `Lanes`.
    """

    def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
        kinds, values = signature.args[0], cgutils.unpack_tuple(builder, packed[0])
        data = context.make_array(kinds[0])(context, builder, values[0]).data
        memory = builder.bitcast(data, _VECTOR.as_pointer())

        def argument(kind: Any, value: Any) -> Cell | Lanes:
            if isinstance(kind, types.Integer):
                return Cell(builder, builder.gep(memory, [value]))
            if isinstance(kind, types.Boolean):
                return Lanes(builder, value)
            vector = _VECTOR(ir.Undefined)
            for lane in range(WIDTH):
                vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
            return Lanes(builder, vector)

        function(*map(argument, kinds[1:], values[1:]))
        return context.get_dummy_value()

    def typing(context: Any, *arguments: Any) -> Any:
        return types.void(types.StarArgTuple.from_types(arguments)), generate

    return intrinsic(typing)
