from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from numeric.compound import Blackwell, Problem, Schedule, envelope, hannan, hannan_undelayed
from numeric.compound.assessment import hypotheses
from numeric.errors import InputError

ZERO_ONE = [[0, 1], [1, 0]]
FLIPPED = [["3/4", "1/4"], ["1/4", "3/4"]]
THREE_SIGNALS = [["1/2", "1/4", "1/4"], ["1/4", "1/4", "1/2"]]
ROWS = st.lists(st.integers(0, 9), min_size=3, max_size=3)


@given(st.lists(ROWS, min_size=1, max_size=5), ROWS)
def test_no_mixture_beats_the_bayes_response_to_signed_weights(losses, weights):
    weights = [weight - 4 for weight in weights]
    program = linprog(np.array(losses) @ weights, A_eq=[[1] * len(losses)], b_eq=[1])
    assert Problem(losses).bayes_risk(weights) == pytest.approx(program.fun)


def test_ties_and_zero_weights_go_to_the_first_action():
    problem = Problem([["0.1", "0.2", 0], [0, 0, "0.3"]])
    assert problem.bayes_response([1, 1, 1]) == problem.bayes_response([0, 0, 0]) == 1
    assert envelope(problem, [1, 2, 3]).rule == {(): 1}


def test_envelopes_survive_losses_too_long_for_machine_integers():
    tiny = Fraction(1, 10**18)
    best = envelope(Problem([[1, 1], [1 - tiny, 1]]), [1, 2] * 50)
    assert (best.value, best.rule) == (100 - 50 * tiny, {(): 2})


def test_an_envelope_lists_only_contexts_that_can_occur():
    assert envelope(Problem(ZERO_ONE), [1, 1, 2, 1], k=3).rule == {(1, 1): 2, (1, 2): 1}
    noisy = Problem(ZERO_ONE, [["1/2", "1/2", 0], [0, "1/2", "1/2"]])
    assert envelope(noisy, [1, 1, 1], k=2).rule == {(1,): 1, (2,): 1}


def test_the_default_estimator_is_unbiased_and_sums_to_one():
    problem = Problem(ZERO_ONE, [["1/2", "1/3", "1/6", 0], ["1/10", "1/5", "7/10", 0]])
    assert (np.array(problem.laws) @ np.array(problem.estimator)).tolist() == [[1, 0], [0, 1]]
    assert [sum(row) for row in problem.estimator[:3]] == [1, 1, 1]


def test_covariance():
    assert Problem(ZERO_ONE, FLIPPED).covariance(2) == ((0.75, -0.75), (-0.75, 0.75))


@pytest.mark.parametrize(
    ("problem", "theorems"),
    [
        (Problem(ZERO_ONE), {"(17), (18)", "Proposition, (21)"}),
        (Problem(ZERO_ONE, FLIPPED), {"Theorem 3"}),
        (Problem(ZERO_ONE, THREE_SIGNALS), {"Theorem 3"}),
        (Problem(ZERO_ONE, [[*law, 0] for law in FLIPPED]), {"Theorem 3"}),
        (Problem(ZERO_ONE, THREE_SIGNALS, [[3, -1], [-1, -1], [-1, 3]]), {"Theorem 2"}),
        (Problem(ZERO_ONE, [[1, 0], ["1/2", "1/2"]]), set()),
        (Problem([*ZERO_ONE, ["1/4", "1/3"]], FLIPPED), {"Theorem 3"}),
        (Problem([*ZERO_ONE, ["2/3", "2/3"]], FLIPPED), set()),
        (Problem([*ZERO_ONE, [2, 0]], FLIPPED), set()),
    ],
)
def test_which_theorems_apply(problem, theorems):
    assert {each.theorem for each in hypotheses(problem) if each.hold} == {"Theorem 1", *theorems}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Problem([[0.5, 1]]), "must be exact"),
        (lambda: Problem([]), "is empty"),
        (lambda: Problem(["01", "10"]), "must be a list of numbers"),
        (lambda: Problem([[0, 1], [1]]), "row 2 of the losses: it has 1 entries"),
        (lambda: Problem([[0, "1e99"]]), "above the limit"),
        (lambda: Problem(ZERO_ONE, FLIPPED, [[1, 0], [0, 1]]), r"biased: in state 1 .*\(3/4, 1/4"),
        (lambda: Problem(ZERO_ONE, FLIPPED, [[1, 0]]), "needs 2 rows of 2"),
        (lambda: envelope(Problem(ZERO_ONE), [1, 0]), "state 0, at position 2, is unknown"),
        (lambda: envelope(Problem(ZERO_ONE), [1.5]), "whole numbers"),
        (lambda: envelope(Problem(ZERO_ONE), [1, 2], k=3), "no round is left"),
        (lambda: hannan(Problem(ZERO_ONE), 10**9), "too large to fit"),
        (lambda: hannan(Problem(ZERO_ONE, FLIPPED), 11), "too large to fit"),
        (lambda: hannan(Problem(ZERO_ONE), ties="last"), "'first' or 'even'"),
        (lambda: hannan(Problem(ZERO_ONE), 2).start(), "needs a presample of 1"),
        (lambda: hannan(Problem(ZERO_ONE)).start().observe(3), "at most 2"),
        (lambda: hannan_undelayed(Problem(ZERO_ONE, FLIPPED)), "needs observed states"),
        (lambda: Schedule(-1), "must not be negative"),
        (lambda: Blackwell(Problem(ZERO_ONE), free_move=[1, 1]), "2 probabilities"),
        (lambda: Blackwell(Problem([[0, "1e15"], [1, 0]])), "use a larger unit"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
