"""What a prover returns. No verdict has a truth value, so none can be mistaken for a pass."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NoReturn

import sympy as sp


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """`formulas` is LaTeX of the very objects that were checked; `steps` is plain text."""

    method: str
    formulas: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict has three values: test it with isinstance(verdict, Proved)")


@dataclass(frozen=True, kw_only=True)
class Proved(Verdict):
    trusts: tuple[str, ...]
    scope: str = "all parameters"


@dataclass(frozen=True, kw_only=True)
class Refuted(Verdict):
    witness: Mapping[str, object]


@dataclass(frozen=True, kw_only=True)
class Unsettled(Verdict):
    reason: str


def point_text(witness: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in witness.items())


def conditional_latex(conclusion: sp.Basic, given: tuple[sp.Basic, ...]) -> str:
    """A conclusion with its hypotheses, as LaTeX."""
    conditions = r",\; ".join(sp.latex(condition) for condition in given)
    return str(sp.latex(conclusion)) + (rf"\quad\text{{for }} {conditions}" if given else "")
