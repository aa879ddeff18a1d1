"""The printed integrals, against the closed form of H that the convergence studies use."""

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import quad

from numeric.strategic.expectations import WEIGHTS, expectation
from symbolic.strategic import diffusion
from symbolic.strategic.diffusion import PHI, alpha, by_parts, c, tau, x, z

PRINTED = [
    *diffusion.value(),
    *diffusion.first_derivative(),
    *diffusion.second_derivative(),
    *diffusion.third_derivative(),
]


def with_function(body, phi):
    return body.xreplace({symbol: phi.diff(z, order) for order, symbol in enumerate(PHI)})


@pytest.mark.parametrize("form", PRINTED, ids=lambda form: f"order {form.order}")
def test_each_integral_is_a_derivative_of_the_closed_form(form):
    phi = sum(sp.Rational(weight) * sp.exp(-k * z) for k, weight in WEIGHTS.items())
    integrand = sp.lambdify((z, x, tau, alpha), with_function(form.body.subs(c, 0).doit(), phi))
    for side in form.sides:
        for point in [(0.4 * side, 0.7, -0.6), (1.3 * side, 0.2, 0.8)]:
            if form.order < 3:
                expected = expectation(*point)[form.order]
            else:
                curvature = expectation(point[0] + np.array([-1e-5, 1e-5]), *point[1:]).curvature
                expected = (curvature[1] - curvature[0]) / 2e-5
            # Beyond z = 8 the integrand is below 1e-15, and 1 − erfc would only add noise.
            assert quad(integrand, 0, 8, args=point)[0] == pytest.approx(expected, abs=1e-8)


def test_integration_by_parts_loses_nothing():
    body = sum(sp.exp(k * z) * z**k * symbol for k, symbol in enumerate(PHI, 1))
    boundary, rest = by_parts(body)
    phi = sp.Function("phi")(z)
    rebuilt = with_function(boundary, phi).diff(z) + rest * phi
    assert sp.expand(rebuilt - with_function(body, phi)) == 0
