"""Finished shards in SQLite, each committed as it arrives."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from numeric.errors import InputError

FORMAT = "banditproof-checkpoint"
VERSION = 1


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Checkpoint:
    """Opens the checkpoint of this job, or starts one. Any other file is left as it is."""

    def __init__(self, path: Path, job: object, shards: Sequence[object]) -> None:
        self._path = Path(path)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        header = FORMAT, VERSION, json.dumps(job, sort_keys=True), _digest(json.dumps(list(shards)))
        with self._explaining_errors():
            self._database = sqlite3.connect(path, timeout=60)
        try:
            self._claim(header)
        except BaseException:
            self.close()
            raise

    def _claim(self, header: tuple[str, int, str, str]) -> None:
        with self._explaining_errors(), self._database as database:
            database.execute("BEGIN IMMEDIATE")
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            if not tables:
                database.execute("CREATE TABLE header (format, version, job, shards)")
                database.execute("CREATE TABLE result (shard INTEGER PRIMARY KEY, json, digest)")
                database.execute("INSERT INTO header VALUES (?, ?, ?, ?)", header)
            elif tables != {"header", "result"}:
                raise InputError(f"{self._path} is not a banditproof checkpoint")
            found = database.execute("SELECT * FROM header").fetchone() or ()
        if found[:2] != header[:2]:
            raise InputError(f"{self._path} is not a version {VERSION} banditproof checkpoint")
        if found != header:
            raise InputError(
                f"{self._path} is the checkpoint of another run: choose another folder, "
                "or delete that file if it is no longer wanted"
            )

    def finished(self) -> dict[int, str]:
        """A row that no longer matches its digest is left out, and so is computed again."""
        with self._explaining_errors():
            rows = self._database.execute("SELECT shard, json, digest FROM result").fetchall()
        return {index: text for index, text, digest in rows if digest == _digest(f"{index} {text}")}

    def save(self, index: int, text: str) -> None:
        row = index, text, _digest(f"{index} {text}")
        with self._explaining_errors(), self._database as database:
            database.execute("INSERT OR REPLACE INTO result VALUES (?, ?, ?)", row)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise OSError(
                f"cannot write the checkpoint {self._path} ({error}); "
                "the shards in it are safe, and the same command resumes from them"
            ) from None
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self._path} is not a usable checkpoint: {error}") from None
