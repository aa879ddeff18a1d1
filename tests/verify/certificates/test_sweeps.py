import copy
import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from numeric.berry.search import (
    BERRY,
    MONOTONE_HORIZON,
    MYOPIC,
    Conjecture,
    Grid,
    Lattice,
    N,
    RandomBeta,
    RandomMeasures,
    delta,
    find_conjecture,
    left,
    right,
    sweep,
)
from numeric.errors import InputError
from verify.certificates import sweeps
from verify.certificates.counting import lattice_counts
from verify.certificates.records import Formulas, digest
from verify.certificates.replay import check_certificate
from verify.certificates.saving import sweep_document

RECORDS = Path(__file__).parents[3] / "reports" / "sweeps"
OWN = Conjecture("own", -(abs(delta) ** 2) <= N / 9 - "1/3", [2 * right.mean > left.failures / 3])
SWEEPS = {
    "small": (MYOPIC, Lattice(10)),
    "large": (BERRY, Lattice(45)),
    "own": (OWN, Lattice(9)),
    "grid": (MONOTONE_HORIZON, Grid(means="1/4", observations=[1, 4, 16], horizons="1..5")),
    "beta": (BERRY, RandomBeta(cases=101, horizons=[2, 4])),
    "atoms": (BERRY, RandomMeasures(cases=60, horizons=[3], atoms=[4])),
}
WITNESS = {
    "format": "banditproof-witness",
    "version": 1,
    "conjecture": {"name": "myopic", "given": ["right.mean >= left.mean"], "claim": "delta >= 0"},
    "N": 4,
    "right": "4,3",
    "left": "1,1",
    "margin": {"lower": "-0.024", "upper": "-0.023", "exact": "-1/42"},
}


@cache
def document(name):
    return sweep_document(sweep(*SWEEPS[name], workers=1))


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.setattr(sweeps, "REPLAY_BUDGET", 5000)

    def run(content):
        path = tmp_path / "certificate.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return check_certificate(path)

    return run


@pytest.mark.parametrize(
    ("name", "replayed", "total"),
    [
        ("small", 144, 144),
        ("large", 12, 318_675),
        ("own", 98, 98),
        ("grid", 24, 24),
        ("beta", 2, 101),
        ("atoms", 1, 60),
    ],
)
def test_a_true_sweep_is_valid_and_says_how_much_was_replayed(check, name, replayed, total):
    replay = check(document(name))
    assert (replay.fault, replay.valid, replay.replayed, replay.total) == (
        "",
        True,
        replayed,
        total,
    )
    assert bool(replay.not_replayed) == (replayed < total)


def counted(key, row, step=1):
    def change(sweep):
        sweep[key] += step
        sweep["by_horizon"][row][key] += step

    return change


def tightest(row, **fields):
    return lambda sweep: sweep["by_horizon"][row]["tightest"].update(fields)


def bounds(value):
    return {"lower": value, "upper": value}


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        ("large", lambda sweep: sweep.update(cases=sweep["cases"] + 1), "not the sums"),
        ("large", counted("cases", 30), "at N = 31 there are"),
        ("large", counted("zeros", 0), "zeros at N = 1"),
        ("large", counted("zeros", 20, -1), "zeros at N = 21"),
        ("large", counted("violations", 3), "do not agree"),
        ("large", lambda sweep: sweep["range"].update(size=46), "at N = 1"),
        ("large", lambda sweep: sweep["conjecture"]["given"].pop(0), "at N = 1"),
        ("large", lambda sweep: sweep.update(tightest=None), "not the tightest"),
        ("large", lambda x: x.update(tightest=x["by_horizon"][5]["tightest"]), "not the tightest"),
        ("large", tightest(4, margin=bounds("1/7")), "the margin is"),
        ("large", tightest(4, left="1,1", right="3,3"), "not one of its cases"),
        ("large", tightest(35, left="1,40"), "not one of its cases"),
        ("large", tightest(35, margin=bounds("0")), "not positive"),
        ("small", counted("violations", 1, -1), "the counts at N = 2"),
        ("small", lambda sweep: sweep["counterexamples"].clear(), "do not agree"),
        ("small", lambda sweep: sweep["counterexamples"][0].update(N=3), "not what is recorded"),
        (
            "small",
            tightest(0, right="2,1", left="1,2", margin=bounds("1/3"), delta=None),
            "tighter than",
        ),
        ("own", counted("cases", 0), "at N = 1 there are"),
        ("grid", counted("cases", 1), "at N = 3 there are"),
        ("beta", counted("cases", 1), "at N = 4 there are"),
        ("beta", lambda sweep: sweep["range"].update(low="1", high="2"), "not one of its cases"),
        ("atoms", lambda sweep: sweep["range"].update(atoms=[3]), "not one of its cases"),
    ],
)
def test_a_false_sweep_is_rejected_even_with_a_fresh_digest(check, name, change, fault):
    forged = json.loads(json.dumps(document(name)))
    change(forged)
    replay = check(forged | {"digest": digest(forged)})
    assert not replay.valid
    assert fault in replay.fault


