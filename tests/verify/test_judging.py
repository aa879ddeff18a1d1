"""The rules that stand between a check and a PASS."""

import sys
from fractions import Fraction

import pytest

from symbolic.verdicts import Proved, Refuted, Unsettled
from verify.api import (
    Erratum,
    Evidence,
    Fault,
    Status,
    audit_here,
    claim,
    cross_checked,
    fails,
    holds,
    unchecked,
    undecided,
)
from verify.judging import judge

PROOF = Proved(method="a prover", trusts=("z3",))
RANGE = holds(Evidence.CERTIFIED, method="exact", scope="n ≤ 9", cases=9)
FLOATS = holds(Evidence.NUMERICAL, method="floats", scope="x = 1")
FALSE = fails(Evidence.CERTIFIED, method="exact", witness={"n": Fraction(1, 3)})
STALLED = undecided("the solver gave up")


def made(id, finding, **details):
    def check(finding=finding):
        return finding() if callable(finding) else finding

    return claim(id, **details)(check)


def crash():
    return 1 / 0


@pytest.mark.parametrize(
    ("finding", "status", "evidence"),
    [
        (PROOF, "PASS", "proof"),
        (Refuted(method="z3", witness={"x": 1}), "FAIL", "certified"),
        (Unsettled(method="z3", reason="unknown"), "UNDECIDED", None),
        (unchecked("cited"), "UNCHECKED", None),
        ([PROOF, RANGE], "PASS", "certified"),
        ([RANGE, FLOATS, PROOF], "PASS", "numerical"),
        ([PROOF, STALLED], "UNDECIDED", None),
        ([PROOF, unchecked("cited")], "UNCHECKED", None),
        ([STALLED, FALSE], "FAIL", "certified"),
    ],
)
def test_the_verdict_is_what_the_check_returned(finding, status, evidence):
    result = judge(made("a", finding))
    assert (result.status, result.evidence) == (status, evidence)


@pytest.mark.parametrize(
    "finding",
    [
        True,
        None,
        1,
        "PASS",
        [],
        [True],
        {"status": "PASS"},
        crash,
        sys.exit,
        lambda: holds(Evidence.CERTIFIED, method="exact", scope="nothing", cases=0),
        lambda: holds(Evidence.PROOF, method="exact", scope=""),
        lambda: fails(Evidence.CERTIFIED, method="exact", witness={}),
    ],
)
def test_anything_else_is_an_error(finding):
    result = judge(made("a", finding))
    assert (result.status, result.evidence) == (Status.ERROR, None)
    assert result.reason


def test_a_crash_names_its_line():
    line = crash.__code__.co_firstlineno + 1
    reason = judge(made("a", crash)).reason
    assert reason == f"test_judging.py, line {line}: ZeroDivisionError: division by zero"


def test_a_wrong_return_names_the_line_of_its_check():
    bare = made("a", True)
    line = bare.check.__code__.co_firstlineno
    assert judge(bare).reason.startswith(f"test_judging.py, line {line}: TypeError: a check must")


def test_a_failure_that_a_generator_returns_is_not_lost():
    def steps():
        yield PROOF
        return FALSE

    assert judge(made("a", steps)).status is Status.FAIL


def test_an_outcome_has_no_truth_value():
    with pytest.raises(TypeError):
        bool(FALSE)


def test_a_rejected_control_is_counted_with_its_witness():
    result = judge(made("a", PROOF, controls={"a flipped sign": {"finding": FALSE}}))
    assert (result.status, result.controls, result.uncontrolled) == (Status.PASS, 1, False)
    assert result.control_results[0].detail == "n = 1/3"


@pytest.mark.parametrize("answer", [PROOF, STALLED, crash, unchecked("cited"), False])
def test_only_a_failure_rejects_a_control(answer):
    controls = {"caught": {"finding": FALSE}, "missed": {"finding": answer}}
    result = judge(made("a", PROOF, controls=controls))
    assert (result.status, result.evidence, result.controls) == (Status.ERROR, None, 1)
    assert "'missed' was not rejected" in result.reason


def test_controls_that_read_alike_all_run():
    controls = [{"finding": lambda: PROOF}, {"finding": lambda: FALSE}]
    assert judge(made("a", PROOF, controls=controls)).status is Status.ERROR


def test_a_pass_without_a_control_is_flagged():
    assert judge(made("a", PROOF)).uncontrolled


def test_full_arguments_apply_only_to_a_full_run():
    ranged = made("a", RANGE, full={"finding": FALSE})
    assert [judge(ranged, full=full).status for full in (False, True)] == ["PASS", "FAIL"]


@pytest.mark.parametrize("base", [FALSE, STALLED, crash])
@pytest.mark.parametrize("own", [PROOF, FALSE])
def test_a_claim_is_undecided_if_anything_beneath_it_did_not_pass(base, own):
    run = audit_here(
        made("top", own, uses="mid"), made("mid", PROOF, uses="base"), made("base", base)
    )
    assert [run[id].status for id in ("mid", "top")] == [Status.UNDECIDED] * 2
    assert run["top"].evidence is None
    assert "rests on mid" in run["top"].reason
    assert not run.succeeded()


def test_a_missed_control_spoils_what_rests_on_it():
    base = made("base", PROOF, controls=[{"finding": PROOF}])
    assert audit_here(base, made("top", PROOF, uses=base))["top"].status is Status.UNDECIDED


def test_an_unchecked_claim_is_trusted_all_the_way_up():
    cited = made("cited", unchecked("quoted"))
    run = audit_here(cited, made("mid", PROOF, uses=cited), made("top", PROOF, uses="mid"))
    assert run["top"].status is Status.PASS
    assert run["top"].trusts == ("z3", "cited (unchecked)")
    assert run.succeeded(strict=True)


def test_a_proof_is_no_stronger_than_what_it_rests_on():
    run = audit_here(
        made("top", PROOF, uses="mid"), made("mid", PROOF, uses="base"), made("base", RANGE)
    )
    assert run["top"].evidence is Evidence.CERTIFIED
    assert "only as far as mid" in run["top"].scope


@pytest.mark.parametrize(
    ("printed", "corrected", "lenient", "strict"),
    [
        (FALSE, PROOF, True, False),
        (PROOF, PROOF, False, False),
        (STALLED, PROOF, False, False),
        (crash, PROOF, False, False),
        (unchecked("cited"), PROOF, False, False),
        (FALSE, FALSE, False, False),
    ],
)
def test_an_erratum_must_fail_and_its_correction_pass(printed, corrected, lenient, strict):
    erratum = Erratum(fault=Fault.SLIP, correction="fixed", consequence="None.")
    run = audit_here(made("printed", printed, erratum=erratum), made("fixed", corrected))
    assert (run.succeeded(), run.succeeded(strict=True)) == (lenient, strict)


def test_a_vetoed_part_spoils_the_whole():
    assert judge(made("a", [PROOF, cross_checked(PROOF, FALSE)])).status is Status.ERROR


def test_a_cross_check_can_veto_but_not_weaken():
    assert cross_checked(PROOF, FLOATS).evidence is Evidence.PROOF
    assert cross_checked(PROOF, FLOATS, FALSE).status is Status.ERROR
    assert cross_checked(PROOF, STALLED).status is Status.ERROR
    assert cross_checked(FALSE, FLOATS).status is Status.FAIL
