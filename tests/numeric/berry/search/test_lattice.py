import operator
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from numeric.berry.priors import Prior
from numeric.berry.search import (
    BERRY,
    MONOTONE_HORIZON,
    MYOPIC,
    VARIANCE_BOUND,
    Case,
    Conjecture,
    Lattice,
    N,
    delta,
    lattice,
    left,
    previous_delta,
    right,
    sweep,
    ties,
)
from numeric.berry.search.cases import examine, meets
from numeric.berry.search.lattice import search_pass
from numeric.errors import InputError
from verify.definition import posterior_mean, worth_of_each_arm

GAP = right.mean - left.mean
CONJECTURES = [
    BERRY,
    MYOPIC,
    VARIANCE_BOUND,
    MONOTONE_HORIZON,
    Conjecture("anything", claim=delta >= "-1/5"),
    Conjecture("above", given=[right.mean < left.mean], claim=delta <= 0),
    Conjecture(
        "turned", given=[left.mean >= right.mean, N != 2], claim=right.variance / N >= delta
    ),
    Conjecture("more-seen", given=[right.observations > left.observations], claim=delta <= "1/3"),
    Conjecture("spread", given=BERRY.given, claim=delta >= right.variance - left.variance),
    Conjecture("wins", given=[right.successes >= 2 * left.successes], claim=N * delta >= GAP),
    Conjecture("unequal", given=[right.mean != left.mean], claim=delta * GAP >= 0),
    Conjecture("steps", claim=abs(delta - previous_delta) <= right.variance + left.variance),
]


def run(conjecture, size):
    return sweep(conjecture, Lattice(size), workers=1)


@pytest.mark.parametrize(
    ("size", "cases", "zeros", "tightest"),
    [
        (20, 4373, 278, Case(2, "4,4", "5,5")),
        (40, 172_770, 2587, Case(2, "1,17", "1,18")),
        (100, 19_128_896, 42_484, Case(2, "1,47", "1,48")),
        (200, 638_587_977, 340_511, Case(2, "1,97", "1,98")),
    ],
)
def test_reference_figures(size, cases, zeros, tightest):
    result = run(BERRY, size)
    assert result.counts == (cases, zeros, 0, 0)
    assert (result.tightest.case, result.counterexamples, result.holds) == (tightest, [], True)


@cache
def defined_delta(horizon, right, left):
    worths = worth_of_each_arm(horizon, posterior_mean(right), posterior_mean(left))
    return worths[0] - worths[1] if horizon else Fraction(0)


@pytest.mark.parametrize("conjecture", CONJECTURES, ids=lambda each: each.name)
def test_every_case_agrees_with_the_definition(conjecture):
    class Scope:
        def __init__(self, n, r, l):
            self.N, self.right, self.left = n, Prior.parse(r), Prior.parse(l)
            self.delta, self.previous_delta = defined_delta(n, r, l), defined_delta(n - 1, r, l)

    margins = {}
    for n, a, b, c, d in combinations(range(1, 14), 5):
        scope = Scope(n, f"{a - n},{b - a}", f"{c - b},{d - c}")
        if meets(conjecture, n, scope.right, scope.left):
            margins.setdefault(n, []).append(conjecture.margin.evaluate(scope))
    result = run(conjecture, 13)
    assert result.counts_at == {
        n: (len(each), each.count(0), 0, sum(x < 0 for x in each)) for n, each in margins.items()
    }
    assert {n: witness.margin.exact for n, witness in result.tightest_at.items()} == {
        n: min(x for x in each if x > 0) for n, each in margins.items() if max(each) > 0
    }


@pytest.mark.parametrize("conjecture", CONJECTURES[:2] + CONJECTURES[4:9], ids=lambda x: x.name)
def test_passing_rows_in_bulk_changes_nothing(conjecture):
    """A pass this long has several tiles, and rows that reach outside the band."""
    one_by_one = Conjecture("slow", conjecture.claim, [*conjecture.given, right.failures > 0])
    fast, slow = search_pass(conjecture, 70), search_pass(one_by_one, 70)
    assert fast["counts"] == slow["counts"]
    assert sorted(fast["tightest"]) == sorted(slow["tightest"])


