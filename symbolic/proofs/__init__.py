"""A small proof kit: lemmas proved by cases and induction from instances of other facts."""

from symbolic.proofs.checking import Gap, omissions, prove, prove_without
from symbolic.proofs.facts import HYPOTHESIS, Assumption, Case, Fact, Lemma
from symbolic.proofs.terms import UnknownRelation, unknown_function

__all__ = [
    "HYPOTHESIS",
    "Assumption",
    "Case",
    "Fact",
    "Gap",
    "Lemma",
    "UnknownRelation",
    "omissions",
    "prove",
    "prove_without",
    "unknown_function",
]
