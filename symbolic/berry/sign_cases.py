"""An exact proof of the equal-means statement at small horizons: no floats and no bisection.

The priors are Beta(pa, qa) and Beta(pb, qb) with a ≤ b. In recursion (12), Δ⁻ is Δ on the set of
states where Δ < 0 and is 0 elsewhere, while Δ⁺ is at least Δ and at least 0. So each possible set
gives rational functions below Δ_N, one for each choice at the Δ⁺. It is enough that one of them
has a numerator with no negative coefficient, in variables that range over [0, ∞).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from typing import Any, TypeAlias

from flint import fmpz_mpoly_ctx

from symbolic.verdicts import Proved, Unsettled

# Successes and failures on the right arm, then on the left.
State: TypeAlias = tuple[int, int, int, int]
States: TypeAlias = frozenset[State]

START: State = (0, 0, 0, 0)

# p = (p₀ + p₁P)/(1 + P), a = A and b = A + T.
_P, _A, _T = fmpz_mpoly_ctx.get(("P", "A", "T"), "lex").gens()


@dataclass(frozen=True)
class Slab:
    """The priors with low ≤ p < high, at one horizon."""

    horizon: int
    low: Fraction
    high: Fraction

    @property
    def unit(self) -> Any:
        """The denominator of p."""
        return self.low.denominator * self.high.denominator * (1 + _P)

    def counts(self, state: State) -> tuple[Any, Any, Any, Any]:
        """The four posterior parameters, times `unit`."""
        low, high = self.low, self.high
        p = low.numerator * high.denominator + high.numerator * low.denominator * _P
        priors = (share * total for total in (_A, _A + _T) for share in (p, self.unit - p))
        r, r_prime, l, l_prime = (
            x + seen * self.unit for x, seen in zip(priors, state, strict=True)
        )
        return r, r_prime, l, l_prime

    def mean_gap(self, state: State) -> Any:
        """The numerator of Eρ − Eλ."""
        r, _, l, _ = self.counts(state)
        right_total, left_total = _totals(state, 0)
        return r * left_total - l * right_total

    def denominator(self) -> Any:
        totals = (total for later in range(self.horizon) for total in _totals(START, later))
        return math.prod(totals) * self.unit**self.horizon

    def second_delta(self) -> Any:
        """Δ_2 = pq(b − a)/((1 + a)(1 + b)), over `denominator`."""
        r, _, _, l_prime = self.counts(START)
        return r * l_prime * _T * (self.denominator() / replace(self, horizon=2).denominator())

    def numerator(self, kept: States, negative: States) -> Any:
        """Over `denominator`, (12) with Δ⁺ = Δ on `kept`, Δ⁻ = Δ on `negative`, and 0 elsewhere."""

        @cache
        def delta(state: State) -> Any:
            later = self.horizon - 1 - sum(state)
            if not later:
                return self.mean_gap(state)
            right_total, left_total = _totals(state, later)
            sides = [(kept, left_total)] * 2 + [(negative, right_total)] * 2
            terms = zip(children(state), self.counts(state), sides, strict=True)
            return sum(
                (
                    count * total * delta(child)
                    for child, count, (on, total) in terms
                    if child in on
                ),
                0 * _P,
            )

        return delta(START)

    def cases(self) -> Iterator[States]:
        """Every way that Δ can be negative among the states at which (12) may ask for Δ⁻."""
        never_negative = cache(self._never_negative)

        def extend(layer: States, negative: States, later: int) -> Iterator[States]:
            if not later:
                yield negative
                return
            after_right = {child for state in layer for child in children(state)[:2]}
            after_left = {child for state in layer for child in children(state)[2:]}
            for chosen in _lower_sets(sorted(s for s in after_left if not never_negative(s))):
                yield from extend(chosen | after_right, negative | chosen, later - 1)

        return extend(frozenset([START]), frozenset(), self.horizon - 1)

    def _never_negative(self, state: State) -> bool:
        """By (14), from a state no better to which the conjecture at a smaller horizon applies."""
        i, j, s, t = state
        worse = product(range(i + 1), range(j, self.horizon), range(s, self.horizon), range(t + 1))
        return any(sum(w[:2]) <= sum(w[2:]) and _non_negative(self.mean_gap(w)) for w in worse)


def prove_by_sign_cases(horizon: int, ratio: Fraction = Fraction(0)) -> Proved | Unsettled:
    """Δ_N ≥ ratio·Δ_2 for N = `horizon` ≥ 2, given Berry's conjecture at every smaller horizon.

    >>> prove_by_sign_cases(3).steps
    ('N = 3: 20 sign cases, none with a negative coefficient.',)
    """
    if horizon < 2:
        raise ValueError(f"sign cases need a horizon of at least 2, not {horizon}")
    method = "sign cases and non-negative coefficients"
    count = 0
    for slab in slabs(horizon):
        second = slab.second_delta()
        for negative in slab.cases():
            # Swapping the arms negates Δ, so where a = b the mirror image is the best choice.
            lower = slab.numerator(frozenset((s, t, i, j) for i, j, s, t in negative), negative)
            if not _non_negative(ratio.denominator * lower - ratio.numerator * second):
                case = f"{slab.low} ≤ p < {slab.high} and Δ < 0 at {sorted(negative)}"
                return Unsettled(method=method, reason=f"a coefficient is negative when {case}")
            count += 1
    return Proved(
        method=method,
        scope=f"N = {horizon}",
        trusts=("python-flint's integer polynomials",),
        steps=(f"N = {horizon}: {count:,} sign cases, none with a negative coefficient.",),
    )


def slabs(horizon: int) -> list[Slab]:
    """Cut where the observed rate of an arm can equal p."""
    cuts = sorted({Fraction(i, n) for n in range(1, horizon) for i in range(n + 1)})
    return [Slab(horizon, low, high) for low, high in pairwise(cuts)]


def children(state: State) -> tuple[State, State, State, State]:
    i, j, s, t = state
    return (i + 1, j, s, t), (i, j + 1, s, t), (i, j, s + 1, t), (i, j, s, t + 1)


def _totals(state: State, later: int) -> tuple[Any, Any]:
    """Each arm's two parameters together, after `later` more pulls of it."""
    return _A + sum(state[:2]) + later, _A + _T + sum(state[2:]) + later


def _non_negative(polynomial: Any) -> bool:
    return all(coefficient >= 0 for coefficient in polynomial.coeffs())


def _no_better(one: State, other: State) -> bool:
    """Then by (14), at one horizon, Δ at `one` is at most Δ at `other`."""
    return one[0] <= other[0] and one[1] >= other[1] and one[2] >= other[2] and one[3] <= other[3]


def _lower_sets(states: list[State]) -> Iterator[States]:
    """The subsets that hold, with each state, all that are no better."""
    if not states:
        yield frozenset()
        return
    first = states[0]
    yield from _lower_sets([state for state in states if not _no_better(first, state)])
    forced = frozenset(state for state in states if _no_better(state, first))
    yield from (forced | rest for rest in _lower_sets([s for s in states if s not in forced]))
