from fractions import Fraction

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, cosh, exp, log, sin, sqrt, tan

from symbolic.bisection import _Search, prove_on_box
from symbolic.verdicts import Proved, Refuted, Unsettled

x, y = sp.symbols("x y", real=True)
plain = sp.Symbol("z")
THIRD, TINY = Rational(1, 3), Rational(1, 10**30)
ENTROPY = x * log(3 * x) + (1 - x) * log(3 * (1 - x) / 2)

# Each touches equality somewhere in its box.
TIGHT = [
    (exp(x), 1 + x, {x: (-10, 7)}),
    (x - 1, log(x), {x: (Fraction(1, 1000), 1000)}),
    (sin(x), x - x**3 / 6 + x**5 / 120 - x**7 / 5040, {x: (0, 5)}),
    (exp(x**2 / 2), cosh(x), {x: (-20, 20)}),
    (2 * sin(x) + tan(x), 3 * x, {x: (0, Rational(3, 2))}),
    (exp(-(x**2)), sp.erfc(x), {x: (0, 3)}),
    (ENTROPY, 2 * (x - THIRD) ** 2, {x: (Rational(1, 10), Rational(9, 10))}),
    (1 - x**2 / 2, sqrt(1 - x**2), {x: (-1, 1)}),
    (1 + x, 2**x, {x: (0, 1)}),
    (abs(plain), sin(plain), {plain: (-2, 3)}),
    (sp.Max(x, 1 - x), Rational(1, 2), {x: (0, 1)}),
    (Rational(1, 2), sp.Min(x, 1 - x), {x: (0, 1)}),
    (x * y, sin(x * y), {x: (0, 2), y: (0, 2)}),
    (exp(x * y), 1 + x, {x: (-1, 1), y: (1, 1)}),
]


@pytest.mark.parametrize(("larger", "smaller", "box"), TIGHT, ids=str)
def test_a_tight_inequality_is_proved_and_nothing_stronger(larger, smaller, box):
    assert isinstance(prove_on_box(larger >= smaller, box), Proved)
    assert isinstance(prove_on_box(smaller < larger, box), Refuted)
    assert isinstance(prove_on_box(larger >= smaller + TINY, box), Refuted)


@pytest.mark.parametrize(
    ("larger", "smaller"), [(x**2 + y**2, 2 * x * y), (x**2 + 4 / x**2, 4), (abs(x - y), x - y)]
)
def test_rational_sides_may_touch_along_a_curve(larger, smaller):
    box = {x: (1, 2), y: (0, 3)}
    assert prove_on_box(larger >= smaller, box).scope == "1 ≤ x ≤ 2, 0 ≤ y ≤ 3"
    assert not isinstance(prove_on_box(larger > smaller, box, work=20_000), Proved)
    assert not isinstance(prove_on_box(larger >= smaller + TINY, box, work=20_000), Proved)


def test_a_strict_inequality_names_its_box():
    verdict = prove_on_box(x**x > Rational(69, 100), {x: (Rational(1, 100), 2)})
    assert verdict.scope == "1/100 ≤ x ≤ 2"
    assert r"\frac{1}{100} \leq x \leq 2" in verdict.formulas[0]


def test_a_square_that_vanishes_at_an_irrational_point_is_not_positive():
    square = (exp(x) - 2) ** 2
    assert isinstance(prove_on_box(sp.Ge(square, 0, evaluate=False), {x: (0, 1)}), Proved)
    assert "near x = 0.693147" in prove_on_box(square > 0, {x: (0, 1)}).reason


def test_a_narrow_dip_is_found():
    dip = 1 - 2 * exp(-(10**12) * (x - Rational(31415, 100003)) ** 2)
    witness = prove_on_box(dip >= 0, {x: (0, 1)}).witness
    assert dip.subs(x, witness["x"]) < 0


