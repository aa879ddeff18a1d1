import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from numeric.compound import (
    Blackwell,
    Construct,
    Problem,
    Schedule,
    assess,
    expected_regret,
    extremes,
    hannan,
    hannan_per_context,
    hannan_undelayed,
    natural,
)
from numeric.compound.leaders import UNPERTURBED
from numeric.errors import InputError

ZERO_ONE = [[0, 1], [1, 0]]
GAME = Problem(ZERO_ONE)
THREE = Problem([[0, 2, 3], [1, 0, 2], ["3/2", 1, "1/2"]])
LOPSIDED = Problem([[0, 1], ["1/4", "1/3"], [1, 0]], [["9/10", "1/10"], ["1/5", "4/5"]])
SIGNALS = Problem(
    ZERO_ONE, [["1/2", "1/4", "1/4"], ["1/4", "1/4", "1/2"]], [[3, -1], [-1, -1], [-1, 3]]
)
GAPPED = Problem(ZERO_ONE, [["1/2", 0, "1/2", 0], ["1/8", 0, "1/8", "3/4"]])

LEADERS = [
    hannan(THREE),
    hannan(GAME, 3),
    hannan_per_context(GAME, 2),
    hannan_undelayed(THREE, 2),
    hannan(LOPSIDED),
    hannan(LOPSIDED, 2),
    hannan(SIGNALS, 2),
    hannan(GAPPED, 2),
    natural(SIGNALS, ties="even"),
]


def states_for(procedure, rounds, seed=0):
    generator = random.Random(seed)
    return [generator.randint(1, procedure.problem.m) for _ in range(rounds + procedure.k - 1)]


def online_loss(procedure, states, seen, **options):
    start, total = procedure.k - 1, 0
    player = procedure.start(seen[:start], **options)
    for state, observation in zip(states[start:], seen[start:], strict=True):
        total += np.dot(player.move(), [row[state - 1] for row in procedure.problem.losses])
        player.observe(observation)
    return total


@pytest.mark.parametrize(
    ("problem", "k", "rounds"),
    [(THREE, 1, 40), (THREE, 3, 80), (LOPSIDED, 2, 6), (SIGNALS, 2, 5), (GAPPED, 2, 4)],
)
@pytest.mark.parametrize("ties", ["first", "even"])
def test_unperturbed_risk_is_the_mean_of_online_play(problem, k, rounds, ties):
    procedure = hannan(problem, k, UNPERTURBED, ties=ties)
    states = states_for(procedure, rounds)
    law = Construct(problem, k).law(states)
    mean = sum(chance * online_loss(procedure, states, seen) for seen, chance in law.items())
    regret = expected_regret(procedure, states, exact=True)
    assert (regret.value + regret.envelope, regret.method) == (mean, "exact")


@pytest.mark.parametrize("procedure", LEADERS)
def test_closed_form_agrees_with_online_play(procedure):
    states, generator = states_for(procedure, 8), random.Random(1)
    laws, signals = procedure.problem.laws, range(1, procedure.problem.signals + 1)
    losses = []
    for seed in range(300):
        seen = [generator.choices(signals, laws[state - 1])[0] for state in states]
        losses.append(float(online_loss(procedure, states, seen, seed=seed)))
    risk = expected_regret(procedure, states).risks.sum()
    assert abs(np.mean(losses) - risk) <= 4 * np.std(losses) / 300**0.5


@pytest.mark.parametrize("procedure", LEADERS)
def test_closed_form_lies_in_the_simulated_interval(procedure):
    states = states_for(procedure, 8)
    closed, simulated = (expected_regret(procedure, states, runs=runs) for runs in (None, 2000))
    assert (closed.method, simulated.method) == ("closed form", "simulated")
    low, high = simulated.interval
    assert low < closed.value < high < low + 0.4
    assert simulated.risks == pytest.approx(closed.risks, abs=0.1)


def test_the_interval_covers_99_times_in_100():
    procedure, states = hannan(LOPSIDED), [1, 2, 2, 1] * 5
    truth = expected_regret(procedure, states).value
    intervals = [expected_regret(procedure, states, runs=8, seed=s).interval for s in range(400)]
    assert 1 <= sum(not low <= truth <= high for low, high in intervals) <= 12


