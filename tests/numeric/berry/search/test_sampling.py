from fractions import Fraction

import numpy as np
import pytest

from numeric.berry.engine import exact_delta
from numeric.berry.search import (
    BERRY,
    MONOTONE_HORIZON,
    MYOPIC,
    VARIANCE_BOUND,
    Conjecture,
    Grid,
    N,
    RandomBeta,
    RandomMeasures,
    delta,
    left,
    right,
    sweep,
)
from numeric.berry.search.batches import enclose_deltas
from numeric.berry.search.cases import meets
from numeric.berry.search.families import BetaDraws, MeasureDraws, dimensions
from numeric.errors import InputError
from verify.definition import posterior_mean, worth_of_each_arm

LEVEL = Conjecture("level", delta >= 0, [right.observations == left.observations, *MYOPIC.given])
FAMILIES = [
    (BetaDraws, RandomBeta(cases=1, horizons=1)),
    (BetaDraws, RandomBeta(cases=1, horizons=1, low="1e-9", high="1e9")),
    (MeasureDraws, RandomMeasures(cases=1, horizons=1)),
]


def within(ball, index, value):
    return abs(Fraction(ball.mid[index]) - value) <= Fraction(ball.radius[index])


@pytest.mark.parametrize(("family", "domain"), FAMILIES)
@pytest.mark.parametrize(("conjecture", "horizon"), [(BERRY, 1), (LEVEL, 4), (BERRY, 9)])
def test_the_screen_encloses_exact_values(family, domain, conjecture, horizon):
    with np.errstate(all="ignore"):
        draws = family(
            conjecture, domain, np.random.default_rng(1).random((dimensions(domain), 90))
        )
        deltas = enclose_deltas(*draws.sequences(horizon + 1))
        means, variances = draws.left.mean, draws.right.variance
    valid = np.flatnonzero(draws.valid)[:25]
    assert len(valid) >= 10
    for i in valid:
        one, other = draws.priors(i)
        assert within(deltas, i, exact_delta(horizon, one, other))
        assert within(means, i, other.mean)
        assert within(variances, i, one.variance)
        assert one.mean == other.mean or not draws.ties["mean"][i]
        assert one.observations == other.observations or not draws.ties["observations"][i]


def test_the_radius_shrinks_with_the_priors():
    domain = RandomBeta(cases=1, horizons=1)
    corner = np.array([[0, 0.99, 0.5, 0.001, 0.98]]).T
    with np.errstate(all="ignore"):
        draws = BetaDraws(BERRY, domain, corner)
        deltas = enclose_deltas(*draws.sequences(31))
    assert 0 < 1000 * deltas.radius[0] < deltas.mid[0] < 1e-15
    assert within(deltas, 0, exact_delta(30, *draws.priors(0)))


@pytest.mark.parametrize("conjecture", [MYOPIC, MONOTONE_HORIZON], ids=lambda each: each.name)
@pytest.mark.parametrize(
    "domain",
    [
        Grid(means=["1/5", "1/2"], observations=[1, 2, 4], horizons="1..10"),
        RandomBeta(cases=1500, horizons="6..8"),
        RandomMeasures(cases=400, horizons=[5, 6]),
    ],
    ids=lambda each: each.domain,
)
def test_false_conjectures_are_refuted_by_small_cases(conjecture, domain):
    result = sweep(conjecture, domain, workers=1)
    assert not result.holds
    smallest = result.counterexamples[0].case
    assert len(smallest.right + smallest.left) <= 16
    assert smallest.measure.count(":") <= 3
    for witness in result.counterexamples:
        horizon, *priors, measure = witness.case
        worths = worth_of_each_arm(horizon, *(posterior_mean(each, measure) for each in priors))
        assert witness.delta.exact == worths[0] - worths[1]
        assert witness.margin.exact < 0
        assert meets(conjecture, horizon, *witness.case.priors)


@pytest.mark.parametrize("conjecture", [BERRY, VARIANCE_BOUND, LEVEL], ids=lambda each: each.name)
@pytest.mark.parametrize("domain", [RandomBeta, RandomMeasures])
def test_true_conjectures_survive_exactly_the_cases_asked_for(conjecture, domain):
    result = sweep(conjecture, domain(cases=701, horizons=[3, 6]), workers=1)
    assert [counts.cases for counts in result.counts_at.values()] == [351, 350]
    assert result.holds
    for horizon, witness in result.tightest_at.items():
        assert meets(conjecture, horizon, *witness.case.priors)


def test_equality_at_two_pulls_is_settled_exactly():
    for domain in RandomBeta, RandomMeasures:
        result = sweep(VARIANCE_BOUND, domain(cases=40, horizons=[1, 2]), workers=1)
        assert result.counts_at == {2: (40, 40, 0, 0)}


def test_local_minimisation_finds_what_draws_miss():
    centre = abs(right.successes - 3) + abs(right.failures - 5)
    needle = Conjecture("needle", claim=centre >= "0.01", given=[right.mean == left.mean])
    # A draw lands this near with a chance of about 2e-8.
    scaled = Conjecture(
        "needle", needle.margin * abs(right.variance - left.variance) >= 0, needle.given
    )
    assert not sweep(scaled, RandomBeta(cases=40_000, horizons=1), workers=1).holds


def test_the_seed_decides_the_result():
    def tightest(seed):
        return sweep(BERRY, RandomBeta(cases=200, horizons=4, seed=seed), workers=1).tightest

    assert tightest(1) == tightest(1) != tightest(2)


def test_other_hypotheses_narrow_the_draws():
    narrow = Conjecture("narrow", delta >= -1, [N * right.mean <= 1, left.successes > 10])
    witness = sweep(narrow, RandomBeta(cases=300, horizons=3), workers=1).tightest
    assert meets(narrow, 3, *witness.case.priors)
    with pytest.raises(InputError, match="almost no random case"):
        sweep(
            Conjecture("rare", delta >= 0, [right.successes == 2]), RandomBeta(cases=9, horizons=2)
        )
