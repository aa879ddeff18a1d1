"""Sound proofs that the kit must accept, and unsound ones that it must refuse."""

from dataclasses import replace
from fractions import Fraction

import pytest
import sympy as sp
from sympy import Eq

from symbolic.proofs import (
    HYPOTHESIS,
    Assumption,
    Case,
    Fact,
    Gap,
    Lemma,
    UnknownRelation,
    omissions,
    prove,
    prove_without,
    unknown_function,
)
from symbolic.proofs.terms import evaluate
from symbolic.verdicts import Proved, Refuted, Unsettled

n, k = sp.symbols("n k", integer=True)
x, y = sp.symbols("x y", real=True)
positive = sp.Symbol("p", positive=True)
f, power = unknown_function("f"), unknown_function("power")

START = Assumption("start", Eq(power(x, 0), 1), because="definition")
STEP = Assumption("step", Eq(power(x, n), x * power(x, n - 1)), [n >= 1], because="definition")
BASE_CASE = Case(Eq(n, 0), START.at({x: 1 + x}))
STEP_CASE = Case(n >= 1, STEP.at({x: 1 + x}), HYPOTHESIS.at({n: n - 1}))
BERNOULLI = Lemma(
    "Bernoulli's inequality",
    power(1 + x, n) >= 1 + n * x,
    [n >= 0, x >= -1],
    induction_on=n,
    proof=[BASE_CASE, STEP_CASE],
)


def assert_gap(lemma, duty):
    verdict = prove(lemma)
    assert isinstance(verdict, Gap), verdict
    assert duty in verdict.reason


def test_an_induction_is_proved_with_its_steps_and_trust():
    verdict = prove(BERNOULLI)
    assert isinstance(verdict, Proved)
    assert {"z3", "start: definition", "step: definition"} <= {*verdict.trusts}
    assert sum("induction hypothesis" in step for step in verdict.steps) == 1


def test_every_omission_has_a_countermodel():
    controls = omissions(BERNOULLI)
    assert len(controls) == 2 + 3
    assert all(isinstance(prove_without(each), Refuted) for each in controls.values())


def test_an_idle_hypothesis_or_step_is_no_control():
    idle_step = Case(Eq(n, 0), *BASE_CASE.instances, START)
    padded = replace(BERNOULLI, given=[*BERNOULLI.given, x <= 7], proof=[idle_step, STEP_CASE])
    idle = [o for o in omissions(padded).values() if isinstance(prove_without(o), Proved)]
    assert [(each.hypothesis, each.position) for each in idle] == [(x <= 7, 0), (None, 1)]


def test_a_false_conclusion_leaves_a_gap():
    assert_gap(replace(BERNOULLI, conclusion=power(1 + x, n) >= 1 + 2 * n * x), "the conclusion")


def test_a_missing_base_case():
    assert_gap(replace(BERNOULLI, proof=[STEP_CASE]), "the cases cover")


def test_a_step_that_runs_through_the_base_case():
    lemma = Lemma("false", f(n) > 0, [n >= 0], induction_on=n, proof=[HYPOTHESIS.at({n: n - 1})])
    assert_gap(lemma, "well founded")


@pytest.mark.parametrize(
    ("variable", "given", "smaller"),
    [(n, [n >= 0], n), (n, [n >= 0], n + 1), (n, [], n - 1), (x, [x > 0], x / 2)],
    ids=["circular", "upwards", "no least element", "halving for ever"],
)
def test_an_induction_that_is_not_well_founded(variable, given, smaller):
    steady = Assumption("steady", Eq(f(x), f(y)), because="f is constant")
    proof = [HYPOTHESIS.at({variable: smaller}), steady.at({x: variable, y: smaller})]
    lemma = Lemma("false", f(variable) > 0, given, induction_on=variable, proof=proof)
    assert_gap(lemma, "well founded")


def test_the_hypothesis_in_a_base_case_is_circular():
    proof = [Case(Eq(n, 0), HYPOTHESIS), STEP_CASE]
    assert_gap(replace(BERNOULLI, proof=proof), "well founded")


def test_the_hypothesis_keeps_its_premises():
    step = Case(n >= 1, *STEP_CASE.instances, HYPOTHESIS.at({n: n - 1, x: x - 1}))
    assert_gap(replace(BERNOULLI, proof=[BASE_CASE, step]), "premise of the induction hypothesis")


def test_an_instance_outside_its_premise():
    lemma = Lemma("false", Eq(power(x, n), x * power(x, n - 1)), [n >= 0], proof=[STEP])
    assert_gap(lemma, "the premise of step")


def test_a_premise_may_not_lean_on_its_own_conclusion():
    idle = Assumption("idle", f(x) > 0, [f(x) > 0], because="trivial")
    assert_gap(Lemma("false", f(x) > 0, proof=[idle]), "the premise of idle")


