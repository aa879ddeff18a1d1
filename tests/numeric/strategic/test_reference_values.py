"""Values to 30 digits, each computed apart from this code by two methods that agreed to 40."""

from fractions import Fraction

import mpmath
import pytest

from numeric.strategic import precise
from numeric.strategic.distribution import bandit
from numeric.strategic.rates import rate
from numeric.strategic.rewards import coin, opposite_coins
from numeric.strategic.significance import OrderTest

mp = mpmath.MPContext()
mp.dps = 260


def assert_digits(found, expected):
    assert abs(mp.mpf(found) / mp.mpf(expected) - 1) < 1e-29


@pytest.mark.parametrize(
    ("function", "arguments", "expected"),
    [
        ("pdf", ("0", "-1", "0", "0"), "1.08331547058768629838306273857"),
        ("pdf", ("0.5", "1", "0", "0"), "0.170464525544956527213214676963"),
        ("pdf", ("1.5", "0.7", "0.3", "0.7"), "0.139494457375330994005629973202"),
        ("pdf", ("30", "30", "0", "0"), "0.199526502740903041886202163742"),
        ("pdf", ("10", "30", "0", "0"), "1.38282019778644859723447611496e-88"),
        ("pdf", ("0", "-30", "0", "0"), "30.0000000000000000000000000000"),
        ("cdf", ("0.2", "-0.7", "0.3", "0.7"), "0.268354314579070866898947825283"),
        ("cdf", ("1.5", "0.7", "0.3", "0.7"), "0.867874246142961761618264704556"),
        ("cdf", ("-29", "30", "0", "0"), "0.422722383818147172083405143985"),
    ],
)
def test_density_and_distribution_function(function, arguments, expected):
    assert_digits(getattr(precise, function)(*arguments), expected)
    in_doubles = getattr(bandit, function)(*map(float, arguments))
    assert in_doubles == pytest.approx(float(expected), rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("left", "right", "a", "b", "expected"),
    [
        ("1", "-0.4", "0", "2", "0.802220842135661014839017694639"),
        ("-0.4", "1", "0", "2", "0.311335610980045580303146765197"),
        ("-0.4", "1", "-1.5", "0.5", "0.283356104102782987613704556737"),
        ("-30", "30", "-1", "1", "2.11789756572085949693111444965e-186"),
    ],
)
def test_limit_of_an_interval(left, right, a, b, expected):
    left, right, a, b = map(Fraction, (left, right, a, b))
    shape = (right - left) / 2, (left + right) / 2, (a + b) / 2
    assert_digits(precise.cdf(b, *shape, digits=250) - precise.cdf(a, *shape, digits=250), expected)


@pytest.mark.parametrize(
    ("mu", "level", "expected"),
    [
        ("0", "0.05", "1.95996398454005423552459443052"),
        ("0.2", "0.05", "1.79516770479458467073631212140"),
        ("30", "0.05", "0.0499288712258998498905870596024"),
    ],
)
def test_critical_value(mu, level, expected):
    assert_digits(precise.critical_value(mu, level), expected)
    assert bandit.isf(0.025, -float(mu), 0, 0) == pytest.approx(float(expected), rel=1e-12)


@pytest.mark.parametrize(
    ("formula", "as_power", "p", "n", "expected"),
    [
        ("printed_miss", True, "0.6", 25, "0.800395514807688716590553527339"),
        ("single_arm_miss", True, "0.6", 25, "0.532420863905108730301873800152"),
        ("single_arm_miss", True, "0.6", 100, "0.983102907963179759337704643010"),
        ("printed_miss", False, "0.8", 100000, "3.81469291290122165588075418880e-48818"),
        ("single_arm_miss", False, "0.8", 100000, "5.29154422283451143733945829810e-48459"),
    ],
)
def test_power_formulas(formula, as_power, p, n, expected):
    miss = getattr(OrderTest(*opposite_coins(p), n, "0.05", "paper").approximation, formula)
    assert_digits(precise.to_digits(lambda: 1 - miss() if as_power else miss(), 30), expected)


@pytest.mark.parametrize(
    ("x", "better", "worse", "expected"),
    [
        ("0.6", "0.7", "0.4", "0.0257320924779852221214722736522"),
        ("0.400000001", "0.7", "0.4", "5.95238095427059712982084368325e-19"),
        ("0.999999", "0.7", "0.4", "0.356667613258918310425572142246"),
    ],
)
def test_rate(x, better, worse, expected):
    assert_digits(rate(x, coin(better), coin(worse)), expected)


def test_true_size_and_power():
    test = OrderTest(*opposite_coins("0.6"), 25, "0.05", "paper")
    assert test.size == Fraction("0.0959368471133383391444992000000")
    assert test.power == Fraction("0.715480173845895675956428800000")
