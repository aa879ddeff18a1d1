"""Bisect the cube until an inequality holds on every box, or fails at a point."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from numeric.berry.boxes.forms import Form, coordinate
from numeric.berry.boxes.kernel import Boxes, enclose, touches_face
from numeric.berry.engine import exact_delta
from numeric.berry.priors import Prior
from numeric.errors import require_count
from numeric.rationals import fraction_text
from numeric.shards import Progress, run_shards

# Up to here no enclosure can overflow.
MAX_HORIZON = 56
# Up to here every end and centre of a box is a float.
MAX_DEPTH = 50
# A box is accepted only above this, while a replay asks only for 0.
MARGIN = 2.0**-20

# A tree lists its nodes in preorder: the axis that is halved, lower half first, or a leaf.
AXES, LEAF, _OPEN = "pxz", ".", "?"

_CUBE = [[0.0, 1.0]] * 3
_BATCH = 512


@dataclass(frozen=True)
class Goal:
    """sign·Δ_N ≥ ratio·Δ_2 for equal means and N_R ≤ N_L. The defaults are Berry's conjecture."""

    horizon: int
    ratio: Fraction = Fraction(0)
    sign: int = 1

    def surplus(self, boxes: Boxes) -> Form:
        """Enclose the left side less the right, each over a positive factor."""
        enclosure = enclose(self.horizon, boxes)
        height = Form(1.0) - coordinate("z", boxes[:, 2, 0], boxes[:, 2, 1])
        face = touches_face(boxes)
        second = Form(*(np.where(face, *pair) for pair in zip(Form(1.0), height, strict=True)))
        ratio = Form(float(self.ratio))
        return (enclosure if self.sign > 0 else -enclosure) - ratio.padded(ratio.size) * second


@dataclass(frozen=True)
class Proof:
    """Horizon 1 has the empty tree, since Δ_1 is the difference of the means."""

    goal: Goal
    tree: str

    @property
    def boxes(self) -> int:
        return self.tree.count(LEAF)


@dataclass(frozen=True)
class Counterexample:
    """`delta` is Δ_N and `second` is Δ_2, both exact."""

    right: Prior
    left: Prior
    delta: Fraction
    second: Fraction

    def as_json(self) -> dict[str, str]:
        values = {"delta": fraction_text(self.delta), "delta_2": fraction_text(self.second)}
        return {"right": str(self.right), "left": str(self.left), **values}

    def __str__(self) -> str:
        return f"Δ_N = {fraction_text(self.delta)} for the priors {self.right} and {self.left}."


@dataclass(frozen=True)
class Stall:
    """A box of the greatest depth on which the goal is still open."""

    box: dict[str, tuple[Fraction, Fraction]]

    def as_json(self) -> dict[str, list[str]]:
        return {axis: [str(low), str(high)] for axis, (low, high) in self.box.items()}

    def __str__(self) -> str:
        sides = ", ".join(f"{axis} in [{low}, {high}]" for axis, (low, high) in self.box.items())
        right, left = priors_at(*((low + high) / 2 for low, high in self.box.values()))
        return f"the bisection stalls at {sides}, around the priors {right} and {left}."


class _StoppedError(Exception):
    """Carries a `Counterexample` or a `Stall` out of a shard, and so ends the others."""


