"""The model of section 2, and the strategy θ^{n,c}, on every history of a few rounds."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

import sympy as sp

from numeric.strategic.rewards import Discrete, coin
from numeric.strategic.strategies import Arm, Steering
from numeric.strategic.surds import Surd
from symbolic.identity import prove_equal
from verify.catalog import STRATEGIC
from verify.checks import Answer, for_all
from verify.claims import claim
from verify.outcomes import Finding

Pair = tuple[int, int]
History = tuple[int, ...]
# The law of one round's rewards (W^L, W^R), given those of the round before, if there was one.
Coupling = Callable[[Pair | None], dict[Pair, Fraction]]

ARMS = coin("0.7"), coin("0.4")


class Path(NamedTuple):
    """A point of the sample space under one strategy."""

    chance: Fraction
    history: History
    last: int


def independent(_: Pair | None, arms: tuple[Discrete, Discrete] = ARMS) -> dict[Pair, Fraction]:
    return {(int(x), int(y)): p * q for (x, p), (y, q) in product(*(arm.atoms for arm in arms))}


def repeating(before: Pair | None) -> dict[Pair, Fraction]:
    return {before: Fraction(1)} if before else independent(None)


@cache
def plays(n: int, coupling: Coupling) -> list[list[Path]]:
    """For each strategy of n rounds of ±1 rewards, what it sees at each point of the sample space.

    A strategy is any table from histories to arms, so this shares nothing with backward induction.
    """
    space: list[tuple[tuple[Pair, ...], Fraction]] = [((), Fraction(1))]
    for _ in range(n):
        space = [
            ((*rounds, pair), chance * p)
            for rounds, chance in space
            for pair, p in coupling(rounds[-1] if rounds else None).items()
        ]
    histories = [history for m in range(n) for history in product((-1, 1), repeat=m)]

    def follow(table: dict[History, int]) -> Iterator[Path]:
        for rounds, chance in space:
            seen: History = ()
            for pair in rounds:
                seen += (pair[table[seen]],)
            yield Path(chance, seen[:-1], seen[-1])

    tables = product((0, 1), repeat=len(histories))
    return [list(follow(dict(zip(histories, arms, strict=True)))) for arms in tables]


def laws_given_history(paths: list[Path]) -> dict[History, dict[int, Fraction]]:
    """The joint chance of each history and each last reward."""
    joint: dict[History, dict[int, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for chance, history, last in paths:
        joint[history][last] += chance
    return joint


@claim(
    "strategic.conditional-moments",
    STRATEGIC.at("Lemma 2.1(1)"),
    controls={"each arm repeats its previous reward": {"coupling": repeating}},
)
def conditional_moments(coupling: Coupling = independent) -> Finding:
    """Over all strategies, the conditional mean of a reward given the past ranges from the smaller
    to the larger of the arms' means, and its conditional variance likewise."""

    def spans_the_arms(n: int, moment: str) -> Answer:
        columns = []
        for paths in plays(n, coupling):
            joint = laws_given_history(paths)
            given = {past: getattr(Discrete(*law.items()), moment) for past, law in joint.items()}
            columns.append([given[path.history] for path in paths])
        found = {(min(point), max(point)) for point in zip(*columns, strict=True)}
        return found == {tuple(sorted(getattr(arm, moment) for arm in ARMS))}, {"ranges": found}

    cases = ({"n": n, "moment": name} for n in (1, 2, 3) for name in ("mean", "variance"))
    return for_all(cases, spans_the_arms, scope="all strategies for n ≤ 3 on coins 0.7 and 0.4")


