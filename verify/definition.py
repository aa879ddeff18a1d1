"""W_N and Δ_N straight from their definition, in exact fractions.

This is the second route that results are checked against. It shares no code with `numeric`, on
purpose, and is meant to be read.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

# The chance of a success on one arm, given the successes and failures seen on it so far.
Mean = Callable[[int, int], Fraction]


def posterior_mean(prior: str, measure: str = "beta") -> Mean:
    """For a prior written "r,r'" and a measure written "beta" or "point:weight,...".

    >>> posterior_mean("1,1")(2, 0), posterior_mean("0,0", "1/4:1,3/4:1")(1, 0)
    (Fraction(3, 4), Fraction(5, 8))
    """
    r, r_prime = map(Fraction, prior.split(","))
    if measure == "beta":
        if r <= 0 or r_prime <= 0:
            raise ValueError("beta parameters must be positive")
        return cache(lambda s, f: (r + s) / (r + r_prime + s + f))

    atoms = [tuple(map(Fraction, atom.split(":"))) for atom in measure.split(",")]
    if r.denominator != 1 or r_prime.denominator != 1:
        raise ValueError("exponents on atoms must be whole numbers")
    if not all(0 <= x <= 1 and weight > 0 for x, weight in atoms):
        raise ValueError("atoms must lie in [0, 1] and have positive weights")

    @cache
    def mass(s: int, f: int) -> Fraction:
        terms = (w * x ** (int(r) + s) * (1 - x) ** (int(r_prime) + f) for x, w in atoms)
        return sum(terms, Fraction(0))

    return cache(lambda s, f: mass(s + 1, f) / mass(s, f))


def worth_of_each_arm(horizon: int, right: Mean, left: Mean) -> tuple[Fraction, Fraction]:
    """W_N^R and W_N^L: the expected successes of pulling that arm first and then playing best.

    Δ_N is their difference, and W_N the larger.

    >>> worth_of_each_arm(2, posterior_mean("1,1"), posterior_mean("2,2"))
    (Fraction(13, 12), Fraction(21, 20))
    """

    def pull(chance: Fraction, won: tuple[int, ...], lost: tuple[int, ...]) -> Fraction:
        # An outcome of probability 0 has no posterior, so it is never looked at.
        if_won = chance * (1 + best(*won)) if chance > 0 else Fraction(0)
        if_lost = (1 - chance) * best(*lost) if chance < 1 else Fraction(0)
        return if_won + if_lost

    def each_arm(s: int, f: int, t: int, g: int) -> tuple[Fraction, Fraction]:
        return (
            pull(right(s, f), won=(s + 1, f, t, g), lost=(s, f + 1, t, g)),
            pull(left(t, g), won=(s, f, t + 1, g), lost=(s, f, t, g + 1)),
        )

    @cache
    def best(s: int, f: int, t: int, g: int) -> Fraction:
        return max(each_arm(s, f, t, g)) if s + f + t + g < horizon else Fraction(0)

    return each_arm(0, 0, 0, 0)
