"""The component problem: losses, the laws of the observations, and an unbiased estimator."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress, pairwise
from operator import mul
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from numeric.compound.arithmetic import Array, Matrix, Scaled, to_python
from numeric.errors import InputError, require_count
from numeric.rationals import Exact, rational

MAX_WINDOWS = 2**32
MAX_NOISY_CONTEXTS = 512
MAX_DIGITS = 60


class RowError(InputError):
    """A fault in one row of a matrix, so that a file's reader can name its line."""

    def __init__(self, matrix: str, index: int, cause: str) -> None:
        super().__init__(f"row {index + 1} of the {matrix}: {cause}")
        self.matrix, self.index, self.cause = matrix, index, cause


class Problem:
    """A finite decision problem, to be met again and again.

    Args:
        losses: A row for each action and a column for each state.
        observations: A row for each state, the law of what it shows. By default states are seen.
        estimator: A row t(x) for each observation, with mean e_i in state i. The default has the
            least variance summed over the states, and its entries sum to 1.

    >>> noisy = Problem([[0, 1], [1, 0]], [["3/4", "1/4"], ["1/4", "3/4"]])
    >>> [str(entry) for entry in noisy.estimator[0]], noisy.tau_squared(k=2)
    (['3/2', '-1/2'], Fraction(16, 1))
    """

    def __init__(
        self,
        losses: Iterable[Iterable[Exact]],
        observations: Iterable[Iterable[Exact]] | None = None,
        estimator: Iterable[Iterable[Exact]] | None = None,
    ) -> None:
        self.losses = _read(losses, "losses")
        self.actions, self.m = len(self.losses), len(self.losses[0])
        if self.m < 2:
            raise RowError("losses", 0, "it has one loss, and there must be two states or more")
        for index, row in enumerate(self.losses):
            if min(row) < 0:
                cause = f"the loss {min(row)} is negative: add one constant to every loss"
                raise RowError("losses", index, cause)
        self.largest_loss = max(map(max, self.losses))
        seen = tuple(tuple(Fraction(i == j) for j in range(self.m)) for i in range(self.m))
        self.laws = seen if observations is None else _read_laws(observations, self.m)
        self.observed, self.signals = self.laws == seen, len(self.laws[0])
        if estimator is not None:
            self.estimator = _read_estimator(estimator, self.laws)
        else:
            self.estimator = seen if self.observed else _least_variance_estimator(self.laws)

    @cached_property
    def scaled_losses(self) -> Scaled:
        return Scaled.of(self.losses)

    def bayes_response(self, weights: Sequence[Exact]) -> int:
        """σ(w): the first action of least weighted loss. Weights may be negative, or all zero.

        >>> Problem([["0.3", 0, 0], [0, "0.1", "0.2"]]).bayes_response([1, 1, 1])
        1
        """
        totals = self.weighted_losses(weights)
        return totals.index(min(totals)) + 1

    def bayes_risk(self, weights: Sequence[Exact]) -> Fraction:
        """Ψ(w), the weighted loss of σ(w)."""
        return min(self.weighted_losses(weights))

    def weighted_losses(self, weights: Sequence[Exact]) -> list[Fraction]:
        if len(weights) != self.m:
            raise InputError(f"there are {len(weights)} weights for {self.m} states")
        exact = [rational(weight, "a weight") for weight in weights]
        return [sum(map(mul, exact, row), Fraction(0)) for row in self.losses]

    def tau_squared(self, k: int = 1) -> Fraction:
        """The largest second moment of the 1-norm of the product estimator of a window."""
        squares = [sum(map(abs, row)) ** 2 for row in self.estimator]
        return Fraction(max(sum(map(mul, law, squares)) for law in self.laws)) ** k

    def covariance(self, state: int) -> Matrix:
        """V_i, the covariance of the estimator in a state."""
        errors = np.array(self.estimator, object) - (np.arange(1, self.m + 1) == state)
        return tuple(map(tuple, (errors.T * self.laws[state - 1]) @ errors))

    @cached_property
    def nondegeneracy(self) -> int | None:
        """25 or 26 if that hypothesis of the thesis holds for the estimator, or else None."""
        if self.observed:
            return None
        ranks = {_flint(self.covariance(i)).rank() for i in range(1, self.m + 1)}
        possible = compress(self.estimator, map(any, zip(*self.laws, strict=True)))
        if ranks == {self.m - 1} and all(sum(row) == 1 for row in possible):
            return 26
        return 25 if ranks == {self.m} else None

    @property
    def is_lower_boundary(self) -> bool:
        """Whether there are two states and the actions lie on the lower boundary of their hull."""
        if self.m != 2:
            return False
        steps = [(q[0] - p[0], q[1] - p[1]) for p, q in pairwise(sorted(set(self.losses)))]
        if any(right <= 0 or up >= 0 for right, up in steps):
            return False
        slopes = [up / right for right, up in steps]
        return slopes == sorted(slopes)

    def require_order(self, k: int) -> int:
        """Return k if the problem on windows of k states fits."""
        k = require_count(k, "k")
        if k > 32 or self.m**k > MAX_WINDOWS:
            raise InputError(
                f"k = {k} is too large to fit: {self.m} states make {self.m}^{k} windows, "
                f"and the limit is {MAX_WINDOWS:,}"
            )
        if not self.observed and self.signals ** (k - 1) > MAX_NOISY_CONTEXTS:
            raise InputError(
                f"k = {k} is too large to fit: noisy observations make {self.signals}^{k - 1} "
                f"contexts, and the limit is {MAX_NOISY_CONTEXTS}"
            )
        if self.tau_squared(k) > 10 ** (2 * MAX_DIGITS):
            raise InputError(
                f"the observation laws are too nearly dependent for k = {k}: τ > 1e{MAX_DIGITS}"
            )
        return k

    def read_states(self, states: Sequence[int] | Array, k: int) -> Array:
        """A presample and at least one round, counted from 0."""
        self.require_order(k)
        array = np.asarray(states)
        if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
            raise InputError(f"the states must be a sequence of whole numbers from 1 to {self.m}")
        if len(array) < k:
            raise InputError(
                f"k = {k} is too large for {len(array)} states: "
                f"the first {k - 1} are the presample, and no round is left"
            )
        if (strays := np.flatnonzero((array < 1) | (array > self.m))).size:
            raise InputError(
                f"state {array[strays[0]]}, at position {strays[0] + 1}, is unknown: "
                f"the states count from 1 to {self.m}"
            )
        return array.astype(np.int64) - 1


