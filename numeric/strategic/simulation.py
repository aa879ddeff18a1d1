"""Many runs of a strategy at once, compiled.

The kernel restates the rules of `strategies` in doubles, and the tests replay it against them.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from numeric.compiling import compiled
from numeric.errors import InputError, require_count, require_memory
from numeric.strategic.rewards import Discrete, Rewards
from numeric.strategic.strategies import Proportional, Steering, Strategy, Tracking

Floats = NDArray[np.float64]

MAX_PULLS = 10**12
_BATCH = 1 << 14
_STEERING, _TRACKING, _PROPORTIONAL = range(3)


@dataclass(frozen=True, eq=False)
class Runs:
    """How each run stood after its n rounds."""

    n: int
    left_pulls: Floats
    totals: Floats

    @property
    def averages(self) -> Floats:
        return self.totals / self.n

    def statistics(self, strategy: Steering) -> Floats:
        """T or T̂, according to the means that `strategy` was told."""
        expected = float(strategy.left_mean) * self.left_pulls
        expected += float(strategy.right_mean) * (self.n - self.left_pulls)
        return self.averages + float(strategy.noise_weight) * (self.totals - expected)


def simulate(
    strategy: Strategy,
    left: Rewards,
    right: Rewards,
    n: int,
    runs: int = 1,
    *,
    seed: int = 0,
    progress: Callable[[float, float], None] | None = None,
) -> Runs:
    """Play n rounds, `runs` times. The same seed gives the same runs.

    `progress` is called now and then with the pulls made and the pulls in all.

    >>> from numeric.strategic.rewards import coin
    >>> simulate(Proportional("1/4"), coin("0.7"), coin("0.4"), n=1000, runs=2).left_pulls
    array([250., 250.])
    """
    pulls = require_count(n, "the horizon n") * require_count(runs, "the number of runs")
    require_count(pulls, "n times the number of runs", most=MAX_PULLS)
    require_memory(64 * runs, f"a simulation of {runs:,} runs")
    generators = arm_generators(seed)
    arms = left, right
    if not isinstance(strategy, Proportional):
        _require_resolution(arms, n)
    scale = _whole_scale(arms)
    rule, constants = _rule(strategy, n, scale)
    rewards, used = np.empty((2, _BATCH)), np.full(2, _BATCH)
    tallies, run, batches = np.zeros((runs, 4)), 0, 0
    while run < runs:
        for arm in np.flatnonzero(used == _BATCH):
            drawn = arms[arm].draw(generators[arm], _BATCH)
            rewards[arm], used[arm] = np.rint(drawn * scale) if scale > 1 else drawn, 0
        run = _play(rule, constants, n, rewards, used, tallies, run)
        batches += 1
        if progress and batches % 256 == 0 and run < runs:
            progress(run * n + tallies[run, :2].sum(), pulls)
    return Runs(n, tallies[:, 0], (tallies[:, 2] + tallies[:, 3]) / scale)


def arm_generators(seed: int) -> list[np.random.Generator]:
    """Each arm has its own stream of rewards, which the runs take from in turn."""
    return np.random.default_rng(require_count(seed, "the seed", least=0)).spawn(2)


def _require_resolution(arms: tuple[Rewards, Rewards], n: int) -> None:
    """A total of n rewards, in doubles, must still show how the rewards differ."""
    left, right = arms
    spread = max(math.sqrt(left.variance), math.sqrt(right.variance))
    size = max(abs(left.mean), abs(right.mean))
    if 0 < spread < 1e-13 * n * size:
        raise InputError(
            f"a total of {n:,} rewards near {float(size):.3g} would lose their spread of "
            f"{spread:.3g} in doubles: subtract a constant from them"
        )


def _whole_scale(arms: tuple[Rewards, Rewards]) -> int:
    """A factor that makes the rewards whole numbers, whose sums and ties doubles keep exactly."""
    laws = [arm for arm in arms if isinstance(arm, Discrete)]
    scale = math.lcm(*(value.denominator for law in laws for value in law.values))
    return scale if len(laws) == 2 and scale <= 10**9 else 1


def _rule(strategy: Strategy, n: int, scale: int) -> tuple[int, Floats]:
    match strategy:
        case Tracking(gamma=share) | Proportional(alpha=share):
            rule = _TRACKING if isinstance(strategy, Tracking) else _PROPORTIONAL
            return rule, np.array([share.numerator, share.denominator, 0, 0], float)
        case Steering():
            if n != strategy.n:
                raise InputError(f"the strategy was planned for {strategy.n} rounds, not {n}")
            weight, start = strategy.noise_weight, strategy.threshold(0)
            rise = strategy.threshold(1) - start
            per_pull = (weight * mean + rise for mean in (strategy.left_mean, strategy.right_mean))
            per_reward = (float(weight) + 1 / n) / scale
            return _STEERING, np.array([*map(float, per_pull), per_reward, float(start)])
    raise InputError(f"only the paper's three strategies run in bulk, not {strategy!r}")


@compiled
def _play(
    rule: int,
    constants: Floats,
    n: int,
    rewards: Floats,
    used: NDArray[np.int64],
    tallies: Floats,
    run: int,
) -> int:
    """Play on until an arm's rewards are used up. Return the run that is then under way."""
    a, b, per_reward, start = constants[0], constants[1], constants[2], constants[3]
    i, j = used[0], used[1]
    while run < len(tallies) and i < _BATCH and j < _BATCH:
        tally = tallies[run]
        left, right, left_total, right_total = tally[0], tally[1], tally[2], tally[3]
        m = int(left + right)
        while m < n and i < _BATCH and j < _BATCH:
            if rule == _STEERING:
                # A difference within rounding error is a tie, and a tie goes to L.
                slack = 1e-15 * (abs(a) * left + abs(b) * right + abs(start))
                line = a * left + b * right + start
                take = per_reward * (left_total + right_total) <= line + slack
            elif m < 2 or (rule == _TRACKING and (m + 1) & m == 0):
                take = m == 0
            elif rule == _TRACKING and (m + 2) & (m + 1) == 0:
                take = True
            elif rule == _PROPORTIONAL or left_total * right >= right_total * left:
                take = left * b < a * m
            else:
                take = right * b >= a * m
            if take:
                left, left_total, i = left + 1, left_total + rewards[0, i], i + 1
            else:
                right, right_total, j = right + 1, right_total + rewards[1, j], j + 1
            m += 1
        tally[0], tally[1], tally[2], tally[3] = left, right, left_total, right_total
        run += m == n
    used[0], used[1] = i, j
    return run
