"""A bank's exercises in SQLite, exactly as they were added."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from mathkin.bank.sqlite.cache import Cache
from mathkin.bank.sqlite.database import Database
from mathkin.bank.sqlite.index import SQLiteIndex
from mathkin.bank.store import Batch, Referee
from mathkin.bank.vectors import Floats
from mathkin.exercise import Exercise

# The format version covers these tables alone. Options, concepts and extra are JSON.
_ORIGINALS = (
    """CREATE TABLE exercises (
        number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, stem TEXT NOT NULL,
        options TEXT NOT NULL, answer TEXT NOT NULL, analysis TEXT NOT NULL, concepts TEXT NOT NULL,
        tolerance TEXT NOT NULL, extra TEXT NOT NULL
    )""",
    """CREATE TABLE pictures (
        number INTEGER NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (number, name)
    )""",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)
_EXERCISES = "SELECT *, EXISTS (SELECT 1 FROM pictures p WHERE p.number = e.number) FROM exercises e"
_PICTURES = "SELECT name, data FROM pictures WHERE number = ?"


class SQLiteTransaction:
    """A `Transaction`."""

    def __init__(self, db: sqlite3.Connection, cache: Cache) -> None:
        self._db = db
        self.index = SQLiteIndex(db, cache)

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM exercises").fetchone()[0])

    def last_number(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(number), 0) FROM exercises").fetchone()[0])

    def get(self, ids: Sequence[str]) -> dict[str, Exercise]:
        return {id: found for id in ids for found in self._exercises("id = ?", id).values()}

    def numbered(self, numbers: Sequence[int]) -> dict[int, Exercise]:
        return self._exercises("number IN (SELECT value FROM json_each(?))", json.dumps(numbers))

    def between(self, after: int, last: int, count: int) -> dict[int, Exercise]:
        return self._exercises("number > ? AND number <= ? ORDER BY number LIMIT ?", after, last, count)

    def tags(self) -> Iterator[tuple[str, str]]:
        return self._db.execute("SELECT concepts, extra FROM exercises")

    def put(self, batches: Iterable[Batch], centre: Floats, referee: Referee) -> None:
        # No other process writes meanwhile, so there is nothing to referee.
        for batch in batches:
            self.index.put([(self._put(incoming.exercise), entry) for incoming, entry in batch], centre)

    def delete(self, ids: Sequence[str]) -> int:
        return sum(self._delete(id) is not None for id in ids)

    def _put(self, exercise: Exercise) -> int:
        e = exercise
        options, concepts, extra = (
            json.dumps(v, ensure_ascii=False) for v in (e.options, e.concepts, e.extra)
        )
        row = [self._delete(e.id), e.id, e.stem, options, e.answer, e.analysis, concepts, e.tolerance, extra]
        number = self._db.execute("INSERT INTO exercises VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        for picture in e.pictures.items():
            self._db.execute("INSERT INTO pictures VALUES (?, ?, ?)", [number, *picture])
        return number or 0

    def _delete(self, id: str) -> int | None:
        """Delete an exercise and return the number that it had, or None if there is none of this id."""
        row = self._db.execute("SELECT number FROM exercises WHERE id = ?", [id]).fetchone()
        if row is None:
            return None
        self._db.execute("DELETE FROM exercises WHERE number = ?", row)
        self._db.execute("DELETE FROM pictures WHERE number = ?", row)
        self.index.delete(row[0])
        return int(row[0])

    def _exercises(self, condition: str, *values: str | int) -> dict[int, Exercise]:
        rows = self._db.execute(f"{_EXERCISES} WHERE {condition}", values).fetchall()
        return {
            number: Exercise(
                stem,
                id=id,
                options=json.loads(options),
                answer=answer,
                analysis=analysis,
                concepts=json.loads(concepts),
                tolerance=tolerance,
                extra=json.loads(extra),
                pictures=dict(self._db.execute(_PICTURES, [number])) if pictured else {},
            )
            for number, id, stem, options, answer, analysis, concepts, tolerance, extra, pictured in rows
        }


class SQLiteStore:
    """A `Store` in a file, or in memory. It has one writer at a time."""

    def __init__(self, path: str) -> None:
        self._database = Database(path, _ORIGINALS)
        self._cache = Cache()

    @property
    def exists(self) -> bool:
        return self._database.exists

    @contextmanager
    def reading(self) -> Iterator[SQLiteTransaction]:
        with self._database.reading() as db:
            yield SQLiteTransaction(db, self._cache)

    @contextmanager
    def writing(self, stamp: str, *, alone: bool = False) -> Iterator[SQLiteTransaction]:
        try:
            with self._database.writing() as db:
                transaction = SQLiteTransaction(db, Cache())
                if transaction.index.stamp() is None:
                    transaction.index.create(stamp)
                yield transaction
        except BaseException:
            # In memory, a search made in mid-write has seen rows that are now undone.
            self._cache = Cache()
            raise

    def close(self) -> None:
        self._database.close()
        self._cache = Cache()
