"""The manual's examples run, and its links lead somewhere."""

import doctest
import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest

from verify.selection import select

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("reports/*/README.md")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def checkout(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    for folder in "examples", "reports":
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("runs"))


@pytest.mark.usefixtures("checkout")
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(page):
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(examples).failed == 0


@pytest.mark.usefixtures("checkout")
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_commands(page, cli):
    """Each shown line must be in the output, with ... for anything, however the output wraps."""
    text = "".join(blocks(page, "console")).replace("\\\n", "")
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *shown = example.splitlines()
        program, *arguments = shlex.split(command, comments=True)
        assert program == "banditproof"
        run = cli(*arguments)
        status = re.search(r"# exit (\d)", command)
        assert run.status == (int(status[1]) if status else 0), (command, run.err)
        output = " ".join((run.out + run.err).split())
        for line in shown:
            parts = (re.escape(" ".join(part.split())) for part in line.split("..."))
            assert re.search(".*".join(parts), output), (command, line, run.out)


@pytest.mark.parametrize("page", PAGES, ids=lambda p: str(p.relative_to(ROOT)))
def test_links(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor and target.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}


def test_the_errata_page_lists_the_catalogs():
    rows = re.findall(r"^\| `(\S+)` \| (.*?) \|", (ROOT / "docs/errata.md").read_text(), re.M)
    errata = {id: claim.statement.erratum for id, claim in select().items()}
    assert dict(rows) == {id: erratum.fault for id, erratum in errata.items() if erratum}


def test_the_functions_behind_the_commands_exist_and_are_documented():
    text = (ROOT / "docs/commands.md").read_text()
    names = re.findall(r"`((?:numeric|verify)\.[\w.]+)`", text)
    assert len(names) > 10
    assert all(pkgutil.resolve_name(name).__doc__ for name in names)
