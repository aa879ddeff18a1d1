import pytest
import sympy as sp
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st
from sympy import erfc, exp

from symbolic.balls import enclose
from symbolic.identity import prove_equal
from symbolic.strategic.limits import AtInfinity, AtZero
from symbolic.verdicts import Unsettled

v, p = sp.symbols("v p", positive=True)
a = sp.Symbol("a", real=True)
small = st.integers(-2, 2)


@pytest.mark.parametrize(
    ("expression", "limit"),
    [
        (v**5 * exp(a * v - v**2 / p), 0),
        (exp(v**2 / 2) * erfc(v + a / v), 0),
        (a + erfc(a - p * v) ** 2, a + 4),
        (exp(a) * erfc(a), exp(a) * erfc(a)),
        (sp.Piecewise((erfc(v), a > 0), (erfc(-v), True)), sp.Piecewise((0, a > 0), (2, True))),
    ],
    ids=str,
)
def test_a_gaussian_factor_wins(expression, limit):
    assert AtInfinity(expression, v).doit() == limit


@pytest.mark.parametrize(
    "expression",
    [
        v * exp(v**2) * erfc(v),
        exp(2 * v**2) * erfc(v),
        exp(v**3 - v**2),
        exp(a * v**2),
        erfc(a * v),
        erfc(1 / v),
        1 / erfc(v),
        exp(-(v**2)) / (1 + sp.sin(v)),
        exp(-(v**2)) * sp.gamma(v**3),
        exp(exp(v) - v**2),
        exp(sp.I * v**2),
        sp.Piecewise((erfc(v), v < 5), (1, True)),
        v,
    ],
    ids=str,
)
def test_no_limit_is_claimed_outside_the_rule(expression):
    assert AtInfinity(expression, v).doit().has(AtInfinity)
    assert isinstance(prove_equal(AtInfinity(expression, v), 0), Unsettled)


@given(st.lists(st.tuples(small, small, small, small, small), min_size=1, max_size=3))
def test_a_limit_that_is_claimed_is_met_far_out(terms):
    expression = sp.Add(
        *(v**n * exp(sp.S(q) / 2 * v**2 + l * v) * erfc(s * v + o) for n, q, l, s, o in terms)
    )
    limit = AtInfinity(expression, v).doit()
    if not limit.has(AtInfinity):
        with ctx.workprec(200):
            assert abs(enclose(expression - limit, {v: arb(100)})) < 1e-40


@pytest.mark.parametrize(
    "expression",
    [sp.floor(-v), v * sp.log(v), exp(-1 / v), sp.sign(v + a), sp.Piecewise((1, v > a), (0, True))],
    ids=str,
)
def test_zero_is_put_only_into_what_is_smooth_there(expression):
    assert AtZero(expression, v).doit().has(AtZero)


def test_a_one_sided_slope_is_taken_before_the_limit():
    assert AtZero(sp.Derivative(exp(-p * abs(v)), v), v).doit() == -p
