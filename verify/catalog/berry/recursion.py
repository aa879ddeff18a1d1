"""§2.2: the function Δ."""

from symbolic.berry.monotonicity import TWO_PULLS
from symbolic.berry.recursion import ONE_PULL, PROPOSITION_1, RECURSION, SWAP
from verify.catalog.berry.meaning import proved
from verify.catalog.berry.monotonicity import POSSIBLE

one_pull = proved(ONE_PULL, "(13)", "With one pull left, Δ₁ = Eρ − Eλ.")

recursion = proved(
    RECURSION,
    "(12)",
    """For N ≥ 2 and any two priors, Δ_N = W_N^R − W_N^L is the expectation of Δ⁺_{N−1} after a
    right pull plus that of Δ⁻_{N−1} after a left pull.""",
    note="An outcome of probability 0 has no posterior, and its term is 0.",
)

proposition_1 = proved(
    PROPOSITION_1, "Proposition 1", "For all N ≥ 1 and any two priors, Eρ − 1 ≤ Δ_N ≤ 1 − Eλ."
)

swapped_arms = proved(SWAP, "Remark 2", "For all N ≥ 1, swapping the arms negates Δ_N.")

two_pulls = proved(
    TWO_PULLS,
    "(12) at N = 2",
    "If the two means are equal, then Δ₂ = Var ρ − Var λ.",
    given=POSSIBLE,
    tags=["new"],
)
