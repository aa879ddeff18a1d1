import json
import shlex
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples" / "my_claims.py"
ERRATUM = """
from verify.api import Erratum, Fault, claim, for_all
print("loading")

@claim("fixed")
def fixed(least=5):
    return for_all(({"n": n} for n in range(least, 9)), lambda n: 2**n > n * n, scope="n < 9")

@claim("printed", erratum=Erratum(fault=Fault.SLIP, correction="fixed", consequence="None."))
def printed():
    return fixed.check(1)
"""


def test_the_example_has_one_false_claim(cli):
    shutil.copy(EXAMPLE, ".")
    run = cli("verify", "my_claims.py", "--json", "--workers", 1)
    claims = {claim["id"]: claim for claim in run.json["claims"]}
    assert run.status == 1
    assert {id: (c["status"], c["evidence"], c["controls"]) for id, c in claims.items()} == {
        "explore": ("PASS", "proof", 1),
        "greedy": ("FAIL", "certified", 0),
        "martingale": ("PASS", "proof", 1),
        "hoeffding": ("PASS", "proof", 1),
        "tie-bound": ("PASS", "certified", 1),
        "tie-limit": ("PASS", "numerical", 1),
    }
    # By hand: 1/2 + (2/3 + 51/100)/2 − 2·51/100.
    assert claims["greedy"]["witness"] == {"a": 1, "b": 1, "percent": 51, "advantage": "41/600"}
    folder = Path("reports/runs/claims-my_claims")
    assert sorted(path.suffix for path in folder.iterdir()) == [".html", ".json", ".md", ".xml"]
    assert json.loads((folder / "audit.json").read_text()) == run.json
    assert run.json["seed"] == 1972
    assert {"python", "sympy", "z3-solver"} <= run.json["versions"].keys()


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--strict"], 1)])
def test_an_erratum_fails_only_a_strict_run(cli, options, status):
    Path("mine.py").write_text(ERRATUM)
    run = cli("verify", "mine.py", "--out", "there", "--workers", 1, *options)
    assert run.status == status
    assert "1 claim passed with no control" in run.out
    assert f'failures="{status}"' in Path("there/audit.xml").read_text()


def test_the_replay_command_replays(cli):
    Path("-it's $x; mine.py").write_text(ERRATUM)
    cli("verify", "--out", ".", "--workers", 1, "--", "-it's $x; mine.py")
    lines = Path("audit.md").read_text().splitlines()
    (command,) = [line.split("`")[1] for line in lines if "Replay" in line]
    run = cli(*shlex.split(command)[1:], "--json", "--workers", 1)
    assert [(c["id"], c["witness"]) for c in run.json["claims"]] == [("printed", {"n": 2})]
    assert run.status == 0


def test_show_explains_a_claim_by_the_dependency_that_failed(cli):
    source = ERRATUM + "claim('bad')(lambda: 1 / 0)\nclaim('top', uses='bad')(fixed.check)\n"
    Path("mine.py").write_text(source)
    run = cli("show", "mine.py", "top", "--workers", 1)
    assert run.status == 1
    assert "rests on bad" in run.out
    assert "ZeroDivisionError" in run.out


def test_list_shows_what_was_asked_for(cli):
    Path("mine.py").write_text(ERRATUM)
    assert [c["id"] for c in cli("list", "mine.py", "--json").json["claims"]] == [
        "fixed",
        "printed",
    ]
    listed = cli("list", "mine.py", "print*").out
    assert "erratum" in listed
    assert "fixed" not in listed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["verify", "missing.py"], "no file missing.py"),
        (["verify", "--workers", "0"], "workers must be at least 1"),
        (["verify", "--out", "taken/below"], "taken is a file"),
        (["list", "no-such-claim"], "no claim matches 'no-such-claim'"),
    ],
)
def test_bad_input(cli, arguments, cause):
    Path("taken").touch()
    run = cli(*arguments)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err
    assert [path.name for path in Path().iterdir()] == ["taken"]
