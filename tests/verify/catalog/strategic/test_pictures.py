import numpy as np
import pytest

from numeric.strategic.rewards import opposite_coins
from verify.catalog.strategic import pictures


def area(series):
    x, y = np.transpose(series.points)
    return np.trapezoid(y, x)


@pytest.mark.parametrize("alpha", [-50, -1, 2, 19, 300])
def test_a_drawn_density_has_unit_area(alpha):
    (series,) = pictures.densities([alpha]).series
    assert area(series) == pytest.approx(1, abs=0.01)


def test_the_drawn_laws_and_their_limits_have_unit_area():
    drawn = pictures.law_over_limit(*opposite_coins("0.8"), 25, "1/3")
    assert list(map(area, drawn.series)) == pytest.approx([1] * 4, abs=0.01)
