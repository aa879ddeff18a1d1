"""The general provers beside sympy's `equals`, on identities from the catalog."""

import sympy as sp
from timing import best_of, report

from symbolic.bisection import prove_on_box
from symbolic.identity import prove_equal
from symbolic.strategic.diffusion import transition
from symbolic.strategic.distribution import density, normal_pdf

x, y, alpha = sp.symbols("x y alpha", real=True)
u, r, tau = sp.symbols("u r tau", positive=True)


def identities():
    q = transition(tau, r, u, alpha, 0).doit()
    h = sp.exp(-2 * alpha * u) * density(u, alpha, 0, 0).doit().diff(u)
    yield "shape of the density", h.diff(u), normal_pdf(u + alpha).doit() * (u**2 - alpha * u - 1)
    yield "forward equation", q.diff(tau), q.diff(u, 2) / 2 - alpha * q.diff(u)
    yield "the same, false", q.diff(tau), q.diff(u, 2) / 2 + alpha * q.diff(u)
    yield "absolute values", abs(abs(x) - abs(y)), sp.Min(abs(x - y), abs(x + y))


def inequalities():
    tenths = sp.Rational(1, 10), sp.Rational(9, 10)
    entropy = x * sp.log(3 * x) + (1 - x) * sp.log(3 * (1 - x) / 2)
    yield "cosh x ≤ exp(x²/2)", sp.cosh(x) <= sp.exp(x**2 / 2), {x: (-20, 20)}
    yield "Pinsker at q = 1/3", entropy >= 2 * (x - sp.Rational(1, 3)) ** 2, {x: tenths}
    yield "sin xy ≤ xy", sp.sin(x * y) <= x * y, {x: (0, 2), y: (0, 2)}


def uncached(job, *arguments):
    def run():
        sp.core.cache.clear_cache()
        return job(*arguments)

    return best_of(3, run)


def answer(timing):
    return type(timing.result).__name__


if __name__ == "__main__":
    rows = []
    for name, left, right in identities():
        ours, theirs = uncached(prove_equal, left, right), uncached(left.equals, right)
        rows.append((name, answer(ours), ours.cpu, theirs.result, theirs.cpu))
    report(("identity", "prove_equal", "CPU s", "sympy equals", "CPU s"), rows)
    timings = ((name, uncached(prove_on_box, *problem)) for name, *problem in inequalities())
    report(("inequality", "prove_on_box", "CPU s"), ((n, answer(t), t.cpu) for n, t in timings))
