"""Exact positions of Blackwell's strategy, for the claims about its geometry."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from numeric.compound import Blackwell, Problem
from numeric.compound.arithmetic import Array
from numeric.compound.blackwell import BlackwellPlayer
from verify.catalog.compound.models import model


@dataclass(frozen=True, eq=False)
class Position:
    """A game after some states. Before the first, the mean is a vertex of Δ."""

    player: BlackwellPlayer
    mean: Array
    states: tuple[int, ...] = ()
    before: "Position | None" = None

    def __str__(self) -> str:
        losses = ", ".join(f"({', '.join(map(str, row))})" for row in self.problem.losses)
        return f"states ({', '.join(map(str, self.states))}) with risk points {losses}"

    @property
    def problem(self) -> Problem:
        return self.player.strategy.problem

    @cached_property
    def nearest(self) -> Array:
        return self.player.strategy.projection.nearest(self.mean.tolist())

    @cached_property
    def squared_distance(self) -> Fraction:
        return squared_length(self.mean - self.nearest)

    @property
    def regret(self) -> Fraction:
        *p, r = self.mean
        return Fraction(len(self.states) * (r - self.problem.bayes_risk(p)))

    def next_terms(self) -> list[Array]:
        """(e_i, loss) for each state i that may come next."""
        risks = self.player.move() @ np.array(self.problem.losses)
        states = range(self.problem.m)
        return [np.array([*(Fraction(i == j) for j in states), risks[i]]) for i in states]

    def after(self, state: int) -> "Position":
        player, states = self.player.branch(), (*self.states, state)
        player.observe(state)
        mean = self.mean + (self.next_terms()[state - 1] - self.mean) / len(states)
        return Position(player, mean, states, self)

    def tree(self, depth: int) -> Iterator["Position"]:
        yield self
        for state in range(1, self.problem.m + 1) if depth else ():
            yield from self.after(state).tree(depth - 1)


def squared_length(vector: Array) -> Fraction:
    return sum(vector**2, Fraction(0))


def play(strategy: Blackwell, states: Sequence[int] = ()) -> Position:
    vertex = np.array([Fraction(i == 0) for i in range(strategy.problem.m + 1)])
    position = Position(strategy.start(exact=True), vertex)
    for state in states:
        position = position.after(state)
    return position


def game_trees(extra: int = 0, *, hull: bool = True) -> tuple[Iterator[Position], str]:
    """Every position of three games, and that range in words."""
    depths = {"0-1 loss": 7 + extra, "three actions": 6 + extra, "three states": 4 + extra}
    positions = (
        position
        for name, depth in depths.items()
        for position in play(Blackwell(model(name), hull=hull)).tree(depth)
    )
    return positions, "; ".join(f"{name}, N ≤ {depth}" for name, depth in depths.items())
