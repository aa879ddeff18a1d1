import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from numeric.errors import InputError
from numeric.strategic import precise
from numeric.strategic.distribution import bandit

mp = mpmath.MPContext()
mp.dps = 400
SMALLEST = np.finfo(float).tiny
SHAPES = [(-1, 0, 0), (0.7, 0.3, 0.7), (-30, 2, 0), (30, 0.01, 0), (4, -1, 1), (0, 2, -3)]


def literal_pdf(y, alpha, beta, c, mp=mp):
    y, alpha, beta, c = map(mp.mpf, (y, alpha, beta, c))
    u, d = abs(y - c), abs(beta - c)
    gaussian = mp.exp(-((y - beta) ** 2 - 2 * alpha * (u - d) + alpha**2) / 2) / mp.sqrt(2 * mp.pi)
    return gaussian - alpha * mp.exp(2 * alpha * u) * mp.ncdf(-d - u - alpha)


def literal_cdf(y, alpha, beta, c):
    """From the mass beyond distance u of c, and the part of it on the side away from β."""
    y, alpha, beta, c = map(mp.mpf, (y, alpha, beta, c))
    u, d = abs(y - c), abs(beta - c)
    reflected = mp.exp(2 * alpha * u) * mp.ncdf(-u - d - alpha)
    far = (reflected + mp.exp(-2 * alpha * d) * mp.ncdf(alpha - u - d)) / 2
    tail = mp.ncdf(d + alpha - u) + reflected - far if (y > c) == (beta > c) else far
    return 1 - tail if y > c else tail


def sized(most):
    tiny = st.builds(
        lambda sign, power: sign * 10**power, st.sampled_from([-1, 1]), st.floats(-9, 0)
    )
    return st.floats(-most, most).map(lambda x: round(x, 12)) | tiny


@st.composite
def points(draw):
    alpha, beta, c = draw(sized(50)), draw(sized(60)), draw(sized(60))
    anchor = draw(st.sampled_from([c, beta + alpha, beta - alpha, c + alpha, c - alpha]))
    return anchor + draw(sized(38)), alpha, beta, c


def assert_close(found, true):
    assert abs(found - true) <= 1e-11 * max(abs(true), SMALLEST)


@settings(max_examples=150)
@given(points())
@example((19, 19, 0, 0))
@example((7.19327312223736e-07, 24.70657842967673, 0.0001840282740468535, -4.3368753773919545e-08))
@example((1e-9, 37, 0, 0))
@example((0, 25, 0, 0))
@example((0, 25.000001, 0, 0))
@example((0.04, -50, 0, 0))
@example((math.log(50) / 100, -50, 0, 0))
@example((1e9 + 1, 2, 1e9, -3))
def test_eleven_digits_against_mpmath(point):
    y, alpha, beta, c = point
    density, below = literal_pdf(*point), literal_cdf(*point)
    above = literal_cdf(-y, alpha, -beta, -c)
    for name, true in (("pdf", density), ("cdf", below), ("sf", above)):
        assert_close(getattr(bandit, name)(*point), true)
        if true > mp.mpf(10) ** -370:
            assert_close(getattr(bandit, f"log{name}")(*point), mp.log(true))


@settings(max_examples=80)
@given(st.floats(1e-6, 1 - 1e-6) | st.floats(-307, -0.1).map(lambda x: 10**x), points())
@example(0.5 + 1e-13, (0, 30, 0, 0))
@example(0.5 - 1e-16, (0, -1, 0, 0))
@example(1 - 2**-53, (0, -50, 1, 0))
def test_quantiles_have_eleven_digits(q, point):
    _, alpha, beta, c = point
    y = bandit.ppf(q, alpha, beta, c)
    margin = 1e-11 * max(abs(y), SMALLEST)
    low, high = (literal_cdf(mp.mpf(y) + side * margin, alpha, beta, c) for side in (-1, 1))
    assert low <= q <= high
    assert bandit.isf(q, alpha, -beta, -c) == -y


