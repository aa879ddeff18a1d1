"""§2.3: how Δ moves with the priors, and Theorem 2."""

from symbolic.berry import monotonicity as lemmas
from verify.catalog.berry.meaning import proved

POSSIBLE = ["each measure has mass inside (0, 1), and the exponents lie in its possibility region"]
ONE_MEASURE = ["both arms have the same measure μ", *POSSIBLE]

likelihood_ratio_lemma = proved(
    lemmas.LIKELIHOOD_RATIO,
    "§2.3",
    """For all N ≥ 1, Δ_N does not fall when the right arm's prior is replaced by one that
    dominates it in likelihood ratio.""",
    given=["both priors have mass inside (0, 1)"],
    note="It stands in for every use that the paper makes of Theorem 1, which it quotes from "
    "Berry, so Theorems 2 to 7 rest on no quoted result about Δ.",
    tags=["new"],
)

monotone_mean = proved(
    lemmas.MEAN_RISES,
    "(16) to (19)",
    "More successes and fewer failures do not lower the mean.",
    given=POSSIBLE,
)

monotone_right = proved(
    lemmas.MONOTONE_RIGHT,
    "Theorem 1",
    "For all N ≥ 1, raising r or lowering r′ does not lower Δ_N.",
    given=POSSIBLE,
    note="This is all of Theorem 1 that the paper uses.",
)

monotone_left = proved(
    lemmas.MONOTONE_LEFT,
    "Remark 2",
    "For all N ≥ 1, raising l or lowering l′ does not raise Δ_N.",
    given=POSSIBLE,
)

inequality_14 = proved(
    lemmas.INEQUALITY_14,
    "(14)",
    "For all N ≥ 1, a right success does not lower Δ_N, and a right failure does not raise it.",
    given=POSSIBLE,
)

inequality_15 = proved(
    lemmas.INEQUALITY_15,
    "(15)",
    "For all N ≥ 2, Δ_N is at most Δ⁺_{N−1} after one right success.",
    given=POSSIBLE,
)

theorem_2 = proved(
    lemmas.THEOREM_2,
    "Theorem 2",
    "If r ≥ l and r′ ≤ l′, then Δ_N ≥ 0 for all N ≥ 1.",
    given=ONE_MEASURE,
)

corollary_1 = proved(
    lemmas.COROLLARY_1,
    "Corollary 1",
    "If N_R ≤ N_L and r′ ≥ l′, then Δ_N ≤ 0 for all N ≥ 1.",
    given=ONE_MEASURE,
)

corollary_2 = proved(
    lemmas.COROLLARY_2,
    "Corollary 2",
    "If N_R ≤ N_L and r ≥ l, then Δ_N ≥ 0 for all N ≥ 1.",
    given=ONE_MEASURE,
)
