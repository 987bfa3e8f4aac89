"""A bank's SQLite file: recognising it, creating it, and its transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mathkin.bank.address import MEMORY
from mathkin.errors import BankError

APPLICATION_ID = int.from_bytes(b"MKIN")
FORMAT_VERSION = 1

_WAIT_SECONDS = 30
# A cache of 32 MB holds the indexes that a long add writes all over, and its log is cut back afterwards.
_FOR_WRITING = "PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 64000000"
_ADVICE = {
    "SQLITE_NOTADB": "this file is not a mathkin bank",
    "SQLITE_BUSY": "another process is writing to this bank; try again when it has finished",
    "SQLITE_FULL": "the disk is full. Nothing was changed; free some space and try again",
    "SQLITE_IOERR_WRITE": "cannot be written; the disk may be full. Nothing was changed",
    "SQLITE_CANTOPEN": "cannot be opened; check that its folder exists and that you may write there",
}


class Database:
    """One connection for reading and one for writing, so that a long add does not hold up searches.

    The file is created by the first write. Until then, reads see an empty bank.
    """

    def __init__(self, path: str, schema: Sequence[str]) -> None:
        self.path = path
        self._file = None if path == MEMORY else Path(path).absolute()
        self._schema = schema
        self._closed = False
        self._blank = _connect(MEMORY)
        self._create(self._blank)
        # A database in memory belongs to its one connection.
        self._reader = self._writer = None if self._file else self._blank
        self._read_lock = threading.RLock()
        self._write_lock = threading.RLock() if self._file else self._read_lock

    @property
    def exists(self) -> bool:
        """Whether there is a bank yet. A file that is anything else raises `BankError`."""
        with self.reading():
            return self._reader is not None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Hold one unchanging view of the bank."""
        with self._read_lock, self._explained():
            if self._reader is None and self._file and self._file.exists():
                self._reader = self._open(self._file, create=False)
            connection = self._reader or self._blank
            if connection.in_transaction:
                # What is being added to a bank in memory may itself be read from that bank.
                yield connection
            else:
                with _transaction(connection, "BEGIN"):
                    yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Make changes that are all kept, or else all undone."""
        with self._write_lock, self._explained():
            if self._writer is None and self._file:
                self._writer = self._open(self._file, create=True)
                (self._writer or self._blank).executescript(_FOR_WRITING)
            with _transaction(self._writer or self._blank, "BEGIN IMMEDIATE") as connection:
                yield connection

    def close(self) -> None:
        """Wait for any work in other threads, then close the file."""
        with self._write_lock, self._read_lock:
            self._closed = True
            for connection in filter(None, (self._reader, self._writer, self._blank)):
                connection.close()

    def _open(self, file: Path, *, create: bool) -> sqlite3.Connection | None:
        options = "mode=rwc" if create else "mode=rw"
        if file.exists() and not os.access(file.parent, os.W_OK) and not Path(f"{file}-wal").exists():
            # A write-ahead log cannot be made in a read-only folder, even to read.
            options = "immutable=1"
        connection = _connect(f"{file.as_uri()}?{options}")
        try:
            if self._holds_bank(connection):
                return connection
            if create:
                connection.execute("PRAGMA journal_mode = WAL")
                self._create(connection)
                return connection
        except BaseException:
            connection.close()
            raise
        connection.close()
        return None

    def _holds_bank(self, connection: sqlite3.Connection) -> bool:
        """Tell a bank from an empty file, and refuse anything else before a byte of it is changed."""
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != APPLICATION_ID:
            if application or version or tables:
                raise BankError(f"{self.path}: {_ADVICE['SQLITE_NOTADB']}")
            return False
        if version > FORMAT_VERSION:
            raise BankError(
                f"{self.path}: this bank has format {version}, newer than {FORMAT_VERSION}; upgrade mathkin"
            )
        return True

    def _create(self, connection: sqlite3.Connection) -> None:
        with _transaction(connection, "BEGIN IMMEDIATE"):
            if not self._holds_bank(connection):  # Another process may have got here first.
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                for statement in self._schema:
                    connection.execute(statement)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        if self._closed:
            raise BankError(f"{self.path}: this bank has been closed")
        try:
            yield
        except sqlite3.Error as error:
            cause = _ADVICE.get(getattr(error, "sqlite_errorname", ""), error)
            raise BankError(f"{self.path}: {cause}") from error


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri, uri=True, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )


@contextmanager
def _transaction(connection: sqlite3.Connection, begin: str) -> Iterator[sqlite3.Connection]:
    connection.execute(begin)
    with connection:
        yield connection
