"""From a lemma of the proof kit to a claim, whose dependencies and controls come from the proof."""

import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

import sympy as sp

from symbolic.proofs import Fact, Lemma, omissions, prove, prove_without
from symbolic.proofs.checking import Omission, claims_cited, own_facts
from symbolic.proofs.terms import evaluate, ranges
from verify.checks import for_all
from verify.claims import SEED, Claim, Place, claim
from verify.outcomes import Finding, Outcome, Status, as_outcome, cross_checked, undecided

Guard = Callable[[Fact], Finding]

_DRAWS_PER_CASE = 400


def proof_claim(
    lemma: Lemma,
    text: str,
    place: Place | str = "",
    *,
    guard: Guard | None = None,
    cross_check: Callable[[], Finding] | None = None,
    **details: Any,
) -> Claim:
    """The claim, with the lemma's id, that `text` states and the lemma's proof establishes.

    A gap in the proof leaves the claim UNDECIDED, since the statement may still be true.

    Args:
        guard: Tests a fact on concrete cases, as a `Model` does. It gets the lemma and each
            assumption and unnamed lemma of its proof. A counterexample makes the claim an ERROR
            if the proof went through. If not, a counterexample to the lemma makes it a FAIL.
        cross_check: Any other independent check that must agree.
        details: `given`, `note`, `tags`, `seconds` and `full={"guard": ...}`, as for `claim`.
    """
    if not lemma.id:
        raise ValueError(f"the lemma {lemma.name} needs an id to become a claim")

    def check(without: Omission | None = None, guard: Guard | None = guard) -> Finding:
        if without:
            return prove_without(without)
        outcome = as_outcome(prove(lemma))
        if outcome.status is not Status.PASS:
            tested = as_outcome(guard(lemma)) if guard else outcome
            return tested if tested.status is Status.FAIL else outcome
        if guard:
            outcome = cross_checked(outcome, *map(guard, own_facts(lemma)))
        return cross_checked(outcome, cross_check()) if cross_check else outcome

    check.__doc__ = text
    controls = {name: {"without": omission} for name, omission in omissions(lemma).items()}
    return claim(lemma.id, place, uses=claims_cited(lemma), controls=controls, **details)(check)


class UndefinedError(Exception):
    """Raised by the meaning of an unknown function at a point where it has none."""


@dataclass(frozen=True)
class Model:
    """What the unknown functions stand for. As a guard, it tests a fact on seeded cases.

    `draw` gives a value to every variable. Points that miss the fact's hypotheses do not count.
    """

    meaning: Mapping[Any, Callable[..., Any]]
    draw: Callable[[random.Random, list[sp.Symbol]], Mapping[sp.Symbol, Any]]
    scope: str
    cases: int = 50

    def __call__(self, fact: Fact) -> Outcome:
        tested = list(islice(self._truths(fact), self.cases))
        if len(tested) < self.cases and all(truth for _, truth in tested):
            return undecided(f"only {len(tested)} cases met the hypotheses of {fact.name}")
        truths = (truth for _, truth in tested)
        return for_all(
            ({"fact": fact.name, **case} for case, _ in tested),
            lambda **_: next(truths),
            scope=f"{self.cases} seeded cases of each {type(fact).__name__.lower()} ({self.scope})",
            method="exact evaluation",
        )

    def _truths(self, fact: Fact) -> Iterator[tuple[dict[str, Any], bool]]:
        generator, variables = random.Random(SEED), fact.variables
        # A stand-in without assumptions keeps sympy from settling a variable's range at once.
        plain = {variable: sp.Dummy() for variable in variables}
        in_range = [meets(plain[variable]) for variable in variables for meets in ranges(variable)]
        for _ in range(self.cases * _DRAWS_PER_CASE):
            point = self.draw(generator, variables)
            values = {v: Fraction(x) if isinstance(x := point[v], int) else x for v in variables}
            known = {**self.meaning, **values, **{plain[v]: x for v, x in values.items()}}
            try:
                if all(evaluate(condition, known) for condition in (*in_range, *fact.given)):
                    yield {str(v): x for v, x in values.items()}, evaluate(fact.conclusion, known)
            except UndefinedError:
                continue
