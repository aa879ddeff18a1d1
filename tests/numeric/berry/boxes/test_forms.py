"""Each operation, on floats, against exact fractions at the corners and inside of a box."""

from fractions import Fraction

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numba import njit

from numeric.berry.boxes import forms
from numeric.berry.boxes.forms import Form
from numeric.berry.boxes.tracing import WIDTH, traced

thorough = settings(max_examples=150)

awkward = st.sampled_from([0.0, 0.1, -1 / 3, 0.7, -1e-300, 1e9 / 7])
numbers = st.floats(-4, 4) | awkward
any_form = st.builds(Form, numbers, numbers, numbers, numbers, st.just(0.0) | numbers.map(abs))
small = st.floats(-0.3, 0.3)
chances = st.builds(Form, st.floats(0, 1), small, small, small, small.map(abs))
units = st.sampled_from([-1, 1]) | st.fractions(-1, 1, max_denominator=16)
points = st.tuples(units, units, units)


def at(form, point, error=0):
    centre, *slopes, radius = map(Fraction, form)
    return centre + sum(s * t for s, t in zip(slopes, point, strict=True)) + error * radius


def encloses(form, point, value):
    return at(form, point, -1) <= value <= at(form, point, 1)


@thorough
@given(any_form, any_form, points, units, units)
def test_sums_products_and_bounds(a, b, point, first, second):
    x, y = at(a, point, first), at(b, point, second)
    assert encloses(a + b, point, x + y)
    assert encloses(a - b, point, x - y)
    assert encloses(a * b, point, x * y)
    assert a.bounds[0] <= x <= a.bounds[1]


@thorough
@given(chances, any_form, any_form, points, st.tuples(units, units, units))
def test_average(chance, a, b, point, errors):
    w, x, y = (at(form, point, error) for form, error in zip((chance, a, b), errors, strict=True))
    assume(0 <= w <= 1)
    assert encloses(forms.average(chance, a, b), point, w * x + (1 - w) * y)
    high, low = abs(a.centre), abs(b.centre)
    assert forms.average_at_most(chance, high, low) >= w * Fraction(high) + (1 - w) * Fraction(low)


@thorough
@given(any_form, st.floats(1, 50), points, units)
def test_reciprocal(u, centre, point, error):
    u = u._replace(centre=centre)
    value = at(u, point, error)
    assume(value >= 1)
    assert encloses(forms.reciprocal(u), point, 1 / value)


@thorough
@given(any_form, points, units)
def test_positive_part(v, point, error):
    assert encloses(forms.positive_part(v, *v.bounds), point, max(at(v, point, error), 0))


@settings(max_examples=400)
@given(any_form, points, units, st.tuples(numbers, numbers, numbers), st.sampled_from([1, 8, 999]))
def test_quotient_of_positive_part(q, point, error, faces, share):
    low, middle, high = sorted(faces)
    enclosure, h = forms.quotient_of_positive_part(q, low, high, 0.25), Fraction(1, 4 * share)
    for face in map(Fraction, (low, middle, high)):
        quotient = (max(face + h * at(q, point, error), 0) - max(face, 0)) / h
        assert encloses(enclosure, point, quotient)


@thorough
@given(any_form, points, units, numbers, numbers)
def test_within(q, point, error, below, above):
    value = at(q, point, error)
    floor, ceiling = float(value) - abs(below), float(value) + abs(above)
    assume(floor <= value <= ceiling)
    assert encloses(forms.within(q, floor, ceiling), point, value)


def test_rounding_alone_is_covered():
    a, b = Form(0.1), Form(0.7)
    assert Fraction((a * b).centre) != Fraction(0.1) * Fraction(0.7)
    assert encloses(a * b, (0, 0, 0), Fraction(0.1) * Fraction(0.7))
    assert encloses(a + b, (0, 0, 0), Fraction(0.1) + Fraction(0.7))


def everything(a, b):
    v = forms.average(Form(0.3, 0.1), a, b) * forms.reciprocal(Form(20.0) + b) - a
    q = forms.quotient_of_positive_part(forms.within(a * b, -1.0, 1.0), *v.bounds, 0.125)
    return forms.positive_part(v, *v.bounds) + q


def test_compiled_code_gives_the_bits_of_python_floats():
    @traced
    def step(cell):
        a, b = (Form(*(cell[start + k] for k in range(5))) for start in (0, 5))
        for k, number in enumerate(everything(a, b)):
            cell[k] = number

    run = njit(lambda memory: step(memory, 0))
    draw = np.random.default_rng(1)
    for _ in range(200):
        memory = draw.normal(size=(10, WIDTH)) * draw.choice([0.01, 1], size=(10, 1))
        memory[[4, 9]] = abs(memory[[4, 9]])
        expected = [[*everything(Form(*lane[:5]), Form(*lane[5:]))] for lane in memory.T.tolist()]
        run(memory.ravel())
        assert memory[:5].T.tolist() == expected
