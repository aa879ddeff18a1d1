"""The lemmas behind Theorem 1 and Corollary 1, proved for every number of rounds."""

import sympy as sp

from symbolic.proofs import HYPOTHESIS, Assumption, Case, Lemma, unknown_function

N, k, n = sp.symbols("N k n", integer=True)
d, M, tau = sp.symbols("d M tau", real=True)

# Lemma 1. Only finitely many members of the set of decisions occur, so numbers can name them.

loss = unknown_function("f", "f_{{{0}}}({1})", r"f_{{{0}}}\left({1}\right)")
total = unknown_function("F", "F_{{{0}}}({1})", r"F_{{{0}}}\left({1}\right)")
leader = unknown_function("leader", "d_{{{0}}}", "d_{{{0}}}")
foresight = unknown_function("foresight", latex=r"\sum_{{a=1}}^{{{0}}} f_a(d_a)")
following = unknown_function("following", latex=r"\sum_{{a=1}}^{{{0}}} f_a(d_{{a-1}})")

NO_LOSSES = Assumption("F_0", sp.Eq(total(0, d), 0), because="an empty sum")
ONE_MORE_LOSS = Assumption(
    "F_N", sp.Eq(total(N, d), total(N - 1, d) + loss(N, d)), [N >= 1], because="its definition"
)
LEADS = Assumption(
    "d_N minimises F_N", total(N, leader(N)) <= total(N, d), [N >= 1], because="the hypothesis"
)
NO_PLAY = Assumption(
    "no rounds", sp.Eq(foresight(0), 0) & sp.Eq(following(0), 0), because="empty sums"
)
ONE_MORE_PLAY = Assumption(
    "one more round",
    sp.Eq(foresight(N), foresight(N - 1) + loss(N, leader(N)))
    & sp.Eq(following(N), following(N - 1) + loss(N, leader(N - 1))),
    [N >= 1],
    because="the definitions of the two sums",
)
_ROUND_N = (
    HYPOTHESIS.at({N: N - 1}),
    ONE_MORE_PLAY,
    ONE_MORE_LOSS.at({d: leader(N)}),
    ONE_MORE_LOSS.at({d: leader(N - 1)}),
    LEADS.at({d: leader(N - 1)}),
)
LEMMA_1 = Lemma(
    "Lemma 1",
    (foresight(N) <= total(N, leader(N))) & (total(N, leader(N)) <= following(N)),
    [N >= 0],
    induction_on=N,
    proof=[
        Case(sp.Eq(N, 0), NO_PLAY, NO_LOSSES.at({d: leader(0)})),
        # d_0 is arbitrary, but every decision ties before the first round.
        Case(sp.Eq(N, 1), *_ROUND_N, NO_LOSSES.at({d: leader(0)}), NO_LOSSES.at({d: leader(1)})),
        Case(N >= 2, *_ROUND_N, LEADS.at({N: N - 1, d: leader(N)})),
    ],
    id="compound.lemma-1",
)

# Lemma 2, for v and v′ with n coordinates.

B = unknown_function("B", "B", "B")()
shift = unknown_function("shift", "(v − v′)_{{{0}}}", r"(v - v')_{{{0}}}")
distance = unknown_function("distance", latex=r"\sum_{{i=1}}^{{{0}}} |v_i - v'_i|")
overlap = unknown_function("overlap")
change = unknown_function(
    "change", latex=r"\left\|E\tilde\sigma(v+Z) - E\tilde\sigma(v'+Z)\right\|_{{\infty, {0}}}"
)

NO_COORDINATES = Assumption(
    "no coordinates",
    sp.Eq(overlap(0), 1) & sp.Eq(distance(0), 0),
    because="an empty product and an empty sum",
)
ONE_MORE_COORDINATE = Assumption(
    "one more coordinate",
    sp.Eq(overlap(n), overlap(n - 1) * sp.Max(1 - abs(shift(n)), 0))
    & sp.Eq(distance(n), distance(n - 1) + abs(shift(n))),
    [n >= 1],
    because="two unit cubes overlap in a box, whose volume is the product of its sides",
)
OVERLAP = Lemma(
    "the cubes' overlap",
    (overlap(n) >= 1 - distance(n)) & (overlap(n) >= 0) & (overlap(n) <= 1),
    [n >= 0],
    induction_on=n,
    proof=[
        Case(sp.Eq(n, 0), NO_COORDINATES),
        Case(n >= 1, HYPOTHESIS.at({n: n - 1}), ONE_MORE_COORDINATE),
    ],
)
CANCELLING = Assumption(
    "the overlap cancels",
    (change(n) <= B * (1 - overlap(n))) & (B >= 0),
    [n >= 0],
    because="both means integrate σ over a unit cube, and off their overlap σ lies in [0, B]",
)
LEMMA_2 = Lemma(
    "Lemma 2",
    change(n) <= B * distance(n),
    [n >= 0],
    proof=[CANCELLING, OVERLAP],
    id="compound.lemma-2",
)

