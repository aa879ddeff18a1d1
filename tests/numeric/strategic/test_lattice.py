import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric.errors import InputError
from numeric.strategic.lattice import Lattice, kolmogorov_distance
from numeric.strategic.rewards import Discrete, coin, opposite_coins
from numeric.strategic.strategies import Arm, Steering, Tally
from numeric.strategic.suprema import best_chance, best_expectation, log_best_chance
from numeric.strategic.surds import Surd

small = st.fractions(-2, 2, max_denominator=4)
chances = st.fractions(Fraction(1, 10), Fraction(9, 10), max_denominator=10)


@st.composite
def lattices(draw, most=7):
    lows = draw(small), draw(small)
    arms = [coin(draw(chances), low, low + 2) for low in lows]
    variance = draw(st.sampled_from([1, 2, Fraction(1, 4)]))
    strategy = Steering(draw(st.integers(1, most)), draw(small), draw(small), variance, draw(small))
    return Lattice(*arms, strategy)


def law_by_paths(lattice):
    law = Counter()
    for wins in product((0, 1), repeat=lattice.strategy.n):
        play, chance = lattice.strategy.start(), Fraction(1)
        for win in wins:
            arm = lattice.left if play.arm == "L" else lattice.right
            play.observe(arm.values[win])
            chance *= arm.chances[win]
        law[lattice.strategy.statistic(play.tally)] += chance
    return law


@given(lattices())
def test_the_law_is_that_of_the_stepped_strategy(lattice):
    expected, law = law_by_paths(lattice), lattice.law(exact=True)
    for value, chance in expected.items():
        assert law.between(value, value) == chance
    assert lattice.law().masses == pytest.approx(law.masses, rel=1e-13)


def test_the_compiled_law_is_the_exact_one():
    arms = coin("0.8"), coin("0.2")
    lattice = Lattice(*arms[::-1], Steering.knowing(*arms, 81, "1/9"))
    exact, compiled = lattice.law(exact=True), lattice.law()
    assert np.array_equal(exact.wins, compiled.wins)
    assert compiled.masses == pytest.approx(exact.masses, rel=1e-13, abs=0)


def test_a_near_tie_is_decided_exactly():
    arms, hair = opposite_coins("0.6"), Fraction(1, 10**25)
    first = [Lattice(*arms, Steering.knowing(*arms, 1, c)).law().left_pulls for c in (-hair, 0)]
    assert [pulls.tolist() for pulls in first] == [[0, 0], [1, 1]]
    law = Lattice(*arms, Steering.knowing(*arms, 7)).law(exact=True)
    assert law.between(law.value(3) + hair, law.value(3) + 2 * hair) == 0


@given(small, small, st.integers(0, 50))
def test_floor_and_sign_of_surds(a, b, square):
    x = Surd.root(Fraction(square)) * b + a
    assert (x - math.floor(x)).sign >= 0 > (x - math.floor(x) - 1).sign
    assert float(x) == pytest.approx(a + b * math.sqrt(square), abs=1e-14)


def test_kolmogorov_distance_looks_on_both_sides_of_an_atom():
    halves = np.array([0.5, 0.5])
    assert kolmogorov_distance(np.array([0.9, 0.8]), halves, lambda x: x) == pytest.approx(0.8)
    assert kolmogorov_distance(np.array([0.3, 0.1]), halves, lambda x: x) == pytest.approx(0.7)


def best_by_histories(left, right, n, payoff, tally=None):
    tally = tally or Tally()
    if tally.rounds == n:
        return payoff(tally)
    return max(
        sum(
            p * best_by_histories(left, right, n, payoff, tally.after(arm, x)) for x, p in law.atoms
        )
        for arm, law in zip(Arm, (left, right), strict=True)
    )


@given(lattices(most=4))
def test_best_expectation_is_the_best_over_histories(lattice):
    def payoff(tally):
        return math.cos(float(lattice.strategy.statistic(tally)))

    expected = best_by_histories(lattice.left, lattice.right, lattice.strategy.n, payoff)
    assert best_expectation(lattice, np.cos) == pytest.approx(expected, abs=1e-12)


laws = st.lists(st.tuples(small, chances), min_size=1, max_size=3).map(lambda a: Discrete(*a))


@given(laws, laws, st.integers(1, 3), small)
def test_best_chance_is_the_best_over_histories(left, right, n, x):
    def event(average):
        return abs(average - x) <= Fraction(1, 2)

    expected = best_by_histories(left, right, n, lambda tally: event(tally.total / n))
    assert best_chance(left, right, n, event) == expected
    assert math.exp(log_best_chance(left, right, n, event)) == pytest.approx(expected)
    least = log_best_chance(left, right, n, lambda average: not event(average), pick=np.minimum)
    assert math.exp(least) == pytest.approx(1 - expected)


def test_what_is_out_of_reach_is_refused():
    with pytest.raises(InputError, match="equally far apart"):
        Lattice(coin("0.5"), coin("0.5", 0, 1), Steering(3, 0, 0, 1))
    with pytest.raises(InputError, match="too large"):
        best_chance(coin("0.5"), coin("0.5", 0, "1e-9"), 10, bool)
