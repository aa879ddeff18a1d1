"""A sweep: one conjecture over one domain, cut into shards, with its findings confirmed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from numeric.berry.enclosure import Enclosure
from numeric.berry.engine import MAX_DIGITS, band_bytes
from numeric.berry.search.cases import Witness, examine, smallest_first
from numeric.berry.search.conjectures import Conjecture
from numeric.berry.search.domains import Domain, Grid, Lattice, RandomBeta
from numeric.berry.search.grid import search_row
from numeric.berry.search.sampling import search_sample
from numeric.berry.search.shrinking import shrink
from numeric.berry.search.tally import Screened, Tally
from numeric.errors import InputError, require_count, require_memory
from numeric.shards import Progress, run_shards, worker_count

DEFAULT_DIGITS = 50
# The tightest case of each horizon up to the first is solved again on its own, and a
# counterexample up to the second. Beyond that, the screen's proved bounds stand.
LONGEST_RESOLVED, LONGEST_CONFIRMED = 30, 150
# Raise it whenever a shard's result changes, so that no old checkpoint is resumed.
_SHARD_VERSION = 1
_RANDOM_SHARD = 100_000
# Times M²: the tables of one pass, and the findings of all passes.
_LATTICE_BYTES = 800


class Counts(NamedTuple):
    """The cases that meet the hypotheses, and those whose margin is 0, open or negative."""

    cases: int
    zeros: int
    undecided: int
    violations: int


@dataclass(frozen=True)
class Sweep:
    """`tightest_at[N]` has the smallest positive margin at that horizon.

    A random search ranks by the relative margin instead. The counterexamples are a few of the
    violations, shrunk and confirmed, smallest first.
    """

    conjecture: Conjecture
    domain: Domain
    digits: int
    counts_at: dict[int, Counts]
    tightest_at: dict[int, Witness]
    counterexamples: list[Witness]

    @property
    def counts(self) -> Counts:
        return Counts(*map(sum, zip(*self.counts_at.values(), strict=True)))

    @property
    def ranks_by_relative_margin(self) -> bool:
        return not isinstance(self.domain, Lattice | Grid)

    @property
    def tightest(self) -> Witness | None:
        rank = "relative_margin" if self.ranks_by_relative_margin else "margin.midpoint"
        return min(self.tightest_at.values(), key=attrgetter(rank), default=None)

    @property
    def holds(self) -> bool:
        """Whether the claim is proved at every case of the domain."""
        return not (self.counts.undecided or self.counts.violations)


class _Plan(NamedTuple):
    work: Callable[[Any], dict[str, Any]]
    shards: list[Any]
    costs: list[float]
    bytes_a_worker: float


def describe_job(conjecture: Conjecture, domain: Domain, digits: int) -> dict[str, Any]:
    """All that decides the shards' results."""
    return {
        "sweep": _SHARD_VERSION,
        "conjecture": conjecture.as_json(),
        "domain": domain.model_dump(mode="json"),
        "digits": digits if isinstance(domain, Grid) else None,
    }


