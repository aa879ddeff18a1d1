"""Section 4: the natural procedure, which lets the noise do the randomising."""

import math
import random
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import accumulate, groupby, pairwise, permutations

import numpy as np
import sympy as sp

from numeric.compound import Problem, extremes, natural
from numeric.compound.arithmetic import FLOATS
from symbolic.smt import prove_holds
from symbolic.verdicts import Verdict
from verify.catalog import COMPOUND
from verify.catalog.compound.hannan import root_n_study
from verify.catalog.compound.models import GLOSSARY, model
from verify.checks import Answer, converges, for_all
from verify.claims import SEED, claim
from verify.outcomes import Outcome, unchecked

_BOUNDARY = "m = 2, and S is the lower boundary of a convex set"
_NO_CONSTANT = (
    "The thesis gives no constant, so computation can support the rate but not prove it. "
    "A is studied under 0-1 loss, and the regret with three actions too."
)
_RATE = r"\mathrm{regret} \le A = \sum_a E\,t_a(\sigma(T_{a-1}) - \sigma(T_a)) \le K\sqrt N"


def _worst_switching_cost(problem: Problem, rounds: int) -> tuple[float, ...]:
    """The thesis's A under 0-1 loss, at its worst over all sequences, for each number of rounds.

    The move depends only on the lead T[1] − T[2], and a change of move costs the size of the step.
    """
    steps, laws = [t[0] - t[1] for t in problem.estimator], FLOATS.matrix(problem.laws)
    unit = Fraction(
        math.gcd(*(s.numerator for s in steps)), math.lcm(*(s.denominator for s in steps))
    )
    moves = [int(step / unit) for step in steps]
    reach = max(map(abs, moves))
    # chances[n, lead] after a rounds, of which n were in state 2.
    chances, totals, worst = np.ones((1, 1)), np.zeros(1), []
    for a in range(rounds):
        leads = np.arange(-a * reach, a * reach + 1)
        costs = np.array([((leads >= 0) != (leads + j >= 0)) * abs(j * float(unit)) for j in moves])
        first, second = (totals + chances @ (law @ costs) for law in laws)
        totals = np.maximum(np.append(first, -np.inf), np.insert(second, 0, -np.inf))
        worst.append(float(totals.max()))
        after = np.zeros((a + 2, len(leads) + 2 * reach))
        for j, (in_first, in_second) in zip(moves, laws.T, strict=True):
            after[:-1, reach + j : reach + j + len(leads)] += in_first * chances
            after[-1, reach + j : reach + j + len(leads)] += in_second * chances[-1]
        chances = after
    return tuple(worst)


