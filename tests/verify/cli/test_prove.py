from fractions import Fraction
from pathlib import Path

import pytest

from numeric.berry.boxes import prover


@pytest.mark.parametrize("horizon", [1, 3])
def test_a_proof_is_written_and_checked(cli, horizon):
    run = cli("prove", "-N", horizon, "--json")
    assert (run.status, run.json["proved"]) == (0, True)
    assert list(Path("reports/runs").iterdir()) == [Path(run.json["certificate"])]
    check = cli("check", run.json["certificate"], "--json")
    assert (check.status, check.json["valid"]) == (0, True)
    assert check.json["replayed"] == check.json["total"] == run.json["boxes"]


def test_a_stall_is_undecided_says_where_and_writes_no_certificate(cli, monkeypatch):
    monkeypatch.setattr(prover, "MAX_DEPTH", 5)
    run = cli("prove", "-N", 8, "--out", "proof.json")
    assert run.status == 1
    assert run.out.startswith("UNDECIDED: the bisection stalls at p in [")
    run = cli("prove", "-N", 8, "--out", "proof.json", "--json")
    assert (run.status, run.json["proved"], list(run.json["box"])) == (1, False, ["p", "x", "z"])
    assert not Path("proof.json").exists()


def test_a_counterexample_is_reported(cli, monkeypatch):
    real = prover.prove
    monkeypatch.setattr(prover, "prove", lambda n, **rest: real(prover.Goal(n, sign=-1), **rest))
    run = cli("prove", "-N", 3, "--json")
    assert (run.status, run.json["proved"], run.json["status"]) == (1, False, "REFUTED")
    assert Fraction(run.json["counterexample"]["delta"]) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-N", 0], "at least 1"),
        (["-N", 1000], "at most 56"),
        (["-N", 4, "--out", "."], "is a folder"),
        (["-N", 4, "--workers", 0], "workers"),
    ],
)
def test_bad_input(cli, arguments, cause):
    run = cli("prove", *arguments)
    assert run.status == 2
    assert cause in run.err
    assert not list(Path().iterdir())
