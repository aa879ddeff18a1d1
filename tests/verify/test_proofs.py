"""From a lemma to a claim: what makes it pass, and every way in which it must not."""

from dataclasses import replace
from fractions import Fraction

import pytest
import sympy as sp
from sympy import Eq

from numeric.errors import InputError
from verify.api import (
    HYPOTHESIS,
    Assumption,
    Case,
    Lemma,
    Model,
    UndefinedError,
    proof_claim,
    unknown_function,
)
from verify.claims import claim
from verify.judging import judge
from verify.outcomes import Evidence, Status, fails
from verify.runner import audit_here

n = sp.Symbol("n", integer=True)
total = unknown_function("S")
MEANING = {total: lambda n: sum(range(int(n) + 1))}
MODEL = Model(MEANING, lambda rng, _: {n: rng.randint(-3, 20)}, "n ≤ 20")

START = Assumption("start", Eq(total(0), 0), because="definition")
STEP = Assumption("step", Eq(total(n), total(n - 1) + n), [n >= 1], because="definition")


def closed_form(formula=n * (n + 1) / 2, step=STEP, given=(n >= 0,)):
    cases = [Case(Eq(n, 0), START), Case(n >= 1, step, HYPOTHESIS.at({n: n - 1}))]
    return Lemma("sum", Eq(total(n), formula), given, induction_on=n, proof=cases, id="sum")


def judged(lemma, **options):
    return judge(proof_claim(lemma, "A sum.", **options))


def test_a_proof_passes_with_a_control_for_each_omission():
    result = judged(closed_form(), guard=MODEL)
    assert (result.status, result.evidence, result.controls) == (Status.PASS, Evidence.PROOF, 4)
    assert "step: definition" in result.trusts


def test_a_misstated_assumption_cannot_give_a_pass():
    doubled = replace(STEP, conclusion=Eq(total(n), total(n - 1) + 2 * n))
    lemma = closed_form(n * (n + 1), doubled)
    assert judged(lemma).status is Status.PASS
    assert judged(lemma, guard=MODEL).status is Status.ERROR


def test_a_false_assumption_is_caught_under_a_true_conclusion():
    too_strong = Assumption("too strong", total(n) >= 3, [n >= 1], because="a guess")
    result = judged(Lemma("l", total(n) >= 1, [n >= 1], proof=[too_strong], id="l"), guard=MODEL)
    assert result.status is Status.ERROR
    assert "too strong" in result.reason


def test_a_gap_is_undecided_unless_the_statement_is_false():
    assert judged(replace(closed_form(), proof=[STEP]), guard=MODEL).status is Status.UNDECIDED
    false = judged(closed_form(n**2), guard=MODEL)
    assert false.status is Status.FAIL
    assert int(false.witness["n"]) > 1


def test_an_idle_hypothesis_is_an_error():
    result = judged(closed_form(given=(n >= 0, n <= 100)))
    assert result.status is Status.ERROR
    assert "n ≤ 100" in result.reason


def test_a_guard_that_meets_no_case_is_an_error():
    nowhere = replace(MODEL, draw=lambda rng, _: {n: -1}, cases=1)
    assert judged(closed_form(), guard=nowhere).status is Status.ERROR


def test_a_float_in_a_model_is_no_exact_evaluation():
    with pytest.raises(TypeError, match="float"):
        replace(MODEL, meaning={total: lambda n: float(MEANING[total](n))})(STEP)


def test_a_control_may_have_only_an_irrational_countermodel():
    x = sp.Symbol("x", real=True)
    result = judged(Lemma("root", x > 1, [Eq(x**2, 2), x > 0], id="root"))
    assert (result.status, result.controls) == (Status.PASS, 2)
    assert "x = -sqrt(2)" in result.control_results[1].detail


def test_a_cross_check_must_agree():
    def disagrees():
        return fails(Evidence.NUMERICAL, method="another route", witness={"n": 3})

    assert judged(closed_form(), cross_check=disagrees).status is Status.ERROR


def citing(fact):
    return proof_claim(Lemma("l", Eq(total(3), 6), proof=[fact.at({n: 3})], id="six"), "Six.")


def test_a_cited_lemma_is_a_dependency():
    lemma = closed_form()
    assert citing(lemma).statement.uses == ("sum",)
    assert citing(replace(lemma, id="")).statement.uses == ()


QUOTED = Assumption("sum", closed_form().conclusion, [n >= 0], because="elsewhere", id="quoted")


def test_an_assumption_is_no_better_than_the_claim_behind_it():
    quoted = claim("quoted")(lambda: fails(Evidence.CERTIFIED, method="", witness={"n": 1}))
    results = {result.id: result for result in audit_here(citing(QUOTED), quoted).claims}
    assert results["six"].status is Status.UNDECIDED


def test_a_cycle_through_an_assumption_is_refused():
    with pytest.raises(InputError, match="rest on each other"):
        audit_here(citing(QUOTED), claim("quoted", uses=["six"])(lambda: None))


def test_only_points_in_range_and_with_a_meaning_count():
    def partial_total(n):
        if n > 4:
            raise UndefinedError
        return MEANING[total](n)

    def drawing(*values):
        return Model({total: partial_total}, lambda rng, _: {n: rng.choice(values)}, "a few", 3)

    assert drawing(0, Fraction(3, 2), 5)(STEP).status is Status.UNDECIDED
    assert drawing(0, Fraction(3, 2), 5, 4)(STEP).cases == 3
