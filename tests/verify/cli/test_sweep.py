import csv
import json
import os
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
COMMAND = [sys.executable, "-m", "verify", "sweep", "myopic", "--json", "--spec"]
SPEC = 'domain = "grid"\nmeans = ["1/3", "1/2"]\nobservations = [1, 2, 4]\nhorizons = "1..22"\n'
SHARDS = 6 * 22


def test_json_has_the_fixed_keys_and_is_the_certificate(cli):
    run = cli("sweep", "berry", "--lattice", 20, "--json", "--out", "out")
    assert run.status == 0
    found = [run.json[key] for key in ("cases", "zeros", "undecided", "counterexamples")]
    assert found == [4373, 278, 0, []]
    assert [run.json["tightest"][key] for key in ("right", "left", "N")] == ["4,4", "5,5", 2]
    assert run.json["tightest"]["margin"]["exact"] == "1/198"
    assert json.loads(Path("out/sweep.json").read_text()) == run.json


def test_a_counterexample_is_shown_saved_and_checked(cli):
    run = cli("sweep", "myopic", "--lattice", 10, "--out", "out")
    assert run.status == 1
    assert "Δ_2(2,2; 1,1), margin -1/30" in run.out
    for name, total in ("witness-1.json", 1), ("sweep.json", 144):
        checked = cli("check", f"out/{name}", "--json")
        assert [checked.json[key] for key in ("valid", "replayed", "total")] == [True, total, total]
        assert checked.status == 0
    Path("bad.json").write_text(Path("out/witness-1.json").read_text().replace("2,2", "3,3"))
    assert cli("check", "bad.json").status == 1
    assert cli("check", "missing.json").status == 2


def test_the_table_is_safe_in_a_spreadsheet(cli):
    cli("sweep", "berry", "--lattice", 20, "--out", "out")
    rows = [*csv.DictReader(Path("out/sweep.csv").read_text().splitlines())]
    assert sum(int(row["cases"]) for row in rows) == 4373
    assert (rows[1]["right"], float(rows[1]["margin"])) == ("[4,4]", pytest.approx(1 / 198))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


@pytest.mark.parametrize("spec", ["grid", "random-beta", "random-measures", None])
def test_an_own_conjecture_runs_on_every_domain(cli, spec):
    example = (EXAMPLES / "my_conjecture.py").read_text()
    Path("mine.py").write_text(example.replace("<= N *", "<= 2 *") + "print('chatter')")
    where = ["--lattice", 20]
    if spec:
        text = (EXAMPLES / f"{spec}.toml").read_text().replace("_000", "0")
        Path("spec.toml").write_text(text.replace("horizons = ", "horizons = [4, 5] # "))
        where = ["--spec", "spec.toml"]
    run = cli("sweep", "mine.py", *where, "--json", "--out", "out", "--workers", 1)
    assert (run.status, run.json["undecided"]) == (1, 0)
    assert cli("check", "out/witness-1.json").status == 0


def test_different_sweeps_get_different_default_folders(cli):
    assert [cli("sweep", "berry", "--lattice", size).status for size in (8, 9, 8)] == [0, 0, 0]
    assert len([*Path("reports/runs").iterdir()]) == 2


def test_the_folder_of_another_sweep_is_left_alone(cli):
    cli("sweep", "berry", "--lattice", 8, "--out", "out")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    run = cli("sweep", "myopic", "--lattice", 8, "--out", "out")
    assert (run.status, "another run" in run.err) == (2, True)
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("berry", "--lattice M"),
        ("berry --lattice 9 --spec a.toml", "one of"),
        ("barry --lattice 9", "no conjecture 'barry'"),
        ("missing.py --lattice 9", "no file missing.py"),
        ("berry --spec missing.toml", "no file missing.toml"),
        ("berry --lattice 4", "at least 5"),
        ("berry --lattice 10000 --workers 1000", "GB of memory"),
        ("berry --lattice 1000000000", "at most 10,000"),
        ("berry --lattice 9 --digits 0", "digits must be at least 1"),
        ("variance-bound --lattice 5", "no case"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    run = cli("sweep", *arguments.split())
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err
    assert not [*Path().iterdir()]


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    (path := tmp_path_factory.mktemp("spec") / "spec.toml").write_text(SPEC)
    return path


@pytest.fixture(scope="module")
def unbroken(spec):
    return finish(spec, spec.parent / "unbroken")


def finish(spec, out):
    run = subprocess.run([*COMMAND, spec, "--out", out, "--workers", "1"], capture_output=True)
    assert run.returncode == 1, run.stderr
    return run.stdout


@contextmanager
def running(*command, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes | options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def saved(out):
    with suppress(sqlite3.OperationalError):
        uri = f"file:{out}/checkpoint.sqlite?mode=rw"
        with closing(sqlite3.connect(uri, uri=True)) as database:
            return set(database.execute("SELECT shard, json FROM result"))
    return set()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sweep_resumes_and_leaves_no_worker(spec, unbroken, tmp_path, how):
    start_workers_at_once = "from numeric import shards; shards.PATIENCE = 0"
    script = f"{start_workers_at_once}; from verify.cli import main; main()"
    command = sys.executable, "-c", script, *COMMAND[3:], spec, "--out", tmp_path, "--workers", "2"
    with running(*command) as process:
        wait_until(lambda: len(saved(tmp_path)) >= 8)
        assert len(psutil.Process(process.pid).children()) >= 2
        # Ctrl-C reaches the whole group, and kill only the parent.
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        _, message = process.communicate(timeout=120)  # the workers hold these pipes too
    if how == signal.SIGINT:
        assert (process.returncode, b"resumes" in message) == (130, True)
    assert 8 <= len(saved(tmp_path)) < SHARDS
    assert finish(spec, tmp_path) == unbroken


def test_a_full_disk_loses_nothing(spec, unbroken, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    command = *COMMAND, spec, "--out", tmp_path, "--workers", "1"
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    run = subprocess.run(command, capture_output=True, preexec_fn=small_disk, env=environment)
    assert (run.returncode, run.stdout, run.stderr.count(b"\n")) == (2, b"", 1)
    assert b"the same command resumes" in run.stderr
    assert 0 < len(saved(tmp_path)) < SHARDS
    assert finish(spec, tmp_path) == unbroken


def test_a_cluster_that_loses_a_worker_gives_the_local_result(spec, unbroken, tmp_path):
    from distributed import Client

    def dask(program, *arguments):
        command = sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        return stack.enter_context(running(*command, *local, **quiet))

    with ExitStack() as stack:
        file, out = tmp_path / "scheduler.json", tmp_path / "out"
        dask("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        options = "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path
        workers = [dask("worker", address, *options) for _ in range(2)]
        client = stack.enter_context(Client(address, set_as_default=False, timeout=120))
        client.wait_for_workers(2, timeout=120)

        process = stack.enter_context(running(*COMMAND, spec, "--out", out, "--scheduler", address))
        wait_until(lambda: len(saved(out)) >= 4)
        assert all(client.processing().values())
        workers[0].kill()
        assert len(saved(out)) < SHARDS
        assert process.communicate(timeout=120)[0] == unbroken
        assert len(client.nthreads()) == 1


def test_a_scheduler_that_does_not_answer_is_named(cli, monkeypatch):
    monkeypatch.setattr("numeric.shards.workers.CONNECT_SECONDS", 0.2)
    with socket.socket() as own:  # bound, so that the port is no one else's, but not listening
        own.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{own.getsockname()[1]}"
        run = cli("sweep", "berry", "--lattice", 9, "--scheduler", address)
    assert (run.status, "no Dask scheduler answers" in run.err) == (2, True)