def test_the_interval_is_students():
    """Round 2 costs 0 or 1, so the mean gives the variance. Tables have 2.861 for 20 runs."""
    found = expected_regret(natural(SIGNALS), [1, 2], runs=20)
    mean = found.risks[1]
    assert 0 < mean < 1
    margin = 2.861 * (mean * (1 - mean) / 19) ** 0.5
    assert found.interval == pytest.approx((found.value - margin, found.value + margin), abs=1e-4)


def test_dear_problems_are_simulated_from_the_seed_and_never_called_exact():
    procedure = hannan(Problem(1 - np.eye(7, dtype=int)))
    states = states_for(procedure, 20_000)
    first, again, other = (expected_regret(procedure, states, seed=seed) for seed in (1, 1, 2))
    assert first.method == "simulated"
    assert first.value == again.value != other.value
    with pytest.raises(InputError, match="out of reach"):
        expected_regret(procedure, states, exact=True)


@pytest.mark.parametrize("unit", [Fraction(1, 10), Fraction(10**30 + 1, 7 * 10**31)])
def test_long_sequences_decide_ties_exactly(unit):
    """Each cycle ends in a tie, which floats break the other way: 0.1 + 0.2 > 0.3."""
    problem = Problem([[unit, 2 * unit, 0], [0, 0, 3 * unit]])
    assert expected_regret(natural(problem), [1, 2, 3] * 20_000).value == 20_000 * unit


@pytest.mark.parametrize(
    "procedure",
    [*LEADERS, Blackwell(THREE), Blackwell(GAME, 2, "repeat"), Blackwell(GAME, hull=False)],
)
def test_extremes_are_those_of_every_sequence_in_turn(procedure):
    m, rounds = procedure.problem.m, 4 if procedure.problem.m == 2 else 3
    sequences = product(range(1, m + 1), repeat=rounds + procedure.k - 1)
    regrets = {states: float(expected_regret(procedure, states).value) for states in sequences}
    found = extremes(procedure, rounds)
    for extreme, pick in ((found.worst, max), (found.best, min)):
        assert extreme.regret == pytest.approx(pick(regrets.values()))
        assert extreme.regret == pytest.approx(regrets[extreme.states])


@pytest.mark.parametrize(
    ("procedure", "rounds"),
    [(Blackwell(GAME), 40), (hannan(GAME), 10**9), (hannan(GAME, 9), 3), (hannan(SIGNALS, 2), 30)],
)
def test_searches_out_of_reach_are_refused(procedure, rounds):
    with pytest.raises(InputError, match=r"limit|more than|m\^k"):
        extremes(procedure, rounds)


@pytest.mark.parametrize(
    ("procedure", "bounds"),
    [
        (hannan(GAME, 1, Schedule(power=0)), {"Theorem 1": 1 + 1 + 2 * 6}),
        (hannan(SIGNALS, 2, Schedule(4, 0)), {"Theorem 1": 4 + 2 * 13 * (1 + 13 * 6)}),
        (hannan_per_context(THREE, 2), {"(18)": 3 * 18}),
        (hannan_undelayed(GAME, 2, Schedule(9, 0)), {"section 3.5": 6 + 1 + 4}),
        (Blackwell(THREE, 2), {"(21)": (3 * 6 * 11 * 28) ** 0.5}),
        (Blackwell(GAME, hull=False), {}),
        (natural(GAME), {}),
    ],
)
def test_guarantees_after_six_rounds(procedure, bounds):
    for exact in (False, True):
        found = {
            each.source: float(each.upper[-1]) for each in procedure.guarantees(6, exact=exact)
        }
        assert found == pytest.approx(bounds)


def test_hannans_lower_bounds_after_six_rounds():
    assert hannan_per_context(THREE).guarantees(6)[0].lower[-1] == pytest.approx(-3 * 27**0.5)
    assert hannan_undelayed(GAME, 2).guarantees(6, exact=True)[0].lower[-1] == -6


def test_regret_by_round_is_the_regret_of_each_prefix():
    states = states_for(hannan(THREE, 2), 30)
    rounds, curves = assess(THREE, states, 2).regret_by_round(points=4)
    assert rounds.tolist() == [1, 11, 20, 30]
    for entry in assess(THREE, states[:21], 2).entries:
        assert curves[entry.name][2] == pytest.approx(float(entry.regret.value))
