"""Recursion (12) on the band, for the gap d = Δ − (p − q). docs/delta.md proves its error bound.

A block holds the states with a pulls of one arm, whose mean is p, and b pulls of the other, whose
mean is q. Row s of it has s successes on the first arm and runs over t, the second arm's
successes. `rows[s]` is (low, high, offset): for low ≤ t < high the gap is `gaps[offset + t]`.
Elsewhere it counts as 0, and p − q is, to within TOLERANCE, positive below `low` and negative
from `high` on. Both ends are multiples of WIDTH, and `gaps` starts with WIDTH zeros.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from numeric.berry.band.lanes import (
    WIDTH,
    absolute,
    add,
    any_above,
    choose,
    larger,
    load,
    multiply,
    multiply_add,
    shifted,
    smaller,
    spread,
    store,
    subtract,
)

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]

TOLERANCE = 2.0**-46

_compiled = njit(cache=True, nogil=True, error_model="numpy")
_inlined = njit(inline="always")


@_inlined
def _trim(gaps: Floats, low: int, high: int, offset: int, p: float, q: Floats) -> tuple[int, int]:
    """Drop the vectors at each end whose gaps are negligible and whose sign is that end's."""
    tolerance, mean = spread(TOLERANCE), spread(p)
    while low < high:
        size = larger(absolute(load(gaps, offset + low)), subtract(load(q, low), mean))
        if any_above(size, tolerance):
            break
        low += WIDTH
    while low < high:
        last = high - WIDTH
        size = larger(absolute(load(gaps, offset + last)), subtract(mean, load(q, last)))
        if any_above(size, tolerance):
            break
        high = last
    return low, high


@_inlined
def _position(t: int, row: tuple[int, int, int]) -> int:
    """Where a row keeps the vector at t: outside its band, that is the leading zeros."""
    low, high, offset = row
    return choose(np.uint64(t - low) < np.uint64(high - low), offset + t, 0)


@_compiled
def advance_strip(
    first: int,
    count: int,
    b: int,
    p_table: Floats,
    q_table: Floats,
    edge_rows: Rows,
    edge_gaps: Floats,
    slot_rows: Rows,
    slot_gaps: Floats,
    slot: int,
) -> None:
    """Compute the blocks (a, b) for a = first + count - 1 down to `first`.

    Block (a, b) goes to slot `slot + a - first` of a ring, where it follows (a, b + 1) and so
    overwrites (a + 1, b + 1), which is still in cache. The edge is block (first + count, b).
    """
    slots = len(slot_gaps)
    q, next_q = q_table[b], q_table[b + 1]
    end = (b // WIDTH + 1) * WIDTH
    zero, one = spread(0.0), spread(1.0)
    right_rows, right_gaps = edge_rows, edge_gaps
    for a in range(first + count - 1, first - 1, -1):
        here = (slot + a - first) % slots
        before = (here + slots - 1) % slots
        rows, gaps = slot_rows[here], slot_gaps[here]
        left_rows, left_gaps = slot_rows[before], slot_gaps[before]
        means, next_means = p_table[a], p_table[a + 1]
        used = WIDTH
        for s in range(np.uint64(a + 1)):
            above = np.uint64(s + 1)
            won = right_rows[above, 0], right_rows[above, 1], right_rows[above, 2]
            lost = right_rows[s, 0], right_rows[s, 1], right_rows[s, 2]
            left = left_rows[s, 0], left_rows[s, 1], left_rows[s, 2]
            low = max(min(won[0], lost[0], left[0] - WIDTH), 0)
            high = min(max(won[1], lost[1], left[1]), end)
            offset = used - low

            p, p_won, p_lost = spread(means[s]), spread(next_means[above]), spread(next_means[s])
            not_p = subtract(one, p)
            left_gap = load(left_gaps, _position(low, left))
            after_left = smaller(add(left_gap, subtract(p, load(next_q, low))), zero)
            t = low
            while t < high:
                left_gap = load(left_gaps, _position(t + WIDTH, left))
                following = smaller(add(left_gap, subtract(p, load(next_q, t + WIDTH))), zero)
                mean = load(q, t)
                after_won = larger(load(right_gaps, _position(t, won)), subtract(mean, p_won))
                after_lost = larger(load(right_gaps, _position(t, lost)), subtract(mean, p_lost))
                gap = multiply_add(p, after_won, multiply(not_p, after_lost))
                gap = multiply_add(mean, shifted(after_left, following), gap)
                store(gaps, offset + t, multiply_add(subtract(one, mean), after_left, gap))
                after_left = following
                t += WIDTH

            low, high = _trim(gaps, low, high, offset, means[s], q)
            rows[s, 0], rows[s, 1], rows[s, 2] = low, high, offset
            used = offset + high
        right_rows, right_gaps = rows, gaps


@_compiled
def swap_arms(
    source_rows: Rows, source_gaps: Floats, p: Floats, q: Floats, scratch: Floats
) -> tuple[Rows, Floats]:
    """The block with its arms exchanged, so that `p` holds the means of the new rows.

    With no source rows, this is a block of the last pull, where every gap is 0.
    """
    end = len(q)
    scratch[: WIDTH + len(p) * end] = 0.0
    for t in range(len(source_rows)):
        low, high, offset = source_rows[t, 0], source_rows[t, 1], source_rows[t, 2]
        for s in range(low, min(high, len(p))):
            scratch[WIDTH + s * end + t] = -source_gaps[offset + s]
    rows = np.empty((len(p), 3), np.int64)
    used = WIDTH
    for s in range(len(p)):
        offset = WIDTH + s * end
        low, high = _trim(scratch, 0, end, offset, p[s], q)
        for t in range(low, high, WIDTH):
            store(scratch, used - low + t, load(scratch, offset + t))
        rows[s, 0], rows[s, 1], rows[s, 2] = low, high, used - low
        used += high - low
    return rows, scratch[:used]