@claim(
    "strategic.best-last-pull",
    STRATEGIC.at("Lemma 2.1(2)"),
    controls={"the worse of the two arms' values": {"pick": min}},
)
def best_last_pull(pick: Callable[..., Fraction] = max) -> Finding:
    """For ψ(x, y) quadratic in y and U known before round n, the supremum over strategies of
    E ψ(U, Z_n) equals that of E max(ψ^L(U), ψ^R(U)), where ψ^L and ψ^R average over y."""
    laws = {n: [laws_given_history(paths) for paths in plays(n, independent)] for n in (1, 2, 3)}

    def suprema_agree(n: int, tilt: int) -> Answer:
        @cache
        def psi(history: History, first: Fraction, second: Fraction) -> Fraction:
            u = sum(k * reward for k, reward in enumerate(history, 1))
            return abs(u - 1) + (u + tilt) * first + (u % 3) * second

        def averaged(history: History) -> Fraction:
            return pick(psi(history, arm.mean, arm.mean**2 + arm.variance) for arm in ARMS)

        left = max(
            sum(p * psi(past, z, z * z) for past, law in joint.items() for z, p in law.items())
            for joint in laws[n]
        )
        right = max(
            sum(sum(law.values()) * averaged(past) for past, law in joint.items())
            for joint in laws[n]
        )
        return left == right, {"left side": left, "right side": right}

    cases = ({"n": n, "tilt": tilt} for n in laws for tilt in (-2, 0, 2))
    scope = "all strategies for n ≤ 3 on coins 0.7 and 0.4, and three functions ψ"
    return for_all(cases, suprema_agree, scope=scope)


@claim(
    "strategic.steering-rule",
    STRATEGIC.at("(3.7), Remark 3.3 and (3.12)–(3.14)"),
    controls={
        "the rewards are not centred": {"centring": 0},
        "a tie goes to R": {"largest_sign": -1},
        "T̂ = T also when R is the better arm": {"order": -1},
    },
    full={"n": 9},
    note="T subtracts the true means, which the player does not know. Only T̂ is a statistic.",
)
def steering_rule(n: int = 4, centring: int = 1, largest_sign: int = 0, order: int = 1) -> Finding:
    """With β the midpoint of the means, θ^{n,c} takes L exactly when the statistic of the rewards
    minus β is at most c − β; so its first pull is L exactly when β ≤ c. If L is the better arm,
    T̂ equals T."""
    arms = coin("1/2", 0, 2), coin("1/2", "-7/5", "3/5")
    beta, weight = (arms[0].mean + arms[1].mean) / 2, Surd.root(1 / (n * arms[0].variance))
    truth = dict(zip(Arm, arms[::order], strict=True))

    def follows(c: Fraction, wins: History) -> Answer:
        play = Steering.knowing(*arms, n, c).start()
        statistic, tally = Surd(Fraction(0)), play.tally
        for m, win in enumerate(wins):
            centred = statistic - centring * beta * m / n
            arm = Arm.LEFT if (centred - (c - beta)).sign <= largest_sign else Arm.RIGHT
            reward = truth[arm].values[win]
            if play.observe(reward) is not arm:
                return False, {"round": m + 1, "the centred rule takes": arm}
            statistic, tally = (
                statistic + weight * (reward - truth[arm].mean) + reward / n,
                play.tally,
            )
        estimate = Steering.knowing(*arms, n, c).statistic(tally)
        return (estimate - statistic).sign == 0, {"T̂ − T": f"{float(estimate - statistic):.4g}"}

    centres = beta - Fraction(1, 2), beta, beta + Fraction(2, 5)
    cases = ({"c": c, "wins": wins} for c in centres for wins in product((0, 1), repeat=n))
    scope = f"every path of {n} rounds, rewards μ ± 1 with means 1 and −0.4, and three centres"
    return for_all(cases, follows, scope=scope)


P = sp.Symbol("p", positive=True)


@claim(
    "strategic.opposite-coins",
    STRATEGIC.at("Section 4.3, after (T2)"),
    controls={"chances p and 1 − p²": {"other": 1 - P**2}, "σ² = p_L·p_R": {"factor": 1}},
)
def opposite_coins(other: sp.Expr = 1 - P, factor: int = 4) -> Finding:
    """Arms that pay ±1 and win with chances that sum to 1 have opposite means, and share the
    variance σ² = 4·p_L·p_R."""
    means = [win - (1 - win) for win in (P, other)]
    yield prove_equal(means[0], -means[1], given=[P < 1])
    for win, mean in zip((P, other), means, strict=True):
        variance = win * (1 - mean) ** 2 + (1 - win) * (1 + mean) ** 2
        yield prove_equal(variance, factor * P * other, given=[P < 1])
