"""Appendix A.1 for every number of rounds and states: the regret of Blackwell's strategy.

After round a the mean of (state, loss) is φ_a = (p_a, r_a), and g_a = (w_a, u_a) is the point of Δ
nearest to it. Round a adds the term y_a. Any point of Δ with a loss in [0, B] serves as φ_0.
"""

import sympy as sp

from symbolic.proofs import HYPOTHESIS, Assumption, Case, Lemma, unknown_function

a, N = sp.symbols("a N", integer=True)

B = unknown_function("B", "B", "B")()
m = unknown_function("m", "m", "m")()
squared = unknown_function("squared", "ρ²_{{{0}}}", r"\rho^2_{{{0}}}")
cross = unknown_function("cross")
stride = unknown_function("stride")
series = unknown_function("series", latex=r"\sum_{{a=1}}^{{{0}}} \frac{{a-1}}{{a}}")
regret = unknown_function("regret", latex=r"\mathrm{{regret}}_{{{0}}}")
height = unknown_function("height", "(r − u)_{{{0}}}", "(r - u)_{{{0}}}")
fall = unknown_function("fall", "(Ψ(w) − Ψ(p))_{{{0}}}", r"(\Psi(w) - \Psi(p))_{{{0}}}")


def expansion(old: sp.Expr, product: sp.Expr, step: sp.Expr, rounds: sp.Expr) -> sp.Expr:
    """The right side of (A-5), from ‖φ − g‖², (φ − g)·(y − g) and ‖y − φ‖²."""
    return (1 - 2 / rounds) * old + 2 * product / rounds + step / rounds**2


def growth(bound: sp.Expr, states: sp.Expr) -> sp.Expr:
    """The square of the Proposition's bound, for each round."""
    return (2 + bound**2) * (1 + states * bound**2)


EXPANSION = Assumption(
    "(A-5)",
    squared(a) <= expansion(squared(a - 1), cross(a), stride(a), a),
    [a >= 1],
    because="g_{a−1} lies in Δ, so ρ_a is at most the distance to it",
    id="compound.blackwell-expansion",
)
MINIMAX = Assumption(
    "the cross term",
    cross(a) <= 0,
    [a >= 1],
    because="it is 0 inside Δ, and outside the minimax theorem applies to the convex S",
)
STRIDE = Assumption(
    "the length of a step",
    stride(a) <= 2 + B**2,
    [a >= 1],
    because="two probability vectors are at most √2 apart, and two losses at most B",
)
RECURSION = Lemma(
    "(A-3)",
    squared(a) <= (1 - 2 / a) * squared(a - 1) + (2 + B**2) / a**2,
    [a >= 1],
    proof=[EXPANSION, MINIMAX, STRIDE],
    id="compound.blackwell-recursion",
)

START = Assumption("the start", sp.Eq(squared(0), 0), because="φ_0 lies in Δ")
NO_SERIES = Assumption("no terms", sp.Eq(series(1), 0), because="the first term is 0")
SERIES = Assumption(
    "one more term",
    sp.Eq(series(N), series(N - 1) + (N - 1) / N),
    [N >= 2],
    because="the definition of Σ (a − 1)/a",
)
ITERATED = Lemma(
    "(A-8)",
    (N * (N - 1) * squared(N) <= (2 + B**2) * series(N)) & (series(N) <= N - 1),
    [N >= 1],
    induction_on=N,
    proof=[
        Case(sp.Eq(N, 1), NO_SERIES),
        Case(N >= 2, HYPOTHESIS.at({N: N - 1}), RECURSION.at({a: N}), SERIES),
    ],
)
DISTANCE = Lemma(
    "the distance to Δ",
    squared(N) <= (2 + B**2) / N,
    [N >= 1],
    proof=[Case(sp.Eq(N, 1), RECURSION.at({a: 1}), START), Case(N >= 2, ITERATED)],
    id="compound.blackwell-iteration",
)

SPLIT = Assumption(
    "(A-9)",
    regret(N) <= N * (height(N) + fall(N)),
    [N >= 1],
    because="the regret is N(r − Ψ(p)), and u ≤ Ψ(w) in Δ",
)
LIPSCHITZ = Assumption(
    "the slope of Ψ",
    (fall(N) ** 2 <= m * B**2 * (squared(N) - height(N) ** 2)) & (m * B**2 > 0),
    [N >= 1],
    because="Ψ is a minimum of linear maps of norm at most B√m, and ρ² = ‖p − w‖² + (r − u)²",
)
SIZES = Assumption("the number of states", m >= 1, because="there is a state")
SCHWARZ = Lemma(
    "Cauchy–Schwarz",
    (height(N) + fall(N)) ** 2 <= (1 + m * B**2) * squared(N),
    [N >= 1],
    proof=[LIPSCHITZ],
)
PROPOSITION = Lemma(
    "the Proposition",
    sp.Max(regret(N), 0) ** 2 <= N * growth(B, m),
    [N >= 1],
    proof=[SPLIT, SCHWARZ, DISTANCE, SIZES],
    id="compound.proposition",
)
