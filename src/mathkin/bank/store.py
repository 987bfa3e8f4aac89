"""A bank's exercises in SQLite, exactly as they were added."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mathkin.bank.database import Database
from mathkin.bank.index import Cache, Index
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
_EXERCISES = "SELECT number, id, stem, options, answer, analysis, concepts, tolerance, extra FROM exercises"


class Transaction:
    """The reads and writes of a bank, all within one transaction.

    Attributes:
        index: What is derived from the exercises.
    """

    def __init__(self, db: sqlite3.Connection, cache: Cache) -> None:
        self._db = db
        self.index = Index(db, cache)

    def count(self) -> int:
        """Return the number of exercises."""
        return int(self._db.execute("SELECT count(*) FROM exercises").fetchone()[0])

    def last_number(self) -> int:
        """Return the number of the newest exercise, or 0. Exercises are numbered as they are added."""
        return int(self._db.execute("SELECT coalesce(max(number), 0) FROM exercises").fetchone()[0])

    def first_numbers(self, count: int) -> list[int]:
        """Return the numbers of the oldest exercises."""
        rows = self._db.execute("SELECT number FROM exercises ORDER BY number LIMIT ?", [count])
        return [number for (number,) in rows]

    def get(self, id: str) -> Exercise | None:
        """Return the exercise of this id, if there is one."""
        return next(iter(self._exercises("id = ?", id).values()), None)

    def numbered(self, numbers: Sequence[int]) -> list[Exercise]:
        """Return the exercises of these numbers, in this order."""
        found = self._exercises("number IN (SELECT value FROM json_each(?))", json.dumps(numbers))
        return [found[number] for number in numbers]

    def between(self, first: int, last: int) -> dict[int, Exercise]:
        """Return the exercises numbered from `first` to `last`, by number."""
        return self._exercises("number BETWEEN ? AND ? ORDER BY number", first, last)

    def tags(self) -> Iterator[tuple[list[str], dict[str, object]]]:
        """Yield each exercise's concepts and kept columns."""
        for concepts, extra in self._db.execute("SELECT concepts, extra FROM exercises"):
            yield json.loads(concepts), json.loads(extra)

    def put(self, exercise: Exercise) -> int:
        """Store an original and return its number. One that replaces another keeps its place in the bank."""
        e = exercise
        options, concepts, extra = (
            json.dumps(v, ensure_ascii=False) for v in (e.options, e.concepts, e.extra)
        )
        cursor = self._db.execute(
            "REPLACE INTO exercises "
            "VALUES ((SELECT number FROM exercises WHERE id = ?), ?, ?, ?, ?, ?, ?, ?, ?)",
            [e.id, e.id, e.stem, options, e.answer, e.analysis, concepts, e.tolerance, extra],
        )
        number = cursor.lastrowid or 0
        self._db.execute("DELETE FROM pictures WHERE number = ?", [number])
        self._db.executemany(
            "INSERT INTO pictures VALUES (?, ?, ?)", [(number, *p) for p in e.pictures.items()]
        )
        return number

    def delete(self, id: str) -> int | None:
        """Delete an original and return the number that it had, or None if there is none of this id."""
        row = self._db.execute("SELECT number FROM exercises WHERE id = ?", [id]).fetchone()
        if row is None:
            return None
        self._db.execute("DELETE FROM exercises WHERE number = ?", row)
        self._db.execute("DELETE FROM pictures WHERE number = ?", row)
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
                pictures=dict(self._db.execute("SELECT name, data FROM pictures WHERE number = ?", [number])),
            )
            for number, id, stem, options, answer, analysis, concepts, tolerance, extra in rows
        }


class Store:
    """A bank in an SQLite file or in memory. It finds candidates, and leaves ranking them to the ranker."""

    def __init__(self, path: str) -> None:
        self._database = Database(path, _ORIGINALS)
        self._cache = Cache()

    @property
    def exists(self) -> bool:
        """Whether the bank has been created."""
        return self._database.exists

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """Hold one unchanging view of the bank."""
        with self._database.reading() as db:
            yield Transaction(db, self._cache)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """Make changes that are all kept, or else all undone."""
        try:
            with self._database.writing() as db:
                yield Transaction(db, Cache())
        except BaseException:
            # In memory, a search made in mid-write has seen rows that are now undone.
            self._cache = Cache()
            raise

    def close(self) -> None:
        """Close the file and free the vectors."""
        self._database.close()
        self._cache = Cache()
