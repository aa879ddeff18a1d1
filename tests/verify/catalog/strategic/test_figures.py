"""What the claims measure, against figures that were computed by other code."""

import math
from fractions import Fraction

import numpy as np
import pytest

from numeric.strategic.enclosures import ball, outside
from numeric.strategic.rewards import Normal
from verify.catalog.strategic import deviations, limits, parrondo, testing, variances
from verify.catalog.strategic.alternative import papers_test


@pytest.mark.parametrize(("n", "true", "widened"), [(25, 0.0959, 0.1028), (100, 0.0762, 0.0749)])
def test_the_papers_size_and_what_the_widened_law_predicts(n, true, widened):
    test = papers_test("0.6", n)
    formulas, scale = test.approximation, test.approximation.noise_scale()
    predicted = outside(formulas.critical() / scale, -ball(formulas.half_gap) / scale)
    assert (test.size, float(predicted)) == pytest.approx((true, widened), abs=5e-5)


def test_the_printed_power_can_also_be_too_low():
    test = papers_test("0.55", 20)
    formula = 1 - float(test.approximation.printed_miss())
    assert (formula, test.power) == pytest.approx((0.290, 0.373), abs=5e-4)


def test_the_corrected_power_formula_on_cases_outside_its_claim():
    found = testing.power_formula.check(grid=(("0.51", "0.57", "0.63", "0.85"), (5, 12, 23)))
    assert (found.status, found.figures["worst error"]) == ("PASS", "0.160, from 0.294")


@pytest.mark.parametrize(
    ("arms", "scaled_error"), [(limits.BETTER_FIRST, -0.360), (limits.WORSE_FIRST, -0.151)]
)
def test_the_error_of_theorem_3_2(arms, scaled_error):
    error = limits.law(*arms, 25, limits.CENTRE).expect(limits.bump)
    error -= limits.limit(arms, limits.bump)
    assert 5 * error == pytest.approx(scaled_error, abs=5e-4)


def test_two_rounds_of_standardised_noise_by_quadrature():
    arms, beta, c = (Normal(2, 4), Normal(1, 1)), 1.5, 0.7
    sds = 4 / 2 + math.sqrt(0.5), 1 / 2 + math.sqrt(0.5)
    noise = np.linspace(-9, 9, 200_001)
    first = 1 / 2 + sds[1] * noise  # R is pulled first, as β > c
    left = first <= c - beta / 2
    mean, spread = first + np.where(left, 1, 1 / 2), 1 + np.where(left, *sds) ** 2
    given_first = np.exp(-((mean - c) ** 2) / (2 * spread)) / np.sqrt(spread)
    expected = np.average(given_first, weights=np.exp(-(noise**2) / 2))
    assert variances.standardised_mean(arms, 2) == pytest.approx(expected, abs=1e-4)


def test_the_observed_rate_and_its_bound():
    assert deviations.observed_rate("[0.6, ∞)", 100) == pytest.approx(0.0411, abs=5e-5)
    bound = deviations.chernoff_bound(deviations.BETTER, 10, 8)
    assert -math.log(bound) / 10 == pytest.approx(0.0257320924779852, rel=1e-12)


def test_parrondos_games_lose_alone_and_win_together():
    first, second, move = parrondo.CAPITAL
    mixed = tuple((p + q) / 2 for p, q in zip(first, second, strict=True))
    drifts = [parrondo.drift(chances, move) for chances in (first, second, mixed)]
    assert drifts == pytest.approx([-0.0100, -0.0087, 0.0157], abs=5e-5)
    # In state 0 the first game is the better one.
    assert parrondo.best_total(parrondo.CAPITAL, 1) == Fraction(-1, 100)
