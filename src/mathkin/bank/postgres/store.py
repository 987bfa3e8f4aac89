"""A bank's exercises in PostgreSQL, exactly as they were added."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from mathkin.bank.adaptation import Remembered
from mathkin.bank.address import MEMORY
from mathkin.bank.postgres import records, schema, selection, staging
from mathkin.bank.postgres.connections import Connection, Connections
from mathkin.bank.postgres.index import PostgresIndex
from mathkin.bank.store import Batch, Referee, Transaction, open_store
from mathkin.bank.vectors import Floats
from mathkin.errors import BankError
from mathkin.exercise import Exercise

_log = logging.getLogger(__name__)

# Whatever the server's defaults, a writer must see what others have committed while it waited for them, and
# must not keep a plan made for an empty table while they fill it.
_WRITE = """
    BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off;
    SET LOCAL plan_cache_mode = force_custom_plan"""
# The lock comes before the snapshot, so that a search never straddles the end of a reindex.
_READ = """
    BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off; {}; {};
    LOCK mathkin_settings IN ACCESS SHARE MODE"""


class PostgresTransaction:
    """A `Transaction`."""

    def __init__(self, db: Connection, remembered: Remembered) -> None:
        self._db = db
        self.index = PostgresIndex(db, remembered)

    def count(self) -> int:
        ((count,),) = self._db.execute("SELECT count(*) FROM mathkin_exercises")
        return int(count)

    def last_number(self) -> int:
        ((number,),) = self._db.execute("SELECT coalesce(max(number), 0) FROM mathkin_exercises")
        return int(number)

    def get(self, ids: Sequence[str]) -> dict[str, Exercise]:
        found = self._exercises("key = ANY(%s)", list(map(records.key, ids)))
        return {exercise.id: exercise for exercise in found.values()}

    def numbered(self, numbers: Sequence[int]) -> dict[int, Exercise]:
        return self._exercises("number = ANY(%s::bigint[])", list(numbers))

    def between(self, after: int, last: int, count: int) -> dict[int, Exercise]:
        return self._exercises("number > %s AND number <= %s ORDER BY number LIMIT %s", after, last, count)

    def tags(self) -> Iterator[tuple[str, str]]:
        with self._db.cursor("tags") as cursor:
            cursor.itersize = 10_000
            yield from cursor.execute("SELECT concepts, extra FROM mathkin_exercises")

    def put(self, batches: Iterable[Batch], centre: Floats, referee: Referee) -> None:
        staging.put(self._db, batches, centre, referee)

    def delete(self, ids: Sequence[str]) -> int:
        return staging.delete(self._db, ids)

    def _exercises(self, condition: str, *values: object) -> dict[int, Exercise]:
        statement = f"SELECT number, {records.COLUMNS} FROM mathkin_exercises WHERE {condition}"
        rows = self._db.execute(statement, values, binary=True).fetchall()
        return {number: records.from_row(*row) for number, *row in rows}


class PostgresStore:
    """A `Store` that holds nothing between calls but connections, and a copy of any adaptation."""

    def __init__(self, url: str) -> None:
        self._connections = Connections(url)
        self._place: schema.Place | None = None
        self._blank = open_store(MEMORY)
        self._adaptation = Remembered()

    @property
    def exists(self) -> bool:
        return self._found() is not None

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        if place := self._found():
            with self._connections.transaction(_READ.format(place.entered, selection.SETTINGS)) as db:
                yield PostgresTransaction(db, self._adaptation)
        else:
            with self._blank.reading() as transaction:
                yield transaction

    @contextmanager
    def writing(self, stamp: str, *, alone: bool = False) -> Iterator[Transaction]:
        if not (place := self._found()):
            with self._connections.transaction(_WRITE, is_write=True) as db:
                place = schema.create(db, self._connections.path, stamp)
        begin = f"{_WRITE}; {place.entered}"
        with self._connections.transaction(
            f"{begin}; {schema.writers_lock(alone=alone)}", is_write=True
        ) as db:
            yield PostgresTransaction(db, self._adaptation)
        try:
            with self._connections.transaction(begin, is_write=True) as db:
                schema.ready_for_search(db)
        except BankError as error:
            _log.warning(
                "The change is stored, but searches are slow until a write can index them. %s", error
            )

    def close(self) -> None:
        self._connections.close()
        self._blank.close()

    def _found(self) -> schema.Place | None:
        if self._place is None:
            with self._connections.transaction("BEGIN") as db:
                self._place = schema.find(db, self._connections.path)
        return self._place
