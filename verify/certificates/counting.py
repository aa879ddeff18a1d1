"""Count and list a sweep's cases again, without the code that searched them."""

import ast
import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, combinations, product

from verify.certificates.records import Formulas, Grid, Lattice, Point, RandomBeta, SweepFile, exact
from verify.certificates.witnesses import comparison, is_true, quantities

_SIGNS = (-1, 0, 1)


def _names(hypothesis: str) -> set[str]:
    nodes = ast.walk(ast.parse(hypothesis))
    return {node.id for node in nodes if isinstance(node, ast.Name)} - {"abs"}


def horizons(sweep: SweepFile) -> list[int]:
    """Those of the range that the hypotheses on N alone allow."""
    on_horizon = [each for each in sweep.conjecture.given if _names(each) <= {"N"}]
    domain = sweep.range
    every = range(1, domain.size - 3) if isinstance(domain, Lattice) else domain.horizons
    return [n for n in every if all(is_true(each, {"N": Fraction(n)}) for each in on_horizon)]


def _grid_priors(grid: Grid) -> set[str]:
    pairs = product(map(exact, grid.means), map(exact, grid.observations))
    return {f"{mean * total},{(1 - mean) * total}" for mean, total in pairs}


def contains(sweep: SweepFile, point: Point) -> bool:
    domain, priors = sweep.range, (point.right, point.left)
    numbers = [Fraction(number) for prior in priors for number in prior.split(",")]
    if domain.domain == "random-measures":
        return point.measure != "beta" and point.measure.count(":") in domain.atoms
    if point.measure != "beta":
        return False
    if isinstance(domain, RandomBeta):
        return exact(domain.low) <= min(numbers) and max(numbers) <= exact(domain.high)
    if isinstance(domain, Grid):
        return set(priors) <= _grid_priors(domain)
    return all(x.denominator == 1 for x in numbers) and sum(numbers) + point.N <= domain.size


def point_count(domain: Lattice | Grid, horizon: int) -> int:
    if isinstance(domain, Grid):
        return (len(domain.means) * len(domain.observations)) ** 2
    return math.comb(domain.size - horizon, 4)


def points(domain: Lattice | Grid, horizon: int) -> Iterator[Point]:
    """Every point of the range at one horizon, whether or not it meets the hypotheses."""
    if isinstance(domain, Grid):
        pairs = list(product(_grid_priors(domain), repeat=2))
    else:
        sums = combinations(range(1, domain.size - horizon + 1), 4)
        pairs = [(f"{a},{b - a}", f"{c - b},{d - c}") for a, b, c, d in sums]
    return (Point(N=horizon, right=right, left=left) for right, left in pairs)


def lattice_counts(conjecture: Formulas, size: int) -> list[tuple[int, int, int]] | None:
    """By horizon, the numbers of cases, of those with equal means and of those with equal arms.

    With totals N_R and N_L, gcd(N_R, N_L) − 1 pairs have equal means. Swapping successes for
    failures reverses the order of the means, so the other pairs split evenly. This serves if each
    hypothesis is on N alone, or only orders the arms' means or observations; otherwise None.
    """
    allowed = {"mean": set(_SIGNS), "observations": set(_SIGNS)}
    for hypothesis in conjecture.given:
        if _names(hypothesis) <= {"N"}:
            continue
        sides = {ast.unparse(side) for side in comparison(hypothesis)[::2]}
        name = next((x for x in allowed if sides == {f"right.{x}", f"left.{x}"}), None)
        if name is None:
            return None
        trials = {x: {f"right.{name}": Fraction(x), f"left.{name}": Fraction(0)} for x in _SIGNS}
        allowed[name] &= {sign for sign in _SIGNS if is_true(hypothesis, trials[sign])}

    has_ties, halves = 0 in allowed["mean"], len(allowed["mean"] - {0})
    cases, tied, identical = ([0] * size for _ in range(3))
    for right in range(2, size - 2):
        for left in range(2, size - right):
            if (right > left) - (right < left) in allowed["observations"]:
                ties = math.gcd(right, left) - 1
                unequal = ((right - 1) * (left - 1) - ties) // 2
                cases[right + left] += has_ties * ties + halves * unequal
                tied[right + left] += has_ties * ties
                identical[right + left] += has_ties * ties * (right == left)
    within = zip(accumulate(cases), accumulate(tied), accumulate(identical), strict=True)
    return [(0, 0, 0), *reversed([*within])]


def scale(point: Point) -> Fraction:
    """What a random search divides margins by, to rank them."""
    values = quantities(point)
    gaps = (abs(values[f"right.{x}"] - values[f"left.{x}"]) for x in ("mean", "variance"))
    return sum(gaps, Fraction(0))
