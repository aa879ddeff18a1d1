"""Recursion (12) on the band, a column at a time. docs/delta.md proves its error bound.

Where all four children are negative, a gap is the average of the two after a pull of arm b. Where
all are positive, it is the average of the two after a pull of arm a. Only the few rows between
need the whole formula. So a column lives in two halves, each overwritten in place by the parent
that needs it: the rows that may be negative, and the rows that may be positive.

A column's last lane also needs the first lane of the next column. That lane is its halo.
"""

from numeric.berry.band.columns import Floats, Marks, unsigned
from numeric.berry.band.lanes import (
    ALL_LANES,
    WIDTH,
    above,
    absolute,
    add,
    choose,
    first_lane,
    larger,
    load,
    multiply,
    multiply_add,
    smaller,
    spread,
    store,
    subtract,
    with_last_lane,
)
from numeric.berry.band.means import Chances
from numeric.berry.band.workspace import HEADER, NEGATIVE, POSITIVE, ZERO, Workspace
from numeric.berry.enclosure import UNIT_ROUNDOFF
from numeric.compiling import inlined

# A gap is dropped if it is this small, and p − q has the right sign to within TIE.
TOLERANCE = 120 * UNIT_ROUNDOFF
TIE = 8 * UNIT_ROUNDOFF
# A computed Δ has a known sign beyond this.
MARGIN = 2.0**-30

# The halo to read and its origin, then the halo to write and its origin.
_Halos = tuple[Floats, int, Floats, int]


@inlined
def _average_over_b(
    start: int, stop: int, q: Chances, at: int, halves: tuple[Floats, int], halos: _Halos
) -> None:
    minus, origin = halves
    old, old_origin, new, new_origin = halos
    win, loss = load(q.win, at), load(q.loss, at)
    for s in range(start, stop):
        row = origin + WIDTH * s
        won = with_last_lane(load(minus, row + 1), old[unsigned(old_origin + s)])
        gap = multiply_add(win, won, multiply(loss, load(minus, row)))
        store(minus, row, gap)
        new[unsigned(new_origin + s)] = first_lane(gap)


@inlined
def _average_over_a(start: int, stop: int, p: Chances, a: int, plus: Floats) -> None:
    lost = load(plus, HEADER + WIDTH * start)
    for s in range(start, stop):
        state, row = (unsigned(a), unsigned(s)), HEADER + WIDTH * s
        won = load(plus, row + WIDTH)
        gap = multiply_add(spread(p.win[state]), won, multiply(spread(p.loss[state]), lost))
        store(plus, row, gap)
        lost = won


@inlined
def _place_in_plus(s: int, marks: Marks) -> int:
    stored = choose(s < marks.high, HEADER + WIDTH * s, ZERO)
    return choose(s < marks.minus_end, NEGATIVE, stored)  # type: ignore[no-any-return]


@inlined
def advance(
    a: int,
    b: int,
    t: int,
    p: Chances,
    q: Chances,
    children: tuple[Marks, Marks, Marks],
    work: Workspace,
    old_halo: Floats,
    new_halo: Floats,
    used: int,
) -> tuple[Marks, int]:
    """Overwrite the children with their parent. Also return where its first lane turns positive."""
    after_a, after_b, halo = children
    minus, origin, plus = work.minus.gaps, after_b.origin, work.plus
    start = max(min(after_a.minus_end - 1, after_b.minus_end, halo.minus_end), 0)
    stop = min(max(after_a.plus_start, after_b.plus_start, halo.plus_start), a + 1)
    low = min(after_b.low, halo.low, start)
    high = min(max(after_a.high, stop), a + 1)

    zero = spread(0.0)
    for s in range(low, after_b.low):
        store(minus, origin + WIDTH * s, zero)
    for s in range(halo.low, low, -WIDTH):  # this overwrites only halos that have been used
        store(old_halo, halo.origin + s - WIDTH, zero)
    store(plus, HEADER + WIDTH * after_a.high, zero)

    at, width = b * q.win.shape[1] + t, q.win.shape[1]
    halos = old_halo, halo.origin, new_halo, used - low
    _average_over_b(low, start, q, at, (minus, origin), halos)

    q_win, q_loss = load(q.win, at), load(q.loss, at)
    q_won, q_lost = load(q.win, at + width + 1), load(q.win, at + width)
    here, later = unsigned(a), unsigned(a + 1)
    minus_end = plus_start = lead = start
    a_lost = larger(
        load(plus, _place_in_plus(start, after_a)),
        subtract(q_win, spread(p.win[later, unsigned(start)])),
    )
    for s in range(start, stop):
        p_win, p_loss = spread(p.win[here, unsigned(s)]), spread(p.loss[here, unsigned(s)])
        p_won = spread(p.win[later, unsigned(s + 1)])
        a_won = larger(load(plus, _place_in_plus(s + 1, after_a)), subtract(q_win, p_won))
        row = choose(s < after_b.plus_start, origin + WIDTH * s, POSITIVE)
        last = old_halo[unsigned(choose(s < halo.plus_start, halo.origin + s, POSITIVE))]
        b_won = add(with_last_lane(load(minus, row + 1), last), subtract(p_win, q_won))
        b_lost = add(load(minus, row), subtract(p_win, q_lost))
        gap = multiply_add(p_win, a_won, multiply(p_loss, a_lost))
        gap = multiply_add(q_win, smaller(b_won, zero), gap)
        gap = multiply_add(q_loss, smaller(b_lost, zero), gap)
        store(minus, origin + WIDTH * s, gap)
        store(plus, HEADER + WIDTH * s, gap)
        new_halo[unsigned(used - low + s)] = first_lane(gap)
        a_lost = a_won

        delta = add(gap, subtract(p_win, q_win))
        positive, negative = above(delta, spread(MARGIN)), above(spread(-MARGIN), delta)
        minus_end += (minus_end == s) & (negative == ALL_LANES)
        plus_start = choose(positive == ALL_LANES, plus_start, s + 1)
        lead = choose(positive & 1 == 1, lead, s + 1)

    _average_over_a(stop, high, p, a, plus)
    return Marks(low, minus_end, plus_start, high, origin), lead


@inlined
def last_pull(a: int, origin: int, work: Workspace, new_halo: Floats, used: int) -> Marks:
    """Every gap is 0, and no sign is known yet."""
    for s in range(a + 1):
        store(work.minus.gaps, origin + WIDTH * s, spread(0.0))
        store(work.plus, HEADER + WIDTH * s, spread(0.0))
        new_halo[used + s] = 0.0
    return Marks(0, 0, a + 1, a + 1, origin)


@inlined
def trimmed(marks: Marks, a: int, p: Chances, q: Chances, at: int, work: Workspace) -> Marks:
    """Drop the rows at each end whose gaps are negligible, and whose p − q has that end's sign."""
    low, minus_end, plus_start, high, origin = marks
    tolerance, tie, mean = spread(TOLERANCE), spread(TIE), load(q.win, at)
    while low < plus_start:
        excess = subtract(spread(p.win[unsigned(a), unsigned(low)]), mean)
        size = absolute(load(work.minus.gaps, origin + WIDTH * low))
        if above(size, tolerance) | above(excess, tie):
            break
        low += 1
    minus_end = max(minus_end, low)
    while high > minus_end:
        excess = subtract(mean, spread(p.win[unsigned(a), unsigned(high - 1)]))
        size = absolute(load(work.plus, HEADER + WIDTH * (high - 1)))
        if above(size, tolerance) | above(excess, tie):
            break
        high -= 1
    return Marks(low, minus_end, min(plus_start, high), high, origin)
