"""Connections to the database, and their failures in words for the user."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from mathkin.bank.address import connection_url, shown
from mathkin.errors import BankError, BankUnavailableError

Connection = psycopg.Connection[tuple[Any, ...]]

READERS = 8
"""The most connections that one bank reads through at once. PostgreSQL allows 100 in all by default."""

# Without these, a server that has vanished is waited for as long as the system's TCP cares to.
_DEFAULTS = {
    "application_name": "mathkin",
    "connect_timeout": 10,
    "keepalives_idle": 20,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 40_000,
}
_UNKNOWN_OPTION = re.compile(r'invalid URI query parameter: ("\w+")')


class Connections:
    """Lends connections, and keeps a few for reuse.

    psycopg's own pool connects in the background, and so turns a wrong password into a time-out.
    """

    def __init__(self, url: str) -> None:
        self.path = shown(url)
        try:
            self._settings: dict[str, Any] = _DEFAULTS | conninfo_to_dict(connection_url(url))
        except (psycopg.Error, UnicodeError) as error:
            # libpq quotes the part that it cannot read, which may be the password.
            option = _UNKNOWN_OPTION.search(str(error))
            cause = (
                f"there is no option {option[1]}" if option else "write any % or = in a value as %25 or %3D"
            )
            raise BankError(f"{self.path}: this URL cannot be read; {cause}") from None
        self._settings["client_encoding"] = "UTF8"
        self._idle: list[Connection] = []
        self._process = os.getpid()
        self._readers = threading.BoundedSemaphore(READERS)
        self._closed = False

    @contextmanager
    def transaction(self, begin: str, *, is_write: bool = False) -> Iterator[Connection]:
        """Run the statements that `begin` a transaction, and commit it at the end.

        A write takes no reader's turn, since it may be long, and may itself be fed by reads.
        """
        if self._closed:
            raise BankError(f"{self.path}: this bank has been closed")
        with nullcontext() if is_write else self._readers:
            db = None
            try:
                db = self._begun(begin)
                yield db
                db.commit()
            except psycopg.Error as error:
                raise self._explained(error, is_lost=db is None or db.broken) from error
            finally:
                if db:
                    self._take_back(db)

    def close(self) -> None:
        """Close the idle connections now, and the others as they come back."""
        self._closed = True
        while db := self._idle_one():
            db.close()

    def _begun(self, begin: str) -> Connection:
        while True:
            idle = self._idle_one()
            db = idle or self._connect()
            try:
                db.execute(begin, prepare=False)
            except BaseException as error:
                is_lost = db.broken
                db.close()
                if isinstance(error, psycopg.Error) and not is_lost:
                    raise self._explained(error, is_lost=False) from error
                # One that died while idle, as in a restart, has lost nothing.
                if not (idle and is_lost):
                    raise
            else:
                return db

    def _connect(self) -> Connection:
        try:
            return psycopg.connect(autocommit=True, **self._settings)
        except UnicodeError as error:
            raise BankError(f"{self.path}: its host's name is malformed") from error
        except psycopg.Error as error:
            raise BankUnavailableError(f"{self.path}: cannot connect: {_cause(error)}") from error

    def _idle_one(self) -> Connection | None:
        if self._process != os.getpid():  # After a fork, two processes would read each other's answers.
            self._process, self._idle = os.getpid(), []
        with suppress(IndexError):
            return self._idle.pop()
        return None

    def _take_back(self, db: Connection) -> None:
        with suppress(psycopg.Error):
            db.rollback()
        is_sound = db.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
        if is_sound and not self._closed and len(self._idle) < READERS:
            self._idle.append(db)
        else:
            db.close()

    def _explained(self, error: psycopg.Error, *, is_lost: bool) -> BankError:
        cause = _cause(error)
        if isinstance(error, psycopg.errors.TransactionRollback | psycopg.errors.DeadlockDetected):
            return BankUnavailableError(f"{self.path}: {cause}. Nothing was changed; try again")
        if is_lost:
            return BankUnavailableError(
                f"{self.path}: the connection was lost ({cause}). "
                "A change is kept whole or not at all, so it is safe to try again"
            )
        return BankError(f"{self.path}: {cause}")


def _cause(error: psycopg.Error) -> str:
    message = error.diag.message_primary or str(error)
    return message.strip().partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip()