@settings(max_examples=25)
@given(st.fractions(-1, 2, max_denominator=997), st.integers(1, 25), st.sampled_from([exp, cosh]))
def test_a_shallow_dip_is_never_proved(place, digits, function):
    shift = x - Rational(place)
    tangent = 1 + function(x).diff(x).subs(x, 0) * shift
    false = function(shift) >= tangent + Rational(1, 10**digits)
    assert not isinstance(prove_on_box(false, {x: (-1, 2)}, work=20_000), Proved)


@pytest.mark.parametrize(
    "false",
    [
        abs(x - Rational(2, 7)) + x / 2 >= Rational(1, 7) + TINY,
        tan(x + 1) >= -(10**6),
        1 / (2 * x**2 - 1) <= 10**6,
        sin(40 * x) + x >= Rational(-88, 100),
        sp.gamma(x + 1) >= Rational(8857, 10000),
    ],
    ids=str,
)
def test_kinks_poles_and_waves_hide_no_counterexample(false):
    witness = prove_on_box(false, {x: (0, 1)}).witness
    assert false.subs(x, witness["x"]) is sp.false


@pytest.mark.parametrize(
    ("inequality", "box", "reason"),
    [
        (sin(x) / x <= 1, {x: (0, 1)}, "could not be evaluated at x = 0"),
        (log(x) + 1 + x**2 >= log(x) + x, {x: (-1, 1)}, "could not be evaluated at x = -1"),
        (1 / (x**2 - 2) + x >= 1 / (x**2 - 2), {x: (1, 2)}, "near x = 1.41421"),
        (x * log(x) >= -1 / sp.E, {x: (THIRD, 1)}, "too close to tell apart near x = 0.367879"),
        (x**x >= exp(-1 / sp.E), {x: (THIRD, 1)}, "near x = 0.367879"),
        (exp(x - y) >= 1 + x - y, {x: (0, 1), y: (0, 1)}, "the work ran out near"),
        (sp.zeta(x) >= 1, {x: (2, 3)}, "no ball arithmetic for zeta"),
    ],
    ids=str,
)
def test_what_is_left_open_is_located(inequality, box, reason):
    verdict = prove_on_box(inequality, box, work=150_000)
    assert isinstance(verdict, Unsettled)
    assert reason in verdict.reason


def test_an_inequality_that_sympy_decides_keeps_its_truth():
    assert isinstance(prove_on_box(exp(x) > 0, {x: (0, 1)}), Proved)
    assert isinstance(prove_on_box(exp(x) < 0, {x: (0, 1)}), Refuted)


@pytest.mark.parametrize(
    ("inequality", "box", "message"),
    [
        (x >= y, {x: (0, 1)}, "no range for y"),
        (x >= 0, {x: (1, 0)}, "is empty"),
        (x >= 0, {x: (0, 0.1)}, "two integers or fractions"),
        (x >= 0, {x: (0, sp.oo)}, "two integers or fractions"),
        (x >= 0, {"x": (0, 1)}, "must be sympy symbols"),
        (x >= 0.1, {x: (0, 1)}, "is a float"),
        (sp.Eq(x, 0), {x: (0, 1)}, "one inequality"),
        ((p := sp.Symbol("p", positive=True)) > 0, {p: (0, 1)}, "assumptions on p"),
        (sin(sp.pi * (k := sp.Symbol("k", integer=True))) >= 0, {k: (0, 2)}, "assumptions on k"),
    ],
)
def test_bad_input_is_named(inequality, box, message):
    with pytest.raises((TypeError, ValueError), match=message):
        prove_on_box(inequality, box)


@pytest.mark.parametrize("shift", [Fraction(-1, 100), Fraction(1, 100)])
def test_the_mean_value_bound_reaches_the_faces(shift):
    line = x + sp.Rational(shift)
    search = _Search(line, sp.S.Zero, strict=True, work=1000)
    assert search.is_above_its_slopes(line, {x: (Fraction(0), Fraction(1))}) == (shift > 0)
