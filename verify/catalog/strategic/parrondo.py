"""Parrondo's paradox: two losing games that win when they are combined."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import sympy as sp

from numeric.strategic.rewards import coin
from verify.catalog import STRATEGIC
from verify.catalog.strategic.model import Coupling, Pair, independent, plays
from verify.checks import Answer, for_all
from verify.claims import claim
from verify.outcomes import Finding

BIAS = Fraction(1, 200)


class Games(NamedTuple):
    """Two ±1 games. Each has a chance to win in each state, and each result moves the state."""

    first: tuple[Fraction, ...]
    second: tuple[Fraction, ...]
    move: Callable[[int, int], int]


def by_capital(state: int, reward: int) -> int:
    return (state + reward) % 3


def by_last_two(state: int, reward: int) -> int:
    return 2 * (state % 2) + (reward > 0)


def biased(*chances: str) -> tuple[Fraction, ...]:
    return tuple(Fraction(chance) - BIAS for chance in chances)


CAPITAL = Games(biased("1/2") * 3, biased("1/10", "3/4", "3/4"), by_capital)
HISTORY = Games(biased("1/2") * 4, biased("9/10", "1/4", "1/4", "7/10"), by_last_two)
MEMORYLESS = tuple(
    Games(biased("1/2") * states, biased(other) * states, move)
    for states, move in ((3, by_capital), (4, by_last_two))
    for other in ("1/10", "0.49", "0.504")
)


def drift(chances: tuple[Fraction, ...], move: Callable[[int, int], int]) -> Fraction:
    """The long-run reward per round, from the stationary law of the state."""
    size = len(chances)
    balance = -sp.eye(size)
    for state, win in enumerate(chances):
        balance[move(state, 1), state] += win
        balance[move(state, -1), state] += 1 - win
    (weights,) = balance.nullspace()
    return Fraction(
        sum(w * (2 * p - 1) for w, p in zip(weights, chances, strict=True)) / sum(weights)
    )


def best_total(games: Games, n: int) -> Fraction:
    """The largest expected total of n rounds over all strategies, from state 0."""
    values = [Fraction(0)] * len(games.first)
    for _ in range(n):
        values = [
            max(
                p * (values[games.move(state, 1)] + 1)
                + (1 - p) * (values[games.move(state, -1)] - 1)
                for p in chances
            )
            for state, chances in enumerate(zip(games.first, games.second, strict=True))
        ]
    return values[0]


@claim(
    "strategic.no-parrondo",
    STRATEGIC.at("Corollary 4.1"),
    given=["each arm's mean does not depend on the past"],
    controls={
        "Parrondo's games, which depend on the capital modulo 3": {"pairs": (CAPITAL,)},
        "the games that depend on the last two results": {"pairs": (HISTORY,)},
    },
    full={"n": 400},
    note="The paper does not define the paradox. We read it as two losing games that some strategy "
    "combines into a winning one.",
)
def no_parrondo(n: int = 50, pairs: tuple[Games, ...] = MEMORYLESS) -> Finding:
    """Two losing arms that ignore the past cannot be combined to win: their even mixture loses,
    and no strategy's expected average reward exceeds the larger mean."""

    def cannot_win(pair: int) -> Answer:
        first, second, move = games = pairs[pair]
        alone = [drift(chances, move) for chances in (first, second)]
        if max(alone) >= 0:
            return None
        mixed = drift(tuple((p + q) / 2 for p, q in zip(first, second, strict=True)), move)
        best = best_total(games, n) / n
        names = "drift of L", "drift of R", "drift of the mixture", "best average"
        values = {
            name: f"{float(x):.4f}" for name, x in zip(names, (*alone, mixed, best), strict=True)
        }
        return max(mixed, best) <= max(alone), values

    scope = f"all strategies of {n} rounds, for three pairs of losing coins"
    return for_all(({"pair": k} for k in range(len(pairs))), cannot_win, scope=scope)


LOSING = coin("0.45"), coin("0.4")


def coupled(both_win: Fraction, _: Pair | None) -> dict[Pair, Fraction]:
    left, right = (arm.chances[1] - both_win for arm in LOSING)
    law = {(1, 1): both_win, (1, -1): left, (-1, 1): right, (-1, -1): 1 - both_win - left - right}
    return {pair: chance for pair, chance in law.items() if chance}


def echoing(before: Pair | None) -> dict[Pair, Fraction]:
    """Each arm is independent of the other, and repeats its own first reward."""
    return {before: Fraction(1)} if before else independent(None, LOSING)


@claim(
    "strategic.dependence-on-the-past",
    STRATEGIC.at("Remark 4.1"),
    controls={"arms that are independent of each other, but not of the past": {"laws": (echoing,)}},
    note="The remark speaks of dependence between the arms. A round shows only one arm, so what "
    "matters is dependence on the past, as in Corollary 4.1.",
)
def dependence_on_the_past(
    laws: tuple[Coupling, ...] = tuple(partial(coupled, Fraction(k, 5)) for k in range(3)),
) -> Finding:
    """However the two arms' rewards depend on each other within a round, no strategy's expected
    average reward exceeds the larger mean, provided that the rounds are independent."""

    def cannot_gain(coupling: int) -> Answer:
        totals = (
            sum(chance * (sum(history) + last) for chance, history, last in paths)
            for paths in plays(3, laws[coupling])
        )
        best = Fraction(max(totals), 3)
        return best <= LOSING[0].mean, {"best average": best}

    scope = (
        "all strategies of 3 rounds, for coins 0.45 and 0.4 with the extreme couplings and one more"
    )
    return for_all(({"coupling": k} for k in range(len(laws))), cannot_gain, scope=scope)