@pytest.mark.parametrize("variable", [positive, n])
def test_an_instance_outside_the_range_of_its_variable(variable):
    known = Assumption("known", f(variable) > 0, because="given")
    assert_gap(Lemma("false", f(x) > 0, proof=[known.at({variable: x})]), "the range of")


def test_values_are_substituted_all_at_once():
    order = Assumption("order", f(x) <= f(y), [x <= y], because="f rises")
    swapped = [order.at({(x, y): (y, x)})]
    assert isinstance(prove(Lemma("true", f(y) <= f(x), [y <= x], proof=swapped)), Proved)
    assert_gap(Lemma("false", f(x) <= f(y), [y <= x], proof=swapped), "the conclusion")


@pytest.mark.parametrize(
    "lemma",
    [
        Lemma("hypotheses", f(x) > 0, [x > y, y > x]),
        Lemma("no integer fits", f(n) > 0, [3 * n > 0, 3 * n < 2]),
        Lemma("one value", f(y) > 7, [Eq(x, y), f(x) < f(y)]),
        Lemma("case", x > 0, [x > 1], proof=[Case(x > 0), Case(x < 0)]),
        Lemma(
            "assumptions",
            x > 0,
            proof=[
                Assumption("up", f(x) > 0, because=""),
                Assumption("down", f(x) < 0, because=""),
            ],
        ),
    ],
    ids=lambda lemma: lemma.name,
)
def test_a_contradiction_proves_nothing(lemma):
    verdict = prove(lemma)
    assert isinstance(verdict, Unsettled)
    assert "are contradictory" in verdict.reason


INVERSE = Assumption("inverse", Eq(f(x), 1 / x), [sp.Ne(x, 0)], because="definition")
CANCEL = Assumption("cancel", Eq(f(x * y + y), f(x * y) + f(y)), because="additive")


@pytest.mark.parametrize(
    "lemma",
    [
        Lemma("conclusion", Eq((x**2 - 1) / (x - 1), x + 1)),
        Lemma("hypothesis", x**2 > 0, [1 / x > y]),
        Lemma("case", x**2 > 0, proof=[Case(1 / x > y), Case(1 / x <= y)]),
        Lemma("argument", Eq(f((x**2 + x) / x), f(x + 1))),
        Lemma("value", Eq(f(1 + y), f(1) + f(y)), proof=[CANCEL.at({x: 1 / y})]),
        Lemma(
            "base case", Eq((n**2 + n) / n, n + 1), [n >= 0], proof=[Case(Eq(n, 0)), Case(n > 0)]
        ),
    ],
    ids=lambda lemma: lemma.name,
)
def test_division_by_a_possible_zero(lemma):
    assert_gap(lemma, "no division by zero")


def test_division_by_what_is_not_zero():
    assert isinstance(prove(Lemma("true", Eq(x * f(x), 1), [x > 0], proof=[INVERSE])), Proved)


def test_a_gap_in_a_cited_lemma_is_a_gap():
    false = Lemma("cited", f(x) > 0, id="elsewhere")
    assert_gap(Lemma("citing", f(1) > 0, proof=[false.at({x: 1})]), "cited")


def test_a_relation_holds_only_where_it_is_known_to():
    even = UnknownRelation("even")
    skip = Assumption("skip", even(n + 2), [even(n)], because="definition")
    assert isinstance(prove(Lemma("true", even(k), [even(n), Eq(k, n + 2)], proof=[skip])), Proved)
    assert_gap(Lemma("false", even(n + 1), [even(n)], proof=[skip]), "the conclusion")


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Lemma("l", f(x) == f(x)), "not a statement"),
        (lambda: Lemma("l", f(x) > 0.5), "float"),
        (lambda: STEP.at({x: sp.sqrt(y)}), "cannot hold"),
        (lambda: Lemma("l", f(sp.Symbol("e", even=True)) > 0), "may be declared"),
        (lambda: Lemma("l", sp.Function("g", positive=True)(x) > 1), "in an Assumption"),
        (lambda: Lemma("l", f(x) > 0, proof=[Fact("bare", f(x) > 0)]), "neither proved"),
        (lambda: Lemma("l", f(n) > 0, proof=[HYPOTHESIS]), "needs induction_on"),
        (lambda: Lemma("l", f(n) > 0, induction_on=k), "does not speak of k"),
        (lambda: Lemma("l", f(n) > 0, proof=[STEP.at({y: 1})]), "has no variable y"),
        (lambda: Lemma("l", f(n) > 0, proof=[STEP, BASE_CASE]), "mixes cases"),
    ],
)
def test_a_malformed_proof_cannot_be_written(build, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        build()


def test_terms_are_evaluated_exactly():
    term = sp.Min(f(x), 0) + abs(x) ** -2 + sp.floor(x) * sp.Piecewise((1, x > 0), (5, True))
    assert evaluate(term, {x: Fraction(-1, 3), f: lambda x: 2 * x}) == Fraction(10, 3)
