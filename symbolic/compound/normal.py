"""The normal densities and bounds of Lemmas A1 and A2, and of (35) and (36)."""

import sympy as sp

x = sp.Symbol("x", real=True)
a, d, q, r = sp.symbols("a d q r", positive=True)


def density(at: sp.Expr, mean: sp.Expr = 0, variance: sp.Expr = 1) -> sp.Expr:
    return sp.exp(-((at - mean) ** 2) / (2 * variance)) / sp.sqrt(2 * sp.pi * variance)


def distribution(at: sp.Expr) -> sp.Expr:
    return (1 + sp.erf(at / sp.sqrt(2))) / 2


def log_affinity(rank: sp.Expr, scale: sp.Expr, squared_shift: sp.Expr) -> sp.Expr:
    """(A-14): the logarithm of ∫√(f₁f₂), for N(0, I) and N(shift, scale²·I)."""
    return -rank * sp.log((scale + 1 / scale) / 2) / 2 - squared_shift / (4 * (1 + scale**2))


def distance_bound(rank: sp.Expr, scale: sp.Expr, squared_shift: sp.Expr) -> sp.Expr:
    """Lemma A1's bound on the L1 distance between those two laws."""
    spread = rank * sp.log((scale + 1 / scale) / 2)
    return 2 * sp.sqrt(spread + squared_shift / (2 * (1 + scale**2)))
