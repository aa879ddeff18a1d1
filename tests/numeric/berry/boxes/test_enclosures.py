"""The compiled recursion against exact values of Δ, which come by the engine's other route."""

from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numeric.berry.boxes import kernel, recursion
from numeric.berry.boxes.kernel import enclose
from numeric.berry.boxes.prover import MAX_HORIZON, priors_at
from numeric.berry.boxes.tracing import WIDTH
from numeric.berry.engine import exact_delta
from numeric.berry.priors import Prior


@st.composite
def sides(draw):
    """A dyadic interval, often at an end of [0, 1], and a place in it from −1 to 1."""
    parts = 2 ** draw(st.integers(0, 12))
    index = draw(st.sampled_from([0, parts - 1]) | st.integers(0, parts - 1))
    place = Fraction(draw(st.sampled_from([-1023, 1023]) | st.integers(-1023, 1023)), 1024)
    return [index / parts, (index + 1) / parts], place, (2 * index + 1 + place) / (2 * parts)


located = st.tuples(sides(), sides(), sides()).map(lambda three: tuple(zip(*three, strict=True)))


def encloses(form, place, value):
    centre, *slopes, radius = map(Fraction, form)
    return abs(centre + sum(s * t for s, t in zip(slopes, place, strict=True)) - value) <= radius


def scaled_delta(horizon, point, state=(0, 0, 0, 0)):
    (p, x, _), (i, j, s, t), (right, left) = point, state, priors_at(*point)
    right = Prior(right.successes + i, right.failures + j)
    left = Prior(left.successes + s, left.failures + t)
    scale = x * (1 if i + s else p) * (1 if j + t else 1 - p)
    return exact_delta(horizon - sum(state), right, left) / scale


@settings(max_examples=300)
@given(st.integers(2, 14), located)
def test_the_enclosure_holds_the_exact_value_or_quotient(horizon, located):
    box, place, point = located
    value = scaled_delta(horizon, point) / (1 - point[2] if box[2][1] == 1 else 1)
    assert encloses([field[0] for field in enclose(horizon, np.array([box]))], place, value)


@settings(max_examples=60)
@given(st.integers(2, 7), located, st.booleans())
def test_so_do_the_states_inside_the_recursion(horizon, located, face):
    """The root's enclosure is wide enough to hide a fault. States with t = 0 outlast the run."""
    (p, x, z), place, point = located
    if face:
        z, point = [1 - (z[1] - z[0]), 1.0], (*point[:2], point[2] + 1 - Fraction(z[1]))
    face = z[1] == 1
    with patch.object(kernel, "_run", wraps=kernel._run) as run:
        enclose(horizon, np.array([[p, x, z]]))
    memory, *_, start, _ = run.call_args.args
    stride = recursion.FACE_STATE if face else recursion.STATE
    states = [
        (i, n - i, s, 0) for n in range(horizon) for i in range(n + 1) for s in range(horizon - n)
    ]
    for i, j, s, t in states[1:]:
        offset = start + (((i + j) * (i + j + 1) // 2 + i) * horizon + s) * stride
        cell = memory[offset * WIDTH :: WIDTH][:stride]
        value = scaled_delta(horizon, point, (i, j, s, t))
        base = scaled_delta(horizon, (*point[:2], 1), (i, j, s, t)) if face else value
        for sign, part, quotient, cap in ((1, 0, 10, 21), (-1, 5, 15, 23)):
            assert encloses(cell[part : part + 5], place, max(sign * base, 0))
            if face:
                change = max(sign * value, 0) - max(sign * base, 0)
                assert encloses(cell[quotient : quotient + 5], place, change / (1 - point[2]))
                assert sign * (value - base) / (1 - point[2]) <= cell[cap]


@pytest.mark.parametrize("horizon", [2, 9, 24, 32])
def test_a_point_is_enclosed_to_nine_digits(horizon):
    point = Fraction(5, 16), Fraction(3, 16), Fraction(5, 8)
    low, high = enclose(horizon, np.array([[[float(end)] * 2 for end in point]])).bounds
    assert low[0] <= scaled_delta(horizon, point) <= high[0] < low[0] + 1e-9


def test_uniform_against_beta_2_2():
    box = np.array([[[0.5, 0.5], [1 / 3 - 1e-9, 1 / 3 + 1e-9], [0.6 - 1e-9, 0.6 + 1e-9]]])
    low, high = enclose(12, box).bounds
    assert low[0] <= 12 * Fraction(17403, 215600) <= high[0] < low[0] + 1e-5


def test_a_box_is_enclosed_alike_whatever_its_neighbours():
    corners = np.random.default_rng(0).integers(0, 8, size=(23, 3)) / 8
    boxes = np.stack([corners, corners + 1 / 8], axis=2)
    alone = [np.array(enclose(9, box[np.newaxis]))[:, 0] for box in boxes]
    assert np.array_equal(np.array(enclose(9, boxes)).T, alone)


def test_nothing_overflows_at_the_largest_horizon():
    widest = np.array([[[0, 1], [0, 1], [0, 1]], [[0, 1], [0, 1], [0, 0.5]]])
    assert np.isfinite(enclose(MAX_HORIZON, widest)).all()
