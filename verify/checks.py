"""Ready-made checks: exact ranges, properties, numerical agreement and convergence."""

import math
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import TYPE_CHECKING, Any

from verify.claims import SEED
from verify.outcomes import Evidence, Outcome, Plot, Series, fails, holds, undecided

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Case = Mapping[str, Any]
# True, False, None for a case outside the hypotheses, or the truth with the values behind it.
Answer = bool | tuple[bool, Mapping[str, object]] | None

# A report knows the pictures of convergence studies by it.
STUDY_AXIS = "absolute error"
# Below this, an error that stops falling may be only the rounding of doubles.
_ROUNDING = 1e-13


def for_all(
    cases: Iterable[Case],
    predicate: Callable[..., Answer],
    *,
    scope: str,
    method: str = "exact arithmetic",
    evidence: Evidence = Evidence.CERTIFIED,
) -> Outcome:
    """Call `predicate(**case)` on every case. A float in a case lowers the evidence to numerical.

    >>> for_all(({"n": n} for n in range(9)), lambda n: 2**n > n, scope="n < 9").cases
    9
    """
    met = 0
    for case in cases:
        if not isinstance(case, Mapping):
            raise TypeError(f'a case is a dict of arguments, such as {{"n": 3}}, not {case!r}')
        truth, values = _read(predicate(**{name: _unbounded(x) for name, x in case.items()}))
        if evidence in (Evidence.PROOF, Evidence.CERTIFIED) and _has_float({**case, **values}):
            evidence = Evidence.NUMERICAL
        if truth is False:
            return fails(evidence, method=method, witness={**case, **values}, scope=scope)
        met += truth is True
    return holds(evidence, method=method, scope=scope, cases=met)


def for_examples(
    strategies: Mapping[str, "SearchStrategy[Any]"],
    predicate: Callable[..., Answer],
    *,
    scope: str,
    examples: int = 200,
) -> Outcome:
    """Let hypothesis search, from a fixed seed, for a failing case, and shrink the one it finds."""
    import hypothesis
    from hypothesis.strategies import fixed_dictionaries

    answers: list[tuple[Case, Answer]] = []

    class FoundError(Exception):
        pass

    @hypothesis.seed(SEED)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
    )
    @hypothesis.given(fixed_dictionaries(dict(strategies)))
    def search(case: Case) -> None:
        answers.append((case, predicate(**case)))
        if _read(answers[-1][1])[0] is False:
            raise FoundError

    try:
        with _without_harvested_constants():
            search()
    except FoundError:
        del answers[:-1]  # hypothesis ends by replaying the smallest failure
    recorded = iter([answer for _, answer in answers])
    return for_all(
        (case for case, _ in answers),
        lambda **_: next(recorded),
        scope=f"a sample (seed {SEED}) of {scope}",
        method="property search by hypothesis",
    )


def _without_harvested_constants() -> AbstractContextManager[object]:
    """Hypothesis also draws the literals of whichever modules are loaded, despite its seed."""
    from unittest.mock import patch

    from hypothesis.internal.conjecture import providers
    from hypothesis.internal.constants_ast import Constants

    return patch.multiple(providers, _get_local_constants=Constants, CONSTANTS_CACHE={})


def agree(
    cases: Iterable[Case],
    first: Callable[..., Any],
    second: Callable[..., Any],
    *,
    tolerance: float,
    method: str,
    scope: str,
    relative: bool = False,
) -> Outcome:
    """Two numerical routes give the same value on every case, within `tolerance`."""
    if not 0 <= tolerance < math.inf:
        raise ValueError(f"a tolerance must be finite and not negative, not {tolerance}")

    def close(**case: Any) -> Answer:
        one, other = first(**case), second(**case)
        allowed = tolerance * abs(other) if relative else tolerance
        if not all(abs(value) < math.inf for value in (one, other)):
            raise ArithmeticError(f"the routes gave {one} and {other} at {case}")
        return bool(abs(one - other) <= allowed), {"first route": one, "second route": other}

    method = f"{method}, {'relative ' if relative else ''}tolerance {tolerance:g}"
    return for_all(cases, close, scope=scope, method=method, evidence=Evidence.NUMERICAL)


