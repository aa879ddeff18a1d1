"""The buffers in which columns are computed. kernel.py explains halves and halos."""

from typing import NamedTuple

from numeric.berry.band.columns import DECIDED, Columns, Floats, aligned, blank_records
from numeric.berry.band.lanes import WIDTH

# Every buffer starts with the values that stand for rows outside it.
POSITIVE, NEGATIVE, ZERO, HEADER = 0, 2 * WIDTH, 3 * WIDTH, 5 * WIDTH


class Workspace(NamedTuple):
    """The halves in progress: a negative one for each a of a tile, and one positive one."""

    minus: Columns
    plus: Floats

    @staticmethod
    def with_room(size: int, rows: int) -> "Workspace":
        minus = Columns(blank_records(size), _buffer(size * rows * WIDTH))
        return Workspace(minus, _buffer(rows * WIDTH))


def halo_with_room(size: int, rows: int) -> Columns:
    """First lanes, one double to a row, in the order of work. Their marks are that lane's."""
    count = size * (size + 1)
    return Columns(blank_records(count), _buffer((count + 1) * rows))


def _buffer(size: int) -> Floats:
    buffer = aligned(HEADER + size)
    buffer[POSITIVE:NEGATIVE], buffer[NEGATIVE:ZERO] = DECIDED, -DECIDED
    return buffer
