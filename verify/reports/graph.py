"""Lay out what rests on what: a row for each claim, and a lane down to the claims that use it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from verify.results import Result

ROW, LANE = 22, 12


class Node(NamedTuple):
    result: Result
    x: int
    y: int


class Edge(NamedTuple):
    start: Node
    end: Node

    @property
    def corrects(self) -> bool:
        return self.start.result.id not in self.end.result.uses

    @property
    def path(self) -> str:
        """Down the lane, then round a corner, so that a join never looks like a crossing."""
        (_, x, y), (_, end_x, end_y) = self
        if x == end_x:
            return f"M{x} {y}V{end_y}"
        return f"M{x} {y}V{end_y - 8}q0 8 {8 if end_x > x else -8} 8H{end_x}"


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


def graphs(results: Sequence[Result], every: Mapping[str, Result]) -> list[Graph]:
    """The connected parts among `results` and all that they need, largest first.

    A claim that needs none and that none needs is left out.
    """
    parts: list[dict[str, Result]] = []
    seen: set[str] = set()
    for last in results:
        for result in _after_needs(last, every, seen):
            ids = {result.id, *result.needs}
            touching = [
                part for part in parts if any(ids & {r.id, *r.needs} for r in part.values())
            ]
            parts = [part for part in parts if part not in touching]
            parts.append(
                {id: r for part in touching for id, r in part.items()} | {result.id: result}
            )
    return [_lay_out(part) for part in sorted(parts, key=len, reverse=True) if len(part) > 1]


def _after_needs(last: Result, every: Mapping[str, Result], seen: set[str]) -> Iterator[Result]:
    """Depth first, which keeps lanes short."""
    trail = [] if last.id in seen else [last]
    while trail:
        seen.add(trail[-1].id)
        if waiting := [id for id in trail[-1].needs if id not in seen]:
            trail.append(every[waiting[0]])
        else:
            yield trail.pop()


def _lay_out(part: Mapping[str, Result]) -> Graph:
    last_use = {id: row for row, result in enumerate(part.values()) for id in result.needs}
    nodes: dict[str, Node] = {}
    edges = []
    for row, result in enumerate(part.values()):
        taken = {node.x for id, node in nodes.items() if last_use.get(id, 0) > row}
        x = next(x for x in count(LANE, LANE) if x not in taken)
        node = Node(result, x, ROW * row + ROW // 2)
        edges += [Edge(nodes[id], node) for id in result.needs if id in nodes]
        nodes[result.id] = node
    return Graph(list(nodes.values()), edges)