def window_codes(symbols: Array, base: int, k: int) -> Array:
    """Each run of k symbols as one number, whose last digit is the newest symbol."""
    codes = symbols[: len(symbols) - k + 1]
    for lag in range(1, k):
        codes = codes * base + symbols[lag : lag + len(codes)]
    return codes


def _read(rows: Iterable[Iterable[Exact]], name: str) -> Matrix:
    matrix: list[tuple[Fraction, ...]] = []
    for index, row in enumerate(rows):
        if isinstance(row, str) or not isinstance(row, Iterable):
            raise RowError(name, index, f"it must be a list of numbers, not {row!r}")
        matrix.append(tuple(rational(entry, f"each entry of the {name}") for entry in row))
        if len(matrix[-1]) != len(matrix[0]):
            cause = f"it has {len(matrix[-1])} entries, and the first has {len(matrix[0])}"
            raise RowError(name, index, cause)
        if any(max(abs(entry), entry.denominator) > 10**MAX_DIGITS for entry in matrix[-1]):
            cause = f"an entry or its denominator is above the limit of 1e{MAX_DIGITS}"
            raise RowError(name, index, cause)
    if not matrix or not matrix[0]:
        raise InputError(f"the matrix of {name} is empty")
    return tuple(matrix)


def _read_laws(rows: Iterable[Iterable[Exact]], m: int) -> Matrix:
    laws = _read(rows, "observations")
    if len(laws) != m:
        cause = f"the losses have {m} states, so {m} rows are needed, not {len(laws)}"
        raise RowError("observations", min(m, len(laws) - 1), cause)
    for index, law in enumerate(laws):
        if min(law) < 0 or sum(law) != 1:
            fault = f"{min(law)} is negative" if min(law) < 0 else f"they sum to {sum(law)}, not 1"
            hint = " (write a rounded entry as a fraction, such as 1/3)"
            near = 0 < 100 * abs(sum(law, Fraction(-1))) <= 1
            cause = f"its entries are not probabilities: {fault}{hint * near}"
            raise RowError("observations", index, cause)
    if _flint(laws).rank() < m:
        index = next(i for i in range(m) if _flint(laws[: i + 1]).rank() <= i)
        cause = "this law is linearly dependent on the others, so no unbiased estimator exists"
        raise RowError("observations", index, cause)
    return laws


def _read_estimator(rows: Iterable[Iterable[Exact]], laws: Matrix) -> Matrix:
    estimator, m = _read(rows, "estimator"), len(laws)
    if (len(estimator), len(estimator[0])) != (len(laws[0]), m):
        raise InputError(f"the estimator needs {len(laws[0])} rows of {m} entries")
    for state, mean in enumerate(np.array(laws, object) @ np.array(estimator, object)):
        if list(mean) != [state == j for j in range(m)]:
            shown = ", ".join(map(str, mean))
            raise InputError(f"the estimator is biased: in state {state + 1} its mean is ({shown})")
    return estimator


def _least_variance_estimator(laws: Matrix) -> Matrix:
    """Least squares, with each observation weighted by the inverse of its total probability."""
    shares = _flint(
        [[p / (sum(column) or 1) for p in column] for column in zip(*laws, strict=True)]
    )
    estimator = shares * (_flint(laws) * shares).inv()
    return tuple(tuple(map(to_python, row)) for row in estimator.tolist())


def _flint(rows: Sequence[Sequence[Fraction]]) -> Any:
    return fmpq_mat([[fmpq(entry.numerator, entry.denominator) for entry in row] for row in rows])
