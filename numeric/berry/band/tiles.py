"""The order of work in one pass: square tiles of blocks, a diagonal of them at a time.

Tiles on one diagonal are independent, so they share the cores, and no result depends on how many
there are. A tile's rows run along the arm with more pulls, which halves their number: below the
main diagonal the arms change places. For identical priors that half is a mirror image, and is
left out.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from numeric.berry.band.kernel import Floats, Rows, advance_strip, swap_arms
from numeric.berry.band.lanes import WIDTH
from numeric.berry.band.means import aligned_zeros, mean_table, padded
from numeric.berry.priors import Prior


class Block(NamedTuple):
    """Laid out as `kernel` describes."""

    rows: Rows
    gaps: Floats


class Strip(NamedTuple):
    """The blocks (a, b) for a in range(first, first + count), valid only during the visit.

    `a` counts the right arm's pulls, or if `swapped` the left arm's, and then Δ is negated too.
    Block a is `rows[i], gaps[i]` with i = (slot + a - first) % len(gaps), and its means are
    `p[a, s]` and `q[b, t]`. Blocks of the last pull, where Δ = p − q, are in no strip.
    """

    swapped: bool
    first: int
    count: int  # type: ignore[assignment]
    b: int
    rows: Rows
    gaps: Floats
    slot: int
    p: Floats
    q: Floats


_NOTHING = Block(np.empty((0, 3), np.int64), np.empty(0))


def _kept(rows: Rows, gaps: Floats) -> Block:
    return Block(rows.copy(), gaps[: rows[-1, 1] + rows[-1, 2]].copy())


@dataclass
class _Workspace:
    """One thread's memory. Its size allows for dense blocks, but only the band is touched."""

    rows: Rows
    gaps: Floats
    scratch: Floats


class _Pass:
    def __init__(
        self, horizon: int, right: Prior, left: Prior, size: int, visit: Callable[[Strip], None]
    ) -> None:
        self.horizon, self.size, self.visit = horizon, size, visit
        self.mirrored = right == left
        table = mean_table(right, horizon)
        self.tables = (table, table if self.mirrored else mean_table(left, horizon))
        # Blocks that a later tile needs, by (swapped, a, b, whether it follows a pull of arm a).
        self.edges: dict[tuple[bool, int, int, bool], Block] = {}
        self.local = threading.local()

    def tiles(self, diagonal: int) -> list[tuple[bool, int, int]]:
        """The largest first, so that the cores finish together."""
        return [
            (swapped, i, diagonal - i)
            for i in range(diagonal // 2, -1, -1)
            for swapped in ((False,) if self.mirrored or 2 * i == diagonal else (False, True))
        ]

    def workspace(self) -> _Workspace:
        if not hasattr(self.local, "workspace"):
            capacity = padded((self.horizon + 1 + 2 * WIDTH) ** 2 // 4)
            rows = np.zeros((self.size + 1, self.horizon, 3), np.int64)
            gaps = aligned_zeros(self.size + 1, capacity)
            self.local.workspace = _Workspace(rows, gaps, aligned_zeros(capacity))
        return self.local.workspace

    def turned(self, source: Block, swapped: bool, a: int, b: int) -> Block:
        p, q = self.tables[swapped][a, : a + 1], self.tables[not swapped][b, : padded(b + 1)]
        return Block(*swap_arms(*source, p, q, self.workspace().scratch))

    def edge(self, swapped: bool, a: int, b: int, across: bool) -> Block:
        if a + b == self.horizon - 1:
            return self.turned(_NOTHING, swapped, a, b)
        if (swapped, a, b, across) in self.edges:
            return self.edges.pop((swapped, a, b, across))
        return self.turned(self.edges.pop((not swapped, b, a, not across)), swapped, a, b)

    def compute(self, tile: tuple[bool, int, int]) -> None:
        swapped, i, j = tile
        first, last_b = i * self.size, j * self.size
        work = self.workspace()
        slots = self.size + 1
        p, q = self.tables[swapped], self.tables[not swapped]
        count = 0
        for b in reversed(range(last_b, min(last_b + self.size, self.horizon - 1 - first))):
            slot = -b % slots
            known, count = count, min(self.size, self.horizon - 1 - b - first)
            for a in range(first + known, first + count):
                rows, gaps = self.edge(swapped, a, b + 1, across=False)
                work.rows[(slot - 1 + a - first) % slots, : len(rows)] = rows
                work.gaps[(slot - 1 + a - first) % slots, : len(gaps)] = gaps
            edge = self.edge(swapped, first + count, b, across=True)
            advance_strip(first, count, b, p, q, *edge, work.rows, work.gaps, slot)
            self.visit(Strip(swapped, first, count, b, work.rows, work.gaps, slot, p, q))
            if first:
                self.edges[swapped, first, b, True] = _kept(
                    work.rows[slot, : first + 1], work.gaps[slot]
                )
        if last_b and not (self.mirrored and i == j):
            for a in range(first, first + count):
                here = (slot + a - first) % slots
                block = _kept(work.rows[here, : a + 1], work.gaps[here])
                self.edges[swapped, a, last_b, False] = block
                if self.mirrored and j == i + 1:
                    self.edges[True, a, last_b, False] = block


def run_pass(
    horizon: int,
    right: Prior,
    left: Prior,
    visit: Callable[[Strip], None],
    threads: int = 1,
    size: int = 32,
) -> None:
    """Compute every state with two or more pulls left, and show each strip to `visit`.

    With several threads, `visit` is called from all of them. For identical priors only unswapped
    strips come, and they include every block with a ≤ b.
    """
    work = _Pass(horizon, right, left, size, visit)
    with ThreadPoolExecutor(threads) as pool:
        for diagonal in reversed(range((horizon - 2) // size + 1)):
            list(pool.map(work.compute, work.tiles(diagonal)))