@pytest.mark.parametrize("relation", ["lt", "le", "eq", "ge", "gt"])
def test_each_order_of_the_means_gets_its_own_cases(relation):
    """Equal means can lie just outside the band, in a column's first or last lane."""
    compare, horizon = getattr(operator, relation), 70
    conjecture = Conjecture("ordered", delta >= -1, [compare(right.mean, left.mean)])
    expected = dict.fromkeys(range(1, horizon + 1), 0)
    for a, b in product(range(horizon), repeat=2):
        if a + b < horizon:
            successes = np.ogrid[1 : a + 2, 1 : b + 2]
            expected[horizon - a - b] += compare(
                successes[0] * (b + 2), successes[1] * (a + 2)
            ).sum()
    counts = {n: cases for n, cases, *_ in search_pass(conjecture, horizon)["counts"]}
    assert counts == {n: cases for n, cases in expected.items() if cases}


def test_a_screened_margin_beyond_exact_reach_holds_the_true_one():
    witness = run(BERRY, 60).tightest_at[40]
    assert witness.delta is None
    assert examine(BERRY, witness.case).margin.exact in witness.margin


@pytest.mark.parametrize(
    ("conjecture", "case", "margin"),
    [
        (MYOPIC, Case(2, "2,2", "1,1"), Fraction(-1, 30)),
        (MONOTONE_HORIZON, Case(10, "1,1", "2,2"), Fraction(14437, 176400) - Fraction(23, 280)),
    ],
)
def test_false_conjectures_are_refuted(conjecture, case, margin):
    result = run(conjecture, 18)
    assert not result.holds
    assert (case, margin) in [(each.case, each.margin.exact) for each in result.counterexamples]


def test_a_counterexample_beyond_exact_reach_is_listed_with_its_bounds(monkeypatch):
    monkeypatch.setattr("numeric.berry.search.sweeps.LONGEST_CONFIRMED", 9)
    [witness] = run(MONOTONE_HORIZON, 16).counterexamples
    assert (witness.case, witness.delta, witness.margin.sign) == (Case(10, "1,1", "2,2"), None, -1)
    assert Fraction(14437, 176400) - Fraction(23, 280) in witness.margin


def test_a_violation_too_small_for_floats_is_found():
    hair = Conjecture("hair", VARIANCE_BOUND.margin >= "1e-30", VARIANCE_BOUND.given)
    assert run(hair, 16).counts.violations == run(VARIANCE_BOUND, 16).counts.zeros > 0


def test_one_exact_pass_agrees_with_solving_each_state():
    states = np.array([[1, 2, 3, 4], [4, 3, 1, 1], [2, 2, 1, 6], [1, 1, 2, 2], [5, 1, 1, 5]]).T
    horizons = 16 - states.sum(axis=0)
    expected = [
        defined_delta(n, f"{r},{s}", f"{t},{u}")
        for n, (r, s, t, u) in zip(horizons.tolist(), states.T, strict=True)
    ]
    assert ties._from_one_pass(horizons, states).tolist() == expected


@pytest.mark.parametrize(("module", "limit"), [(ties, "BUDGET"), (lattice, "MOST_OPEN")])
def test_ties_beyond_the_limits_are_undecided(monkeypatch, module, limit):
    tied = Conjecture("tied", given=[N >= 2], claim=abs(delta - GAP) >= 0)
    settled = run(tied, 16).counts
    monkeypatch.setattr(module, limit, 10)
    result = run(tied, 16)
    assert settled.undecided == 0 < result.counts.undecided
    assert result.counts.zeros + result.counts.undecided == settled.zeros
    assert not result.holds


def test_dividing_by_zero_is_named():
    with pytest.raises(InputError, match="divides by zero"):
        run(Conjecture("ratio", claim=delta / GAP >= 0), 10)
    guarded = Conjecture("ratio", given=[right.mean > left.mean], claim=delta / GAP >= -100)
    assert run(guarded, 10).holds


@pytest.mark.parametrize("given", [[N > 99], [right.mean > left.mean, right.mean < left.mean]])
def test_an_empty_search_is_no_pass(given):
    with pytest.raises(InputError, match="no case"):
        run(Conjecture("vacuous", delta >= 0, given), 12)
