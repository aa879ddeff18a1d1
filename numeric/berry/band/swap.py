"""An edge with its arms exchanged. Each state keeps its value and its known sign, both negated."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.berry.band.columns import (
    DECIDED,
    Columns,
    Filled,
    Floats,
    Integers,
    Marks,
    marks_at,
    record,
)
from numeric.berry.band.lanes import WIDTH
from numeric.compiling import compiled

Edge = dict[int, Columns]


def swap_arms(edge: Edge, scratch: Columns) -> Edge:
    """From negative halves at one b, the positive halves at that a."""
    parts = [edge[t] for t in sorted(edge)]
    records = np.concatenate([part.records for part in parts])
    gaps = np.concatenate([part.gaps for part in parts])
    starts = np.cumsum([0] + [len(part.gaps) for part in parts[:-1]])
    return {
        t: scratch.first(_swap(records, gaps, starts, t, scratch)).copy()
        for t in range(0, records[0, 0] + 1, WIDTH)
    }


@compiled
def _swap(records: Integers, gaps: Floats, starts: NDArray[Any], t: int, result: Columns) -> Filled:
    """The source's rows from t on become lanes, and its lanes become rows."""
    blocks = len(records) // len(starts)
    count = used = 0
    while count < blocks and records[count, 0] >= t:
        b, a = records[count, 0], records[count, 1]
        last = min(t + WIDTH - 1, b)
        minus_end, plus_start, high = a + 1, 0, 0
        for group in range(len(starts)):
            source, end = marks_at(records, group * blocks + count), min(WIDTH * (group + 1), a + 1)
            if t < source.plus_start:
                minus_end = min(minus_end, WIDTH * group)
            if last >= source.minus_end:
                plus_start = end
            if last >= source.low:
                high = end
        plus_start, high = max(plus_start, minus_end), max(high, minus_end)
        marks = Marks(minus_end, minus_end, plus_start, high, 0)
        record(result.records, count, a, b, marks, used - WIDTH * minus_end)

        for s in range(minus_end, high):
            group, lane = s // WIDTH, s % WIDTH
            source = marks_at(records, group * blocks + count)
            for row in range(t, t + WIDTH):
                if row < source.low or row > b:
                    result.gaps[used] = 0.0
                elif row < source.plus_start:
                    result.gaps[used] = -gaps[starts[group] + source.origin + WIDTH * row + lane]
                else:
                    result.gaps[used] = -DECIDED
                used += 1
        count += 1
    return count, used
