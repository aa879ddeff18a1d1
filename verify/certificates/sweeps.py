"""Check a sweep: recount its cases, and replay what is within reach of exact fractions."""

import json
import math
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from verify.certificates import counting
from verify.certificates.records import (
    Finding,
    Grid,
    Lattice,
    Point,
    Random,
    Row,
    SweepFile,
    digest,
    exact,
)
from verify.certificates.replay import Replay, require
from verify.certificates.witnesses import LONGEST_WITNESS, delta_and_margin, meets, replay_finding

# Each is a few seconds' work: the points to test the hypotheses on, and the states to replay,
# once for the tightest cases and once for whole horizons.
COUNTING_BUDGET = 200_000
REPLAY_BUDGET = 100_000


def check_sweep(path: Path, **_: object) -> Replay:
    text = path.read_text(encoding="utf-8-sig")
    sweep = SweepFile.model_validate_json(text)
    _require_consistent(sweep)
    recounted = _recount(sweep)
    whole = _replay_whole_horizons(sweep)
    tightest = {row.N: row.tightest for row in sweep.by_horizon if row.tightest}
    near = [tightest[n] for n in _within(REPLAY_BUDGET, [*tightest], _states)]
    refuting = [each for each in sweep.counterexamples if each.N <= LONGEST_WITNESS]
    for finding in (*near, *refuting):
        replay_finding(sweep.conjecture, finding)
    require(sweep.digest == digest(json.loads(text)), "the content does not match its digest")

    replayed = sum(row.cases for row in whole) + len({x.N for x in near} - {row.N for row in whole})
    checked, recorded = ["that the file is consistent and matches its digest"], []
    source = ", against the number asked for" * isinstance(sweep.range, Random)
    for done, total, what in (
        (recounted, len(sweep.by_horizon), "the number of cases at {} of {} horizons" + source),
        (len(near), len(tightest), "the margin of the tightest case at {} of {} horizons"),
        (len(refuting), len(sweep.counterexamples), "{} of {} listed counterexamples"),
        (replayed, sweep.cases, "the sign of the margin in {:,} of {:,} cases"),
    ):
        checked += [what.format(done, total)] * (done > 0)
        recorded += [what.format(total - done, total)] * (done < total)
    return Replay(
        valid=True,
        replayed=replayed,
        total=sweep.cases,
        statement=f"a {sweep.range.domain} sweep of {sweep.conjecture} records {sweep.cases:,} "
        f"cases: {sweep.violations:,} violations, {sweep.undecided:,} undecided and "
        f"{sweep.zeros:,} zeros.",
        checked=tuple(checked),
        not_replayed=tuple(recorded),
    )


def _require_consistent(sweep: SweepFile) -> None:
    rows, allowed = sweep.by_horizon, counting.horizons(sweep)
    listed = [row.N for row in rows]
    require(listed == sorted(set(listed) & set(allowed)), "its horizons are not those of its range")
    totals = tuple(map(sum, zip(*(row.counts for row in rows), strict=True)))
    require(sweep.counts == totals, "its counts are not the sums of those by horizon")

    for row in rows:
        positive = row.cases - row.zeros - row.undecided - row.violations
        fits = positive > 0 if row.tightest else positive == 0
        require(fits, f"the counts at N = {row.N} do not add up")
        if case := row.tightest:
            inside = case.N == row.N and counting.contains(sweep, case)
            require(inside and meets(sweep.conjecture, case), f"{case} is not one of its cases")
            positive_margin = 0 < exact(case.margin.lower) <= exact(case.margin.upper)
            require(positive_margin, f"the margin at {case} is not positive")

    def rank(case: Finding, bound: str) -> Fraction | float:
        scale = counting.scale(case) if isinstance(sweep.range, Random) else 1
        return exact(bound) / scale if scale else math.inf

    candidates = [row.tightest for row in rows if row.tightest]
    best = sweep.tightest
    known = best in candidates if best else not candidates
    require(known, "its tightest case is not the tightest of a horizon")
    if best:
        # A random search ranks in floats.
        least = min(rank(case, case.margin.upper) for case in candidates) * (1 + Fraction(1, 2**50))
        require(rank(best, best.margin.lower) <= least, "its tightest case is not the tightest")

    for case in sweep.counterexamples:
        refutes = exact(case.margin.upper) < 0 and meets(sweep.conjecture, case)
        require(refutes, f"{case} is no counterexample")
    agree = bool(sweep.violations) == bool(sweep.counterexamples)
    require(agree, "its counterexamples do not agree with its count of violations")


def _recount(sweep: SweepFile) -> int:
    """Return how many of the listed horizons were recounted."""
    domain, allowed = sweep.range, counting.horizons(sweep)
    recorded = dict.fromkeys(allowed, 0) | {row.N: row.cases for row in sweep.by_horizon}
    if isinstance(domain, Random):
        counts = {n: (domain.cases + i) // len(allowed) for i, n in enumerate(reversed(allowed))}
    elif isinstance(domain, Lattice) and (
        table := counting.lattice_counts(sweep.conjecture, domain.size)
    ):
        counts = {n: table[n][0] for n in allowed}
        if sweep.conjecture.claim == "delta >= 0":  # Δ_1 = Eρ − Eλ, and equal arms have Δ_N = 0
            for row in sweep.by_horizon:
                _, equal_means, equal_arms = table[row.N]
                right = row.zeros == equal_means if row.N == 1 else row.zeros >= equal_arms
                require(right, f"the number of zeros at N = {row.N} is wrong")
    else:
        cheap = _within(COUNTING_BUDGET, allowed, lambda n: counting.point_count(domain, n))
        counts = {n: len(_cases(sweep, domain, n)) for n in cheap}
    for n, count in counts.items():
        require(recorded[n] == count, f"at N = {n} there are {count:,} cases, not {recorded[n]:,}")
    return sum(count > 0 for count in counts.values())


def _replay_whole_horizons(sweep: SweepFile) -> list[Row]:
    domain, rows = sweep.range, {row.N: row for row in sweep.by_horizon if not row.undecided}
    if isinstance(domain, Random):
        return []

    def cost(n: int) -> int:
        return counting.point_count(domain, n) + rows[n].cases * (_states(n) + 2)

    whole = [rows[n] for n in _within(REPLAY_BUDGET, [*rows], cost)]
    for row in whole:
        cases = _cases(sweep, domain, row.N)
        margins = [delta_and_margin(sweep.conjecture, case)[1] for case in cases]
        counts = len(margins), margins.count(Fraction(0)), 0, sum(x < 0 for x in margins)
        require(row.counts == counts, f"the counts at N = {row.N} are {counts}, not {row.counts}")
        if row.tightest:
            least = min(x for x in margins if x > 0)
            # Floats rank the cases, so they may swap two whose margins all but agree.
            tight = exact(row.tightest.margin.lower) <= least + Fraction(1, 10**10)
            require(tight, f"a case at N = {row.N} is tighter than the one recorded")
    return whole


def _cases(sweep: SweepFile, domain: Lattice | Grid, horizon: int) -> list[Point]:
    return [point for point in counting.points(domain, horizon) if meets(sweep.conjecture, point)]


def _states(horizon: int) -> int:
    return math.comb(horizon + 3, 4)


def _within(budget: int, horizons: list[int], cost: Callable[[int], int]) -> list[int]:
    """As many horizons as the budget pays for."""
    return [n for n in sorted(horizons, key=cost) if (budget := budget - cost(n)) >= 0]
