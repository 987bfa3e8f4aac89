"""The ids that an add has been given, kept on disk so that memory does not grow with the file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from mathkin.errors import BankError


class Ledger:
    """Ids, each with a digest of the exercise that it was first given to."""

    def __init__(self) -> None:
        # SQLite keeps a nameless database in memory until it outgrows the cache, then in a temporary file.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE given (id TEXT PRIMARY KEY, digest TEXT NOT NULL) WITHOUT ROWID")

    def __del__(self) -> None:
        self._db.close()

    def get(self, id: str) -> str | None:
        """Return the digest of an id, if it has been given."""
        row = self._db.execute("SELECT digest FROM given WHERE id = ?", [id]).fetchone()
        return str(row[0]) if row else None

    def enter(self, id: str, digest: str) -> None:
        """Note an id that has not been given before."""
        self._db.execute("INSERT INTO given VALUES (?, ?)", [id, digest])

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """Forget what was entered if the add fails."""
        try:
            with self._db:
                yield
        except sqlite3.Error as error:
            raise BankError(f"Cannot write a temporary file: {error}") from error
