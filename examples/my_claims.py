"""Claims about Bernoulli bandits, one of them false: `banditproof verify my_claims.py`."""

import math
from fractions import Fraction

import sympy as sp
from hypothesis import strategies as st

from verify.api import (
    claim,
    converges,
    for_all,
    for_examples,
    prove_equal,
    prove_holds,
    prove_on_box,
)

a, b = sp.symbols("a b", positive=True)
p, t = sp.symbols("p t", real=True)


def advantage(a, b, p):
    """With two pulls left, the gain from trying a Beta(a, b) arm before an arm of known rate p."""
    mean, after_success, after_failure = a / (a + b), (a + 1) / (a + b + 1), a / (a + b + 1)
    unknown_first = mean + mean * sp.Max(after_success, p) + (1 - mean) * sp.Max(after_failure, p)
    return unknown_first - (p + sp.Max(mean, p))


@claim("explore", controls={"the hypothesis dropped": {"given": []}})
def explore(given=(a / (a + b) >= p,)):
    """With two pulls left, if the unknown arm has the better mean, it is best to pull it first."""
    return prove_holds(advantage(a, b, p) >= 0, given=given)


@claim("greedy")
def greedy():
    """With two pulls left, if the known arm has the better mean, it is best to pull it first."""

    def known_arm_is_best(a, b, percent):
        a, b, p = sp.Integer(a), sp.Integer(b), sp.Rational(percent, 100)
        if a / (a + b) >= p:
            return None
        return advantage(a, b, p) <= 0, {"advantage": advantage(a, b, p)}

    priors = {"a": st.integers(1, 3), "b": st.integers(1, 3), "percent": st.integers(0, 100)}
    return for_examples(priors, known_arm_is_best, scope="a, b ≤ 3 and p in whole percent")


@claim("martingale", controls={"the two updates swapped": {"gain": 0}})
def martingale(gain=1):
    """One pull of a Beta(a, b) arm leaves the expected posterior mean unchanged."""
    after = (a * (a + gain) + b * (a + 1 - gain)) / ((a + b) * (a + b + 1))
    return prove_equal(after, a / (a + b))


@claim("hoeffding", controls=[{"divisor": 9}])
def hoeffding(divisor=8):
    """Hoeffding's lemma for a fair coin X: E exp(t(X − 1/2)) ≤ exp(t²/8), for 0 ≤ t ≤ 4."""
    return prove_on_box(sp.cosh(t / 2) <= sp.exp(t**2 / divisor), {t: (0, 4)})


def tie(n):
    return Fraction(math.comb(2 * n, n), 4**n)


@claim("tie-bound", controls=[{"slope": 4}], full={"most": 2000})
def tie_bound(slope=3, most=500):
    """The chance of exactly n successes in 2n pulls of a fair arm is at most 1/√(3n + 1)."""
    cases = ({"n": n} for n in range(1, most + 1))
    return for_all(cases, lambda n: tie(n) ** 2 * (slope * n + 1) <= 1, scope=f"1 ≤ n ≤ {most}")


@claim("tie-limit", controls=[{"limit": 0.5}])
def tie_limit(limit=math.pi**-0.5):
    """That chance, times √n, tends to 1/√π at the rate 1/n."""
    return converges(lambda n: tie(n) * math.sqrt(n) - limit, [10, 100, 1000], rate=1)
