import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric.errors import InputError
from numeric.strategic.expectations import expectation


def test_with_no_time_left_it_is_the_test_function():
    x = np.array([-3, -0.2, 0, 0.7, 40])
    decay = np.exp(-abs(x))
    phi = (5 * decay - 4 * decay**2 + decay**3) / 2
    assert expectation(x, 0, alpha=25, sigma=1.8).value == pytest.approx(phi, rel=1e-12)


@given(
    st.floats(0.1, 3),
    st.sampled_from([1, -1]),
    st.floats(0.05, 1),
    st.sampled_from([-4, -0.6, 0, 0.7, 9]),
    st.sampled_from([1, 1.8]),
)
def test_it_solves_the_backward_equation(distance, side, tau, alpha, sigma):
    x, nudge = side * distance, np.array([-1e-6, 1e-6])
    h = expectation(x, tau, alpha, sigma)
    in_time = np.diff(expectation(x, tau + nudge, alpha, sigma).value)[0] / 2e-6
    value, slope, _ = np.diff(expectation(x + nudge, tau, alpha, sigma))[:, 0] / 2e-6
    assert (value, slope) == pytest.approx((h.slope, h.curvature), abs=1e-7)
    assert in_time == pytest.approx(alpha * side * h.slope + sigma**2 * h.curvature / 2, abs=1e-7)


def test_the_removable_singularity_is_refused():
    with pytest.raises(InputError, match="so near 2"):
        expectation(1, 1, alpha=1)
