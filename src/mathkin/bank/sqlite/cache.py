"""What a process remembers of a bank's index between searches, kept in step with the file."""

import sqlite3
from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mathkin.bank.adaptation import Remembered
from mathkin.bank.sqlite.nearest import Codes, Numbers

_ROWS_AT_ONCE = 2048
_FILTERS = 16


@dataclass(slots=True)
class Passing:
    """The exercises that pass a filter, in order, and once they have been needed, the rows of their codes."""

    numbers: Numbers
    rows: NDArray[np.intp] | None = None


class Cache:
    """What is true of one epoch: rows are only appended within it, and any other change begins a new one.

    Attributes:
        adaptation: The bank's adaptation, once read.
        common: Keywords that are known not to be rare. Only the bank's own can enter, so it stays small.
    """

    def __init__(self) -> None:
        self.adaptation = Remembered()
        self.common: set[str] = set()
        self._epoch: str | None = None
        self._codes = Codes()
        self._passing: dict[Hashable, Passing] = {}

    def follow(self, epoch: str | None) -> None:
        """Forget what belongs to another epoch."""
        if epoch != self._epoch:
            self._epoch, self.common, self._codes, self._passing = epoch, set(), Codes(), {}

    def codes(self, db: sqlite3.Connection) -> Codes:
        """Return the vectors' codes, after reading any that are new."""
        last = self._codes.last_number
        expected = 0 if last else db.execute("SELECT count(*) FROM features").fetchone()[0]
        cursor = db.execute("SELECT number, code FROM vectors WHERE number > ? ORDER BY number", [last])
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            numbers, blobs = zip(*rows, strict=True)
            self._codes.extend(
                numbers, np.frombuffer(b"".join(blobs), np.int8).reshape(len(rows), -1), expected
            )
        return self._codes

    def passing(self, db: sqlite3.Connection, asked: Hashable, find: Callable[[], Numbers]) -> Passing:
        """Return the exercises that `find` does, without calling it if the same was asked for lately."""
        key = asked, db.execute("SELECT max(number) FROM vectors").fetchone()
        self._passing[key] = found = self._passing.pop(key, None) or Passing(find())
        if len(self._passing) > _FILTERS:
            del self._passing[next(iter(self._passing))]
        return found
