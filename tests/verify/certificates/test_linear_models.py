"""Each operation of the python-flint replay against exact fractions."""

from flint import arb, fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from verify.certificates.linear_models import Model, mixture

sixteenths = st.integers(-32, 32)
units = st.sampled_from([-4, 4]) | st.integers(-4, 4)
points = st.tuples(units, units, units).map(lambda point: [fmpq(t, 4) for t in point])
shapes = st.tuples(sixteenths, sixteenths, sixteenths, sixteenths, st.integers(0, 32), units)


def model_and_value(shape, point, scale=16, shift=0):
    centre, *slopes, radius = (fmpq(number, scale) for number in shape[:5])
    model = Model(arb(centre + shift, radius), tuple(map(arb, slopes)))
    return model, centre + shift + radius * shape[5] / 4 + linear(slopes, point)


def linear(slopes, point):
    return sum(slope * t for slope, t in zip(slopes, point, strict=True))


def encloses(model, point, value):
    return (model.ball + linear(model.slopes, point)).overlaps(arb(value))


@settings(max_examples=200)
@given(shapes, shapes, shapes, points)
def test_every_operation_encloses_its_exact_result(first, second, third, point):
    (a, x), (b, y) = (model_and_value(shape, point) for shape in (first, second))
    chance, w = model_and_value(third, point, 128, fmpq(1, 2))
    large, u = model_and_value(third, point, 16, 5)
    assume(0 <= w <= 1 <= u)
    assert a.range.contains(arb(x))
    assert encloses(a + b, point, x + y)
    assert encloses(a - b, point, x - y)
    assert encloses(a * b, point, x * y)
    assert encloses(a.positive_part(), point, max(x, 0))
    assert encloses(large.inverse(), point, 1 / u)
    assert encloses(mixture(chance, a, b), point, w * x + (1 - w) * y)
