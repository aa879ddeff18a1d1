"""Reference values, each found by two methods outside this project.

The thesis's bounds are too loose to catch a wrong procedure, and these are not.
"""

from fractions import Fraction

import pytest
from flint import arb

from numeric.compound import (
    Blackwell,
    Problem,
    Schedule,
    envelope,
    expected_regret,
    extremes,
    hannan,
    hannan_undelayed,
    natural,
)
from numeric.compound.normal import normal_distance

ZERO_ONE = [[0, 1], [1, 0]]
GAME = Problem(ZERO_ONE, [[1, 0], [0, 1]])
FLIPPED = Problem(ZERO_ONE, [["3/4", "1/4"], ["1/4", "3/4"]], [["3/2", "-1/2"], ["-1/2", "3/2"]])
THREE_SIGNALS = Problem(
    ZERO_ONE, [["1/2", "1/4", "1/4"], ["1/4", "1/4", "1/2"]], [[3, -1], [-1, -1], [-1, 3]]
)
STATES = [2, 1, 1, 2, 1, 1, 2, 1, 2, 2, 1, 1, 2]


def test_envelopes():
    three = Problem([[0, 2, 3], [1, 0, 2], ["3/2", 1, "1/2"]])
    assert three.bayes_risk([5, 2, 4]) == Fraction(23, 2)
    assert envelope(three, [1] * 5 + [2] * 2 + [3] * 4).value == Fraction(23, 2)
    assert envelope(GAME, STATES, k=2).value == 4
    noisy = Problem([[0, 1], ["1/4", "1/3"], [1, 0]], [["9/10", "1/10"], ["1/5", "4/5"]])
    assert envelope(noisy, STATES, k=2).value == Fraction(401, 120)


def test_the_estimator_and_tau():
    problem = Problem(ZERO_ONE, [["9/10", "1/10"], ["1/2", "1/2"]])
    assert [[*map(str, row)] for row in problem.estimator] == [["5/4", "-1/4"], ["-5/4", "9/4"]]
    assert problem.tau_squared(2) == Fraction(841, 16)


@pytest.mark.parametrize(
    ("procedure", "rounds", "side", "value"),
    [
        (hannan(GAME, 1, Schedule(3)), 10, "worst", 2.483320010634607),
        (hannan(GAME, 1, Schedule(3)), 10, "best", -0.4562677682155836),
        (hannan(GAME, 2), 8, "worst", 3.917875426578977),
        (hannan_undelayed(GAME, 2, Schedule("3/2")), 8, "worst", 2.804691227191399),
        (hannan(FLIPPED, 1, Schedule(rounded_up=True)), 7, "worst", Fraction(221, 96)),
        (hannan(FLIPPED, 2, Schedule(rounded_up=True)), 6, "worst", Fraction(13, 4)),
        (Blackwell(GAME, free_move=["1/2", "1/2"]), 10, "worst", Fraction(169, 66)),
        (natural(FLIPPED), 8, "worst", Fraction(12559, 4096)),
        (natural(GAME), 7, "worst", Fraction(4)),
    ],
)
def test_extreme_regrets(procedure, rounds, side, value):
    for exact in (False, True):
        extreme = getattr(extremes(procedure, rounds, exact=exact), side)
        replayed = expected_regret(procedure, extreme.states, exact=exact).value
        for found in (extreme.regret, replayed):
            assert float(found) == pytest.approx(float(value), abs=1e-12)
            if exact and isinstance(value, Fraction):
                assert found == value
            elif exact:
                assert isinstance(found, arb)
                assert found.rad() < 1e-12


@pytest.mark.parametrize(
    ("procedure", "rounds", "worst"),
    [(hannan(GAME), 2000, 1.11), (natural(THREE_SIGNALS), 150, 1.375)],
)
def test_worst_regret_over_root_n(procedure, rounds, worst):
    found = extremes(procedure, rounds).worst.regret / rounds**0.5
    assert round(found, len(str(worst)) - 2) == worst


@pytest.mark.parametrize(
    ("dimension", "scale", "value"),
    [(1, 1, 0.7658498450960524), (1, 2, 0.7801313202421113), (2, 2, 1.036965224389865)],
)
def test_distances_between_normal_laws(dimension, scale, value):
    assert normal_distance(dimension, scale, 1) == pytest.approx(value, abs=1e-12)
    assert normal_distance(dimension, 1 / scale, 1 / scale) == pytest.approx(value, abs=1e-12)
