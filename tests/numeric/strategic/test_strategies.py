from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from numeric.errors import InputError
from numeric.strategic.rates import rate
from numeric.strategic.rewards import Discrete, Normal, coin, parse_rewards
from numeric.strategic.simulation import arm_generators, simulate
from numeric.strategic.strategies import Proportional, Steering, Tracking

COINS = coin("0.8"), coin("0.2")
TENTHS = Discrete(("0.1", 1), ("0.2", 1), ("0.3", 1)), Discrete(("0.1", 1), ("0.3", 1))
NORMALS = Normal(1, 2), Normal("-0.4", 2)


def arms_taken(strategy, rewards, rounds):
    play = strategy.start()
    return "".join(play.observe(rewards[play.arm]) for _ in range(rounds))


def test_tracking_explores_in_the_rounds_that_the_paper_names():
    assert arms_taken(Tracking(1), {"L": 0, "R": 1}, 17) == "LRLRRRLRRRRRRRLRR"
    assert arms_taken(Tracking(1), {"L": 1, "R": 1}, 17) == "LRLRLLLRLLLLLLLRL"
    assert arms_taken(Tracking("1/2"), {"L": 0, "R": 1}, 6) == "LRLRLR"


def test_proportional_takes_r_when_the_share_is_met():
    assert arms_taken(Proportional("1/2"), {"L": 0, "R": 1}, 6) == "LRRLRL"


@pytest.mark.parametrize("arms", [COINS, COINS[::-1], TENTHS, NORMALS])
@pytest.mark.parametrize(
    "strategy",
    [
        Tracking("0.3"),
        Tracking(1),
        Proportional("2/7"),
        Steering(25, "0.6", "-0.6", "0.64"),
        Steering(25, "0.2", "0.2", 1, "0.2"),
        Steering(25, 1, "-0.4", 2, "0.7"),
    ],
    ids=repr,
)
def test_bulk_runs_are_the_stepped_runs(strategy, arms):
    runs = simulate(strategy, *arms, 25, 60, seed=5)
    draws = (arm.draw(each, 1500) for arm, each in zip(arms, arm_generators(5), strict=True))
    streams = dict(zip("LR", map(iter, draws), strict=True))
    for run in range(60):
        play = strategy.start()
        for _ in range(25):
            play.observe(str(next(streams[play.arm])))
        assert runs.left_pulls[run] == play.tally.left_pulls
        assert runs.totals[run] == pytest.approx(play.tally.total, abs=1e-12)
    if isinstance(strategy, Steering):
        assert runs.statistics(strategy)[-1] == pytest.approx(float(strategy.statistic(play.tally)))


def test_a_run_continues_across_batches_of_rewards():
    runs = simulate(Proportional("1/4"), *COINS, 100_000, 2, seed=1)
    left, right = (
        arm.draw(each, size).reshape(2, -1).sum(axis=1)
        for arm, each, size in zip(COINS, arm_generators(1), (50_000, 150_000), strict=True)
    )
    assert runs.totals.tolist() == (left + right).tolist()


def test_a_long_run_reports_its_progress():
    reports = []
    simulate(Proportional(1), *COINS, 5 * 10**6, progress=lambda *pair: reports.append(pair))
    assert reports == [(256 * 2**14 + 1, 5 * 10**6)]


@pytest.mark.parametrize("size", [1, 3, 101, 300])
def test_draws_follow_the_law(size):
    law = Discrete(*((k, k + 1) for k in range(size)))
    counts = np.bincount(law.draw(np.random.default_rng(0), 200_000).astype(int), minlength=size)
    assert np.cumsum(counts) / 200_000 == pytest.approx(np.cumsum(law.chances), abs=0.005)


@given(st.fractions(-4, 4, max_denominator=8), st.integers(1, 3), st.integers(1, 3))
def test_rate_is_the_transform_of_the_larger_cumulant(x, first_sd, second_sd):
    def objective(t):
        return max(t + (first_sd * t) ** 2 / 2, (second_sd * t) ** 2 / 2) - t * x

    expected = -optimize.minimize_scalar(objective, method="golden", tol=1e-12).fun
    found = rate(x, Normal(1, first_sd), Normal(0, second_sd), digits=12)
    assert float(found) == pytest.approx(expected, abs=1e-9)


def test_rate_at_and_beyond_the_extreme_rewards():
    arms = coin("0.7"), coin("0.4")
    found = [float(rate(x, *arms)) for x in ("-1.1", -1, "-0.2", "0.4", 1)]
    assert found == pytest.approx([np.inf, -np.log(0.6), 0, 0, -np.log(0.7)])
    heavy = coin("1/2", "-9/10", "11/10"), coin("1/10", "-1/3", 3)
    assert float(rate(2, *heavy)) == pytest.approx(1.0326, abs=1e-4)
    assert float(rate("1/2", Discrete((0, 1)), Discrete((0, 1), (1, 1)))) == 0


def test_reward_laws_as_typed():
    assert parse_rewards("Bernoulli: 0.7") == Discrete((0, 3), (1, 7))
    assert parse_rewards("normal:1,1/2").variance == Fraction(1, 4)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Tracking("1.5"), "gamma"),
        (lambda: Proportional(0.5), "alpha must be exact"),
        (lambda: Steering(0, 1, 0, 1), "horizon"),
        (lambda: Steering(5, 1, 0, 0), "variance"),
        (lambda: Steering.knowing(coin("0.7"), coin("0.4"), 5), "one variance"),
        (lambda: arms_taken(Steering(2, 1, 0, 1), {"L": 0, "R": 0}, 3), "planned for 2"),
        (lambda: simulate(Steering(2, 1, 0, 1), *COINS, 3), "planned for 2"),
        (lambda: simulate(Tracking(1), *COINS, 10**7, 10**6), "at most"),
        (lambda: simulate(Tracking(1), *COINS, 5, seed=-1), "seed"),
        (lambda: parse_rewards("poisson:3"), "reward law"),
        (lambda: parse_rewards("normal:0,0"), "standard deviation"),
        (lambda: parse_rewards("1e400:1,0:1"), "a reward must lie"),
    ],
)
def test_bad_input_is_named(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()