def test_damage_beyond_the_replay_is_caught_by_the_digest(check):
    damaged = copy.deepcopy(document("large"))
    tightest(35, margin=bounds("1/7"))(damaged)
    assert "digest" in check(damaged).fault


@pytest.mark.parametrize("text", ["", "[]", '{"format": 3}', '{"format": "banditproof-sweep"}'])
def test_other_files_are_rejected(check, text):
    assert not check(text).valid
    assert not check(json.dumps(document("small"))[:-40]).valid


def test_a_true_witness_is_valid(check):
    replay = check(WITNESS)
    assert (replay.valid, replay.replayed, replay.total) == (True, 1, 1)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"N": 3}, "not what is recorded"),
        ({"N": 1, "margin": bounds("1/14")}, "the claim holds"),
        ({"left": "4,3", "margin": bounds("0")}, "the claim holds"),
        ({"margin": WITNESS["margin"] | {"exact": "-1/43"}}, "not what is recorded"),
        ({"delta": bounds("1/42")}, "Δ_N is"),
        ({"conjecture": BERRY.as_json()}, "does not meet the hypotheses"),
        ({"conjecture": MYOPIC.as_json() | {"claim": "exit() >= 0"}}, "no meaning"),
        ({"conjecture": MYOPIC.as_json() | {"claim": "delta >="}}, "SyntaxError"),
        ({"conjecture": MYOPIC.as_json() | {"claim": "(((N**64)**64)**64)**64 <= 0"}}, "too large"),
        ({"right": "0,3"}, "positive"),
        ({"right": "1e999999999,3"}, "right"),
        ({"right": "99999999,3", "measure": "1/3:1,1/2:1"}, "too large"),
        ({"version": 2}, "version"),
        ({"N": "4"}, "N"),
    ],
)
def test_a_false_witness_is_rejected(check, change, fault):
    replay = check(WITNESS | change)
    assert not replay.valid
    assert fault in replay.fault


def test_a_witness_out_of_reach_is_not_called_valid(check):
    with pytest.raises(InputError, match="too long to replay"):
        check(WITNESS | {"N": 500})


def test_checking_loads_neither_numba_nor_the_engine(tmp_path):
    (path := tmp_path / "sweep.json").write_text(json.dumps(document("small")))
    script = (
        "import sys; from verify.certificates.replay import check_certificate;"
        "assert check_certificate(sys.argv[1]).valid;"
        "assert not [m for m in sys.modules if m.startswith(('numba', 'numpy', 'numeric.berry'))]"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)


@pytest.mark.parametrize(
    ("size", "cases", "zeros"),
    [(20, 4373, 278), (40, 172_770, 2587), (100, 19_128_896, 42_484), (200, 638_587_977, 340_511)],
)
def test_counting_alone_gives_the_reference_figures(size, cases, zeros):
    counts = lattice_counts(Formulas(**BERRY.as_json()), size)
    assert sum(row[0] for row in counts) == cases
    assert counts[1][1] + sum(row[2] for row in counts[2:]) == zeros


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("berry-lattice-1000", 2e12),
        ("berry-random-beta", 1e7),
        ("berry-random-measures", 1e6),
        ("variance-bound-random-beta", 1e7),
        ("variance-bound-random-measures", 1e6),
    ],
)
def test_the_records_are_valid(check, name, least):
    text = (RECORDS / f"{name}.json").read_text()
    record, replay = json.loads(text), check(text)
    assert (replay.fault, replay.valid) == ("", True)
    assert (record["undecided"], record["violations"]) == (0, 0)
    assert replay.total >= least
    assert name.startswith(record["conjecture"]["name"])
    assert record["conjecture"] == find_conjecture(record["conjecture"]["name"]).as_json()
