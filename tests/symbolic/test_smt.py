import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from symbolic.smt import follows, prove_holds
from symbolic.verdicts import Proved, Refuted, Unsettled

x, y, z = sp.symbols("x y z", real=True)
n = sp.Symbol("n", integer=True)
f = sp.Function("f", real=True)

# Each is true, and false once its first hypothesis is left out.
CONDITIONAL = [
    (x * y <= sp.Max(x, y), [y <= 1, x >= 0, y >= 0]),
    (sp.Eq(abs(x), -x), [x <= 0]),
    (sp.Eq(sp.Min(x, y, z), z), [z <= x, z <= y]),
    (sp.floor(x) >= 1, [x >= 1]),
    (n >= 1, [n > 0]),
    (x + 1 / x >= 2, [x > 0]),
    (x**-3 < 0, [x < 0]),
    (sp.Piecewise((x, x > 1), (2, x > 0), (-1, True)) > 1, [x > 0]),
    (sp.Equivalent(x > 0, y > 0, z > 0), [sp.Eq(x, y), sp.Eq(y, z)]),
    (sp.Eq(f(x), f(y)), [sp.Eq(x, y)]),
    (sp.Eq(f(f(x)), x), [sp.Eq(f(x), x)]),
    (sp.Piecewise((y, x <= 0), (1 / x, True)) > 0, [y > 0]),
    (sp.Implies(x > 0, x + 1 / x >= y), [y <= 2]),
    (y > 2, [y > sp.exp(x), sp.exp(x) > 2]),
    (sp.sqrt(x) + y >= sp.sqrt(x), [y >= 0, x >= 0]),
    (x > sp.Rational(-2, 3), [x >= sp.Rational(-1, 3)]),
]


@pytest.mark.parametrize(("goal", "hypotheses"), CONDITIONAL, ids=str)
def test_a_statement_needs_its_hypothesis(goal, hypotheses):
    assert isinstance(prove_holds(goal, hypotheses), Proved)
    assert isinstance(prove_holds(goal, hypotheses[1:]), Refuted)


def test_a_witness_is_a_real_counterexample():
    witness = prove_holds(x * y <= 1, [x + y <= 3, x >= 0]).witness
    assert witness["x"] * witness["y"] > 1
    assert witness["x"] + witness["y"] <= 3


def test_a_witness_does_not_depend_on_earlier_queries():
    first = prove_holds(x * y * z <= 1, [x + y + z <= 4, x > 0]).witness
    prove_holds(z * z * y > x, [y > 7])
    assert prove_holds(x * y * z <= 1, [x + y + z <= 4, x > 0]).witness == first


@pytest.mark.parametrize(
    ("goal", "hypotheses", "cause"),
    [
        (x > 5, [x > y, y > x], "satisfiable"),
        (x > 5, [2 * n > 0, 2 * n < 2], "satisfiable"),
        (sp.Eq(x * (y + 1) / y, x + x / y), [], "undefined at y = 0"),
        (x > 5, [sp.exp(x) < x, x > 6], "satisfiable"),
        (y > 0, [sp.pi < 3 * y, y < 1], "satisfiable"),
        (y > 0, [sp.Eq(sp.Symbol("even", even=True), y), sp.Eq(y, 1)], "satisfiable"),
        (sp.Eq(y, 0), [sp.Eq((x + sp.I) ** 2 + y**2, 0)], "satisfiable"),
        (sp.Max(sp.sqrt(x), y) >= sp.sqrt(x), [], "undefined at x = -"),
        (sp.log(x) + y >= sp.log(x), [y >= 0, x >= 0], "x = 0"),
        (f(1 / x) + y >= f(1 / x), [y >= 0], "x = 0"),
        (sp.tan(x) + y >= sp.tan(x), [y >= 0], "may be undefined"),
        (sp.Eq(sp.gamma(x + 1), x * sp.gamma(x)), [x >= 0, x < 1], "exact arithmetic"),
        (sp.Eq(f(sp.sin(x) ** 2 + sp.cos(x) ** 2), f(1)), [sp.Eq(x, 2)], "two values"),
        (sp.Eq(sp.Sum(f(n), (n, 0, 1)), f(0) + f(1)), [], "exact arithmetic"),
        (sp.exp(x) >= 1 + x, [], "exact arithmetic"),
        (sp.Ne(sp.Symbol("even", even=True), n), [sp.Eq(n, 1)], "exact arithmetic"),
    ],
    ids=str,
)
def test_what_is_neither_proved_nor_refuted(goal, hypotheses, cause):
    verdict = prove_holds(goal, hypotheses)
    assert isinstance(verdict, Unsettled)
    assert cause in verdict.reason


@pytest.mark.parametrize("polynomial", [x**2 - 2, x**3 + x - 1, x**5 - 4 * x + 1], ids=str)
def test_an_irrational_countermodel_is_replayed_exactly(polynomial):
    for root in sp.real_roots(polynomial):
        near = sp.Rational(round(root.evalf(), 2))
        there = [abs(x - near) < sp.Rational(1, 10)]
        assert prove_holds(sp.Ne(polynomial, 0), there).witness == {"x": root}


def test_a_witness_is_found_where_z3_cannot_see_one():
    witness = prove_holds(sp.exp(x) <= 5 + x**2).witness
    assert sp.exp(witness["x"]) > 5 + witness["x"] ** 2


def test_symbols_that_share_a_name_are_different():
    assert not isinstance(follows(sp.Symbol("x", positive=True) * x >= 0, []), Proved)


@given(*[st.fractions(-5, 5, max_denominator=6)] * 2)
def test_z3_reads_each_operation_as_sympy_does(a, b):
    term = sp.Max(x, y) ** 3 - 2 * sp.Min(x, 1) + abs(y) / (1 + x**2) + sp.floor(x - y)
    point = {x: sp.Rational(a), y: sp.Rational(b)}
    there = [sp.Eq(*pair) for pair in point.items()]
    assert isinstance(follows(sp.Eq(term, term.subs(point), evaluate=False), there), Proved)
