"""The runner, on real worker processes."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from numeric.errors import InputError
from verify.api import Status, audit
from verify.reports.comparison import compare

HEADER = """
import os, pathlib, signal, time
from verify.api import Evidence, claim, holds

def passing(**figures):
    return holds(Evidence.CERTIFIED, method="exact", scope="one case", figures=figures)
"""

TROUBLES = """
@claim("hangs", seconds=0.2)
def hangs():
    return 10 ** 10**9  # one call into C, which no Python signal handler interrupts

@claim("dies")
def dies():
    os.kill(os.getpid(), signal.SIGKILL)

@claim("interrupts")
def interrupts():
    raise KeyboardInterrupt

@claim("rests-on-hang", uses="hangs")
def rests():
    return passing()

@claim("survives")
def survives():
    print("noise")
    return passing()
"""


@pytest.fixture
def file(tmp_path):
    def write(source):
        (tmp_path / "mine.py").write_text(HEADER + source)
        return tmp_path / "mine.py"

    return write


def test_a_hang_or_a_crash_costs_one_claim(file, capfd):
    seen = []
    run = audit(file(TROUBLES), workers=1, on_result=lambda r, total: seen.append((r.id, total)))
    assert {result.id: result.status for result in run.claims} == {
        "hangs": Status.UNDECIDED,
        "dies": Status.ERROR,
        "interrupts": Status.ERROR,
        "rests-on-hang": Status.UNDECIDED,
        "survives": Status.PASS,
    }
    assert "time limit of 0.2 s" in run["hangs"].reason
    assert seen == [(result.id, 5) for result in run.claims]
    assert not run.succeeded()
    assert capfd.readouterr() == ("", "noise\n")


def test_claims_run_side_by_side(file):
    source = """
for mine, other in ("ab", "ba"):
    @claim(mine, seconds=60)
    def meet(mine=mine, other=other):
        folder = pathlib.Path(__file__).parent
        (folder / mine).touch()
        while not (folder / other).exists():
            time.sleep(0.01)
        return passing()
"""
    assert audit(file(source), workers=2).succeeded()


def test_slow_claims_start_first_and_results_keep_their_order(file):
    source = "claim('quick')(passing)\nclaim('slow', full={'n': 1})(passing)\n"
    seen = []
    run = audit(file(source), full=True, workers=1, on_result=lambda r, _: seen.append(r.id))
    assert (seen, [result.id for result in run.claims]) == (["slow", "quick"], ["quick", "slow"])
    assert run["slow"].figures == {"n": 1}


def test_two_runs_agree_but_for_times(file, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    path = file("for id in 'ab': claim(id)(lambda: passing(order=list(set('abcdefghijkl'))))")
    environment = dict(os.environ)
    comparison = compare(audit(path, workers=1), audit(path, workers=2))
    assert (comparison.run, comparison.unchanged) == ({}, 2)
    assert dict(os.environ) == environment


def test_bad_input_comes_back_from_the_worker(file):
    with pytest.raises(InputError, match=r"mine\.py, line 7: NameError"):
        audit(file("oops"))
    with pytest.raises(InputError, match="workers must be at least 1"):
        audit(workers=0)


def test_a_script_without_a_main_guard_is_told_so(file, tmp_path):
    path = file("claim('a')(passing)")
    script = tmp_path / "script.py"
    script.write_text(f"from verify.api import audit\naudit({str(path)!r})\n")
    ended = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert "must call audit() under" in ended.stderr.splitlines()[-1]


@pytest.mark.parametrize("ctrl_c", [True, False], ids=["ctrl-c", "kill"])
def test_a_stopped_run_leaves_no_worker_and_keeps_the_old_report(file, tmp_path, ctrl_c):
    source = """
@claim("sleeps")
def sleeps():
    pathlib.Path(f"{os.getpid()}.pid").touch()
    time.sleep(100)
"""
    (tmp_path / "audit.json").write_text("the last run")
    command = [sys.executable, "-m", "verify", "verify", file(source), "--out", "."]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while not (marks := list(tmp_path.glob("*.pid"))):
            assert run.poll() is None
            time.sleep(0.02)
        worker = psutil.Process(int(marks[0].stem))
        if ctrl_c:
            os.killpg(run.pid, signal.SIGINT)
        else:
            run.kill()
        errors = run.communicate(timeout=60)[1]  # ends once the worker has let go of the pipe
    assert (run.returncode, b"Traceback" in errors) == (130 if ctrl_c else -9, False)
    assert not ctrl_c or not worker.is_running()
    assert (tmp_path / "audit.json").read_text() == "the last run"


def test_the_api_is_light_and_complete():
    source = """
import sys, verify.api as api
assert not {"sympy", "numpy", "matplotlib", "pebble"} & set(sys.modules)
assert all(getattr(api, name) for name in api.__all__)
"""
    assert subprocess.run([sys.executable, "-c", source]).returncode == 0
