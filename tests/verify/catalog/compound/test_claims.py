"""The thesis's claims: their witnesses are the known ones, and their guards have teeth."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy as sp
from flint import arb

from numeric.compound import Blackwell, Construct, Schedule, hannan, natural
from numeric.compound.online import Guarantee
from symbolic.compound import blackwell as geometry
from verify.catalog.compound import blackwell, blackwell_slips, envelopes, lemmas
from verify.catalog.compound import hannan as bounds
from verify.catalog.compound import natural as section_4
from verify.catalog.compound.certifying import Trial, certify
from verify.catalog.compound.models import model
from verify.judging import judge
from verify.outcomes import Status, as_outcome


def witness_of(claim, control):
    (overrides,) = (each for name, each in claim.controls.items() if control in name)
    return as_outcome(claim.check(**overrides)).witness


@pytest.mark.parametrize(
    ("claim", "control", "values"),
    [
        (envelopes.envelope_ordering, "complete", {"Ψ^1, Ψ^2, Ψ^3": ["1/3", "1/2", "0"]}),
        (envelopes.envelope_ordering, "of its own", {"Ψ^1, Ψ^2, Ψ^3": ["1", "0", "1"]}),
        (blackwell.proposition_range, "no mixing", {"N": 35, "regret": "18"}),
        (bounds.theorem_1, "no randomisation", {"N": 91, "regret": "46"}),
        (lemmas.theorem_1_identity, "delay", {"risk": "7/16", "estimated form": "57/128"}),
        (section_4.monotone_response, "above", {"points": [[0, 2], [2, 0], [1, 4]]}),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_each_hypothesis_is_needed_at_the_known_witness(claim, control, values):
    assert witness_of(claim, control).items() >= values.items()


def test_the_errata_and_notes_have_the_known_values():
    two_sided = judge(blackwell_slips.two_sided)
    assert two_sided.status is Status.FAIL
    assert [*two_sided.figures["regret"].values()] == ["-4", "-49", "-499"]
    # The mean (1/2, 1/2, 1/4) is nearest to (7/12, 5/12, 5/12).
    assert judge(blackwell_slips.distance_formula).witness["formula"] == "1/24"
    assert judge(blackwell_slips.unseen_context).figures["r − Ψ(w)"]["0-1 loss"] == "-1/3"
    assert [*judge(bounds.unrandomised_failure).figures.values()] == ["25"]


@pytest.mark.parametrize(
    ("upper", "lower", "status"),
    [
        ([1, 1, 2], [-1, -1, -1], Status.PASS),
        ([1, Fraction(10**15 - 1, 10**15), 2], [-1, -1, -1], Status.FAIL),
        ([1, 1, 2], [-1, -1, Fraction(1, 10**30)], Status.FAIL),
        ([1, 1, arb(2, 1e-30)], [-1, -1, -1], Status.UNDECIDED),
    ],
)
def test_a_bound_is_certified_in_every_round_and_on_both_sides(upper, lower, status):
    """The regrets of the natural procedure range from 0 to 1, 1 and 2."""
    trial = Trial("0-1 loss", natural(model()), 3, Guarantee("test", upper, lower))
    assert as_outcome(certify("test", [trial])).status is status


@pytest.mark.parametrize(
    "claim",
    [
        *(lemmas.lemma_1, lemmas.lemma_2, lemmas.summation_by_parts),
        *(blackwell.recursion, blackwell.iteration, blackwell.proposition),
    ],
    ids=lambda claim: claim.id,
)
def test_what_the_proofs_assume_is_true_of_real_cases(claim):
    assert as_outcome(claim.check()).status is Status.PASS


@pytest.mark.parametrize(
    ("fact", "false"),
    [
        (geometry.MINIMAX, geometry.cross(geometry.a) < 0),
        (geometry.STRIDE, geometry.stride(geometry.a) <= 2),
        (geometry.SPLIT, geometry.regret(geometry.N) <= geometry.N * geometry.height(geometry.N)),
        (geometry.LIPSCHITZ, sp.Eq(geometry.fall(geometry.N), 0)),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_guard_of_blackwells_proof_catches_a_slip(fact, false):
    assert blackwell.PLAYED(replace(fact, conclusion=false)).status is Status.FAIL


def test_the_bounds_that_are_proved_are_those_that_users_see():
    (shown,) = Blackwell(model("three states")).guarantees(5)
    assert shown.upper[-1] ** 2 == pytest.approx(5 * geometry.growth(3, 3))
    (shown,) = hannan(model(noise="flipped 1 time in 4"), 2, Schedule(rounded_up=True)).guarantees(
        6
    )
    assert shown.upper[-1] == pytest.approx(650 / 3)


@pytest.mark.parametrize("noise", ["three signals", "lopsided noise"])
def test_the_worst_switching_cost_is_that_of_every_sequence_in_turn(noise):
    problem = model(noise=noise)
    losses, estimator = np.array(problem.losses), np.array(problem.estimator)

    def cost(seen):
        terms = estimator[np.array(seen) - 1]
        moves = losses[
            [problem.bayes_response([*total]) - 1 for total in np.cumsum([[0, 0], *terms], 0)]
        ]
        return (terms * (moves[:-1] - moves[1:])).sum()

    laws = (Construct(problem, 1).law(states) for states in product((1, 2), repeat=4))
    worst = max(sum(chance * cost(seen) for seen, chance in law.items()) for law in laws)
    assert section_4._worst_switching_cost(problem, 4)[-1] == pytest.approx(float(worst))
