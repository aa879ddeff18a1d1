import csv
import io
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings

from numeric.berry.policy import optimal_policy
from numeric.berry.priors import Prior
from numeric.errors import InputError
from tests.numeric.berry.strategies import priors
from verify.definition import posterior_mean, worth_of_each_arm


def test_the_mean_and_variance_that_binarybandit_publishes():
    successes = optimal_policy(60, Prior(1, 1), Prior(1, 1)).successes("0.3", "0.5")
    assert successes.mean == pytest.approx(27.667781619675154, rel=1e-13)
    assert successes.variance == pytest.approx(23.650456467947016, rel=1e-12)
    assert successes.law.sum() == pytest.approx(1, rel=1e-13)


def test_the_rates_belong_to_their_own_arms():
    successes = optimal_policy(5, Prior(100, 1), Prior(1, 100)).successes("1/4", 1)
    assert successes[:2] == pytest.approx((5 / 4, 5 * 3 / 16))


@settings(max_examples=25)
@given(priors, priors)
def test_every_possible_state_follows_the_definition(right, left):
    horizon = 5
    policy = optimal_policy(horizon, right, left)
    for s, f, t, g in product(range(horizon), repeat=4):
        if (pulls_left := horizon - s - f - t - g) < 1:
            continue
        try:
            after = right.after(s, f), left.after(t, g)
        except InputError:
            continue
        means = (posterior_mean(str(prior), str(prior.measure)) for prior in after)
        delta = Fraction.__sub__(*worth_of_each_arm(pulls_left, *means))
        expected = "right" if delta > 0 else "left" if delta < 0 else "either"
        assert policy.arm((s, f), (t, g)) == expected


def test_the_export_holds_the_whole_policy():
    policy, file = optimal_policy(8, Prior(1, 2), Prior(2, 3)), io.StringIO()
    policy.write_csv(file)
    title, _, *rows = csv.reader(io.StringIO(file.getvalue()))
    assert title[:3] == ["banditproof-policy", "version: 1", "N: 8"]
    assert len(rows) == 8 * 9 * 10 // 6
    for s, f, pulls, right_below, left_from in (map(int, row) for row in rows):
        arms = [policy.arm((s, f), (t, pulls - t)) for t in range(pulls + 1)]
        assert (arms.count("right"), arms.count("left")) == (right_below, pulls + 1 - left_from)


def test_limits():
    with pytest.raises(InputError, match="at most 200"):
        optimal_policy(201, Prior(1, 1), Prior(1, 1))
    policy = optimal_policy(2, Prior(1, 1), Prior(1, 1))
    with pytest.raises(InputError, match="no pull is left"):
        policy.arm((1, 0), (0, 1))
    with pytest.raises(InputError, match="true rate"):
        policy.successes("1.5", 0)
