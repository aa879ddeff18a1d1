from fractions import Fraction
from pathlib import Path

import pytest

ARMS = "--right", "1,1", "--left", "2,2"


def test_exact_json(cli):
    found = cli("delta", "-N", 12, *ARMS, "--exact", "--json").json
    assert found["delta"]["exact"] == "17403/215600"
    assert found["value"]["exact"] == "27724603/3880800"
    assert found["sign"] == 1


@pytest.mark.parametrize(("options", "width"), [((), "1e-9"), (("--digits", 50), "1e-50")])
def test_json_ends_enclose_the_value(cli, options, width):
    found = cli("delta", "-N", 100, *ARMS, *options, "--json").json["delta"]
    lower, upper = Fraction(found["lower"]), Fraction(found["upper"])
    assert lower <= Fraction("0.061608679240281413576278501438916762971127311081301") <= upper
    assert upper - lower < Fraction(width)
    assert "exact" not in found


def test_each_arm_can_have_its_own_measure(cli):
    measures = "--right-measure", "1/4:1,3/4:1", "--left-measure", "1/3"
    found = cli("delta", "-N", 1, "--right", "1,0", *measures, "--exact", "--json").json
    assert Fraction(found["delta"]["exact"]) == Fraction(5, 8) - Fraction(1, 3)


@pytest.mark.parametrize("horizons", ["9..10", "9-10", "9:10"])
def test_a_range_of_horizons(cli, horizons):
    found = cli("delta", "-N", horizons, *ARMS, "--exact", "--json").json["horizons"]
    assert [(row["N"], row["delta"]["exact"]) for row in found] == [
        (9, "23/280"),
        (10, "14437/176400"),
    ]


def test_an_open_sign_is_null_and_no_success(cli):
    arms = "--right", "1/2,1/2", "--left", "3/2,3/2", "--measure", "1/4,3/4"
    run = cli("delta", "-N", 2, *arms, "--json")
    assert (run.status, run.json["sign"]) == (1, None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("delta -N 0", "at least 1"),
        ("delta -N 1.5", "whole number"),
        ("delta -N 9..2", "empty"),
        ("delta -N 90000", "memory"),
        ("delta -N 1..1000000000000", "memory"),
        ("delta -N 5 --right 0,1", "right arm: beta parameters must be positive"),
        ("delta -N 5 --left nan,1", "nan"),
        ("delta -N 5 --left 1e999999999,1", "exponent"),
        ("delta -N 5 --left 1", "two numbers"),
        ("delta -N 5 --measure 1.5:1", "atom"),
        ("policy -N 5", "--rates"),
        ("policy -N 5 --rates 0.3", "two numbers"),
        ("policy -N 200 --rates 0.3,2", "true rate"),
    ],
)
def test_bad_input(cli, line, cause):
    run = cli(*line.split())
    assert (run.status, run.out) == (2, "")
    assert cause in run.err
    assert run.err.count("\n") == 1


def test_policy(cli):
    found = cli("policy", "-N", 2, "--rates", "0,1", "--out", "new/policy.csv", "--json").json
    assert (found["arm"], float(found["mean"]), float(found["variance"])) == ("either", 1.5, 0.25)
    assert Path("new/policy.csv").read_text().splitlines()[2] == "0,0,0,0,1"
