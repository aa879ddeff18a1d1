import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from numeric.errors import InputError
from numeric.strategic.logs import read_log
from numeric.strategic.rewards import Normal, coin, opposite_coins
from numeric.strategic.significance import OrderTest
from numeric.strategic.simulation import simulate

chances = st.fractions(Fraction(51, 100), Fraction(99, 100), max_denominator=100)
levels = st.fractions(Fraction(1, 100), Fraction(99, 100), max_denominator=100)


def logs(test, arms):
    """Every log that follows the strategy, with its chance."""
    for wins in product((0, 1), repeat=test.n):
        play, pulls, chance = test.strategy.start(), [], Fraction(1)
        for win in wins:
            law = arms[play.arm == "R"]
            pulls.append((play.observe(law.values[win]), law.values[win]))
            chance *= law.chances[win]
        yield pulls, chance


@pytest.mark.parametrize(
    ("arms", "level", "method"),
    [
        (opposite_coins("0.6"), "0.1", "calibrated"),
        (opposite_coins("0.6"), "0.1", "paper"),
        (opposite_coins("0.8"), "0.05", "asymptotic"),
        ((coin("0.7", 0, 1), coin("0.4", 0, 1)), "0.2", "calibrated"),
    ],
)
def test_size_and_power_are_the_chances_of_rejecting_a_log(arms, level, method):
    test = OrderTest(*arms, 6, level, method)
    for truth, expected in ((arms, test.size), (arms[::-1], test.power)):
        decisions = [(test.decide(pulls), chance) for pulls, chance in logs(test, truth)]
        assert sum(chance for found, chance in decisions if found.reject) == expected > 0
        assert all(found.reject == (found.p_value <= test.level) for found, _ in decisions)


@settings(max_examples=30)
@given(chances, st.integers(1, 30) | st.integers(65, 90), levels)
def test_the_default_test_holds_its_level_and_wastes_none(p, n, level):
    test = OrderTest(*opposite_coins(p), n, level)
    assert test.size <= level < test.null.beyond(test.critical, inclusive=True)
    assert not test.asymptotic


def test_a_level_that_is_attained_is_used_in_full():
    assert OrderTest(*opposite_coins("0.95"), 1).size == Fraction(1, 20)


def test_the_level_holds_where_doubles_round_the_size_down():
    arms = opposite_coins("0.7")  # as doubles, 0.7 and 0.3 are both too small
    exact = OrderTest(*arms, 65).null.lattice.law(exact=True)
    for rough in ("0.01", "0.05"):
        attained = exact.beyond(OrderTest(*arms, 65, rough).critical)
        level = Fraction(math.floor(attained * 10**30), 10**30)
        assert exact.beyond(OrderTest(*arms, 65, level).critical) <= level < attained


def test_calibration_tells_apart_values_that_doubles_cannot():
    test = OrderTest(*opposite_coins(Fraction(1, 2) + Fraction(1, 10**25)), 20)
    assert test.size <= test.level < test.null.beyond(test.critical, inclusive=True)


@pytest.mark.parametrize("n", [25, 100])
def test_against_the_recursion_for_the_absolute_value(n):
    """For p = 0.8 and a square n, |T̂| walks on the multiples of 1/(2n)."""
    down, up = 2 + math.isqrt(n), 2 + 4 * math.isqrt(n)
    test = OrderTest(*opposite_coins("0.8"), n)
    for win, expected in ((Fraction(4, 5), test.size), (Fraction(1, 5), test.power)):
        law = {0: 1.0}
        for _ in range(n):
            later = Counter()
            for distance, chance in law.items():
                later[abs(distance - down)] += chance * win
                later[distance + up] += chance * (1 - win)
            law = later
        tail = sum(p for k, p in law.items() if (test.critical - Fraction(k, 2 * n)).sign < 0)
        assert tail == pytest.approx(float(expected), rel=1e-12)


