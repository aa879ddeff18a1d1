"""All that must be shown for a proof to be valid. The kit's soundness rests on this file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import sympy as sp

from symbolic.domains import is_integer
from symbolic.proofs.facts import Instance, Lemma
from symbolic.proofs.terms import denominators, ranges, substitute

CONCLUSION = "the conclusion"


@dataclass(frozen=True)
class Line:
    """A statement that later lines may use. With a `duty`, it must first be shown."""

    statement: sp.Basic
    duty: str = ""


def coverage(lemma: Lemma, given: Sequence[sp.Basic]) -> list[Line]:
    """The cases leave nothing out."""
    somewhere = sp.Or(*(case.when for case in lemma.proof))
    lines = [line for condition in given for line in _state(condition, {})]
    return lines + list(_state(somewhere, {}, "the cases cover the hypotheses"))


def argument(
    lemma: Lemma, given: tuple[sp.Basic, ...], when: sp.Basic, instances: Sequence[Instance]
) -> list[Line]:
    """One case, from its hypotheses to the conclusion."""
    fixed = fixed_by(when)
    lines = [Line(sp.Eq(*pair, evaluate=False)) for pair in fixed.items()]
    for condition in (*given, when):
        lines += _state(condition, fixed)
    for instance in instances:
        lines += citation(lemma, given, when, instance)
    return lines + list(_state(lemma.conclusion, fixed, CONCLUSION))


def fixed_by(when: sp.Basic) -> dict[sp.Symbol, sp.Expr]:
    """A case such as N = 1 is carried out with 1 in place of N."""
    equations = (part for part in sp.And.make_args(when) if isinstance(part, sp.Eq))
    return {each.lhs: each.rhs for each in equations if each.lhs.is_Symbol and each.rhs.is_Number}


@cache
def citation(
    lemma: Lemma, given: tuple[sp.Basic, ...], when: sp.Basic, instance: Instance
) -> tuple[Line, ...]:
    """What an instance must meet, and last what it gives, when the lemma assumes `given`."""
    fact, fixed = instance.fact or lemma, fixed_by(when)
    name = fact.name if instance.fact else "the induction hypothesis"
    chosen = {variable: variable for variable in fact.variables} | dict(instance.values)

    def lines() -> Iterator[Line]:
        for value in chosen.values():
            yield from _defined(value, fixed)
        values = {variable: substitute(value, fixed) for variable, value in chosen.items()}
        for variable, value in values.items():
            for condition in ranges(variable):
                yield Line(condition(value), f"the range of {variable} in {name}")
        if instance.fact is None:
            yield from _defined(lemma.induction_on, fixed)
            yield from _defined(lemma.induction_on, values)
            here, there = (substitute(lemma.induction_on, at) for at in (fixed, values))
            for condition in (is_integer(there), there >= 0, there < here):
                yield Line(condition, "the induction is well founded")
        for condition in fact.given if instance.fact else given:
            yield from _state(condition, values, f"the premise of {name}")
        yield from _state(fact.conclusion, values)

    return _until_false(lines())


def _state(
    statement: sp.Basic, values: Mapping[sp.Symbol, sp.Expr], duty: str = ""
) -> tuple[Line, ...]:
    def lines() -> Iterator[Line]:
        yield from _defined(statement, values)
        yield Line(substitute(statement, values), duty)

    return _until_false(lines())


def _defined(term: sp.Basic, values: Mapping[sp.Symbol, sp.Expr]) -> Iterator[Line]:
    for denominator in denominators(term):
        yield Line(sp.Ne(substitute(denominator, values), 0), "no division by zero")


def _until_false(lines: Iterable[Line]) -> tuple[Line, ...]:
    """What follows a duty that is plainly false may divide by zero, so it is never built."""
    kept = []
    for line in lines:
        kept.append(line)
        if line.duty and line.statement is sp.false:
            break
    return tuple(kept)
