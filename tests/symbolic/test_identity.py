import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, erf, erfc, exp, log, sqrt

from symbolic.branches import branches
from symbolic.identity import prove_equal
from symbolic.verdicts import Proved, Refuted, Unsettled

x, y = sp.symbols("x y", real=True)
p = sp.Symbol("p", positive=True)
n, k = sp.symbols("n k", integer=True, nonnegative=True)
j = sp.Symbol("j", integer=True)
f = sp.Function("f")

TRUE = [
    ((x**4 - 1) / (x**2 + 1), x**2 - 1),
    (sp.Max(x, y) + sp.Min(x, y), x + y),
    (x * sp.sign(x) * exp(y), abs(x) * exp(y)),
    (exp(abs(x)) + exp(-abs(x)), 2 * sp.cosh(x)),
    (abs(abs(x) - abs(y)), sp.Min(abs(x - y), abs(x + y))),
    (exp((x + y) ** 2 / p) * exp(-((x - y) ** 2) / p), exp(4 * x * y / p)),
    (erfc(x - y) + erfc(y - x), 2),
    (erf(x / sqrt(p)).diff(x), 2 * exp(-(x**2) / p) / sqrt(sp.pi * p)),
    (sp.sin(2 * x), 2 * sp.sin(x) * sp.cos(x)),
    (log(p**2), 2 * log(p)),
    (sp.Sum(k, (k, 0, n)), n * (n + 1) / 2),
    (sp.Sum(f(k), (k, 0, 1)), f(0) + f(1)),
    (sp.Sum(k, (k, 0, n)) * sp.Integral(y, (y, 0, 2)), sp.Derivative(x**2, x, 2) * n * (n + 1) / 2),
    (sp.Sum(x**j / sp.factorial(j), (j, 0, sp.oo)), exp(x)),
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
        (abs(x - 10**9), 10**9 - x),
        (sp.Piecewise((1, sp.Eq(x, Rational(355, 113))), (0, True)), 0),
        (sp.sign(x - Rational(355, 113)) ** 2, 1),
        (sp.Max(0, Rational(1, 10**30) - (x - 5) ** 2), 0),
        (sp.asin(sp.sin(x)), x),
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
        (exp(x) + Rational(1, 10**200), exp(x)),
        (sp.Piecewise((x, x < 10**9)), x),
        (sp.Piecewise((sp.oo, x > 10**9), (x, True)), x),
        (sp.sin(1001 * sp.pi * x), 0),
        (1 / (x - x), 1 / (y - y)),
        (sp.oo, sp.oo),
        (sp.Piecewise((5, sp.Eq(x, 99)), (sp.Max(1 / (x - 99) ** 2, 0) * (x - 99) ** 2, True)), 1),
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


@pytest.mark.parametrize(
    ("left", "right", "hypotheses"),
    [
        (abs(x), x, [x >= 0]),
        (abs(x - y) * exp(x), (y - x) * exp(x), [x < 10**6, y > 10**6]),
        (sp.floor(x), 1000, [x > 1000, x < 1000 + Rational(1, 10**6)]),
        (sp.Derivative(abs(x), x), sp.sign(x), [sp.Ne(x, 0)]),
        (sp.Derivative(sp.Piecewise((1, x > 99), (0, True)), x), 0, [x < 99]),
        (erf(x), erf(y), [x >= y, y >= x]),
        (exp(2 * y), exp(x + p), [sp.Eq(y, (x + p) / 2)]),
        (x**4 - y**4, x**2 - y**2, [sp.Eq(x**2 + y**2, 1)]),
        ((x**2 - y**2) / (x - y), x + y, [sp.Ne(x, y)]),
        (log(2 * x), log(2) + log(x), [x > 0]),
    ],
    ids=str,
)
def test_a_hypothesis_is_used_and_needed(left, right, hypotheses):
    assert prove_equal(left, right, hypotheses).scope == "all parameters"
    assert not isinstance(prove_equal(left, right), Proved)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((x**2 - 1) / (x - 1), x + 1),
        (1 / (x - 10**9) + y, y + 1 / (x - 10**9)),
        (sp.sin(2 * x) / x, 2 * sp.sin(x) * sp.cos(x) / x),
        (sqrt(x) * (sqrt(x) + 1), x + sqrt(x)),
        (log(2 * x), log(2) + log(x)),
        ((n + 1) / n, 1 + 1 / n),
    ],
    ids=str,
)
def test_a_singularity_within_the_hypotheses_is_named(left, right):
    assert "undefined at" in prove_equal(left, right).reason


