"""How the band is stored.

A block holds the states with a pulls of one arm, whose mean is p, and b pulls of the other, whose
mean is q. A column of it has WIDTH lanes, for t to t + WIDTH − 1 successes of the second arm, and a
row for each count s of the first arm's. Lanes beyond b are padding, which no true state reads.
Each state has a gap d = Δ − (p − q).
"""

import mmap
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from numeric.berry.band.lanes import WIDTH, load, store
from numeric.compiling import inlined

Floats = NDArray[np.float64]
Integers = NDArray[np.int32]

# numba's integer casts. An unsigned index needs no test for counting from the end.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[int], int], np.uint64)

# Stands for a gap that need not be known: Δ has this number's sign, whatever p and q are.
DECIDED = 2.0


class Marks(NamedTuple):
    """Δ is negative in the rows before `minus_end`, and positive from `plus_start` on.

    Gaps are 0 before `low` and from `high` on. Row s, if it is stored, starts at
    `origin + WIDTH * s`.
    """

    low: int
    minus_end: int
    plus_start: int
    high: int
    origin: int


class Columns(NamedTuple):
    """A list of columns with one t. Each record holds a, b and the marks."""

    records: Integers
    gaps: Floats

    @staticmethod
    def with_room(count: int, rows: int) -> "Columns":
        return Columns(blank_records(count), aligned(count * rows * WIDTH))

    def first(self, filled: "Filled") -> "Columns":
        return Columns(self.records[: filled[0]], self.gaps[: filled[1]])

    def copy(self) -> "Columns":
        return Columns(self.records.copy(), self.gaps.copy())


# How many records and gaps of a list are in use.
Filled = tuple[int, int]


def blank_records(count: int) -> Integers:
    return np.empty((count, 2 + len(Marks._fields)), np.int32)


def aligned(size: int) -> Floats:
    """Zeros that start on a page. Unlike numpy's, they cost nothing until they are written."""
    return np.frombuffer(mmap.mmap(-1, 8 * size + 8, access=mmap.ACCESS_COPY), count=size)


@inlined
def marks_at(records: Integers, index: int) -> Marks:
    low, minus_end = signed(records[index, 2]), signed(records[index, 3])
    plus_start, high = signed(records[index, 4]), signed(records[index, 5])
    return Marks(low, minus_end, plus_start, high, signed(records[index, 6]))


@inlined
def record(records: Integers, index: int, a: int, b: int, marks: Marks, origin: int) -> None:
    records[index, 0], records[index, 1], records[index, 6] = a, b, origin
    records[index, 2], records[index, 3] = marks.low, marks.minus_end
    records[index, 4], records[index, 5] = marks.plus_start, marks.high


@inlined
def copy_rows(source: Floats, origin: int, start: int, stop: int, target: Floats, to: int) -> None:
    for s in range(start, stop):
        store(target, to + WIDTH * s, load(source, origin + WIDTH * s))
