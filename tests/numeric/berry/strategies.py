"""Rational priors for property tests, the extreme ones included."""

from fractions import Fraction

from hypothesis import strategies as st

from numeric.berry.priors import Measure, Prior

_parameters = st.fractions(Fraction(1, 10), 20, max_denominator=10) | st.sampled_from(
    [Fraction(1, 10**9), Fraction(10**9), Fraction(10**9 + 1)]
)
_points = st.fractions(0, 1, max_denominator=10) | st.sampled_from(
    [Fraction(0), Fraction(1), Fraction(1, 10**9), 1 - Fraction(1, 10**9)]
)


@st.composite
def _on_atoms(draw):
    atoms = draw(st.lists(st.tuples(_points, st.integers(1, 5)), min_size=1, max_size=4))
    interior = any(0 < point < 1 for point, _ in atoms)
    exponents = st.integers(0, 3 if interior else 0)
    return Prior(draw(exponents), draw(exponents), Measure.finite(*atoms))


priors = st.builds(Prior, _parameters, _parameters) | _on_atoms()
