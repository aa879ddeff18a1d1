"""How likely each action is to lead once a uniform perturbation is added: volumes in a cube."""

import math
from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq

from numeric.compound.arithmetic import Arithmetic, Array, Matrix, Scaled

Rows: TypeAlias = tuple[tuple[fmpq, ...], ...]

_CELLS_IN_CACHE = 8192


def operations(actions: int, dimension: int) -> int:
    """About how many operations `leading_chances` spends on one round."""
    faces = math.prod(2 * level + actions - 1 for level in range(2, dimension + 1))
    return (actions - 1) * faces * (actions + 3)


def leading_chances(
    scores: Scaled, directions: Matrix, heights: Array, arithmetic: Arithmetic
) -> Array:
    """For each row c, the chance that action j has the least scores[c, j] + H_c·directions[j]·Z.

    Z is uniform on the unit cube and each height H_c is positive. Actions with one direction must
    have one score, and the first of them stands for all.

    >>> from numeric.compound.arithmetic import FLOATS
    >>> leading_chances(Scaled(np.array([[0, 1]]), 1), ((0, 1), (1, 0)), np.array([2.0]), FLOATS)
    array([[0.875, 0.125]])
    """
    chances = np.zeros(scores.integers.shape, arithmetic.dtype)
    *contenders, last = distinct = list(map(directions.index, dict.fromkeys(directions)))
    for action in contenders:
        rivals = [rival for rival in distinct if rival != action]
        leads = scores.integers[:, rivals] - scores.integers[:, [action]]
        limits = arithmetic.ratio(leads, scores.denominator) / heights[:, None]
        cut = _cut_cube(directions[action], tuple(directions[i] for i in rivals), arithmetic)
        chances[:, action] = cut.volume(limits)
    chances[:, last] = 1 - chances.sum(axis=1)
    return chances


class _CutCube:
    """The z in the unit cube with (own − rival)·z ≤ limit for every rival."""

    def __init__(self, own: Sequence[Any], rivals: Matrix, arithmetic: Arithmetic) -> None:
        cuts = [[x - y for x, y in zip(own, rival, strict=True)] for rival in rivals]
        self.least, self.most = (
            np.array([arithmetic.number(sum(pick(x, 0) for x in cut)) for cut in cuts])
            for pick in (min, max)
        )
        unit = np.eye(len(own), dtype=int)
        rows = [*cuts, *unit.tolist(), *(-unit).tolist()]
        exact = tuple(tuple(fmpq(x.numerator, x.denominator) for x in row) for row in rows)
        self.polytope = _Polytope(exact, arithmetic)
        self.sides = [arithmetic.number(limit) for limit in (1, 0) for _ in own]
        self.dtype = arithmetic.dtype

    def volume(self, limits: Array) -> Array:
        # Most rounds have a clear leader. A ball that may be either is left to the formula.
        whole, empty = (limits >= self.most).all(axis=1), (limits <= self.least).any(axis=1)
        volumes = whole.astype(int).astype(self.dtype)
        close = np.flatnonzero(~(whole | empty))
        for start in range(0, len(close), _CELLS_IN_CACHE):
            cells = close[start : start + _CELLS_IN_CACHE]
            volumes[cells] = self.polytope.volume([*limits[cells].T, *self.sides])
        return volumes


_cut_cube = lru_cache(maxsize=256)(_CutCube)


class _Polytope:
    """A bounded set rows·z ≤ b, with exact rows and any number of right sides at once.

    Lasserre's formula gives its volume as Σ b_i·(volume of face i)/dimension, where each face is
    seen along an axis on which its row has the entry ±1. Parallel rows are merged beforehand, so
    that no face counts twice and the result is continuous in b.
    """

    def __init__(self, rows: Rows, arithmetic: Arithmetic) -> None:
        self.arithmetic, self.dimension = arithmetic, len(rows[0])
        sources: dict[tuple[fmpq, ...], list[tuple[int, Any]]] = {}
        for index, row in enumerate(rows):
            size = abs(row[_pivot(row)])
            direction = tuple(entry / size for entry in row)
            sources.setdefault(direction, []).append((index, arithmetic.number(1 / size)))
        self.rows, self.sources = list(sources), list(sources.values())
        places = {row: index for index, row in enumerate(self.rows)}
        self.opposites = [places.get(tuple(-entry for entry in row)) for row in self.rows]
        self.faces: dict[int, tuple[_Polytope, list[tuple[int, Any]]]] = {}

    def volume(self, limits: Sequence[Any]) -> Any:
        maximum, minimum = self.arithmetic.maximum, self.arithmetic.minimum
        b = [
            reduce(minimum, (limits[i] if scale == 1 else limits[i] * scale for i, scale in group))
            for group in self.sources
        ]
        if self.dimension == 1:
            return maximum(b[0] + b[1], self.arithmetic.number(0))
        for index, opposite in enumerate(self.opposites):
            if opposite is not None and index < opposite:  # an empty slab becomes a flat one
                b[index] = maximum(b[index], -b[opposite])
        total = 0
        for index, height in enumerate(b):
            if isinstance(height, np.ndarray) or height != 0:
                face, multiples = self._face(index)
                within = [b[i] - height * times if times else b[i] for i, times in multiples]
                total = total + height * face.volume(within)
        return total / self.arithmetic.number(self.dimension)

    def _face(self, index: int) -> tuple["_Polytope", list[tuple[int, Any]]]:
        """The other rows on this face, and the multiple of its row that each has lost."""
        if index not in self.faces:
            own = self.rows[index]
            axis, rows, multiples = _pivot(own), [], []
            for other, row in enumerate(self.rows):
                if other not in (index, self.opposites[index]):
                    times = row[axis] * own[axis]
                    rest = [x - times * y for x, y in zip(row, own, strict=True)]
                    rows.append((*rest[:axis], *rest[axis + 1 :]))
                    multiples.append((other, self.arithmetic.number(times)))
            self.faces[index] = _Polytope(tuple(rows), self.arithmetic), multiples
        return self.faces[index]


def _pivot(row: Sequence[fmpq]) -> int:
    """The first large entry. The very largest would differ between rows that are nearly parallel,
    and rounding would then not divide their common face in one place."""
    large = max(map(abs, row)) * fmpq(37, 101)
    return next(axis for axis, entry in enumerate(row) if abs(entry) >= large)