def converges(
    error: Callable[[int], Any],
    sizes: Sequence[int],
    *,
    rate: float,
    method: str = "convergence study",
    label: str = "error",
) -> Outcome:
    """Study whether |error(n)| falls like n^-rate or faster. It is support, never proof.

    It passes if the fitted order is at least 3/4 of `rate`, and the last two sizes alone show at
    least half of it. It fails if the last two show under a quarter, unless rounding or a dip in an
    oscillating error can explain that. Otherwise it is undecided.

    >>> converges(lambda n: (1 + 1 / n) ** n - math.e, [10, 100, 1000], rate=1).status
    <Status.PASS: 'PASS'>
    """
    if len(sizes) < 3 or list(sizes) != sorted(set(sizes)) or sizes[0] < 1 or rate <= 0:
        raise ValueError("a convergence study needs a positive rate and three increasing sizes")
    errors = [abs(float(error(n))) for n in sizes]
    if not all(0 < value < math.inf for value in errors):
        return undecided(f"no order can be fitted to the errors {errors}", method=method)
    log_sizes, log_errors = ([math.log(value) for value in axis] for axis in (sizes, errors))
    fitted = -statistics.linear_regression(log_sizes, log_errors).slope
    last = -statistics.linear_regression(log_sizes[-2:], log_errors[-2:]).slope

    observed = {f"n = {n}": f"{value:.4g}" for n, value in zip(sizes, errors, strict=True)}
    guide = [errors[0] * (n / sizes[0]) ** -rate for n in sizes]
    series = Series.of(label, sizes, errors), Series.of(f"order {rate:g}", sizes, guide, "dashed")
    details: dict[str, Any] = {
        "method": method,
        "scope": f"n = {', '.join(map(str, sizes))}",
        "figures": {label: observed, f"{label}: fitted order": f"{fitted:.2f}"},
        "plots": [
            Plot(
                title=label, x_label="n", y_label=STUDY_AXIS, series=series, log_x=True, log_y=True
            )
        ],
    }
    if fitted >= 0.75 * rate and last >= 0.5 * rate:
        return holds(Evidence.NUMERICAL, **details)
    dipped = errors[-2] < errors[-1] <= 2 * guide[-1]
    if last < 0.25 * rate and errors[-1] > _ROUNDING and not dipped:
        return fails(Evidence.NUMERICAL, witness={label: observed}, **details)
    return undecided(
        f"the fitted order {fitted:.2f} neither shows nor rules out {rate:g}", **details
    )


def _read(answer: object) -> tuple[bool | None, Mapping[str, object]]:
    """Only a real boolean counts: a number or a non-empty list would be a pass by accident."""
    truth, values = answer if isinstance(answer, tuple) else (answer, {})
    if not isinstance(values, Mapping):
        raise TypeError(f"a predicate's truth may be paired only with a dict, not with {values!r}")
    if truth is None:
        return None, values
    if type(truth).__name__ not in ("bool", "BooleanTrue", "BooleanFalse"):
        raise TypeError(f"a predicate must return True, False or None, not {truth!r}")
    return bool(truth), values


def _unbounded(value: Any) -> Any:
    """numpy's integers wrap around in silence: there, 2**64 is 0."""
    return int(value) if hasattr(value, "dtype") and isinstance(value, Integral) else value


def _has_float(value: object) -> bool:
    """Whether a float of Python, numpy, sympy, mpmath or gmpy2 is in it."""
    if isinstance(value, int | str | Fraction):
        return False
    if isinstance(value, Mapping):
        return any(map(_has_float, value.values()))
    if isinstance(value, list | tuple | set | frozenset):
        return any(map(_has_float, value))
    if getattr(getattr(value, "dtype", None), "kind", "") in ("f", "c"):
        return True
    if hasattr(value, "free_symbols") and hasattr(value, "atoms"):
        return any(atom.is_Float for atom in value.atoms())
    return isinstance(value, float | complex | Decimal) or type(value).__name__ in (
        "mpf",
        "mpc",
        "mpfr",
    )
