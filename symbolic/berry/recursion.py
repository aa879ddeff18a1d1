"""§2.2: the recursion for Δ from the definition of W, and its first consequences."""

from collections.abc import Callable
from typing import Any

from sympy import And, Eq, Expr

from symbolic.berry.assumptions import (
    ADVANTAGE,
    BEST_PULL,
    MEAN_IN_RANGE,
    NO_PULLS,
    PULL_LEFT,
    PULL_RIGHT,
)
from symbolic.berry.notation import (
    WORTH,
    WORTH_LEFT,
    WORTH_RIGHT,
    Arm,
    L,
    N,
    R,
    delta,
    mean,
    minus,
    plus,
)
from symbolic.proofs import HYPOTHESIS, Case, Lemma

# The four states that one pull leads to.
RIGHT_WINS, RIGHT_LOSES = {N: N - 1, R: R.won}, {N: N - 1, R: R.lost}
LEFT_WINS, LEFT_LOSES = {N: N - 1, L: L.won}, {N: N - 1, L: L.lost}
CHILDREN = (RIGHT_WINS, RIGHT_LOSES, LEFT_WINS, LEFT_LOSES)
SWAPPED = {R: L, L: R}


def unrolled(horizon: Any, right: Arm, left: Arm, mean: Callable[[Arm], Expr] = mean) -> Expr:
    """The right side of (12)."""
    return (
        mean(right) * plus(delta(horizon - 1, right.won, left))
        + (1 - mean(right)) * plus(delta(horizon - 1, right.lost, left))
        + mean(left) * minus(delta(horizon - 1, right, left.won))
        + (1 - mean(left)) * minus(delta(horizon - 1, right, left.lost))
    )


ONE_PULL = Lemma(
    "(13)",
    Eq(delta(1, R, L), mean(R) - mean(L)),
    proof=[
        *(definition.at({N: 1}) for definition in (ADVANTAGE, PULL_RIGHT, PULL_LEFT)),
        *(NO_PULLS.at({R: after}) for after in (R.won, R.lost)),
        *(NO_PULLS.at({L: after}) for after in (L.won, L.lost)),
    ],
    id="berry.one-pull",
)

_FROM_LEFT = Lemma(
    "W from Wᴸ",
    Eq(WORTH(N, *R, *L), WORTH_LEFT(N, *R, *L) + plus(delta(N, R, L))),
    [N >= 1],
    proof=[BEST_PULL, ADVANTAGE],
)
_FROM_RIGHT = Lemma(
    "W from Wᴿ",
    Eq(WORTH(N, *R, *L), WORTH_RIGHT(N, *R, *L) - minus(delta(N, R, L))),
    [N >= 1],
    proof=[BEST_PULL, ADVANTAGE],
)
# Right then left is worth as much as left then right, so only the parts Δ⁺ and Δ⁻ remain.
RECURSION = Lemma(
    "(12)",
    Eq(delta(N, R, L), unrolled(N, R, L)),
    [N >= 2],
    proof=[
        *(ADVANTAGE, PULL_RIGHT, PULL_LEFT),
        *(_FROM_LEFT.at(RIGHT_WINS), PULL_LEFT.at(RIGHT_WINS)),
        *(_FROM_LEFT.at(RIGHT_LOSES), PULL_LEFT.at(RIGHT_LOSES)),
        *(_FROM_RIGHT.at(LEFT_WINS), PULL_RIGHT.at(LEFT_WINS)),
        *(_FROM_RIGHT.at(LEFT_LOSES), PULL_RIGHT.at(LEFT_LOSES)),
    ],
    id="berry.recursion",
)

PROBABILITIES = (MEAN_IN_RANGE, MEAN_IN_RANGE.at({R: L}))

PROPOSITION_1 = Lemma(
    "Proposition 1",
    And(mean(R) - 1 <= delta(N, R, L), delta(N, R, L) <= 1 - mean(L)),
    [N >= 1],
    induction_on=N,
    proof=[
        Case(Eq(N, 1), ONE_PULL, *PROBABILITIES),
        Case(N >= 2, RECURSION, *PROBABILITIES, *map(HYPOTHESIS.at, CHILDREN)),
    ],
    id="berry.proposition-1",
)

SWAP = Lemma(
    "swapping the arms",
    Eq(delta(N, R, L), -delta(N, L, R)),
    [N >= 1],
    induction_on=N,
    proof=[
        Case(Eq(N, 1), ONE_PULL, ONE_PULL.at(SWAPPED)),
        Case(N >= 2, RECURSION, RECURSION.at(SWAPPED), *map(HYPOTHESIS.at, CHILDREN)),
    ],
    id="berry.swapped-arms",
)
