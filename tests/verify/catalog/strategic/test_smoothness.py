import pytest
from sympy import exp

from symbolic.strategic.diffusion import PHI, first_derivative, value, z
from verify.catalog.strategic.smoothness import changed, differentiates
from verify.outcomes import Status, as_outcome


def slope_of_phi_times(factor):
    return PHI[1] * factor + PHI[0] * factor.diff(z)


@pytest.mark.parametrize(
    ("extra", "is_harmless"),
    [
        (slope_of_phi_times(z * exp(-(z**2))), True),
        (slope_of_phi_times(exp(-(z**2))), False),
        (slope_of_phi_times(z), False),
        (PHI[0] * exp(-(z**2)), False),
    ],
    ids=["no boundary term", "one at 0", "one at infinity", "no derivative"],
)
def test_an_integrand_may_change_only_by_what_integrates_to_zero(extra, is_harmless):
    outcome = as_outcome(differentiates(value, **changed(first_derivative, extra.__add__)))
    assert (outcome.status is Status.PASS) == is_harmless
