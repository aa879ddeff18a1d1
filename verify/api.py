"""All that a file of claims needs. A prover, and with it sympy, is imported on first use."""

import importlib
from typing import TYPE_CHECKING, Any

from verify.checks import agree, converges, for_all, for_examples
from verify.claims import Claim, Erratum, Fault, Paper, claim
from verify.outcomes import (
    Evidence,
    Outcome,
    Plot,
    Series,
    Status,
    as_outcome,
    cross_checked,
    fails,
    holds,
    unchecked,
    undecided,
)
from verify.results import Audit, Result, read_audit

if TYPE_CHECKING:
    from symbolic.bisection import prove_on_box
    from symbolic.identity import prove_equal
    from symbolic.proofs import (
        HYPOTHESIS,
        Assumption,
        Case,
        Lemma,
        UnknownRelation,
        prove,
        unknown_function,
    )
    from symbolic.smt import prove_holds
    from verify.proofs import Model, UndefinedError, proof_claim
    from verify.reports.comparison import compare
    from verify.reports.formats import render, write_reports
    from verify.runner import audit, audit_here

__all__ = [
    "HYPOTHESIS",
    "Assumption",
    "Audit",
    "Case",
    "Claim",
    "Erratum",
    "Evidence",
    "Fault",
    "Lemma",
    "Model",
    "Outcome",
    "Paper",
    "Plot",
    "Result",
    "Series",
    "Status",
    "UndefinedError",
    "UnknownRelation",
    "agree",
    "as_outcome",
    "audit",
    "audit_here",
    "claim",
    "compare",
    "converges",
    "cross_checked",
    "fails",
    "for_all",
    "for_examples",
    "holds",
    "proof_claim",
    "prove",
    "prove_equal",
    "prove_holds",
    "prove_on_box",
    "read_audit",
    "render",
    "unchecked",
    "undecided",
    "unknown_function",
    "write_reports",
]

_ON_FIRST_USE = {
    "symbolic.bisection": ["prove_on_box"],
    "symbolic.identity": ["prove_equal"],
    "symbolic.proofs": [
        *("HYPOTHESIS", "Assumption", "Case", "Lemma"),
        *("UnknownRelation", "prove", "unknown_function"),
    ],
    "symbolic.smt": ["prove_holds"],
    "verify.proofs": ["Model", "UndefinedError", "proof_claim"],
    "verify.reports.comparison": ["compare"],
    "verify.reports.formats": ["render", "write_reports"],
    "verify.runner": ["audit", "audit_here"],
}


def __getattr__(name: str) -> Any:
    for module, names in _ON_FIRST_USE.items():
        if name in names:
            return getattr(importlib.import_module(module), name)
    raise AttributeError(f"verify.api has no {name}")
