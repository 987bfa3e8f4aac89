"""The exercises of an SQLite bank that pass a filter."""

import sqlite3
from collections.abc import Sequence

import numpy as np

from mathkin.bank.sqlite.cache import Cache, Passing
from mathkin.bank.store import Digest
from mathkin.bank.vectors import Floats

_LOOKED_UP_AT_ONCE = 1024


class SQLiteSelection:
    """A `Selection` of the exercises that are `passing`, or of all."""

    def __init__(self, db: sqlite3.Connection, cache: Cache, passing: Passing | None) -> None:
        self._db = db
        self._cache = cache
        self._passing = passing

    def first(self, count: int, skip: int = 0) -> list[int]:
        if self._passing:
            return [int(number) for number in self._passing.numbers[skip : skip + count]]
        rows = self._db.execute("SELECT number FROM vectors ORDER BY number LIMIT ? OFFSET ?", [count, skip])
        return [number for (number,) in rows]

    def nearest(self, direction: Floats, count: int) -> list[int]:
        codes, passing = self._cache.codes(self._db), self._passing
        if passing and passing.rows is None:
            passing.rows = codes.rows(passing.numbers)
        return codes.nearest(direction, count, passing.rows if passing else None)

    def sharing(self, name: Digest, digest: bytes, count: int) -> list[int]:
        cursor = self._db.execute(f"SELECT number FROM features WHERE {name} = ? ORDER BY number", [digest])
        found: list[int] = []
        while len(found) < count and (rows := cursor.fetchmany(_LOOKED_UP_AT_ONCE)):
            found += self.among([number for (number,) in rows], count - len(found))
        return found

    def among(self, numbers: Sequence[int], count: int) -> list[int]:
        if not self._passing:
            return list(numbers[:count])
        passing, asked = self._passing.numbers, np.array(numbers, np.int64)
        found = np.searchsorted(passing, asked, "right") > np.searchsorted(passing, asked)
        kept: list[int] = asked[found][:count].tolist()
        return kept
