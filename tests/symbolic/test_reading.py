"""Slips that would make a prover answer another question than the one that was meant."""

import pytest
import sympy as sp

from verify.api import Lemma, prove_equal, prove_holds, prove_on_box

x = sp.Symbol("x", real=True)
namesake, z = sp.Symbol("x", positive=True), sp.Symbol("z", complex=True)

TAKING_A_STATEMENT = {
    "goal": prove_holds,
    "hypothesis": lambda statement: prove_holds(x > 0, [statement]),
    "hypothesis of an identity": lambda statement: prove_equal(x, x, [statement]),
    "box": lambda statement: prove_on_box(statement, {x: (1, 2)}),
    "lemma": lambda statement: Lemma("l", x > 0, [statement]),
}


@pytest.mark.parametrize("prover", TAKING_A_STATEMENT.values(), ids=TAKING_A_STATEMENT)
@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (x != 0, "sympy.Ne"),
        (x == 0, "sympy.Eq"),
        (x - 1, "not a statement"),
        (x >= 0.1, "is a float"),
        (namesake > x, "two symbols are named x"),
        (z**2 >= 0, "z is not declared real"),
    ],
    ids=str,
)
def test_a_slip_is_refused(prover, statement, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        prover(statement)


def test_a_namesake_in_a_hypothesis_is_refused():
    with pytest.raises(ValueError, match="two symbols are named x"):
        prove_holds(x > 0, [namesake > 1])


def test_one_hypothesis_needs_no_list():
    assert prove_holds(x > 0, x > 1).scope == "all parameters"
