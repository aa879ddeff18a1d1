import operator
import os
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from numeric import shards
from numeric.errors import InputError
from numeric.shards import run_shards


@pytest.fixture
def path(tmp_path):
    return tmp_path / "checkpoint.sqlite"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(shards, "PATIENCE", 0)


class Squares:
    def __init__(self, failing=None):
        self.seen, self.failing = [], failing

    def __call__(self, shard):
        if shard == self.failing:
            raise KeyboardInterrupt
        self.seen.append(shard)
        return shard, shard**2


def test_a_broken_run_loses_only_the_shard_in_flight(path):
    run = partial(run_shards, shards=range(6), costs=range(6), workers=1, checkpoint=path)
    with pytest.raises(KeyboardInterrupt):
        run(Squares(failing=3))
    reports, resumed = [], Squares()
    assert run(resumed, progress=lambda *x: reports.append(x)) == [[n, n**2] for n in range(6)]
    assert resumed.seen == [3, 4, 5]
    assert reports == [(3, 15), (6, 15), (10, 15), (15, 15)]


def test_a_damaged_row_is_computed_again(path):
    expected = run_shards(Squares(), range(3), workers=1, checkpoint=path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE result SET json = '[2,5]' WHERE shard = 2")
    again = Squares()
    assert run_shards(again, range(3), workers=1, checkpoint=path) == expected
    assert again.seen == [2]


@pytest.mark.parametrize("change", [{"job": "other"}, {"shards": [1, 3]}])
def test_a_checkpoint_of_another_job_is_left_alone(path, change):
    job = {"shards": [1, 2], "job": "one", "workers": 1, "checkpoint": path}
    run_shards(abs, **job)
    before = path.read_bytes()
    with pytest.raises(InputError, match="another run"):
        run_shards(abs, **job | change)
    assert path.read_bytes() == before


@pytest.mark.parametrize("table", [None, "notes (text)", "header (a); CREATE TABLE result (b)"])
def test_a_file_that_is_no_checkpoint_is_left_alone(path, table):
    if table:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(f"CREATE TABLE {table}")
    else:
        path.write_text("my notes\n" * 100)
    before = path.read_bytes()
    with pytest.raises(InputError, match="not a"):
        run_shards(abs, [1], checkpoint=path)
    assert path.read_bytes() == before


def test_processes_return_results_in_order(impatient):
    assert run_shards(operator.neg, range(20), workers=2) == [-n for n in range(20)]


def test_an_error_in_a_process_reaches_the_caller(impatient):
    with pytest.raises(ZeroDivisionError):
        run_shards(partial(operator.truediv, 1), range(5), workers=2)


def test_a_dead_process_is_reported(impatient):
    class Exit:
        def __reduce__(self):
            return os._exit, (1,)

    with pytest.raises(ChildProcessError, match="worker process died"):
        run_shards(bool, [Exit(), Exit(), 0], workers=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"workers": 0}, "at least 1"),
        ({"workers": 2, "scheduler": "127.0.0.1:1"}, "not both"),
        ({"scheduler": " "}, "empty"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        run_shards(abs, [1], **options)
