"""The proofs go through, their steps prove nothing stronger, and what they assume is true."""

from dataclasses import replace

import pytest
import sympy as sp

from symbolic.compound import blackwell, leaders
from symbolic.compound.blackwell import B, N, a, m
from symbolic.compound.leaders import k, n, root, root_sum, tau
from symbolic.proofs import Gap, prove
from symbolic.verdicts import Proved

STRONGER = [
    (leaders.LEMMA_1, leaders.following(N), leaders.foresight(N)),
    (leaders.LEMMA_2, leaders.distance(n), leaders.distance(n) * sp.Rational(99, 100)),
    # The last sum from N − k, as the damaged text seems to have it.
    (leaders.BY_PARTS, leaders.weighted(n), leaders.weighted(n - 1)),
    (leaders.ROOT_SUM, root(N), root(N) * sp.Rational(99, 100)),
    (leaders.EXPLICIT_BOUND, 4 * k * tau**2, 3 * k * tau**2),
    (blackwell.RECURSION, 1 - 2 / a, 1 - 3 / a),
    (blackwell.RECURSION, 2 + B**2, 1 + B**2),
    (blackwell.ITERATED, N - 1, N),
    (blackwell.DISTANCE, 2 + B**2, 1 + B**2),
    (blackwell.PROPOSITION, 1 + m * B**2, m * B**2),
    (blackwell.PROPOSITION, 2 + B**2, 1 + B**2),
]


@pytest.mark.parametrize(("lemma", "old", "new"), STRONGER, ids=lambda x: getattr(x, "name", ""))
def test_the_steps_prove_the_lemma_and_nothing_stronger(lemma, old, new):
    assert isinstance(prove(lemma), Proved)
    altered = replace(lemma, conclusion=lemma.conclusion.xreplace({old: new}))
    assert isinstance(prove(altered), Gap)


@pytest.mark.parametrize("fact", leaders.ROOT_SUM.ancestry(), ids=lambda fact: fact.name)
@pytest.mark.parametrize("rounds", [1, 2, 3, 9])
def test_what_is_said_of_square_roots_is_true(fact, rounds):
    def sum_to(last):
        return sp.Add(*(1 / sp.sqrt(term) for term in range(1, last + 1)))

    meaning = {root(x): sp.sqrt(x) for x in range(10)} | {root_sum(x): sum_to(x) for x in range(10)}
    assert fact.conclusion.xreplace({N: sp.Integer(rounds)}).xreplace(meaning) is sp.true


def test_the_expansion_holds_for_vectors():
    phi, y, g = (sp.Matrix(v) for v in ((1, 2, 3), (5, -1, 2), (0, 4, -2)))
    gap, moved = phi - g, phi + (y - phi) / 7 - g
    parts = gap.dot(gap), gap.dot(y - g), (y - phi).dot(y - phi)
    assert blackwell.expansion(*parts, sp.Integer(7)) == moved.dot(moved)