def test_powers_at_equal_size():
    test = OrderTest(*opposite_coins("0.6"), 25)
    assert test.powers_at(test.level) == pytest.approx((0.6253, 0.6385, 0.5319), abs=5e-5)
    assert test.powers_at(test.size).strategic == test.power
    test = OrderTest(*opposite_coins("0.8"), 9)
    powers = test.powers_at(test.level)
    assert (powers.strategic, powers.two_sided) == (Fraction("0.98605712"), Fraction("0.9880232"))


def test_a_size_is_read_like_any_other_chance():
    test = OrderTest(*opposite_coins("0.6"), 5)
    assert test.powers_at("0.05") == test.powers_at(test.level)
    assert (test.powers_at(0), test.powers_at(1)) == ((0, 0, 0), (1, 1, 1))
    with pytest.raises(InputError, match="the size must"):
        test.powers_at(-0.1)


def test_the_one_sided_power_is_the_binomial_one_at_a_large_n():
    test = OrderTest(*opposite_coins("0.55"), 300)
    size = stats.binom.cdf(150, 300, 0.55)
    assert test.powers_at(size).one_sided == pytest.approx(stats.binom.cdf(150, 300, 0.45))
    assert test.powers_at(test.size).strategic == pytest.approx(test.power)


def test_other_rewards_get_an_asymptotic_level_that_allows_for_their_scale():
    arms = Normal(11, 5), Normal(10, 5)
    sizes = []
    for method in ("calibrated", "paper"):
        test = OrderTest(*arms, 100, method=method)
        statistics = simulate(test.strategy, *arms, 100, 40_000).statistics(test.strategy)
        sizes.append(np.mean(abs(statistics - 10.5) > float(test.critical)))
        assert test.asymptotic
    assert sizes[0] == pytest.approx(0.05, abs=0.005)
    assert sizes[1] > 0.15


@pytest.mark.parametrize(
    ("pulls", "cause"),
    [
        ([("R", 1)], "round 1: the log takes arm R"),
        ([("L", 1), ("R", 1), ("L", 1)], "round 3: the log takes arm L"),
        ([("L", 1), ("R", 0)], "round 2: the reward is 0, but the given laws pay only -1, 1"),
        ([("L", 1), ("R", 1)], "2 of the 3 rounds"),
        ([("L", 1), ("R", 1), ("R", 1), ("R", 1)], "round 4: the strategy was planned for 3"),
        ([("L", 1.0)], "round 1: the reward must be exact"),
    ],
)
def test_a_log_that_strays_is_refused(pulls, cause):
    with pytest.raises(InputError, match=cause):
        OrderTest(*opposite_coins("0.6"), 3).decide(pulls)


@pytest.mark.parametrize(
    "text",
    [
        "arm,reward\nL,0.5\nR,-1\n",
        "L,0.5\nR,-1",
        "1,1/2\n2,-1\n",
        "\ufeffTrial 7\r\n\r\nRound;Reward;ARM;Note\r\n1;0,5;left\r\n;;\r\n2;-1;Right;late\r\n",
        "Trial 7\nchoice\tpayoff\nl\t+0.5\nr\t−1\n",
    ],
)
def test_logs_as_people_save_them(tmp_path, text):
    (tmp_path / "log.csv").write_bytes(text.encode())
    assert read_log(tmp_path / "log.csv") == [("L", Fraction(1, 2)), ("R", -1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("arm,reward\nL,1\nM,1\n", "row 3: the arm must be"),
        ("arm,reward\nL,1\nR\n", "row 3: it needs both"),
        ("arm,reward\nL,0,5\n", "row 2: it has 3 cells"),
        ("arm,reward\nL,nan\n", "row 2: the reward must be"),
        ("X,1\nR,1\n", "row 1: the arm must be"),
        ("L,\nR,1\n", "row 1: it has 1 cell"),
        ("1,L,1\n2,R,1\n", "a header must name"),
        ("reward,choice\n1,1\n1,2\n", "a header must name"),
        ("hello\n", "needs the columns"),
    ],
)
def test_a_damaged_log_names_the_cause(tmp_path, text, cause):
    (tmp_path / "log.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_log(tmp_path / "log.csv")
