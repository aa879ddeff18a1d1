import math

import pytest
import sympy as sp
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from symbolic.balls import FUNCTIONS, ball_sign, enclose
from symbolic.ranges import UnboundedError, bounds, hull

x, y = sp.symbols("x y", real=True)
UNARY = sorted(set(FUNCTIONS) - {sp.Add, sp.Mul, sp.Pow, sp.Max, sp.Min}, key=str)
SHAPES = [
    *(function(x) for function in UNARY),
    *(x**power for power in (2, 3, -1, -2, sp.Rational(1, 2), sp.Rational(-3, 2), y)),
    *(x * y, x - y, sp.Max(x, y), sp.Min(x, y), sp.sin(x * y) / (1 + y**2), sp.pi * x + sp.E),
]
ends = st.fractions(-4, 4, max_denominator=8)
shares = st.fractions(0, 1, max_denominator=16)


def ball(value):
    return arb(fmpq(value.numerator, value.denominator))


@pytest.mark.parametrize("function", UNARY)
def test_each_function_agrees_with_mpmath(function):
    at = sp.Rational(4, 3) if function is sp.acosh else sp.Rational(1, 9)
    with ctx.workprec(200):
        value = enclose(function(x), {x: enclose(at)})
        assert abs(value - arb(str(function(at).evalf(50)))) < 1e-45


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_balls_and_bounds_hold_the_values_inside(shape):
    value_at = sp.lambdify((x, y), shape, "math")
    spans = [(-3, -1), (-1, 2), (0, 1), (0.25, 0.75), (1, 2), (1.5, 5), (-0.5, 0)]
    met = 0
    for first in spans:
        for second in spans if shape.has(y) else spans[:1]:
            box = {x: hull(map(arb, first)), y: hull(map(arb, second))}
            enclosures = [enclose(shape, {name: arb.union(*span) for name, span in box.items()})]
            try:
                enclosures.append(arb.union(*bounds(shape, box)))
            except UnboundedError:
                continue
            for k in range(17):
                for other in second:
                    value = value_at(first[0] + (first[1] - first[0]) * k / 16, other)
                    assert all(e.overlaps(arb(float(value), 1e-11)) for e in enclosures)
                    met += 1
    assert met


@given(ends, ends, shares, st.integers(1, 7))
def test_a_power_of_a_wide_ball_holds_each_power(one, other, share, power):
    inside = one + (other - one) * share
    assert enclose(x**power, {x: ball(one).union(ball(other))}).overlaps(ball(inside**power))


def test_a_huge_power_costs_little():
    assert enclose(x ** (10**12), {x: arb(0, 0.5)}) < 1e-300


@pytest.mark.parametrize(
    "undefined", [sp.sin(1 / x), sp.atan(sp.log(x)), sp.Max(1, 1 / x), y * sp.sqrt(x), sp.I * x]
)
def test_an_undefined_part_is_never_hidden(undefined):
    assert not enclose(undefined, {x: arb(0, 1), y: arb(0)}).is_finite()
    with pytest.raises(UnboundedError):
        bounds(undefined, {x: (arb(-1), arb(1)), y: (arb(0), arb(0))})


@pytest.mark.parametrize("shape", [sp.tan(2 * x), sp.gamma(x), x**-2, x**y, sp.log(x)])
def test_a_pole_or_an_undefined_end_has_no_bounds(shape):
    with pytest.raises(UnboundedError):
        bounds(shape, {x: (arb(0), arb(1)), y: (arb(0), arb(1))})


@pytest.mark.parametrize("shape", [x**2, sp.sqrt(x), sp.sin(x), sp.exp(x) - 1, sp.cosh(x) - 1])
def test_bounds_keep_an_exact_zero(shape):
    assert bounds(shape, {x: (arb(0), arb(1))})[0] == 0


@pytest.mark.parametrize("unknown", [x, sp.Float(0.1), sp.zeta(3), sp.Function("f")(1)])
def test_what_cannot_be_enclosed_is_refused(unknown):
    with pytest.raises(NotImplementedError):
        enclose(unknown)


def test_a_sign_needs_the_whole_ball():
    balls = arb(-1, 0.5), arb(0), arb(1e-300), arb(0, 1e-300), arb(1, 1), arb(math.nan)
    assert [ball_sign(each) for each in balls] == [-1, 0, 1, None, None, None]
