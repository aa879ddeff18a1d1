from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.spatial import ConvexHull, HalfspaceIntersection

from numeric.compound.arithmetic import FLOATS, RIGOROUS, Scaled
from numeric.compound.volumes import leading_chances


@st.composite
def contests(draw):
    """Small entries, so that parallel faces and shared corners are common."""
    row = st.tuples(*[st.integers(0, 3)] * draw(st.integers(2, 4)))
    directions = tuple(draw(st.lists(row, min_size=2, max_size=4, unique=True)))
    return directions, [draw(st.integers(-3, 3)) for _ in directions]


def chances(directions, scores, arithmetic):
    heights = arithmetic.ratio(np.array([3]), 1)
    return leading_chances(Scaled.of([scores]), directions, heights, arithmetic)[0]


def volume_by_qhull(directions, scores, action):
    unit = np.eye(len(directions[0]))
    normals = np.delete(3 * (np.array(directions[action]) - directions), action, axis=0)
    limits = np.delete(np.array(scores) - scores[action], action)
    normals = np.vstack([normals, unit, -unit])
    limits = np.concatenate([limits, unit.sum(axis=0), 0 * unit[0]])
    room = np.column_stack([normals, np.linalg.norm(normals, axis=1)])
    centre = linprog([0] * len(unit) + [-1], A_ub=room, b_ub=limits)
    if not centre.success or centre.x[-1] < 1e-9:
        return 0
    corners = HalfspaceIntersection(np.column_stack([normals, -limits]), centre.x[:-1])
    return ConvexHull(corners.intersections, qhull_options="QJ").volume


@given(contests())
def test_chances_are_the_volumes_that_qhull_finds(contest):
    expected = [volume_by_qhull(*contest, action) for action in range(len(contest[0]))]
    exact = chances(*contest, RIGOROUS).astype(float)
    assert exact == pytest.approx(expected, abs=1e-7)
    assert chances(*contest, FLOATS) == pytest.approx(exact, abs=1e-13)


@given(contests(), st.sampled_from([8, 15, 16, 17, 40]), st.randoms())
def test_floats_cope_with_faces_that_nearly_coincide(contest, digits, generator):
    def nudged(row):
        return tuple(entry + Fraction(generator.randint(0, 3), 10**digits) for entry in row)

    directions, scores = tuple(map(nudged, contest[0])), nudged(contest[1])
    exact = chances(directions, scores, RIGOROUS).astype(float)
    assert chances(directions, scores, FLOATS) == pytest.approx(exact, abs=1e-12)


def test_the_first_of_identical_actions_stands_for_all():
    assert chances(((0, 1), (1, 0), (0, 1)), [0, 0, 0], FLOATS).tolist() == [0.5, 0.5, 0]
    assert chances(((1, 1), (1, 1)), [0, 0], FLOATS).tolist() == [1, 0]
