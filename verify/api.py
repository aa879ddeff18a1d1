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
    from symbolic.smt import prove_holds
    from verify.proofs import proof_claim
    from verify.reports.comparison import compare
    from verify.reports.formats import render, write_reports
    from verify.runner import audit, audit_here

__all__ = [
    "Audit",
    "Claim",
    "Erratum",
    "Evidence",
    "Fault",
    "Outcome",
    "Paper",
    "Plot",
    "Result",
    "Series",
    "Status",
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
    "prove_equal",
    "prove_holds",
    "prove_on_box",
    "read_audit",
    "render",
    "unchecked",
    "undecided",
    "write_reports",
]

_ON_FIRST_USE = {
    "audit": "verify.runner",
    "audit_here": "verify.runner",
    "compare": "verify.reports.comparison",
    "proof_claim": "verify.proofs",
    "prove_equal": "symbolic.identity",
    "prove_holds": "symbolic.smt",
    "prove_on_box": "symbolic.bisection",
    "render": "verify.reports.formats",
    "write_reports": "verify.reports.formats",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"verify.api has no {name}")
    return getattr(importlib.import_module(_ON_FIRST_USE[name]), name)
