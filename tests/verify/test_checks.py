import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import strategies as st

from verify.api import Evidence, Status, agree, converges, for_all, for_examples
from verify.outcomes import storable

NUMBERS = [{"n": n} for n in range(50)]


def test_the_first_failing_case_is_the_witness():
    def prime(n):
        return sp.isprime(n * n + n + 41), {"value": n * n + n + 41}

    assert for_all(NUMBERS, prime, scope="n < 50").witness == {"n": 40, "value": 41**2}


def test_the_last_case_is_checked():
    assert for_all(NUMBERS, lambda n: n < 49, scope="n < 50").status is Status.FAIL


def test_only_admissible_cases_are_counted():
    assert for_all(NUMBERS, lambda n: n < 10 or None, scope="n < 10").cases == 10


@pytest.mark.parametrize("cases", [[], NUMBERS])
def test_no_admissible_case_is_no_pass(cases):
    with pytest.raises(ValueError, match="no admissible case"):
        for_all(cases, lambda n: None, scope="none")


@pytest.mark.parametrize("answer", [1, "no", [False], sp.Symbol("x") > 0, (False, False)])
def test_only_a_boolean_is_an_answer(answer):
    with pytest.raises(TypeError):
        for_all(NUMBERS, lambda n: answer, scope="n < 50")


@pytest.mark.parametrize("false", [np.False_, sp.false])
def test_the_libraries_own_booleans_count(false):
    assert for_all(NUMBERS, lambda n: false, scope="n < 50").status is Status.FAIL


@pytest.mark.parametrize(
    "value", [0.5, np.float32(1), np.ones(2), mpmath.mpf(1), sp.Float(1) + sp.pi, [{"x": 0.5}]]
)
def test_a_float_is_never_certified(value):
    assert for_all([{"x": value}], lambda x: True, scope="x").evidence is Evidence.NUMERICAL
    shown = for_all(NUMBERS, lambda n: (True, {"x": value}), scope="n < 50")
    assert shown.evidence is Evidence.NUMERICAL


def test_numpys_integers_do_not_wrap_around():
    cases = ({"n": n} for n in np.arange(64, 70))
    assert for_all(cases, lambda n: 2**n < 1000, scope="n < 70").witness == {"n": 64}


def test_hypothesis_shrinks_its_witness_and_repeats_itself():
    def search(limit):
        return for_examples({"n": st.integers(0, 10**6)}, lambda n: n < limit, scope="n")

    assert search(1234).witness == {"n": 1234}
    assert search(10**7) == search(10**7)
    assert "a sample" in search(10**7).scope


@pytest.mark.parametrize(
    ("gap", "relative", "status"),
    [(1e-10, False, "PASS"), (1e-8, False, "FAIL"), (-1e-8, False, "FAIL"), (1e-8, True, "PASS")],
)
def test_agreement_within_a_tolerance(gap, relative, status):
    options = {"tolerance": 1e-9, "method": "two routes", "scope": "x", "relative": relative}
    outcome = agree([{"x": 100}], lambda x: x + gap, lambda x: x, **options)
    assert (outcome.status, outcome.evidence) == (status, "numerical")


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_a_route_that_breaks_down_neither_passes_nor_rejects(value):
    with pytest.raises(ArithmeticError):
        agree([{}], lambda: value, lambda: value, tolerance=1, method="m", scope="s")


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (lambda n: 3 / n, "PASS"),
        (lambda n: -1 / n**2, "PASS"),
        (lambda n: n**-0.5, "UNDECIDED"),
        (lambda n: 0.0, "UNDECIDED"),
        (lambda n: math.nan, "UNDECIDED"),
        (lambda n: 2.0**-n + 1e-16, "UNDECIDED"),  # only rounding stops it
        (lambda n: (1e-6 if n == 100 else 1) / n, "UNDECIDED"),  # it dips on its way down
        (lambda n: 1 / n - 0.0099, "FAIL"),  # it dips on its way to another limit
        (lambda n: 1 / n + 0.1, "FAIL"),
        (lambda n: 1e3 / n**4 + 1e-4, "FAIL"),  # a steep start must not hide a floor
    ],
)
def test_convergence(error, status):
    assert converges(error, [10, 100, 1000], rate=1).status == status


def test_real_numbers_are_stored_as_text():
    values = [Fraction(2), 0.5, np.float64(0.25), sp.Rational(1, 3), np.arange(2), 10**5000]
    assert storable(values) == ["2", "0.5", "0.25", "1/3", [0, 1], "1" + "0" * 5000]
