"""The paper's closed forms, as it prints them."""

import sympy as sp
from sympy import log

from symbolic.berry.notation import Arm

tau1, tau2 = sp.symbols("τ_1 τ_2", positive=True)
INTERIOR_ATOMS = (tau1 < tau2, tau2 < 1)


def kernel(x: sp.Expr, arm: Arm) -> sp.Expr:
    """The density of a prior against its measure, before it is normalised."""
    return x**arm.successes * (1 - x) ** arm.failures


def two_point_weight(atom: sp.Expr, arm: Arm) -> sp.Expr:
    """(5) and (6)."""
    return kernel(atom, arm) / (kernel(tau1, arm) + kernel(tau2, arm))


def two_point_mean(arm: Arm) -> sp.Expr:
    """(7) and (8)."""
    return (kernel(tau1, arm.won) + kernel(tau2, arm.won)) / (kernel(tau1, arm) + kernel(tau2, arm))


LOG_ODDS_RATIO = log(tau2) - log(tau1) + log(1 - tau1) - log(1 - tau2)
C_TAU = (log(1 - tau2) - log(1 - tau1)) / LOG_ODDS_RATIO
