"""The order of work in one pass: square tiles of blocks, from the last pull back to the first.

A tile needs only the edges of the two tiles after it, so tiles share the cores, and no result
depends on how many there are. Lanes run along the arm with more pulls, which keeps columns few and
their undecided rows short. So below the main diagonal the arms change places.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from numeric.berry.band.columns import Columns
from numeric.berry.band.lanes import WIDTH
from numeric.berry.band.means import Chances
from numeric.berry.band.sheets import advance_sheet
from numeric.berry.band.swap import Edge, swap_arms
from numeric.berry.band.workspace import Workspace, halo_with_room

SIZE = 64


class Sheet(NamedTuple):
    """A tile's wanted columns for one t, valid only during the visit.

    Their `a` counts the right arm's pulls, or if `swapped` the left arm's, and then Δ is negated.
    """

    swapped: bool
    t: int
    columns: Columns


class _Tile(NamedTuple):
    swapped: bool
    a: int
    b: int


_NO_COLUMNS = Columns.with_room(0, 0)


class _Memory(threading.local):
    """One thread's. It has room for dense columns, but only the band is ever touched."""

    def __init__(self, size: int, horizon: int, shown: int) -> None:
        rows = (horizon // 2 + size + 2 * WIDTH) | 1  # an odd stride spreads over the cache
        self.work = Workspace.with_room(size, rows)
        self.halos = halo_with_room(size, rows), halo_with_room(size, rows)
        room = partial(Columns.with_room, rows=rows)
        self.results = room(size), room(size), room(min(size**2, shown))


def run_pass(
    right: Chances,
    left: Chances,
    wanted: NDArray[np.bool_],
    visit: Callable[[Sheet], None],
    threads: int = 1,
    size: int = SIZE,
) -> None:
    """Compute every state, and show `visit` the blocks with `wanted[right pulls, left pulls]`.

    The horizon is the length of the tables. With several threads, `visit` is called from all.
    """
    horizon = len(right.win)
    memory = _Memory(size, horizon, int(np.count_nonzero(wanted)))
    # Each finished tile leaves its edges at its least a and b, and each edge is taken once.
    tiles: dict[_Tile, Future[dict[str, Edge]]] = {}

    def edge(tile: _Tile, side: str) -> Edge:
        if tile.a + tile.b >= horizon:
            return {}
        if tile not in tiles:
            return swap_arms(edge(_Tile(not tile.swapped, tile.b, tile.a), "b"), memory.results[0])
        return tiles[tile].result().pop(side)

    def compute(tile: _Tile) -> dict[str, Edge]:
        swapped, a, b = tile
        p, q = (left, right) if swapped else (right, left)
        shown = (wanted.T if swapped else wanted)[a : a + size, b : b + size].copy()
        after = edge(_Tile(swapped, a + size, b), "a"), edge(_Tile(swapped, a, b + size), "b")
        own: dict[str, Edge] = {"a": {}, "b": {}}
        halos = memory.halos
        for t in reversed(range(0, min(b + size + 1, horizon - a), WIDTH)):
            edges = after[0].pop(t, _NO_COLUMNS), after[1].pop(t, _NO_COLUMNS)
            filled = advance_sheet(
                (a, b, t), horizon, p, q, shown, edges, memory.results, halos, memory.work
            )
            halos = halos[::-1]
            a_edge, b_edge, sheet = map(Columns.first, memory.results, filled)
            if a and len(a_edge.records):
                own["a"][t] = a_edge.copy()
            if b and len(b_edge.records):
                own["b"][t] = b_edge.copy()
            if len(sheet.records):
                visit(Sheet(swapped, t, sheet))
        return own

    pool = ThreadPoolExecutor(threads)
    try:
        for pulls in reversed(range(0, horizon, size)):
            for a in reversed(range(0, pulls // 2 + 1, size)):
                for swapped in (False, True) if 2 * a < pulls else (False,):
                    tile = _Tile(swapped, a, pulls - a)
                    tiles[tile] = pool.submit(compute, tile)
        for future in tiles.values():
            future.result()
    finally:
        pool.shutdown(cancel_futures=True)