def sweep(
    conjecture: Conjecture,
    domain: Domain,
    *,
    digits: int = DEFAULT_DIGITS,
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Decide the conjecture at every case of the domain.

    A grid is solved to `digits` digits. The other domains are screened in float64 with proved
    radii, and `digits` only sets how their exact findings are written. The other arguments are
    those of `numeric.shards.run_shards`.

    >>> from numeric.berry.search import MYOPIC
    >>> found = sweep(MYOPIC, Grid(means="1/2", observations=[2, 4], horizons="1..3"))
    >>> found.counts, str(found.counterexamples[0].case)
    (Counts(cases=12, zeros=8, undecided=0, violations=2), 'Δ_2(2,2; 1,1)')
    """
    digits = require_count(digits, "the number of digits", most=MAX_DIGITS)
    horizons = [n for n in domain.horizons if conjecture.admits(n)]
    nothing = InputError(f"no case among the {domain} meets the hypotheses")
    if not horizons:
        raise nothing
    plan = _plan(conjecture, domain, horizons, digits)
    if scheduler is None:
        count = min(worker_count(workers), len(plan.shards))
        job = f"this sweep, on {count} worker{'s' * (count > 1)},"
        require_memory(count * plan.bytes_a_worker, job)
    tally = Tally(horizons[-1])
    for result in run_shards(
        plan.work,
        plan.shards,
        costs=plan.costs,
        workers=workers,
        scheduler=scheduler,
        checkpoint=checkpoint,
        job=describe_job(conjecture, domain, digits),
        progress=progress,
    ):
        tally.merge(result)
    counts = {n: Counts(*row) for n, row in enumerate(tally.counts.tolist()) if row[0]}
    if not counts:
        raise nothing

    reach = (horizons[-1], digits) if isinstance(domain, Grid) else (LONGEST_RESOLVED, None)
    tightest = {n: _resolved(conjecture, x, *reach) for n, x in sorted(tally.tightest.items())}
    return Sweep(conjecture, domain, digits, counts, tightest, _counterexamples(conjecture, tally))


def _plan(conjecture: Conjecture, domain: Domain, horizons: list[int], digits: int) -> _Plan:
    longest = horizons[-1]
    if isinstance(domain, Lattice):
        passes = list(range(horizons[0], domain.size - 3))
        needed = band_bytes(passes[-1]) + _LATTICE_BYTES * passes[-1] ** 2
        if conjecture.looks_back and conjecture.order("mean") != {0}:
            needed += 56 * math.comb(passes[-1] + 3, 4)
        costs = [(length + 40) ** 3.5 for length in passes]
        return _Plan(partial(_search_pass, conjecture), passes, costs, needed)
    if isinstance(domain, Grid):
        shards = [[n, index] for n in horizons for index in range(domain.prior_count)]
        needed = math.comb(longest + 3, 3) * (60 + digits / 2 + longest / 7)
        costs = [(n + 6.0) ** 4 for n, _ in shards]
        return _Plan(partial(search_row, conjecture, domain, digits), shards, costs, needed)
    shards = []
    for i, n in enumerate(reversed(horizons)):
        quota = (domain.cases + i) // len(horizons)
        parts = -(-quota // _RANDOM_SHARD)
        shards += [[n, part, (quota + part) // parts] for part in range(parts)]
    overhead = 6 if isinstance(domain, RandomBeta) else 12
    costs = [quota * (n + overhead) ** 4.0 for n, _, quota in shards]
    return _Plan(partial(search_sample, conjecture, domain), shards, costs, 2e8)


def _search_pass(conjecture: Conjecture, horizon: int) -> dict[str, Any]:
    from numeric.berry.search.lattice import search_pass  # only the lattice needs numba

    return search_pass(conjecture, horizon)


def _resolved(conjecture: Conjecture, found: Screened, reach: int, digits: int | None) -> Witness:
    """Solve a case again, exactly or to a grid's digits. That also tests the screen's radius."""
    if not math.isfinite(found.radius):
        return examine(conjecture, found.case, digits)
    screened = Enclosure.around(Fraction(found.mid), Fraction(found.radius))
    if found.case.horizon > reach and screened.sign:
        return Witness(found.case, screened)
    witness = examine(conjecture, found.case, digits)
    if witness.margin.upper < screened.lower or witness.margin.lower > screened.upper:
        raise ArithmeticError(f"the screen gave {screened} at {found.case}: this is a bug")
    return witness


def _counterexamples(conjecture: Conjecture, tally: Tally) -> list[Witness]:
    """Confirm and shrink the two soonest and the two smallest."""
    soonest = [found for _, found in sorted(tally.counterexamples.items())]
    witnesses = {}
    for found in {*soonest[:2], *sorted(soonest)[:2]}:
        witness = _resolved(conjecture, found, LONGEST_CONFIRMED, None)
        if witness.delta and (smaller := shrink(conjecture, found.case)) != found.case:
            witness = examine(conjecture, smaller)
        witnesses[witness.case] = witness
    return [witnesses[case] for case in sorted(witnesses, key=smallest_first)]
