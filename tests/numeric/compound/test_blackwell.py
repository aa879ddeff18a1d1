from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize

from numeric.compound import Blackwell, Problem, expected_regret
from numeric.errors import InputError

GAME = Problem([[0, 1], [1, 0]])


@st.composite
def games(draw):
    m = draw(st.integers(2, 4))
    row = st.lists(st.integers(0, 4), min_size=m, max_size=m)
    states = draw(st.lists(st.integers(1, m), min_size=1, max_size=8))
    return draw(st.lists(row, min_size=2, max_size=4)), states


def nearest_by_scipy(losses, mean):
    constraints = [
        {"type": "eq", "fun": lambda g: g[:-1].sum() - 1},
        {"type": "ineq", "fun": lambda g: np.append(losses @ g[:-1] - g[-1], g[:-1])},
    ]
    return minimize(lambda g: ((g - mean) ** 2).sum(), mean, constraints=constraints, tol=1e-14).x


@given(games(), st.booleans(), st.booleans())
def test_moves_solve_the_programs_of_the_thesis(game, exact, hull):
    losses, states = np.array(game[0]), game[1]
    player, (actions, m) = Blackwell(Problem(losses), hull=hull).start(exact=exact), losses.shape
    total = np.zeros(m + 1)
    for rounds, state in enumerate(states, 1):
        total += [*np.eye(m)[state - 1], float(player.move() @ losses[:, state - 1])]
        player.observe(state)
        normal = total / rounds - nearest_by_scipy(losses, total / rounds)
        costs = normal[:-1] + normal[-1] * losses
        least = costs.max(axis=1).min()
        if hull:
            rows, simplex = np.column_stack([costs.T, -np.ones(m)]), [[1] * actions + [0]]
            limits = [(0, None)] * actions + [(None, None)]
            least = linprog([0] * actions + [1], rows, np.zeros(m), simplex, [1], limits).fun
        move = np.array(player.move(), float)
        assert move.min() >= 0
        assert move.sum() == pytest.approx(1)
        assert (move @ costs).max() == pytest.approx(least, abs=1e-6)


@pytest.mark.parametrize("unit", [Fraction(1, 10**30), Fraction(1, 10), 1, 10**9])
def test_floats_follow_the_exact_strategy_in_any_unit(unit):
    problem = Problem(np.array([[0, 7, 9], [8, 1, 6], [9, 5, 0]], object) * unit)
    states = [2, 3, 1, 2, 3, 1, 1, 3, 3, 2]
    exact, rounded = (expected_regret(Blackwell(problem), states, exact=e) for e in (True, False))
    assert rounded.risks / float(unit) == pytest.approx(exact.risks / float(unit), abs=1e-11)


@pytest.mark.parametrize(("extra", "free"), [(0, True), (Fraction(1, 10**20), False)])
def test_the_boundary_of_the_target_is_decided_exactly(extra, free):
    """After states 1 and 2, the regret is `extra`."""
    player = Blackwell(Problem([[0, 1 + extra], [1, 0]]), free_move=[1, 0]).start()
    player.observe(1)
    player.observe(2)
    assert (player.move() == (1, 0)) is free


def test_rounding_does_not_push_a_mixed_loss_over_the_boundary():
    """The free move loses 1/10 in state 1, as every action does, so the regret stays 0."""
    player = Blackwell(Problem([["0.1", 0], ["0.1", 1]]), free_move=["0.2", "0.8"]).start()
    for _ in range(1000):
        player.observe(1)
        assert player.move() == (0.2, 0.8)


def test_each_context_runs_its_own_copy():
    states = np.random.default_rng(0).integers(1, 3, 200)
    parts = [expected_regret(Blackwell(GAME), states[1:][states[:-1] == c]).value for c in (1, 2)]
    assert expected_regret(Blackwell(GAME, 2), states).value == pytest.approx(sum(parts))


def test_free_moves():
    states = [1] * 5 + [2] * 5
    regrets = {
        rule: expected_regret(Blackwell(GAME, free_move=rule), states, exact=True).value
        for rule in ("leader", "repeat")
    }
    assert regrets == {"leader": 0, "repeat": -4}


def test_only_mixing_keeps_the_bound():
    states = [2, 1] * 500
    assert expected_regret(Blackwell(GAME, hull=False), states).value == 500
    assert expected_regret(Blackwell(GAME), states).value < 3 * 1000**0.5


def test_exact_play_stops_before_its_fractions_explode():
    with pytest.raises(InputError, match="use floats"):
        expected_regret(Blackwell(GAME), [2, 1] * 500, exact=True)
