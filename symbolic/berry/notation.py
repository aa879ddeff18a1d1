"""The paper's notation. A trailing p stands for a prime: rp is r′, and sp_ is s′.

A variable such as μ names a measure. The mean is extended by ½ to exponents that give no prior,
so that W and Δ are defined everywhere. That changes nothing at a real prior, from which such
exponents are reached only with probability 0.
"""

from typing import Any, NamedTuple

import sympy as sp

from symbolic.proofs import UnknownRelation, unknown_function


class Arm(NamedTuple):
    """The prior proportional to x^successes (1-x)^failures d measure(x)."""

    successes: sp.Expr
    failures: sp.Expr
    measure: sp.Expr

    def shifted(self, successes: Any, failures: Any) -> "Arm":
        return Arm(self.successes + successes, self.failures + failures, self.measure)

    def tilted(self, theta: Any) -> "Arm":
        """With θ of its failures counted as successes, as in Lemma 1."""
        return self.shifted(theta, -theta)

    def on(self, measure: sp.Expr) -> "Arm":
        return self._replace(measure=measure)

    @property
    def won(self) -> "Arm":
        return self.shifted(1, 0)

    @property
    def lost(self) -> "Arm":
        return self.shifted(0, 1)

    @property
    def observations(self) -> sp.Expr:
        return self.successes + self.failures


N = sp.Symbol("N", integer=True)
r, rp, l, lp, s, sp_, k, kp = sp.symbols("r r′ l l′ s s′ k k′", real=True)
mu, nu, kappa, tau = sp.symbols("μ ν κ τ", real=True)
theta, phi, m, n = sp.symbols("θ φ m n", real=True)

R, L = Arm(r, rp, mu), Arm(l, lp, nu)
# Other priors for the right and for the left arm, to compare R and L with.
R2, L2 = Arm(s, sp_, mu), Arm(k, kp, nu)


def _of_horizon_and_arms(name: str, latex: str) -> Any:
    arguments = "_{{{0}}}({1}, {2}, {3}; {4}, {5}, {6})"
    return unknown_function(name, name + arguments, latex + arguments)


WORTH = _of_horizon_and_arms("W", "W")
WORTH_RIGHT = _of_horizon_and_arms("Wᴿ", "W^R")
WORTH_LEFT = _of_horizon_and_arms("Wᴸ", "W^L")
DELTA = _of_horizon_and_arms("Δ", r"\Delta")
MEAN = unknown_function("E", "E({}, {}, {})", "E({}, {}, {})")
VARIANCE = unknown_function("Var", "Var({}, {}, {})", r"\operatorname{{Var}}({}, {}, {})")
BETA = unknown_function("β", "β", r"\beta")
SLOPE = unknown_function("C", "C_{}", "C_{{{}}}")

# The measure has mass inside (0, 1), and the exponents lie in its possibility region.
POSSIBLE = UnknownRelation("possible", latex=r"\operatorname{{possible}}({}, {}, {})")
# Both are possible, and the first dominates the second in likelihood ratio.
DOMINATES = UnknownRelation(
    "dominates", "({}, {}, {}) ≽ ({}, {}, {})", r"({}, {}, {}) \succeq ({}, {}, {})"
)
# The measure puts ½ on each of two points with 0 < τ₁ < τ₂ < 1.
TWO_POINT = UnknownRelation("TwoPoint", latex=r"\operatorname{{TwoPoint}}({})")
# The paper's Statement, the conjecture for equal means, holds at this horizon for this measure.
STATEMENT = UnknownRelation("Statement", "Statement_{{{}}}({})", r"\mathrm{{Statement}}_{{{}}}({})")


def delta(horizon: Any, right: Arm, left: Arm) -> sp.Expr:
    return DELTA(horizon, *right, *left)


def mean(arm: Arm) -> sp.Expr:
    return MEAN(*arm)


def possible(arm: Arm) -> sp.Basic:
    return POSSIBLE(*arm)


def dominates(higher: Arm, lower: Arm) -> sp.Basic:
    return DOMINATES(*higher, *lower)


def plus(value: sp.Expr) -> sp.Expr:
    return sp.Max(0, value, evaluate=False)


def minus(value: sp.Expr) -> sp.Expr:
    """The paper's Δ⁻, which is never positive."""
    return sp.Min(0, value, evaluate=False)