def prove(
    goal: Goal | int,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> Proof | Counterexample | Stall:
    """Prove Berry's conjecture at one horizon, or another `Goal`, for all real beta parameters.

    The other arguments are those of `numeric.shards.run_shards`.

    >>> isinstance(prove(6), Proof)
    True
    >>> prove(Goal(2, sign=-1)).delta
    Fraction(1, 16)
    """
    goal = goal if isinstance(goal, Goal) else Goal(goal)
    horizon = require_count(goal.horizon, "the horizon N", most=MAX_HORIZON)
    if goal == Goal(1):
        return Proof(goal, "")
    depth = min(horizon // 3, 12)
    try:
        crown, shards = _bisect(goal, _CUBE, depth, may_stay_open=True)
        subtrees = run_shards(
            partial(_subtree, goal, MAX_DEPTH - depth),
            shards.tolist(),
            workers=workers,
            scheduler=scheduler,
            checkpoint=checkpoint,
            job={"prove": horizon, "ratio": str(goal.ratio), "sign": goal.sign},
            progress=progress,
        )
    except _StoppedError as stop:
        ending: Counterexample | Stall = stop.args[0]
        return ending
    pieces = zip(crown.split(_OPEN), [*subtrees, ""], strict=True)
    return Proof(goal, "".join(before + subtree for before, subtree in pieces))


def priors_at(p: Fraction, x: Fraction, z: Fraction) -> tuple[Prior, Prior]:
    """The right and left priors at a point inside the cube."""
    a, b = 1 / x - 1, 1 / (x * z) - 1
    return Prior(p * a, (1 - p) * a), Prior(p * b, (1 - p) * b)


def _subtree(goal: Goal, depth: int, box: list[list[float]]) -> str:
    return _bisect(goal, box, depth, may_stay_open=False)[0]


def _bisect(
    goal: Goal, box: list[list[float]], depth: int, *, may_stay_open: bool
) -> tuple[str, Boxes]:
    """The tree below a box, and its open leaves in order. Going deep first finds a stall early."""
    # A node's rank is its place in preorder in the complete tree of this depth.
    stack = [(np.array([box]), np.zeros(1, np.int64), depth)]
    ranks, symbols, unsettled = [], [], [np.empty((0, 3, 2))]
    while stack:
        boxes, rank, below = stack.pop()
        surplus = goal.surplus(boxes)
        failed = ~(surplus.bounds[0] > MARGIN)
        if surplus.centre.min() < 0:
            _stop_if_false(goal, boxes[surplus.centre.argmin()].mean(axis=1))
        axes = _widest_axes(goal.horizon, boxes)
        ranks.append(rank)
        symbols.append(np.where(failed, np.array([*AXES])[axes] if below else _OPEN, LEAF))
        if below:
            halves = _halves(boxes[failed], axes[failed])
            rank = np.add.outer(rank[failed], [1, 2**below]).ravel()
            for start in reversed(range(0, len(rank), _BATCH)):
                batch = slice(start, start + _BATCH)
                stack.append((halves[batch], rank[batch], below - 1))
        elif may_stay_open:
            unsettled.append(boxes[failed])
        elif failed.any():
            ends = [(Fraction(low), Fraction(high)) for low, high in boxes[failed][0]]
            raise _StoppedError(Stall(dict(zip(AXES, ends, strict=True))))
    tree = np.concatenate(symbols)[np.concatenate(ranks).argsort()]
    return "".join(tree.tolist()), np.concatenate(unsettled)


def _widest_axes(horizon: int, boxes: Boxes) -> NDArray[np.intp]:
    """Measure each side by how far it moves the posterior means. Any rule here would be sound."""
    p, x, _ = boxes.mean(axis=2).T
    # A tall box at the face saves many thin ones below it.
    scales = np.sqrt(p * (1 - p)) + 1 / horizon, x + 4 / horizon, 1 + 2 * touches_face(boxes)
    axes: NDArray[np.intp] = ((boxes[:, :, 1] - boxes[:, :, 0]).T / scales).argmax(axis=0)
    return axes


def _halves(boxes: Boxes, axes: NDArray[np.intp]) -> Boxes:
    rows = np.arange(len(boxes))
    halves = np.repeat(boxes, 2, axis=0)
    halves[2 * rows, axes, 1] = halves[2 * rows + 1, axes, 0] = boxes[rows, axes].mean(axis=1)
    return halves


def _stop_if_false(goal: Goal, point: NDArray[np.float64]) -> None:
    """Floats only suggest a counterexample. Fractions decide."""
    if goal.surplus(np.column_stack([point, point])[np.newaxis]).centre[0] < 0:
        right, left = priors_at(*map(Fraction, point))
        delta, second = (exact_delta(n, right, left) for n in (goal.horizon, 2))
        if goal.sign * delta < goal.ratio * second:
            raise _StoppedError(Counterexample(right, left, delta, second))
