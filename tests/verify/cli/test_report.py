import json
from pathlib import Path

import pytest

STORED = Path(__file__).parents[1] / "reports" / "audit-v1.json"


def edited(change):
    document = json.loads(STORED.read_text(encoding="utf-8"))
    change(document)
    Path("edited.json").write_text(json.dumps(document))
    return "edited.json"


def test_a_version_1_audit_always_opens(cli):
    """The stored file is never to be regenerated."""
    stored = json.loads(STORED.read_text(encoding="utf-8"))
    reread = cli("report", STORED, "--json").json
    for old, new in zip(stored["claims"], reread["claims"], strict=True):
        assert old.items() <= new.items()
    assert "8 claims: 3 PASS" in cli("report", STORED).out


def test_each_format_is_the_same_in_a_folder_a_file_and_a_pipe(cli):
    assert cli("report", STORED, "--out", "all").status == 0
    for format, suffix in {
        "html": "html",
        "Markdown": "md",
        "junit": "xml",
        "json": "json",
    }.items():
        cli("report", "all", "--out", f"one.{suffix}")
        piped = cli("report", STORED, "--format", format).out
        assert piped == Path(f"one.{suffix}").read_text() == Path(f"all/audit.{suffix}").read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_another_program_opens(cli, encoding):
    Path("saved.json").write_text(STORED.read_text(encoding="utf-8"), encoding=encoding)
    assert cli("report", "saved.json").out == cli("report", STORED).out


def test_a_comparison_ignores_times(cli):
    def slower(document):
        document["seconds"] = document["claims"][0]["seconds"] = "99"

    run = cli("report", "--compare", STORED, edited(slower))
    assert run.out == "0 changed, 0 added, 0 removed, 8 unchanged\n"


def test_a_comparison_shows_what_changed(cli):
    def change(document):
        claims = {claim["id"]: claim for claim in document["claims"]}
        claims["notes.growth-corrected"]["scope"] = "5 ≤ n < 9"
        claims["limits.euler"] |= {"status": "UNDECIDED", "evidence": None}
        claims["limits.crashed"]["id"] = "limits.renamed"
        document["versions"]["sympy"] = "0.1"

    found = cli("report", "--compare", STORED, edited(change), "--json").json
    assert [change["id"] for change in found["changed"]] == [
        "limits.euler",
        "notes.growth-corrected",
    ]
    assert found["changed"][1]["fields"] == {"scope": {"old": "5 ≤ n < 40", "new": "5 ≤ n < 9"}}
    assert [c["id"] for c in found["added"] + found["removed"]] == [
        "limits.renamed",
        "limits.crashed",
    ]
    assert (list(found["run"]), found["unchanged"]) == (["sympy version"], 5)
    assert "no control → UNDECIDED" in cli("report", "--compare", STORED, "edited.json").out


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d.update(version=2), "version"),
        (lambda d: d.update(format="banditproof-sweep", lattice=3), "format"),
        (lambda d: d.pop("format"), "lacks its format"),
        (lambda d: d.update(claims=[]), "holds no claim"),
        (lambda d: d["claims"].pop(1), "notes.cited, which is missing"),
        (lambda d: d["claims"].append(d["claims"][0]), "two claims"),
        (lambda d: d["claims"][1].update(uses=["notes.lemma-1"]), "rest on each other"),
        (lambda d: d["claims"][0].update(evidence=None), "a PASS needs"),
        (lambda d: d["claims"][0].update(status="FAIL"), "a FAIL needs a witness"),
        (lambda d: d["claims"][0].update(id='"><b>'), "claims.0.id"),
        (lambda d: d["claims"][5]["plots"][0]["series"][0].update(x=["1"]), "series"),
    ],
)
def test_a_damaged_audit_is_refused(cli, change, cause):
    run = cli("report", edited(change))
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert cause in run.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.json"], "missing.json"),
        ([__file__], "not an audit report"),
        ([STORED, STORED], "--compare"),
        ([STORED, "--compare"], "--compare"),
        ([STORED, "--format", "pdf"], "'pdf'"),
        ([STORED, "--out", "audit.pdf"], "must end in"),
        ([STORED, "--out", "audit.md", "--format", "html"], "must end in .html"),
    ],
)
def test_bad_input(cli, arguments, cause):
    run = cli("report", *arguments)
    assert (run.status, list(Path().iterdir())) == (2, [])
    assert cause in run.err
