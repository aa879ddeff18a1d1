"""Compound decisions: long sequences, Blackwell's strategy, and the search for the worst case."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.optimize import linprog, minimize
from timing import best_of, report

from numeric.compound import Blackwell, Problem, assess, expected_regret, extremes, hannan

THREE = Problem([[0, 1, 1], [1, 0, 1], [1, 1, 0]])
NOISY = Problem(THREE.losses, [["0.8", "0.1", "0.1"], ["0.1", "0.8", "0.1"], ["0.1", "0.1", "0.8"]])
# Sums of these outgrow machine integers.
LONG = Problem([np.roll(["0.333333333333333", "0.714285714285714", "0.9"], i) for i in range(3)])
HANNAN = ("hannan", "hannan-per-context", "hannan-undelayed")


def close_race(rounds: int) -> np.ndarray:
    """No action ever leads clearly, so every round needs a volume or a projection."""
    return np.resize([3, 2, 1], rounds)


def online_hannan(states: np.ndarray) -> None:
    """The baseline: one draw of Z, played round by round."""
    player = hannan(THREE).start(seed=0)
    for state in states.tolist():
        player.move()
        player.observe(state)


def textbook_blackwell(states: np.ndarray) -> None:
    """The baseline: a quadratic and a linear program in each round."""
    losses, total, move = np.array(THREE.losses, float), np.zeros(4), np.eye(3)[0]
    inside = [
        {"type": "eq", "fun": lambda g: g[:3].sum() - 1},
        {"type": "ineq", "fun": lambda g: np.append(losses @ g[:3] - g[3], g[:3])},
    ]
    for rounds, state in enumerate(states - 1, 1):
        total += [*np.eye(3)[state], move @ losses[:, state]]
        mean = total / rounds
        nearest = minimize(lambda g, x: (g - x) @ (g - x), mean, mean, constraints=inside).x
        costs = (mean - nearest)[:3] + (mean - nearest)[3] * losses
        rows, limits = np.column_stack([costs.T, -np.ones(3)]), [(0, 1)] * 3 + [(None, None)]
        move = linprog([0, 0, 0, 1], rows, np.zeros(3), [[1, 1, 1, 0]], [1], limits).x[:3]


def main() -> None:
    jobs: list[tuple[str, int, Callable[[np.ndarray], object]]] = [
        ("Hannan online (baseline)", 5_000, online_hannan),
        ("envelopes, 3 Hannans", 100_000, partial(assess, THREE, procedures=HANNAN)),
        ("envelopes, 3 Hannans", 1_000_000, partial(assess, THREE, procedures=HANNAN)),
        ("the same, k = 2", 1_000_000, partial(assess, THREE, k=2, procedures=HANNAN)),
        ("k = 1, 15-digit losses", 1_000_000, partial(assess, LONG, procedures=HANNAN)),
        ("noisy (10), simulated", 1_000_000, partial(assess, NOISY, procedures=["hannan"])),
        ("Blackwell by QP and LP (baseline)", 300, textbook_blackwell),
        ("Blackwell", 10_000, partial(expected_regret, Blackwell(THREE))),
        ("Blackwell", 100_000, partial(expected_regret, Blackwell(THREE))),
    ]
    timed = [(name, n, best_of(1, partial(job, close_race(n)))) for name, n, job in jobs]
    search = partial(extremes, hannan(Problem([[0, 1], [1, 0]])), 2000)
    timed.append(("worst and best of 2^N sequences", 2000, best_of(1, search)))
    rows = ((name, f"{n:,}", t.wall, t.cpu, f"{n / t.cpu:,.0f}") for name, n, t in timed)
    report(("Job", "Rounds", "Wall s", "CPU s", "Rounds a CPU s"), rows)


if __name__ == "__main__":
    main()
