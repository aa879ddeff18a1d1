"""What proofs are made of: facts, their instances, and cases.

Facts are immutable and cite only facts that already exist, so no proof can rest on itself except
through HYPOTHESIS, whose use is checked to be well founded.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import sympy as sp

from symbolic.proofs.terms import require_in_language
from symbolic.reading import read_hypotheses, read_statement, require_exact_reals


def _term(value: Any) -> sp.Basic:
    term = sp.sympify(value, strict=True)
    require_in_language(term)
    return term


@dataclass(frozen=True, eq=False)
class Instance:
    """A fact, or with None the induction hypothesis, at particular values of its variables."""

    fact: "Fact | None"
    values: tuple[tuple[sp.Symbol, sp.Expr], ...] = ()

    def at(self, values: Mapping[Any, Any]) -> "Instance":
        """Variables that are left out stand for themselves. A tuple of them takes a tuple."""
        pairs = dict(self.values)
        for variables, terms in values.items():
            grouped = isinstance(variables, tuple)
            for variable, term in (
                zip(variables, terms, strict=True) if grouped else [(variables, terms)]
            ):
                pairs[variable] = _term(term)
                if not isinstance(pairs[variable], sp.Expr):
                    raise TypeError(f"{variable} stands for a number, and {term} is not one")
        return Instance(self.fact, tuple(pair for pair in pairs.items() if pair[0] != pair[1]))


HYPOTHESIS = Instance(None)


@dataclass(frozen=True, eq=False)
class Fact:
    """`conclusion` holds for all values of the variables that meet `given`.

    `id` names the claim that establishes the fact, if it has one of its own.
    """

    name: str
    conclusion: sp.Basic
    given: Sequence[sp.Basic] = ()
    _: KW_ONLY
    id: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "conclusion", _term(read_statement(self.conclusion)))
        object.__setattr__(self, "given", tuple(map(_term, read_hypotheses(self.given))))
        require_exact_reals(*self.variables)

    @cached_property
    def variables(self) -> list[sp.Symbol]:
        return sorted(sp.Tuple(self.conclusion, *self.given).free_symbols, key=sp.default_sort_key)

    def at(self, values: Mapping[Any, Any]) -> Instance:
        return Instance(self).at(values)

    def cites(self) -> list["Fact"]:
        return []

    def ancestry(self) -> list["Fact"]:
        """This fact and all that it rests on, each after what it cites."""
        found: dict[Fact, None] = {}

        def visit(fact: Fact) -> None:
            if fact not in found:
                for cited in fact.cites():
                    visit(cited)
                found[fact] = None

        visit(self)
        return list(found)


@dataclass(frozen=True, eq=False)
class Assumption(Fact):
    """A definition, or a step outside the kit. Proofs that cite it list `because` as trusted."""

    _: KW_ONLY
    because: str


@dataclass(frozen=True, eq=False, init=False)
class Case:
    """Where `when` holds, the conclusion follows from these instances, taken in order."""

    when: sp.Basic
    instances: tuple[Instance, ...]

    def __init__(self, when: sp.Basic, *cited: Fact | Instance) -> None:
        instances = tuple(item if isinstance(item, Instance) else item.at({}) for item in cited)
        object.__setattr__(self, "when", _term(read_statement(when)))
        object.__setattr__(self, "instances", instances)


@dataclass(frozen=True, eq=False)
class Lemma(Fact):
    """A fact with its proof: a list of cases, or of the facts and instances that it follows from.

    With `induction_on`, the proof may cite HYPOTHESIS wherever that term is a smaller natural
    number.
    """

    _: KW_ONLY
    proof: Sequence[Any] = ()
    induction_on: sp.Expr | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        by_cases = [isinstance(step, Case) for step in self.proof]
        if any(by_cases) and not all(by_cases):
            raise TypeError(f"the proof of {self.name} mixes cases with instances")
        cases = tuple(self.proof) if any(by_cases) else (Case(sp.true, *self.proof),)
        object.__setattr__(self, "proof", cases)
        rank = () if self.induction_on is None else _term(self.induction_on).free_symbols
        if {*rank} - {*self.variables}:
            raise ValueError(f"{self.name} does not speak of {self.induction_on}")
        for instance in self._instances():
            if instance.fact is None and self.induction_on is None:
                raise ValueError(f"{self.name} cites the hypothesis, so it needs induction_on")
            if instance.fact and not isinstance(instance.fact, Assumption | Lemma):
                raise TypeError(f"{instance.fact.name} is neither proved nor an Assumption")
            fact = instance.fact or self
            if strangers := {variable for variable, _ in instance.values} - {*fact.variables}:
                raise ValueError(f"{fact.name} has no variable {min(map(str, strangers))}")

    def _instances(self) -> Iterator[Instance]:
        return (instance for case in self.proof for instance in case.instances)

    def cites(self) -> list[Fact]:
        return list(dict.fromkeys(each.fact for each in self._instances() if each.fact))
