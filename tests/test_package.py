"""The wheel works on its own: outside the checkout, read-only, and with no home to write to."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import version
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Root writes through any file mode, unless it gives that power up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def test_the_wheel(tmp_path):
    home, work = tmp_path / "installed", tmp_path / "work"
    work.mkdir()
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    venv.create(home, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "--no-deps"]
    subprocess.run([*pip, "--no-index", *tmp_path.glob("*.whl")], check=True, capture_output=True)
    # The libraries are borrowed. A path in a .pth file does not bring the editable install along.
    (site,) = home.glob("lib/python*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    for package in "numeric", "symbolic", "verify":
        assert (site / package / "py.typed").is_file()

    def banditproof(*arguments):
        environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
        command = [*UNPRIVILEGED, home / "bin/banditproof", *arguments]
        run = subprocess.run(command, cwd=work, env=environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return json.loads(run.stdout) if "--json" in arguments else run.stdout

    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    try:
        assert banditproof("--version").split() == ["banditproof", version("banditproof")]
        delta = banditproof("delta", "-N", "100", "--left", "2,2", "--json")["delta"]
        assert float(delta["lower"]) == pytest.approx(0.06160867924, abs=1e-9)
        assert (
            banditproof("sweep", "berry", "--lattice", "20", "--out", "s", "--json")["zeros"] == 278
        )
        assert banditproof("check", next(work.glob("s/*.json")), "--json")["valid"]
        claims = banditproof("verify", "berry.proof-certificates", "--json")["claims"]
        assert {claim["status"] for claim in claims} == {"PASS"}
        assert list(work.glob("reports/runs/*/audit.html"))
        assert not list(home.rglob("*.nbi"))
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)
