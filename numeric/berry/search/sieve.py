"""The compiled half of the lattice scan: pass whole rows of a strip, and pick out the doubtful.

A state is passed if `direction`·Δ lies so far above the claim's bound that it is neither a
counterexample, nor a zero, nor the tightest case of its horizon. Outside the band Δ is p − q,
which is monotone along a row, so the ends of a stretch speak for all of it.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from numeric.berry.band.lanes import WIDTH, add, any_above, load, multiply, spread, subtract
from numeric.berry.search.balls import Array


class Sieve(NamedTuple):
    """What to select in one pass, and what has been selected.

    Attributes:
        means: `means[n, s]` is (s + 1)/(n + 2).
        wanted: `wanted[a, b]` is whether to scan the block of a right and b left pulls.
        least_order, most_order: The range of signs of Eρ − Eλ to scan.
        direction: 1 if the claim bounds Δ from below, and -1 if from above.
        below, above: For each block, `direction`·(computed Δ) − `above[a, b]` is below each
            margin, and the same with `below[a, b]` is above it.
        tightest: For each number of pulls made, a bound that some positive margin stays under.
        passed: For each number of pulls made, how many states were passed.
        states, deltas: The states picked out, as (r, r', l, l'), and their computed Δ.
    """

    means: Array
    wanted: Array
    least_order: int
    most_order: int
    direction: float
    below: Array
    above: Array
    tightest: Array
    passed: Array
    states: Array
    deltas: Array


@njit(inline="always")
def _row_passes(
    start: int,
    stop: int,
    row: tuple[int, int, int],
    gaps: Array,
    p: float,
    q: Array,
    sign: float,
    limit: float,
) -> bool:
    """Whether sign·Δ reaches `limit` for start ≤ t < stop."""
    low, high, offset = max(row[0], start), min(row[1], stop), row[2]
    if low >= high:
        low = high = stop
    # The stretches before and after the band are each least at the same end.
    before, after = (low - 1, stop - 1) if sign > 0 else (start, high)
    if start < low and sign * (p - q[np.uint64(before)]) < limit:
        return False
    if high < stop and sign * (p - q[np.uint64(after)]) < limit:
        return False
    if high - low < WIDTH:
        failures = 0
        for t in range(low, high):
            failures += sign * (gaps[np.uint64(offset + t)] + (p - q[np.uint64(t)])) < limit
        return failures == 0
    failed = False
    while low < high:
        t = min(low, high - WIDTH)
        delta = add(load(gaps, offset + t), subtract(spread(p), load(q, t)))
        failed |= any_above(spread(limit), multiply(spread(sign), delta))
        low += WIDTH
    return not failed


@njit(cache=True, nogil=True, error_model="numpy")
def sift_strip(
    first: int, count: int, b: int, rows: Array, gaps: Array, slot: int, sieve: Sieve, used: int
) -> int:
    """Scan each block with a ≤ b, and its mirror image. Return the number of states picked."""
    q = sieve.means[b]
    for a in range(first, min(first + count, b + 1)):
        here = (slot + a - first) % len(gaps)
        block_rows, block_gaps, means = rows[here], gaps[here], sieve.means[a]
        for side in range(1, -2 if a < b else 0, -2):
            block = (a, b) if side > 0 else (b, a)
            if not sieve.wanted[block]:
                continue
            least = sieve.least_order if side > 0 else -sieve.most_order
            most = sieve.most_order if side > 0 else -sieve.least_order
            below, above, sign = sieve.below[block], sieve.above[block], side * sieve.direction
            tightest, passed = sieve.tightest[a + b], 0
            # p = q where t + 1 is (s + 1)(b + 2)/(a + 2), which is `whole` and a remainder.
            step, carry = divmod(b + 2, a + 2)
            whole = remainder = 0
            for s in range(np.uint64(a + 1)):
                whole, remainder = whole + step, remainder + carry
                overflow = remainder >= a + 2
                whole, remainder = whole + overflow, remainder - overflow * (a + 2)
                level = whole - (remainder == 0)  # p > q before it, and p < q from `whole` on
                start = 0 if most > 0 else level if most == 0 else whole
                stop = b + 1 if least < 0 else whole if least == 0 else level
                if start >= stop:
                    continue
                row = block_rows[s, 0], block_rows[s, 1], block_rows[s, 2]
                passed += stop - start
                if _row_passes(start, stop, row, block_gaps, means[s], q, sign, above + tightest):
                    continue
                for i in range(stop - start):  # from the end where sign·Δ tends to be least
                    t = stop - 1 - i if sign > 0 else start + i
                    gap = block_gaps[row[2] + t] if row[0] <= t < row[1] else 0.0
                    delta = gap + (means[s] - q[t])
                    if sign * delta >= above + tightest:
                        continue
                    if sign * delta > above:
                        tightest = min(tightest, sign * delta - below)
                    state, wins = sieve.states[used], np.int64(s)
                    state[1 - side], state[2 - side] = wins + 1, a - wins + 1
                    state[1 + side], state[2 + side] = t + 1, b - t + 1
                    sieve.deltas[used] = side * delta
                    used, passed = used + 1, passed - 1
            sieve.tightest[a + b] = tightest
            sieve.passed[a + b] += passed
    return used
