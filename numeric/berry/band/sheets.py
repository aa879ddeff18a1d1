"""The compiled walk through one tile's columns of one t."""

import numpy as np
from numpy.typing import NDArray

from numeric.berry.band.columns import (
    Columns,
    Filled,
    Marks,
    copy_rows,
    marks_at,
    record,
    signed,
    unsigned,
)
from numeric.berry.band.kernel import advance, last_pull, trimmed
from numeric.berry.band.lanes import WIDTH
from numeric.berry.band.means import Chances
from numeric.berry.band.workspace import HEADER, Workspace
from numeric.compiling import compiled, inlined


@inlined
def _append(
    columns: Columns,
    filled: Filled,
    a: int,
    b: int,
    marks: Marks,
    rows: tuple[int, int, int],
    work: Workspace,
) -> Filled:
    """Keep `rows` = (start, middle, stop), which are in the negative half until the middle."""
    start, middle, stop = rows
    count, used = filled
    origin = used - WIDTH * start
    record(columns.records, count, a, b, marks, origin)
    copy_rows(work.minus.gaps, marks.origin, start, middle, columns.gaps, origin)
    copy_rows(work.plus, HEADER, middle, stop, columns.gaps, origin)
    return count + 1, origin + WIDTH * stop


@compiled
def advance_sheet(
    corner: tuple[int, int, int],
    horizon: int,
    p: Chances,
    q: Chances,
    wanted: NDArray[np.bool_],
    edges: tuple[Columns, Columns],
    results: tuple[Columns, Columns, Columns],
    halos: tuple[Columns, Columns],
    work: Workspace,
) -> tuple[Filled, Filled, Filled]:
    """Compute the columns of one t in the tile whose least blocks are `corner` = (a, b, t).

    `edges` are the positive halves just past the tile's largest a, and the negative halves just
    past its largest b. `results` get the same at its least a and b, and the whole columns of the
    `wanted` blocks. All are listed from the largest a and b down. `halos` are those that the
    call for t + WIDTH wrote, and room for this call's.
    """
    least_a, least_b, t = corner
    a_edge, b_edge = edges
    old_halo, new_halo = halos
    size = len(work.minus.records)
    rows = len(work.plus) // WIDTH - HEADER // WIDTH
    a_filled = b_filled = shown = (0, 0)
    used, taken = HEADER + rows, 0

    for index in range(len(b_edge.records)):
        a, edge = signed(b_edge.records[index, 0]), marks_at(b_edge.records, index)
        origin = HEADER + (a - least_a) * rows * WIDTH
        copy_rows(b_edge.gaps, edge.origin, edge.low, edge.plus_start, work.minus.gaps, origin)
        record(work.minus.records, a - least_a, a, 0, edge, origin)
        record(new_halo.records, size * size + a - least_a, a, 0, edge, used - edge.low)
        for s in range(edge.low, edge.plus_start):
            new_halo.gaps[used] = b_edge.gaps[edge.origin + WIDTH * s]
            used += 1

    for b in range(min(least_b + size, horizon - least_a) - 1, max(least_b, t) - 1, -1):
        marks = Marks(0, 0, 0, 0, 0)
        if least_a + size + b < horizon:
            marks, taken = marks_at(a_edge.records, taken), taken + 1
            copy_rows(a_edge.gaps, marks.origin, marks.minus_end, marks.high, work.plus, HEADER)
        for a in range(min(least_a + size, horizon - b) - 1, least_a - 1, -1):
            i, j = unsigned(a - least_a), unsigned(b - least_b)
            place = unsigned((b - least_b) * size + a - least_a)
            if a + b == horizon - 1:
                origin = HEADER + (a - least_a) * rows * WIDTH
                marks, lead = last_pull(a, origin, work, new_halo.gaps, used), a + 1
            else:
                halo = Marks(a + 1, a + 1, 0, 0, HEADER)  # only padding would read it
                if t + WIDTH <= b + 1:
                    halo = marks_at(old_halo.records, place + unsigned(size))
                children = marks, marks_at(work.minus.records, i), halo
                marks, lead = advance(
                    a, b, t, p, q, children, work, old_halo.gaps, new_halo.gaps, used
                )
            halo_origin = used - marks.low
            marks = trimmed(marks, a, p, q, b * q.win.shape[1] + t, work)
            low, minus_end, plus_start, high, origin = marks
            lead = min(max(lead, minus_end), plus_start)
            record(work.minus.records, i, a, b, marks, origin)
            record(new_halo.records, place, a, b, Marks(low, minus_end, lead, 0, 0), halo_origin)
            used = halo_origin + lead

            if a == least_a:
                half = minus_end, minus_end, high
                a_filled = _append(results[0], a_filled, a, b, marks, half, work)
            if b == least_b:
                half = low, plus_start, plus_start
                b_filled = _append(results[1], b_filled, a, b, marks, half, work)
            if wanted[i, j]:
                shown = _append(results[2], shown, a, b, marks, (low, plus_start, high), work)
    return a_filled, b_filled, shown