# The sum that ends the proof of Theorem 1, over N = k + n rounds.

reciprocal = unknown_function("reciprocal", "(1/H_{{{0}}})", r"\frac{{1}}{{H_{{{0}}}}}")
plain = unknown_function("plain", latex=r"\sum_{{a=1}}^{{{0}}} \frac{{1}}{{H_a}}")
weighted = unknown_function("weighted", latex=r"\sum_{{a=1}}^{{{0}}} \frac{{a}}{{H_a}}")
remainder = unknown_function(
    "remainder",
    latex=r"\sum_{{a={0}+1}}^{{{1}}} \left[\frac{{{0}}}{{H_a}}"
    r" + (a-{0})\left(\frac{{1}}{{H_{{a-{0}}}}} - \frac{{1}}{{H_a}}\right)\right]",
)

NO_TERMS = Assumption("no terms", sp.Eq(plain(0), 0) & sp.Eq(weighted(0), 0), because="empty sums")
ONE_MORE_TERM = Assumption(
    "one more term",
    sp.Eq(plain(N), plain(N - 1) + reciprocal(N))
    & sp.Eq(weighted(N), weighted(N - 1) + N * reciprocal(N)),
    [N >= 1],
    because="the definitions of Σ 1/H_a and Σ a/H_a",
)
NO_REMAINDER = Assumption("no remainder", sp.Eq(remainder(k, k), 0), because="an empty sum")
MORE_REMAINDER = Assumption(
    "the remainder",
    sp.Eq(
        remainder(k, k + n),
        remainder(k, k + n - 1) + k * reciprocal(k + n) + n * (reciprocal(n) - reciprocal(k + n)),
    ),
    [k >= 0, n >= 1],
    because="its definition",
)
BY_PARTS = Lemma(
    "summation by parts",
    sp.Eq(
        remainder(k, k + n),
        2 * k * (plain(k + n) - plain(k)) + weighted(k) - (weighted(k + n) - weighted(n)),
    ),
    [k >= 0, n >= 0],
    induction_on=n,
    proof=[
        Case(sp.Eq(n, 0), NO_REMAINDER, NO_TERMS),
        Case(
            n >= 1,
            HYPOTHESIS.at({n: n - 1}),
            MORE_REMAINDER,
            ONE_MORE_TERM.at({N: k + n}),
            ONE_MORE_TERM.at({N: n}),
        ),
    ],
    id="compound.summation-by-parts",
)

# Corollary 1. The kit has no square roots, so √a is known only by its square.

root = unknown_function("root", "√({0})", r"\sqrt{{{0}}}")
root_sum = unknown_function("root_sum", latex=r"\sum_{{a=1}}^{{{0}}} \frac{{1}}{{\sqrt{{a}}}}")

ROOT = Assumption(
    "the square root",
    (root(N) ** 2 >= root(N - 1) ** 2 + 1) & (root(N) > 0),
    [N >= 1],
    because="√N is positive, and its square is N",
)
NO_ROOTS = Assumption(
    "no roots", sp.Eq(root_sum(0), 0) & sp.Eq(root(0), 0), because="an empty sum, and √0 = 0"
)
ONE_MORE_ROOT = Assumption(
    "one more root",
    sp.Eq((root_sum(N) - root_sum(N - 1)) * root(N), 1),
    [N >= 1],
    because="the definition of Σ 1/√a",
)
ROOT_SUM = Lemma(
    "the sum of 1/√a",
    root_sum(N) <= 2 * root(N),
    [N >= 0],
    induction_on=N,
    proof=[
        Case(sp.Eq(N, 0), NO_ROOTS),
        Case(N >= 1, HYPOTHESIS.at({N: N - 1}), ONE_MORE_ROOT, ROOT),
    ],
)
EXPLICIT_BOUND = Lemma(
    "Corollary 1",
    B * root(N) * M / 2 + B * k * tau * (1 + 2 * tau * root_sum(N))
    <= B * k * tau + B * (M / 2 + 4 * k * tau**2) * root(N),
    [N >= 0, k >= 1, B >= 0],
    proof=[ROOT_SUM],
    id="compound.corollary-1-sum",
)