@pytest.mark.parametrize(
    ("left", "right"),
    [(log(x**2), 2 * log(x)), (sqrt(x * y), sqrt(x) * sqrt(y)), ((x**3) ** Rational(1, 3), x)],
    ids=str,
)
def test_no_branch_cut_is_crossed(left, right):
    assert not isinstance(prove_equal(left, right), Proved)


UNCOVERED = sp.Piecewise((x, x > -(10**6)))
SWITCH = sp.Piecewise((1, y > 0), (2, True))


@pytest.mark.parametrize(
    ("left", "right", "hypothesis"),
    [
        (sp.Sum(1, (k, 1, j)), j, j >= 0),
        (sp.Sum(x**k, (k, 0, n)), (1 - x ** (n + 1)) / (1 - x), sp.Ne(x, 1)),
        (sp.Integral(y**-2, (y, x, 1)), 1 / x - 1, x > 0),
        (sp.Derivative(log(x), x) * x, 1, x > 0),
        (sp.gamma(x + 1), x * sp.gamma(x), x > 0),
        (UNCOVERED, UNCOVERED, x > -9),
        (SWITCH + sqrt(x + 10**6), sqrt(x + 10**6) + SWITCH, x > -9),
    ],
    ids=str,
)
def test_what_evaluation_would_hide_must_be_defined(left, right, hypothesis):
    assert isinstance(prove_equal(left, right), Unsettled)
    assert prove_equal(left, right, [hypothesis]).scope == "all parameters"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (sp.Sum(abs(k), (k, -n, 0)), -n * (n + 1) / 2),
        (sp.Sum(k, (k, 0, p)), p * (p + 1) / 2),
        (sp.Integral((y - 1) ** -2, (y, -p, 2)), -1 - 1 / (p + 1)),
        (sp.Integral((y - 1) ** -2, (y, 2, -p)), 1 + 1 / (p + 1)),
        (sp.Integral(sp.cos(y) ** -2, (y, 0, 3)), sp.tan(3)),
        (sp.Limit(x * y / (x * y + 1), y, sp.oo), 1),
        (sp.Derivative(sqrt(sp.Symbol("u") ** 2)) ** 2, 1),
    ],
    ids=str,
)
def test_sympys_formula_for_the_typical_case_proves_nothing(left, right):
    assert isinstance(prove_equal(left, right), Unsettled)


@pytest.mark.parametrize("power", [0, 1])
def test_a_sum_is_also_added_up_term_by_term(power):
    alternating = sp.Sum(k**power * (-1) ** k * sp.binomial(n, k), (k, 0, n))
    assert prove_equal(alternating, 0).witness["n"] == power


def test_no_witness_comes_from_where_a_sum_or_derivative_has_no_meaning():
    assert not isinstance(prove_equal(sp.Derivative(log(x), x), 1 / abs(x)), Refuted)
    assert not isinstance(prove_equal(sp.Sum(1, (k, 1, j)), sp.Max(j, 0)), Refuted)


def test_a_sum_may_be_empty_but_not_reversed():
    assert isinstance(prove_equal(sp.Sum(1, (k, 1, j)), j, [j >= 0]), Proved)
    assert "j = -1" in prove_equal(sp.Sum(1, (k, 1, j)), j, [j >= -1]).reason


def test_a_hypothesis_does_not_reach_into_a_substitution():
    slope_at_the_kink = sp.Subs(sp.Derivative(abs(x), x), x, 0)
    assert isinstance(prove_equal(slope_at_the_kink, 0, [x > 0]), Unsettled)


def test_a_denominator_in_one_alternative_does_not_exclude_the_other():
    either = sp.Eq(x, 99) | (1 / (x - 99) > 0)
    assert prove_equal(sp.sign(x - 99), 1, [either]).witness["x"] == 99


def test_a_pole_that_cannot_be_located_limits_the_scope():
    assert "both sides are defined" in prove_equal(sp.tan(x) * sp.cos(x), sp.sin(x)).scope


def test_a_kink_under_an_integral_is_not_split():
    whole = sp.Integral(abs(x) * f(x), (x, -1, 1)) + abs(x)
    assert [branch for branch, _ in branches(whole, ())] == [whole]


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


def test_an_equation_is_no_side():
    with pytest.raises(TypeError, match="two sides"):
        prove_equal(sp.Eq(x, 1), True)
