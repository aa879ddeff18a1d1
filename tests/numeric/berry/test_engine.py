from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric.berry import engine
from numeric.berry.enclosure import Enclosure
from numeric.berry.engine import exact_delta, solve, solve_each
from numeric.berry.priors import Measure, Prior
from numeric.errors import InputError
from tests.numeric.berry.strategies import priors
from verify.definition import posterior_mean, worth_of_each_arm

EXACT = [
    (2, "1,1", "2,2", "beta", "1/30", "13/12"),
    (12, "1,1", "2,2", "beta", "17403/215600", "27724603/3880800"),
    (9, "1/2,3/2", "1,3", "beta", "672577/13762560", "13087399/4587520"),
    (10, "1,1", "6,5", "beta", "51913/680680", "336649/55440"),
    (8, "0.1,0.2", "0.3,0.6", "beta", "18535025900/165579170211", "13213418524/3379166739"),
    (7, "3,1", "1,3", "beta", "2797/5600", "21/4"),
    (9, "1,1", "3,3", "1/4:1/2,3/4:1/2", "0", "42679/8192"),
    (
        8,
        "2,1",
        "0,-2",
        "1/5:1/2,2/3:1/2",
        "-170232764303/13167106875000",
        "612716195729/121917656250",
    ),
    (8, "1,1", "3,3", "1/10:1,1/2:2,9/10:1", "981/21250", "3753976520341/868806250000"),
]
LONG = [
    (50, "1,1", "2,2", "0.068976940711184990124031105953667045655067339210183"),
    (100, "1,1", "2,2", "0.061608679240281413576278501438916762971127311081301"),
    (120, "1/2,5/2", "2,10", "0.049318393671403927017012393578336554121365229414769"),
]
# W_N from P. Jacko's BinaryBandit, in float64 and good to about 1e-9.
PUBLISHED = [
    (60, "1,1", "1,1", "38.562343246635564"),
    (75, "2,3", "4,4", "40.534268280383614"),
    (150, "3,1", "1,2", "113.99474249320411"),
    (400, "1,1", "1,1", "263.84913699847897"),
    (1000, "1,1", "1,1", "662.9380353768347"),
]


@pytest.mark.parametrize(("horizon", "right", "left", "measure", "delta", "value"), EXACT)
def test_exact_values(horizon, right, left, measure, delta, value):
    arms = Prior.parse(right, measure), Prior.parse(left, measure)
    exact = solve(horizon, *arms, exact=True)
    assert (exact.delta.exact, exact.value.exact) == (Fraction(delta), Fraction(value))
    default = solve(horizon, *arms)
    assert Fraction(delta) in default.delta
    assert Fraction(value) in default.value
    assert default.sign == exact.sign


@pytest.mark.parametrize(("horizon", "right", "left", "delta"), LONG)
def test_fifty_digits(horizon, right, left, delta):
    arms = Prior.parse(right), Prior.parse(left)
    found = solve(horizon, *arms, digits=50).delta
    assert found.upper - found.lower < Fraction(1, 10**50)
    assert abs(found.midpoint - Fraction(delta)) < Fraction(1, 10**50)
    with mpmath.workdps(60):
        assert abs(mpmath.mpf(delta) - mpmath.mpf(found.mpf)) < mpmath.mpf("1e-50")


@pytest.mark.parametrize(("horizon", "right", "left", "value"), PUBLISHED)
def test_published_values(horizon, right, left, value):
    found = solve(horizon, Prior.parse(right), Prior.parse(left))
    assert abs(found.value.midpoint - Fraction(value)) < Fraction(1, 10**9)
    assert found.delta.radius <= Fraction(1, 10**8)


@given(st.integers(1, 6), priors, priors)
def test_exact_arithmetic_is_the_definition(horizon, right, left):
    means = (posterior_mean(str(prior), str(prior.measure)) for prior in (right, left))
    one, other = worth_of_each_arm(horizon, *means)
    found = solve(horizon, right, left, exact=True)
    assert (found.delta.exact, found.value.exact) == (one - other, max(one, other))