def _study(noises: tuple[str, ...], hypothesis: int, sizes: list[int]) -> Iterator[Outcome]:
    for noise in noises:
        problem, richer = model(noise=noise), model("three actions", noise)
        regrets = extremes(natural(problem), sizes[-1]).worst.regrets
        costs = _worst_switching_cost(problem, sizes[-1])
        yield root_n_study(costs, sizes, "worst A", noise)
        yield root_n_study(regrets, sizes, "worst regret", noise)
        yield for_all(
            ({"regret": r, "A": cost} for r, cost in zip(regrets, costs, strict=True)),
            lambda regret, A: regret <= A + 1e-9,
            scope=f"regret ≤ A for every N ≤ {sizes[-1]}",
            method="floating point, tolerance 1e-9",
        )
        # A third action can give the scores a second dimension, and the search is then cubic.
        fewer = [n // 2 for n in sizes] if hypothesis == 26 else [n // 4 for n in sizes]
        regrets = extremes(natural(richer), fewer[-1]).worst.regrets
        yield root_n_study(regrets, fewer, "worst regret", f"three actions, {noise}").adding(
            plots=()
        )
        if any(p.nondegeneracy != hypothesis or not p.is_lower_boundary for p in (problem, richer)):
            raise ValueError(f"the model '{noise}' does not meet the theorem's hypotheses")


@claim(
    "compound.theorem-2",
    COMPOUND.at("Theorem 2"),
    formula=_RATE,
    given=[_BOUNDARY, "(25): every covariance of the estimator is nonsingular"],
    controls={"observed states": {"noises": ("observed",)}},
    full={"sizes": (75, 150, 300, 600)},
    note=f"{_NO_CONSTANT} {GLOSSARY}",
)
def theorem_2(
    noises: tuple[str, ...] = ("three signals",), sizes: tuple[int, ...] = (20, 40, 80, 160)
) -> Iterator[Outcome]:
    """Under (25), the natural procedure's regret is at most A, and A is O(√N) on all sequences."""
    return _study(noises, 25, [*sizes])


@claim(
    "compound.theorem-3",
    COMPOUND.at("Theorem 3"),
    formula=_RATE,
    given=[_BOUNDARY, "(26): the estimator sums to 1, and its covariances have rank m − 1"],
    controls={"observed states": {"noises": ("observed",)}},
    full={"sizes": (100, 200, 400, 800)},
    note=f"{_NO_CONSTANT} Our text numbers it as a second Theorem 2. {GLOSSARY}",
)
def theorem_3(
    noises: tuple[str, ...] = ("flipped 1 time in 4", "flipped 1 time in 10"),
    sizes: tuple[int, ...] = (20, 40, 80, 160),
) -> Iterator[Outcome]:
    """Under (26), the natural procedure's regret is at most A, and A is O(√N) on all sequences."""
    return _study(noises, 26, [*sizes])


@claim("compound.theorem-a1", COMPOUND.at("Theorem A1"))
def theorem_a1() -> Outcome:
    """The mean of a bounded function of a normalised sum is near its mean under the normal law,
    by an amount that depends on third moments and on the function's oscillation."""
    return unchecked("It is quoted from Bhattacharya and Mirahmedov, and its C(d) is not given.")


@claim(
    "compound.lemma-4",
    COMPOUND.at("Lemma 4"),
    note="The power of λ in the constant is illegible in our text. The derivation gives −3/2.",
    tags=["reconstructed"],
)
def lemma_4() -> Outcome:
    """Replacing T_a by a normal vector changes the mean of σ by at most K₁/√a, plus twice the mean
    oscillation of σ on balls of radius K₂."""
    return unchecked(
        "K₁ and K₂ contain the unknown constant of Theorem A1. "
        "compound.lemma-4-rate studies the order of the left side."
    )


def _gap_to_normal(problem: Problem, inflation: int, rounds: int) -> float:
    """For the models studied, T[1] − T[2] is affine in the sum of the observations."""
    chances, laws = np.ones(1), FLOATS.matrix(problem.laws)
    for a in range(rounds):
        chances = np.convolve(chances, laws[a % 2])
    sums, below = np.arange(len(chances)), np.cumsum(chances)
    centred = sums - sums @ chances
    scaled = centred / (inflation * math.sqrt(2 * centred**2 @ chances))
    normal = np.array([math.erfc(-x) / 2 for x in scaled])
    return float(max((below - normal).max(), (normal - below + chances).max()))


@claim(
    "compound.lemma-4-rate",
    COMPOUND.at("Lemma 4"),
    formula=r"\sup_w |E\sigma_1(T_a + w) - E\sigma_1(W_a + w)| = O(a^{-1/2})",
    given=["0-1 loss", "W_a is normal, with the mean and covariance of T_a"],
    controls={"a normal law of four times the variance": {"inflation": 2}},
    full={"sizes": (200, 800, 3200, 12800)},
    note=GLOSSARY,
)
def lemma_4_rate(inflation: int = 1, sizes: tuple[int, ...] = (50, 200, 800)) -> Iterator[Outcome]:
    """Under 0-1 loss the left side of Lemma 4 falls like 1/√a, under (25) and under (26)."""
    for noise in ("three signals", "lopsided noise"):
        gap = partial(_gap_to_normal, model(noise=noise), inflation)
        yield converges(gap, sizes, rate=0.5, label=f"largest gap on alternating states, {noise}")


def _lower_boundaries(count: int) -> Iterator[list[tuple[int, int]]]:
    generator = random.Random(SEED)
    for _ in range(count):
        edges = [(generator.randint(1, 9), generator.randint(1, 9)) for _ in range(5)]
        edges = sorted(edges[: generator.randint(1, 5)], key=lambda edge: Fraction(*edge))
        top = (0, sum(drop for _, drop in edges))
        yield [*accumulate(edges, lambda p, edge: (p[0] + edge[0], p[1] - edge[1]), initial=top)]


def _responses_round_the_circle(points: list[tuple[int, int]]) -> list[tuple[Fraction, ...]]:
    """σ changes only where two points tie, so those rays and one between each two are all cases."""
    problem, first, last = Problem(points), min(points), min(points, key=lambda p: p[1])
    start = (last[1] - first[1], first[0] - last[0])
    ties = {(q[1] - p[1], p[0] - q[0]) for p, q in permutations(points, 2)}

    def angle(w: tuple[int, int]) -> tuple[bool, Fraction]:
        """Increases with the angle from `start`."""
        along, across = start[0] * w[0] + start[1] * w[1], start[0] * w[1] - start[1] * w[0]
        cosine = Fraction(along, abs(along) + abs(across))
        return across < 0, cosine if across < 0 else -cosine

    rays = sorted(ties | {(1, 0), (0, 1), (-1, 0), (0, -1)}, key=angle)
    between = [(v[0] + w[0], v[1] + w[1]) for v, w in pairwise([*rays, start])]
    weights = sorted((w for w in rays + between if angle(w) != angle(start)), key=angle)
    return [problem.losses[problem.bayes_response(w) - 1] for w in weights]


@claim(
    "compound.monotone-response",
    COMPOUND.at("section 4.3"),
    given=[_BOUNDARY],
    controls={"a point above the lower boundary": {"extra": [[(0, 2), (2, 0), (1, 4)]]}},
    full={"count": 2000},
    note="The opening of this section is lost in our text.",
    tags=["reconstructed"],
)
def monotone_response(count: int = 100, extra: tuple[list[tuple[int, int]], ...] = ()) -> Outcome:
    """As the weights turn once round from the ray on which the ends of S tie, each coordinate of
    the Bayes response moves one way only."""

    def monotone(points: list[tuple[int, int]]) -> Answer:
        visited = [point for point, _ in groupby(_responses_round_the_circle(points))]
        rising = all(p[0] <= q[0] and p[1] >= q[1] for p, q in pairwise(visited))
        return rising, {"responses in turn": visited}

    cases = ({"points": points} for points in (*extra, *_lower_boundaries(count)))
    return for_all(cases, monotone, scope=f"every direction, for {count} seeded polygons")


@claim(
    "compound.level-sets",
    COMPOUND.at("proof of Theorem 2, (47)"),
    controls={"a ball of half the radius": {"radius": sp.Rational(1, 2)}},
    note="So the set where the infimum exceeds r can be smaller than (47) takes it to be. The "
    "relation between the two is illegible in our text, and we record no fault. Their "
    "probabilities differ for countably many r at most, which the integral over r ignores.",
)
def level_sets(radius: sp.Rational = sp.S.One) -> Iterator[Verdict]:
    """A coordinate of σ can exceed r all over an open ball and have the infimum r there. Take
    squared error, σ₁(w) = (w₂/(w₁ + w₂))², the unit ball about (5, 5), and r = 9/49."""
    x, y, t = sp.symbols("w_1 w_2 t", real=True)
    response, level = (y / (x + y)) ** 2, sp.Rational(9, 49)
    in_ball = (x - 5) ** 2 + (y - 5) ** 2 < radius**2
    yield prove_holds(response > level, [in_ball])
    path = [sp.Eq(x, 5 + 3 * radius * (1 - t) / 5), sp.Eq(y, 5 - 4 * radius * (1 - t) / 5)]
    yield prove_holds(in_ball & (response < level + t), [*path, t > 0, t < 1])
