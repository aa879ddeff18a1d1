"""The projection onto Δ = {(w, u): w a probability vector, u ≤ Ψ(w)} in Blackwell's strategy.

Δ is cut out by u ≤ w·s for each action s and by w ≥ 0. The projection of (p, r) moves it by a
non-negative combination of those constraints' normals. The multipliers of the actions, scaled to
sum to 1, are a mixture that solves the strategy's linear program, so one solve gives both.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from flint import fmpq_mat

from numeric.compound.arithmetic import FLOATS, RIGOROUS, Array, to_python
from numeric.compound.problem import Problem


class Projection:
    """Multipliers from shortfalls: r − p·s for each action s, then −p_i for each state.

    Some action's shortfall must be positive. Scaling the shortfalls scales the multipliers.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.m = problem, problem.m
        slopes = np.vstack([np.array(problem.losses), np.eye(self.m, dtype=int).astype(object)])
        centred = slopes - slopes.sum(axis=1, keepdims=True) * Fraction(1, self.m)
        self.normals = [[*row, -Fraction(i < problem.actions)] for i, row in enumerate(centred)]

    def nearest(self, mean: Sequence[Fraction]) -> Array:
        """The point of Δ nearest to (p, r), exactly."""
        *p, r = point = np.array(mean)
        shortfalls = [*(r - loss for loss in self.problem.weighted_losses(p)), *-point[:-1]]
        if max(shortfalls) <= 0:
            return point
        multipliers = self.exactly([*map(RIGOROUS.number, shortfalls)])
        return np.asarray(point + [*map(to_python, multipliers)] @ np.array(self.normals))

    @cached_property
    def _system(self) -> tuple[Any, Array, Array]:
        from scipy.optimize import nnls

        matrix = np.vstack([FLOATS.matrix(self.normals).T, np.zeros(len(self.normals))])
        return nnls, matrix, np.eye(len(matrix))[-1]

    def in_floats(self, shortfalls: Sequence[float]) -> list[float]:
        """By Lawson and Hanson's reduction of least distance to non-negative least squares."""
        nnls, matrix, target = self._system
        scale = max(shortfalls)
        matrix[-1] = [shortfall / scale for shortfall in shortfalls]
        solution, residual = nnls(matrix, target, maxiter=100 * len(shortfalls))
        return list((solution * (scale / residual**2)).tolist())

    @cached_property
    def _gram(self) -> Array:
        normals = RIGOROUS.matrix(self.normals)
        return np.asarray(normals @ normals.T)

    def exactly(self, shortfalls: Sequence[Any]) -> list[Any]:
        """A second route, in rationals: the first active set that meets the KKT conditions."""
        gram, indices = self._gram, range(len(shortfalls))
        for size in range(1, self.m + 1):
            for active in combinations(indices, size):
                system = fmpq_mat([[gram[i, j] for j in active] for i in active])
                if system.det() == 0:
                    continue
                solution = system.solve(fmpq_mat([[shortfalls[i]] for i in active])).entries()
                if min(solution) >= 0 and (gram[:, active] @ solution >= shortfalls).all():
                    found = dict(zip(active, solution, strict=True))
                    return [found.get(i, 0) for i in indices]
        raise ArithmeticError("a point always has a projection onto Δ")