@given(st.integers(1, 14), priors, priors, st.integers(1, 60))
def test_digits_enclose_the_exact_value(horizon, right, left, digits):
    exact = solve(horizon, right, left, exact=True)
    found = solve(horizon, right, left, digits=digits)
    for enclosure, truth in (found.delta, exact.delta), (found.value, exact.value):
        assert truth.exact in enclosure
        assert enclosure.upper - enclosure.lower < Fraction(1, 10**digits)
    assert found.sign == exact.sign


def test_delta_vanishes_on_the_irrational_line_of_equal_two_point_means():
    context = mpmath.mp.clone()
    context.dps = 70
    low, high = context.mpf(1) / 5, context.mpf(2) / 3
    slope = context.log((1 - high) / (1 - low)) / context.log(high * (1 - low) / low / (1 - high))
    measure = Measure.two_point("1/5", "2/3")
    successes = 2 - slope * (3 - 7)
    found = solve(20, Prior(successes, 3 - successes, measure), Prior(2, 5, measure), digits=50)
    assert max(-found.delta.lower, found.delta.upper) < Fraction(1, 10**50)


def test_precision_rises_until_a_tiny_advantage_shows():
    solution = solve(90, Prior(1 + Fraction(1, 10**40), 1), Prior(1, 1))
    assert (solution.sign, solution.arm) == (1, "right")


def test_a_tie_is_settled_exactly_or_by_symmetry():
    measure = "1/4:1,3/4:1"
    assert solve(9, Prior(1, 1, measure), Prior(3, 3, measure)).arm == "either"
    assert solve(300, Prior(2, 3), Prior(2, 3)).delta.exact == 0


def test_a_tie_that_no_precision_can_show_is_undecided():
    measure = "1/4:1,3/4:1"
    solution = solve(3, Prior("1/2", "1/2", measure), Prior("3/2", "3/2", measure))
    assert (solution.sign, solution.arm) == (None, "undecided")


def test_a_range_agrees_with_single_horizons():
    arms = Prior(1, 2), Prior(3, 4)
    solutions = list(solve_each(range(1, 60, 3), *arms))
    assert solutions[-1].method == "float64 band"
    assert all(exact_delta(s.horizon, *arms) in s.delta for s in solutions)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Prior(0, 1), "must be positive"),
        (lambda: Prior(0.1, 1), "must be exact"),
        (lambda: Prior("nan", 1), "finite number"),
        (lambda: Prior(1, 1, "3/2:1"), r"lie in \[0, 1\]"),
        (lambda: Prior(1, 1, "1/2:0"), "weight"),
        (lambda: Prior(-1, 1, "0:1,1/2:1"), "infinite"),
        (lambda: Prior(1, 1, "0:1,1:1"), "no weight"),
        (lambda: solve(0, Prior(1, 1), Prior(1, 1)), "at least 1"),
        (lambda: solve(2.0, Prior(1, 1), Prior(1, 1)), "whole number"),
        (lambda: solve(2, (1, 1), (1, 1)), "needs a Prior"),
        (lambda: solve(2, Prior(1, 1), Prior(1, 1), digits=0), "digits"),
        (lambda: solve(2, Prior(1, 1), Prior(1, 1), threads=0), "threads"),
        (lambda: solve(2, Prior(1, 1), Prior(1, 1), exact=True, digits=5), "not both"),
        (lambda: solve(2, Prior("1/2", 1, "1/4,3/4"), Prior(1, 1), exact=True), "fractional"),
        (lambda: solve(engine.MAX_HORIZON, Prior(1, 1), Prior(1, 2)), "memory"),
        (lambda: solve(20_000, Prior(1, 1), Prior(1, 2), exact=True), "memory"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@given(st.fractions(), st.fractions(0, 1))
def test_printing_only_widens_an_enclosure(centre, radius):
    enclosure = Enclosure.around(centre, radius)
    ends = enclosure.as_json()
    assert Fraction(ends["lower"]) <= enclosure.lower <= enclosure.upper <= Fraction(ends["upper"])
    middle, _, spread = enclosure.decimal().partition(" ± ")
    assert abs(Fraction(middle) - centre) + radius <= Fraction(spread or 0)
