import operator
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from numeric.berry.search.balls import OPEN, Balls

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

mids = st.floats(-1e12, 1e12)
radii = st.just(0.0) | st.floats(0, 1e3)


def holds(ball, value):
    if not np.isfinite(ball.radius):
        return ball.signs == OPEN
    return abs(Fraction(float(ball.mid)) - value) <= Fraction(float(ball.radius))


@given(st.tuples(mids, radii), st.tuples(mids, radii))
@example((3.0, 1.0), (-5.0, 2.0))
@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_each_operation_encloses_every_corner(operation, first, second):
    result = operation(Balls(*np.array(first)), Balls(*np.array(second)))
    ends = ([Fraction(mid) + k * Fraction(r) for k in (-1, 0, 1)] for mid, r in (first, second))
    for one, other in product(*ends):
        if other or operation is not operator.truediv:
            assert holds(result, operation(one, other))


def test_conversion_and_summation_pay_for_their_rounding():
    assert holds(Balls.of(Fraction(1, 3)), Fraction(1, 3))
    assert holds(Balls.of(2**60 + 1), 2**60 + 1)
    assert holds(Balls(np.array([1, 1e-17, -1]), np.zeros(3)).sum(), Fraction(1e-17))


def test_overflow_underflow_and_division_by_zero_decide_nothing():
    for ball in Balls.of(10**400), Balls.of(Fraction(1, 10**400)), Balls.of(1) / 0:
        assert ball.signs == OPEN
