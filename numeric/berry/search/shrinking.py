"""Shrink a counterexample to a small one, by greedy steps that are each confirmed exactly."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from numeric.berry.priors import Prior
from numeric.berry.search.cases import Case, examine, meets, smallest_first
from numeric.berry.search.conjectures import Conjecture
from numeric.berry.search.families import on_atoms
from numeric.errors import InputError

# The work that shrinking one case may take, in states. It is about a second.
BUDGET = 4_000_000
_STATES_A_CASE = 5000

Pair = tuple[Prior, Prior]


def shrink(conjecture: Conjecture, case: Case) -> Case:
    """A counterexample no larger than `case`, which must be one.

    >>> from numeric.berry.search import MYOPIC
    >>> print(shrink(MYOPIC, Case(7, "412.7,412.7", "0.31,0.31")))
    Δ_2(2,2; 1,1)
    """
    tried, work = {case}, 0

    def refutes(candidate: Case) -> bool:
        nonlocal work
        if candidate in tried or work > BUDGET:
            return False
        tried.add(candidate)
        if not meets(conjecture, candidate.horizon, *candidate.priors):
            return False
        work += (candidate.horizon + 2) ** 4 // 24 + _STATES_A_CASE
        return examine(conjecture, candidate).margin.sign == -1

    while True:
        ranked = sorted({case, *_neighbours(case)}, key=smallest_first)
        found = next(filter(refutes, ranked[: ranked.index(case)]), None)
        if found is None:
            return case
        case = found


def _neighbours(case: Case) -> Iterator[Case]:
    right, left = case.priors
    yield from (case._replace(horizon=n) for n in range(1, case.horizon))
    for pair in (_beta_steps if right.is_beta else _atom_steps)(right, left):
        yield Case.of(case.horizon, *pair)


def _simpler(value: Fraction) -> set[Fraction]:
    """Small numbers, and ever closer short approximations of a positive number."""
    near = {value.limit_denominator(most) for most in (1, 2, 4, 10, 100)}
    inverses = {Fraction(1, n) for n in (round(1 / value), 2, 3, 4) if n}
    return {x for x in (*map(Fraction, (1, 2, 3, 4, value // 2)), *near, *inverses) if x > 0}


def _beta_steps(right: Prior, left: Prior) -> Iterator[Pair]:
    """Change one parameter; or the size of one prior or both; or the odds of both."""

    def scaled(prior: Prior, factor: Fraction) -> Prior:
        return Prior(prior.successes * factor, prior.failures * factor)

    for index, prior in enumerate((right, left)):
        changed = [Prior(x, prior.failures) for x in _simpler(prior.successes)]
        changed += [Prior(prior.successes, x) for x in _simpler(prior.failures)]
        for part in prior.successes, prior.failures:
            factors = [x / part for x in _simpler(part)]
            changed += [scaled(prior, factor) for factor in factors]
            yield from ((scaled(right, factor), scaled(left, factor)) for factor in factors)
        yield from ((right, each) if index else (each, left) for each in changed)
    for odds in _simpler(right.successes / right.failures):
        yield (
            Prior(odds * right.failures, right.failures),
            Prior(odds * left.failures, left.failures),
        )
        yield (
            Prior(right.successes, right.successes / odds),
            Prior(left.successes, left.successes / odds),
        )


def _atom_steps(right: Prior, left: Prior) -> Iterator[Pair]:
    """Make one change. If the means are equal, also solve the longest weight to keep them so."""
    exponents = [int(x) for prior in (right, left) for x in (prior.successes, prior.failures)]
    atoms = sorted(right.measure.atoms, key=lambda atom: atom[1].numerator * atom[1].denominator)
    changes = [(atoms, [min(n, 1) for n in exponents])]
    changes += [(atoms, [max(n - (i == j), 0) for j, n in enumerate(exponents)]) for i in range(4)]
    changes.append(([(point, Fraction(1)) for point, _ in atoms], exponents))
    for i, (point, weight) in enumerate(atoms):
        points = {point.limit_denominator(most) for most in (2, 3, 5, 10, 100)}
        points |= {Fraction(n, 4) for n in (1, 2, 3)} | {Fraction(1, 10), Fraction(9, 10)}
        replacements = [[(x, weight)] for x in points - {0, 1}]
        replacements += [[(point, w)] for w in _simpler(weight)] + [[]] * (len(atoms) > 2)
        changes += [(atoms[:i] + new + atoms[i + 1 :], exponents) for new in replacements]
        changes.append(([(x, w / weight) for x, w in atoms], exponents))
    for balancing in {False, right.mean == left.mean}:
        for changed, powers in changes:
            with suppress(InputError, ZeroDivisionError):  # no positive weight balances the arms
                yield on_atoms(changed, powers, balancing=balancing)
