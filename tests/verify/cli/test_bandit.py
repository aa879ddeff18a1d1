import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

LOG = Path(__file__).parents[3] / "examples" / "pulls.csv"


@pytest.mark.parametrize(
    ("command", "value"),
    [
        ("pdf --y=10 --alpha=30 --beta=0 --c=0 --digits 12", "1.38282019779e-88"),
        ("cdf --y=0.2 --alpha=-0.7 --beta=0.3 --c=0.7", "0.26835431457907087"),
        ("sf --y=29 --alpha=30 --digits 25", "0.4227223838181471720834051"),
        ("ppf --q=0.025 --alpha=0 --digits 7", "-1.959964"),
        ("isf --q=0.025 --alpha=-1/5 --digits 7", "1.795168"),
        ("critical --mu=0.2 --level=0.05 --digits 20", "1.7951677047945846707"),
        ("rate --x=0.6 --left coin:0.4 --right=1:7,-1:3 --digits 9", "0.0257320925"),
        ("rate --x=2 --p=0.6", "inf"),
    ],
)
def test_values(cli, command, value):
    assert cli("bandit", *command.split(), "--json").json == {"value": value}
    assert cli("bandit", *command.split()).out == f"{value}\n"


def test_power(cli):
    arguments = "bandit", "power", "--p=0.6", "-n", 25, "--level=0.05"
    papers = cli(*arguments, "--test", "paper", "--json").json
    assert (papers["size"], papers["asymptotic"]) == ("0.0959368471133383391444992", True)
    assert papers["power"] == "0.7154801738458956759564288"
    ours = cli(*arguments, "--json").json
    assert 0.048 < Fraction(ours["size"]) <= Fraction(1, 20)
    assert ours["two_sided_power"] < ours["power"] < ours["one_sided_power"]
    assert "asymptotic level" in cli(*arguments, "--test", "paper").out
    assert "asymptotic" not in cli(*arguments).out


def test_a_log_made_with_next_is_accepted(cli):
    log = Path("log.csv")
    log.write_text("arm,reward\n")
    laws = "--better", "bernoulli:0.7", "--worse", "bernoulli:0.4"
    for _ in range(8):
        arm = cli("bandit", "next", log, *laws, "-n", 8).out.strip()
        log.write_text(f"{log.read_text()}{arm},{int(arm == 'R')}\n")
    found = cli("bandit", "test", log, *laws, "--json").json
    assert (found["reject"], found["asymptotic"], found["n"]) == (True, False, 8)
    assert cli("bandit", "next", log, *laws, "-n", 8).status == 2


def test_the_sample_log(cli):
    assert "exact p-value" in cli("bandit", "test", LOG, "--p=0.6").out
    assert "asymptotic p-value" in cli("bandit", "test", LOG, "--p=0.6", "--test=paper").out
    lines = LOG.read_text().splitlines()
    lines[17] = lines[17].translate(str.maketrans("LR", "RL"))
    Path("strayed.csv").write_text("\n".join(lines))
    run = cli("bandit", "test", "strayed.csv", "--p=0.6")
    assert (run.status, run.out) == (2, "")
    assert "round 17:" in run.err


def test_simulate(cli):
    arguments = "bandit", "simulate", "--p=0.3", "-n", 2000, "--runs", 50, "--json"
    found = cli(*arguments, "--gamma=0.75").json
    assert float(found["average_reward"]["mean"]) == pytest.approx(0.2, abs=0.02)
    assert cli(*arguments, "--alpha=0.75").json["share_of_L"]["mean"] == "0.75"
    assert float(cli(*arguments, "--c=0").json["statistic"]["sd"]) > 1


@pytest.mark.parametrize(
    "picture",
    [
        "density --alpha=-3 --c=1",
        "law --p=0.8 -n 20",
        "convergence --p=0.8 -n 20",
        "rate --p=0.7 -n 20",
        "rate --better normal:1,1 --worse normal:0,2",
        "power --p=0.6 -n 12",
    ],
)
def test_plots(cli, picture):
    assert cli("bandit", "plot", *picture.split(), "--out", "picture.svg").status == 0
    assert "<svg" in Path("picture.svg").read_text()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("pdf --y=nan --alpha=1", "y must"),
        ("cdf --y=0 --alpha=1e13", "alpha must"),
        ("sf --y=0 --alpha=1 --digits 0", "digits"),
        ("ppf --q=1 --alpha=1", "q must"),
        ("critical --mu=-1", "mu "),
        ("critical --mu=1 --level=5", "the level"),
        ("power --p=0.5 -n 25", "p is the better"),
        ("power --p=1 -n 25", "p must"),
        ("power --p=0.6 -n 0", "horizon n"),
        ("power --p=0.6 -n 1000000", "n = 5,000"),
        ("power --p=0.6 -n 1000000 --test paper", "at most 5,000"),
        ("power --p=0.6 -n 25 --level=0", "the level"),
        ("power -n 25 --better coin:0.7", "--better and --worse"),
        ("power -n 25 --better coin:0.3 --worse coin:0.7", "larger mean"),
        ("power -n 25 --better coin:0.7 --worse coin:0.4 --test paper", "equal variances"),
        ("power -n 25 --better normal:1,1 --worse normal:0,1", "two rewards"),
        ("test missing.csv --p=0.6", "missing.csv"),
        ("simulate --p=0.6 -n 5", "exactly one"),
        ("simulate --p=0.6 -n 5 --gamma=2", "gamma"),
        ("simulate --left normal:1e9,1e-9 --right normal:1e9,1e-9 -n 99 --c=1e9", "subtract"),
        ("next log.csv -n 9 --better normal:1,1 --worse normal:0,2", "calibration needs two"),
        ("next log.csv -n 6000 --p=0.6", "n = 5,000"),
        ("plot power --p=0.6 -n 5000 --out picture.txt", ".png"),
        ("plot density --beta=1e9 --out picture.png", "too narrow"),
        ("plot law --p=0.6 --c=x --out picture.png", "c must"),
        ("plot convergence --p=0.6 --c=x --out picture.png", "c must"),
        ("plot rate --p=0.6 -n 30000 --out picture.png", "at most 5,000"),
        ("plot convergence --p=0.6 -n 9000 --out picture.png", "at most 5,000"),
        ("plot convergence --p=0.6 -n 0 --out picture.png", "horizon n"),
        ("plot rate --p=0.6 -n 0 --out picture.png", "horizon n"),
    ],
)
def test_bad_input(cli, command, cause):
    run = cli("bandit", *command.split())
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


def test_an_option_of_another_picture_is_refused(cli):
    run = cli("bandit", "plot", "density", "--level=0.1", "--out", "picture.png")
    assert (run.status, "--level" in run.err) == (2, True)


def test_small_jobs_load_neither_scipy_nor_numba():
    script = (
        "import sys\nfrom verify.cli import app\n"
        "for line in ('pdf --y=1 --alpha=1', 'power --p=0.6 -n 25', 'rate --x=0.5 --p=0.6'):\n"
        "    app(['bandit', *line.split()], standalone_mode=False)\n"
        "sys.exit(bool({'scipy', 'numba', 'sympy'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
