import math

import pytest
import sympy as sp
from scipy.integrate import quad
from scipy.stats import norm

from symbolic.compound.normal import density, distance_bound, distribution, log_affinity

LAWS = [("1", "1"), ("2", "1"), ("1/3", "0"), ("9/10", "3")]


def test_density_and_distribution_are_scipys():
    assert float(density(sp.Integer(2), 1, 9)) == pytest.approx(norm.pdf(2, 1, 3))
    assert float(distribution(sp.Rational(-1, 2))) == pytest.approx(norm.cdf(-0.5))


@pytest.mark.parametrize(("scale", "shift"), [tuple(map(sp.Rational, law)) for law in LAWS])
def test_affinity_and_bound_in_three_dimensions_by_quadrature(scale, shift):
    def affinity(mean):
        return quad(lambda x: math.sqrt(norm.pdf(x) * norm.pdf(x, mean, float(scale))), -20, 20)[0]

    logarithm = math.log(affinity(float(shift)) * affinity(0) ** 2)
    assert float(log_affinity(3, scale, shift**2)) == pytest.approx(logarithm)
    assert float(distance_bound(3, scale, shift**2)) == pytest.approx(math.sqrt(-8 * logarithm))
