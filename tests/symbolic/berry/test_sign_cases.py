import random
from fractions import Fraction
from itertools import product

import pytest

from symbolic.berry.sign_cases import Slab, prove_by_sign_cases, slabs
from symbolic.verdicts import Proved, Unsettled
from verify.definition import posterior_mean, worth_of_each_arm


def exact_deltas(slab, P, A, T):
    p = (slab.low + slab.high * P) / (1 + P)

    def delta(i, j, s, t):
        right = posterior_mean(f"{p * A + i},{(1 - p) * A + j}")
        left = posterior_mean(f"{p * (A + T) + s},{(1 - p) * (A + T) + t}")
        first, second = worth_of_each_arm(slab.horizon - i - j - s - t, right, left)
        return first - second

    states = product(range(slab.horizon), repeat=4)
    return {state: delta(*state) for state in states if sum(state) < slab.horizon}


def at(polynomial, point):
    return sum(
        int(coefficient) * point[0] ** int(i) * point[1] ** int(j) * point[2] ** int(k)
        for (i, j, k), coefficient in polynomial.terms()
    )


@pytest.mark.parametrize(("horizon", "cases"), [(2, "2"), (3, "20"), (4, "1,286")])
def test_small_horizons_are_proved(horizon, cases):
    verdict = prove_by_sign_cases(horizon)
    assert isinstance(verdict, Proved)
    assert f" {cases} sign cases" in verdict.steps[0]


@pytest.mark.parametrize("horizon", [2, 3, 4])
def test_a_false_bound_is_not_proved(horizon):
    assert isinstance(prove_by_sign_cases(horizon, Fraction(102, 100)), Unsettled)


def test_the_slabs_cover_every_mean():
    assert [str(slab.low) for slab in slabs(4)] == ["0", "1/3", "1/2", "2/3"]
    assert [str(slab.high) for slab in slabs(4)] == ["1/3", "1/2", "2/3", "1"]


@pytest.mark.parametrize("slab", slabs(3) + slabs(4))
def test_the_true_signs_are_a_case_and_give_the_true_value(slab):
    draw, cases = random.Random(4), list(slab.cases())
    for _ in range(12):
        point = [draw.randint(1, 9) * Fraction(8) ** draw.randint(-2, 1) for _ in range(3)]
        deltas = exact_deltas(slab, *point)
        negative = frozenset(state for state, delta in deltas.items() if delta < 0)
        kept, scale = frozenset(deltas) - negative, at(slab.denominator(), point)
        truth = slab.numerator(kept, negative)
        assert at(truth, point) / scale == deltas[0, 0, 0, 0]
        assert any(case <= negative and slab.numerator(kept, case) == truth for case in cases)


def test_a_horizon_below_two_is_refused():
    with pytest.raises(ValueError, match="at least 2"):
        prove_by_sign_cases(1)


def test_the_bound_is_compared_with_the_true_second_delta():
    slab, point = (
        Slab(4, Fraction(1, 3), Fraction(1, 2)),
        [Fraction(2), Fraction(1, 3), Fraction(5)],
    )
    second = exact_deltas(Slab(2, slab.low, slab.high), *point)[0, 0, 0, 0]
    assert at(slab.second_delta(), point) / at(slab.denominator(), point) == second
