"""The compiled kernel against exact arithmetic and against the recursion in long doubles."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numeric.berry.band.lanes import WIDTH
from numeric.berry.band.means import chances
from numeric.berry.band.solver import delta_radius, enclose, value_radius
from numeric.berry.band.tiles import run_pass
from numeric.berry.engine import solve
from numeric.berry.priors import Prior
from tests.numeric.berry.strategies import priors
from verify.definition import posterior_mean

UNIT = 2.0**-53
PAIRS = [
    (Prior(1, 1), Prior(1, 1)),
    (Prior(1, 1), Prior(2, 2)),
    (Prior("1e-9", "1e-9"), Prior("1e9", "1e9")),
    (Prior(40, 1), Prior("1/2", 30)),
    (Prior(1, 1, "1/4:1,3/4:1"), Prior(3, 3, "1/4:1,3/4:1")),
    (Prior(0, 0, "0:1,1/2:1,1:1"), Prior(1, 2)),
]


def every_state(horizon, right, left, **options):
    """The kernel's gaps, as gaps[a, b][s, t], and which of them it stores."""
    blocks = [(a, b) for a in range(horizon) for b in range(horizon - a)]
    gaps = {(a, b): np.full((a + 1, b + 1), np.nan) for a, b in blocks}
    signs = {block: np.zeros_like(gaps[block]) for block in blocks}
    stored = []

    def visit(sheet):
        side, lanes = -1 if sheet.swapped else 1, slice(sheet.t, sheet.t + WIDTH)
        for a, b, low, minus_end, plus_start, high, origin in sheet.columns.records.tolist():
            gap, sign = (x[b, a].T if sheet.swapped else x[a, b] for x in (gaps, signs))
            rows = sheet.columns.gaps[origin + WIDTH * low : origin + WIDTH * high]
            gap[:, lanes] = 0
            gap[low:high, lanes] = side * rows.reshape(-1, WIDTH)[:, : b + 1 - sheet.t]
            sign[:minus_end, lanes], sign[plus_start:, lanes] = -side, side
            stored.append(len(rows))

    tables = chances(right, horizon), chances(left, horizon)
    run_pass(*tables, np.ones((horizon, horizon), bool), visit, **options)
    return gaps, signs, sum(stored)


def long_means(prior, horizon):
    mean = posterior_mean(str(prior), str(prior.measure))

    def rounded(s, f):
        try:
            exact = mean(s, f)
        except ZeroDivisionError:
            return 0.5
        return np.longdouble(float(exact)) + float(exact - Fraction(float(exact)))

    return [np.array([rounded(s, n - s) for s in range(n + 1)]) for n in range(horizon)]


@pytest.mark.parametrize("arms", PAIRS[:5])
@pytest.mark.parametrize(("horizon", "size"), [(33, 8), (90, 16)])
def test_each_state_misses_the_recursion_by_no_more_than_the_proof_allows(arms, horizon, size):
    gaps, signs, _ = every_state(horizon, *arms, size=size)
    right, left = (long_means(prior, horizon) for prior in arms)
    deltas = {(a, b): gap + (right[a][:, None] - left[b]) for (a, b), gap in gaps.items()}
    for (a, b), delta in deltas.items():
        p, q = right[a][:, None], left[b]
        due = p - q
        if a + b < horizon - 1:
            plus, minus = np.maximum(deltas[a + 1, b], 0), np.minimum(deltas[a, b + 1], 0)
            due = p * plus[1:] + (1 - p) * plus[:-1] + q * minus[:, 1:] + (1 - q) * minus[:, :-1]
        assert abs(delta - due).max() <= float(delta_radius(1))
        assert (signs[a, b] * delta).min() >= -17 * UNIT


@settings(max_examples=40)
@given(st.integers(1, 40), priors, priors)
def test_the_enclosures_hold_the_exact_values(horizon, right, left):
    exact = solve(horizon, right, left, exact=True)
    delta, value = enclose(horizon, right, left)
    assert exact.delta.exact in delta
    assert exact.value.exact in value


@pytest.mark.parametrize("arms", PAIRS)
def test_several_tiles_hold_the_precise_values(arms):
    precise = solve(135, *arms, digits=15)
    delta, value = enclose(135, *arms)
    assert precise.delta.midpoint in delta
    assert precise.value.midpoint in value


def test_no_state_depends_on_the_number_of_threads():
    one, many = (every_state(60, *PAIRS[1], threads=n, size=8)[0] for n in (1, 5))
    assert all(np.array_equal(one[block], many[block]) for block in one)
    assert enclose(300, *PAIRS[1], threads=1) == enclose(300, *PAIRS[1], threads=3)


def test_most_states_are_never_stored():
    assert every_state(150, *PAIRS[1])[2] < 0.5 * math.comb(153, 4)


@given(priors)
def test_the_tables_are_as_close_as_the_proof_needs(prior):
    tables, mean = chances(prior, 12), posterior_mean(str(prior), str(prior.measure))
    for n in range(12):
        for s in range(n + 1):
            if tables.win[n, s] != 0.5:  # which an impossible state gets
                win = mean(s, n - s)
                assert abs(Fraction(tables.win[n, s]) - win) <= 4 * UNIT * win
                assert abs(Fraction(tables.loss[n, s]) - (1 - win)) <= 4 * UNIT * (1 - win)


def test_the_radii_are_those_of_the_proof():
    miss = Fraction(176, 2**53)
    assert delta_radius(1000) == miss * sum(range(1001)) < Fraction(1, 10**8)
    assert value_radius(9) == sum(map(delta_radius, range(10))) + 81 * miss