@pytest.mark.parametrize("shape", SHAPES)
def test_the_tails_are_integrals_of_the_printed_density(shape):
    rough, c = mpmath.MPContext(), shape[2]
    rough.dps = 20
    mass = rough.quad(lambda y: literal_pdf(y, *shape, rough), [c - 40, c - 30, c - 1, c, c + 2])
    assert float(literal_cdf(c + 2, *shape)) == pytest.approx(float(mass), rel=1e-9, abs=0)


@pytest.mark.parametrize("shape", SHAPES)
def test_samples_and_moments(shape):
    law = bandit(*shape)
    assert stats.kstest(law.rvs(20_000, random_state=1), law.cdf).pvalue > 1e-4
    y = shape[2] + np.linspace(-42, 42, 168_001)
    density = law.pdf(y)

    def expect(values):
        return integrate.simpson(values * density, x=y)

    mean = expect(y)
    second, third, fourth = (expect((y - mean) ** k) for k in (2, 3, 4))
    expected = mean, second, third / second**1.5, fourth / second**2 - 3
    assert law.stats("mvsk") == pytest.approx(expected, rel=1e-6, abs=1e-8)
    assert law.moment(6) == pytest.approx(expect(y**6), rel=1e-6)
    assert law.entropy() == pytest.approx(-expect(law.logpdf(y)), rel=1e-6)


def test_it_broadcasts_and_has_the_usual_ends():
    y, alpha = np.linspace(-3, 3, 9001)[:, None], np.array([-2, 0, 30])
    table = bandit.cdf(y, alpha, 0.5, 0)
    assert table[-1].tolist() == [bandit.cdf(3, a, 0.5, 0) for a in alpha]
    assert table[:, 1] == pytest.approx(stats.norm.cdf(y[:, 0] - 0.5), rel=1e-13)
    law, ends = bandit(-2, 1, 0), [-np.inf, -1e300, 1e300, np.inf]
    assert law.pdf(ends).tolist() == [0, 0, 0, 0]
    assert law.cdf(ends).tolist() == [0, 0, 1, 1]
    assert law.logpdf(np.inf) == -np.inf
    assert law.ppf([0, 1]).tolist() == [-np.inf, np.inf]
    assert np.isnan(law.cdf(np.nan))


@pytest.mark.parametrize("alpha", [-50, 0, 2, 50])
def test_the_logarithms_are_right_until_they_overflow(alpha):
    law, y = bandit(alpha, 1, 0), np.array([1e149, 1e152, 1.8e154, 1e155, 1e300, np.inf])
    expected = [-5e297, -5e303, -1.62e308, -np.inf, -np.inf, -np.inf]
    for found in (law.logpdf(y), law.logpdf(-y), law.logsf(y), law.logcdf(-y)):
        assert found == pytest.approx(expected, rel=1e-14)


def test_it_can_be_fitted():
    sample = bandit.rvs(2, 0, 0, size=2000, random_state=2)
    assert bandit.fit(sample, fbeta=0, fc=0, floc=0, fscale=1)[0] == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(("shape", "name"), [((np.nan, 0, 0), "alpha"), ((1, 0, np.inf), "c")])
def test_bad_shapes_are_named(shape, name):
    with pytest.raises(InputError, match=f"^{name} must"):
        bandit.pdf(0, *shape)


def test_any_number_of_digits():
    shape = Fraction(-3, 4), Fraction(1, 4), 1
    floats = tuple(map(float, shape))
    assert abs(mp.mpf(precise.pdf(3, *shape, digits=300)) / literal_pdf(3, *floats) - 1) < 1e-300
    y = precise.isf("1e-50", *shape, digits=300)
    assert abs((1 - literal_cdf(y, *floats)) * 10**50 - 1) < 1e-295
    assert mpmath.mp.dps == 15


def test_an_mpmath_number_with_a_vast_exponent_is_refused():
    with pytest.raises(InputError, match="y is too close to 0"):
        precise.pdf(mpmath.mpf("1e-10000000000"), 1)


def test_digits_far_beyond_doubles():
    assert float(precise.ppf("0.3", 10**9) + 10**9) == pytest.approx(stats.norm.ppf(0.6))
