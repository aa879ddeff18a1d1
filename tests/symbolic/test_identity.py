import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, erf, erfc, exp, log, sqrt

from symbolic.identity import prove_equal
from symbolic.verdicts import Proved, Refuted, Unsettled

x, y = sp.symbols("x y", real=True)
p = sp.Symbol("p", positive=True)
n, k = sp.symbols("n k", integer=True, nonnegative=True)
f = sp.Function("f")

TRUE = [
    ((x**2 - y**2) / (x - y), x + y),
    (exp((x + y) ** 2 / p) * exp(-((x - y) ** 2) / p), exp(4 * x * y / p)),
    (erfc(x - y) + erfc(y - x), 2),
    (erf(x / sqrt(p)).diff(x), 2 * exp(-(x**2) / p) / sqrt(sp.pi * p)),
    (sp.sin(2 * x), 2 * sp.sin(x) * sp.cos(x)),
    (log(p**2), 2 * log(p)),
    (sp.Sum(k, (k, 0, n)), n * (n + 1) / 2),
    (sp.factorial(n + 1), (n + 1) * sp.factorial(n)),
    (sp.Derivative(f(x) ** 2, x), 2 * f(x) * f(x).diff(x)),
    (sp.Integral(exp(-p * x), (x, 0, sp.oo)), 1 / p),
]


@pytest.mark.parametrize(("left", "right"), TRUE, ids=str)
def test_an_identity_is_proved_and_a_near_miss_refuted(left, right):
    assert isinstance(prove_equal(left, right), Proved)
    assert isinstance(prove_equal(left, right + Rational(1, 10**40)), Refuted)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (sqrt(x**2), x),
        (abs(x - 3), 3 - x),
        (sp.atan(sp.tan(x / 5)), x / 5),
        (sp.Max(x, -20), x),
        (sp.sign(n), 1),
        (f(x + y), f(x) + f(y)),
        (f(x, y), f(y, x)),
    ],
    ids=str,
)
def test_an_identity_that_holds_only_in_part_is_refuted(left, right):
    assert isinstance(prove_equal(left, right), Refuted)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (abs(x - 10**9), 10**9 - x),
        (exp(x) + Rational(1, 10**200), exp(x)),
        (sp.Piecewise((1, sp.Eq(x, Rational(355, 113))), (0, True)), 0),
        (sp.sin(1001 * sp.pi * x), 0),
        (1 / (x - x), 1 / (y - y)),
        (sp.oo, sp.oo),
    ],
    ids=str,
)
def test_a_falsehood_that_no_sample_shows_is_still_not_proved(left, right):
    assert isinstance(prove_equal(left, right), Unsettled)


@settings(max_examples=20)
@given(st.lists(st.integers(-3, 3), min_size=3, max_size=3))
def test_the_verdict_follows_the_coefficients(weights):
    terms = (exp(x) * erf(y), exp(x + y), x / (1 + y**2))
    extra = sum(weight * term for weight, term in zip(weights, terms, strict=True))
    verdict = prove_equal((exp(x) + y) ** 2 + extra, exp(2 * x) + 2 * y * exp(x) + y**2)
    assert isinstance(verdict, Refuted if any(weights) else Proved)


def test_a_witness_meets_the_hypotheses_and_replays():
    witness = prove_equal(x * y, x + y, given=[x > 1, y < -1]).witness
    assert witness["x"] > 1 > -1 > witness["y"]
    assert witness["x"] * witness["y"] != witness["x"] + witness["y"]


def test_no_witness_comes_from_outside_the_hypotheses():
    negative = sp.Function("g", negative=True)
    assert not isinstance(prove_equal(abs(x), x, given=[x > 0]), Refuted)
    assert not isinstance(prove_equal(sp.Max(negative(x), x**2), x**2), Refuted)
    assert not isinstance(prove_equal(abs(f(x)), -f(x), given=[f(x) < 0]), Refuted)


def test_contradictory_hypotheses_prove_nothing():
    assert isinstance(prove_equal(x, x, given=[x > 1, x < 0]), Unsettled)


def test_floats_and_text_are_refused():
    with pytest.raises(TypeError, match="is a float"):
        prove_equal(x / 10, 0.1 * x)
    with pytest.raises(sp.SympifyError):
        prove_equal("x", x)
