"""`numeric` and `symbolic` stand alone, and a quick command loads no heavy library."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(("package", "other"), [("numeric", "symbolic"), ("symbolic", "numeric")])
def test_a_package_imports_neither_of_the_others(package, other):
    sources = [*(ROOT / package).rglob("*.py")]
    foreign = re.compile(rf"^\s*(from|import) ({other}|verify)\b", re.MULTILINE)
    assert sources
    assert not [path for path in sources if foreign.search(path.read_text())]


@pytest.mark.parametrize("command", ["--help", "delta -N 20"])
def test_a_quick_command_stays_light(command):
    timed = [sys.executable, "-X", "importtime", "-m", "verify", *command.split()]
    imports = subprocess.run(timed, capture_output=True, text=True, check=True).stderr.split()
    assert "typer" in imports
    assert not {"numba", "sympy", "scipy", "matplotlib", "z3"} & set(imports)
