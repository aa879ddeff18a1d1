"""The sums of defects, against figures that were computed by other code."""

import pytest

from verify.catalog.strategic import defects
from verify.catalog.strategic.defects import BETTER, MU, SIGMA_HAT, WORSE, alpha_hat


@pytest.mark.parametrize(
    ("n", "printed", "corrected"), [(100, 0.419, 0.136), (400, 0.458, 0.067), (6400, 0.490, 0.017)]
)
def test_5_18_stalls_as_printed_and_falls_once_corrected(n, printed, corrected):
    drift = SIGMA_HAT * alpha_hat(n)
    sums = [defects.generator_defect(n, drift, -k, SIGMA_HAT) for k in (alpha_hat(n), drift)]
    assert sums == pytest.approx([printed, corrected], abs=1e-3)


def test_lemma_5_2_needs_its_sign():
    assert defects.generator_defect(100, -MU, MU) == pytest.approx(0.0026, abs=1e-4)
    assert defects.generator_defect(400, -MU, -MU) == pytest.approx(0.41, abs=1e-2)


def test_lemma_5_3_needs_opposite_means():
    assert defects.step_errors(64, (BETTER, WORSE))[0] == pytest.approx(0.046, abs=1e-3)
    assert defects.step_errors(256, (BETTER, BETTER))[1] > 0.3


@pytest.mark.parametrize(
    ("swapped", "coefficient", "expected"), [(False, MU, 0.025), (True, -MU, 0.024)]
)
def test_lemma_5_4(swapped, coefficient, expected):
    total = defects.strategy_defect(64, swapped, True, -MU, coefficient)
    assert total == pytest.approx(expected, abs=1e-3)


def test_5_17():
    drift = alpha_hat(16)
    total = defects.strategy_defect(16, True, False, SIGMA_HAT * drift, -drift, SIGMA_HAT)
    assert total == pytest.approx(4e-4, abs=5e-5)
