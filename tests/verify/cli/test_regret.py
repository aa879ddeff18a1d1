import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
WEATHER = ("regret", "--losses", EXAMPLES / "losses.csv", "--states", EXAMPLES / "states.csv")
NOISE = ("--observations", EXAMPLES / "observations.csv")


@pytest.fixture
def regret(cli):
    def run(losses, states, *options):
        Path("losses.csv").write_text(losses)
        Path("states.csv").write_text(states)
        return cli("regret", "--losses", "losses.csv", "--states", "states.csv", *options)

    return run


def test_the_first_states_are_the_presample(regret):
    Path("laws.csv").write_text("9/10,1/10\n1/5,4/5\n")
    states, options = "2,1,1,2,1,1,2,1,2,2,1,1,2", ("-k", 2, "--json")
    found = regret("0,1\n1,0\n", states, *options).json
    assert (found["envelope"], found["rounds"], found["trivial_bound"]) == ("4", 12, "12")
    assert [each["value"] for each in found["envelopes"]] == ["5", "4"]
    assert [each["k"] for each in found["procedures"]] == [2, 2, 2, 1, 2, 1]
    noisy = regret("0,1\n1/4,1/3\n1,0\n", states, *options, "--observations", "laws.csv").json
    assert noisy["envelope"] == "401/120"
    assert [each["name"] for each in noisy["procedures"]] == ["hannan", "natural"]


def test_each_regret_stands_beside_its_bound(regret):
    found = {
        p["name"]: p for p in regret("0,1\n1,0\n", "2\n1\n" * 150, "--json").json["procedures"]
    }
    natural = found.pop("natural")
    assert [natural[key] for key in ("regret", "risk", "method")] == ["150", "300", "exact"]
    assert natural["bound"] is None
    assert found["hannan-per-context"]["bound"] == "60"
    assert all(0 < float(each["regret"]) < float(each["bound"]) for each in found.values())


def test_a_simulation_is_labelled_and_repeatable(cli):
    arguments = (*WEATHER, *NOISE, "--procedure", "hannan", "--runs", 50, "--seed", 3)
    (found,) = cli(*arguments, "--json").json["procedures"]
    assert (found["method"], found["runs"], found["seed"]) == ("simulated", 50, 3)
    low, high = map(float, found["interval"])
    assert low < float(found["regret"]) < high
    assert f"{float(found['regret']):.2f} ± {(high - low) / 2:.2f}" in cli(*arguments).out


def test_the_tables_fit_80_columns_and_keep_names_as_text(regret, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shown = regret("action,a,b\n[red]x,0,1\ny,1,0\n", "a,b,a,b,a", "-k", 2).out
    assert "after b: [red]x" in shown
    assert "blackwell-per-context" in shown


@pytest.mark.parametrize("options", [(), ("--runs", 20)])
def test_large_losses_break_no_row(regret, monkeypatch, options):
    monkeypatch.setenv("COLUMNS", "80")
    shown = regret("0,900\n700,0\n", "2\n1\n" * 500, *options).out
    assert re.search(r"\nblackwell-per-context +1 +[\d,]+ +floats +3.62e\+07 +Proposition", shown)
    assert bool(re.search(r"\nhannan +1 +[\d,]+ ± [\d,]+ +simulated", shown)) == bool(options)


def test_plot(cli):
    assert cli(*WEATHER, "-k", 2, "--plot", "regret.svg").out.endswith("Wrote regret.svg\n")
    assert "hannan-undelayed, against Ψ^2" in Path("regret.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("-k", 0), "k must be at least 1"),
        (("-k", 25), "k = 25 is too large to fit"),
        (("-k", 9, *NOISE), "k = 9 is too large to fit"),
        (("--procedure", "best"), "there is no procedure 'best'"),
        (("--procedure", "blackwell", *NOISE), "needs observed states"),
        (("--runs", 1), "runs must be at least 2"),
        (("--runs", 10**11), "runs must be at most"),
        (("--seed", -1), "seed must be at least 0"),
        (("--plot", "states.csv"), "must end in .png"),
        (("--observations", "missing.csv"), "cannot read missing.csv"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(cli, options, cause):
    run = cli(*WEATHER, *options)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err
