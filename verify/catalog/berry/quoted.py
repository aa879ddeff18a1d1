"""Theorem 1 and Remark 1, which the paper quotes from Berry and does not need in full."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import Any

from numeric.berry.priors import Measure, Prior
from verify.catalog import BERRY
from verify.catalog.berry.meaning import (
    EDGES,
    INTERIOR,
    exact_delta,
    finite_measures,
    prior_or_none,
)
from verify.checks import Answer, for_all, for_examples
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Finding

_TWO_INSIDE = ["μ has at least two points of support inside (0, 1)"]
_AS_QUOTED = "The verdict is on this paper's wording, not on Berry's own."

# Whether the change in Δ fits the changes in the mean after N − 1 successes and N − 1 failures.
Rule = Callable[[Any, Any, Any], bool | None]


def _weakly(change: Any, after_successes: Any, after_failures: Any) -> bool | None:
    if after_successes < 0 < after_failures:
        return None
    return bool((after_successes < 0 or change >= 0) and (after_failures > 0 or change <= 0))


def _strictly(
    change: Any, after_successes: Any, after_failures: Any, sign: int = -1
) -> bool | None:
    if after_successes <= 0 <= after_failures:
        return None
    return bool((after_successes <= 0 or change > 0) and (after_failures >= 0 or sign * change > 0))


def _obeys(
    rule: Rule, ahead: bool, N: int, measure: Measure, right: Any, shift: Any, left: Any
) -> Answer:
    before, other = prior_or_none(*right, measure), prior_or_none(*left, measure)
    if not (before and other):
        return None
    after, run = before.after(*shift), N - 1 if ahead else 0
    deltas = {"Δ before": exact_delta(N, before, other), "Δ after": exact_delta(N, after, other)}
    means = [
        _mean_after(after, *seen) - _mean_after(before, *seen) for seen in ((run, 0), (0, run))
    ]
    truth = rule(deltas["Δ after"] - deltas["Δ before"], *means)
    return None if truth is None else (truth, deltas)


@cache
def _mean_after(prior: Prior, successes: int, failures: int) -> Any:
    return prior.after(successes, failures).mean


def _on_grid(rule: Rule, measures: Sequence[Measure], longest: int, ahead: bool = True) -> Finding:
    def cases() -> Iterator[dict[str, Any]]:
        rights, shifts = [(0, 0), (1, 1), (2, 1)], [(0, 1), (1, 0), (1, 1), (3, 1), (1, 3)]
        for case in product(range(1, longest + 1), measures, rights, shifts, [(0, 0), (1, 1)]):
            yield dict(zip(("N", "measure", "right", "shift", "left"), case, strict=True))

    scope = f"N ≤ {longest}, small whole exponents, μ = {' or '.join(map(str, measures))}"
    return for_all(cases(), partial(_obeys, rule, ahead), scope=scope)


def _on_samples(rule: Rule, longest: int, examples: int) -> Finding:
    from hypothesis import strategies as st

    pairs = st.tuples(st.integers(0, 6), st.integers(0, 6))
    return for_examples(
        {"N": st.integers(1, longest), "measure": finite_measures()}
        | dict.fromkeys(("right", "shift", "left"), pairs),
        partial(_obeys, rule, True),
        scope=f"measures with 2 to 6 atoms, exponents and shifts up to 6, N ≤ {longest}",
        examples=examples,
    )


@claim(
    "berry.theorem-1-as-printed",
    BERRY.at("Theorem 1, Remark 2"),
    erratum=Erratum(
        fault=Fault.MISSING_HYPOTHESIS,
        correction="berry.theorem-1",
        consequence="None: the paper shifts only one exponent at a time, in the direction that "
        "berry.monotone-right proves.",
    ),
    note=_AS_QUOTED,
)
def theorem_1_as_printed() -> Finding:
    """For every measure, adding δ, δ′ ≥ 0 to r, r′ does not lower Δ_N if it does not lower
    E(r+N−1, r′), and does not raise Δ_N if it does not raise E(r, r′+N−1)."""
    return _on_grid(_weakly, EDGES, 2)


@claim(
    "berry.theorem-1",
    BERRY.at("Theorem 1, Remark 2"),
    given=_TWO_INSIDE,
    uses=["berry.swapped-arms"],
    controls={"the test without N − 1": {"ahead": False}},
    full={"longest": 7, "examples": 3000},
)
def theorem_1(ahead: bool = True, longest: int = 3, examples: int = 60) -> Iterator[Finding]:
    """Adding δ, δ′ ≥ 0 to r, r′ does not lower Δ_N if it does not lower E(r+N−1, r′), and does not
    raise Δ_N if it does not raise E(r, r′+N−1). Swapping the arms gives Remark 2."""
    yield _on_grid(_weakly, INTERIOR, longest, ahead)
    yield _on_samples(_weakly, longest + 1, examples)


@claim(
    "berry.remark-1-as-printed",
    BERRY.at("Remark 1"),
    erratum=Erratum(
        fault=Fault.SLIP,
        correction="berry.remark-1",
        consequence="None: read “decrease” in the second case. The remark is not used.",
    ),
    note=_AS_QUOTED,
)
def remark_1_as_printed() -> Finding:
    """A strict rise of E(r+N−1, r′), or a strict fall of E(r, r′+N−1), strictly raises Δ_N."""
    return _on_grid(partial(_strictly, sign=1), INTERIOR, 1)


@claim(
    "berry.remark-1",
    BERRY.at("Remark 1"),
    given=[*_TWO_INSIDE, "the change comes from adding δ, δ′ ≥ 0 to r, r′"],
    controls={"the test without N − 1": {"ahead": False}},
    full={"longest": 7, "examples": 3000},
)
def remark_1(ahead: bool = True, longest: int = 3, examples: int = 60) -> Iterator[Finding]:
    """A strict rise of E(r+N−1, r′) strictly raises Δ_N, and a strict fall of E(r, r′+N−1)
    strictly lowers it."""
    yield _on_grid(_strictly, INTERIOR, longest, ahead)
    yield _on_samples(_strictly, longest + 1, examples)
