"""Convergence studies that notice a limit which is only slightly off.

An error that has a sign falls faster, for a while, towards a wrong limit on the same side. So a
fitted order cannot support such a limit by itself, and these studies also extrapolate.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from numeric.strategic.lattice import Array
from verify.checks import converges
from verify.outcomes import Evidence, Outcome, Status, fails

Error = Callable[[int], float]

SIZES, FULL_SIZES = (25, 100, 400), (25, 100, 400, 1600)
LATTICE = "the lattice law, in doubles"


def mean_under(law: Any, function: Callable[[Array], Array], centre: float) -> float:
    """E φ(η) for a φ or an η that lives within 12 of the corner, by Gauss–Legendre quadrature."""
    nodes, weights = np.polynomial.legendre.leggauss(80)
    sides = (centre + side * 6 * (nodes + 1) for side in (-1, 1))
    return float(sum(6 * weights @ (function(y) * law.pdf(y)) for y in sides))


def study(
    error: Error, sizes: Sequence[int], label: str, model: str, method: str = LATTICE
) -> Outcome:
    """A study at the rate n^−1/2, for a distance or for an error that falls far faster."""
    found = converges(error, sizes, rate=0.5, label=label, method=method)
    return found.adding(scope=f"{found.scope} for {model}")


def extrapolated(
    error: Error,
    sizes: Sequence[int],
    label: str,
    model: str,
    method: str = LATTICE,
    *,
    terms: int = 1,
) -> Outcome:
    """The same for a signed error, which is a series in 1/√n."""
    error = cache(error)  # the extrapolation reads the last sizes again
    found = study(error, sizes, label, model, method)
    return _with_limit(found, error, sizes[-1 - terms :], label, 0.5)


def rate_study(error: Error, sizes: Sequence[int], label: str, method: str) -> Outcome:
    """For −log ν_n/n less a positive rate: (log n)/(2n) + O(1/n), as in Bahadur and Rao's theorem.

    Over these sizes (log n)/n falls like n^−0.8.
    """
    error = cache(error)
    found = converges(error, sizes, rate=0.8, label=label, method=method)
    return _with_limit(found, lambda n: error(n) - math.log(n) / (2 * n), sizes[-2:], label, 1)


def _with_limit(
    found: Outcome, error: Error, sizes: Sequence[int], label: str, order: float
) -> Outcome:
    """Add Richardson's extrapolation: the polynomial in n^−order through the errors, at n = ∞."""
    if found.status is Status.FAIL:
        return found
    rest = sum(
        error(n) * math.prod(1 / (1 - (m / n) ** order) for m in sizes if m != n) for n in sizes
    )
    method = f"{found.method}; extrapolation to n = ∞, which must leave less than 1/n"
    figures = {f"{label}: extrapolated": f"{rest:.2g}"}
    if not abs(rest) < 1 / sizes[-1]:
        return fails(Evidence.NUMERICAL, method=method, scope=found.scope, witness=figures)
    return found.adding(method=method, figures=found.figures | figures)
