"""What is derived from a bank's exercises, in PostgreSQL."""

import uuid
from collections.abc import Iterable, Sequence
from functools import cached_property

from mathkin.bank.adaptation import Adaptation, Remembered
from mathkin.bank.features import Entry, Features
from mathkin.bank.postgres import records, schema
from mathkin.bank.postgres.connections import Connection
from mathkin.bank.postgres.selection import PostgresSelection
from mathkin.bank.postgres.staging import StagedEntries
from mathkin.bank.store import RARE, Clauses, Digest
from mathkin.bank.vectors import Floats

_HOLDERS = f"""
    SELECT numbers FROM unnest(%s::text[]) WITH ORDINALITY asked (word, place), LATERAL (
        SELECT array(
            SELECT number FROM mathkin_postings p WHERE p.word = asked.word ORDER BY number LIMIT {RARE + 1}
        ) AS numbers OFFSET 0
    ) found WHERE cardinality(numbers) <= {RARE} ORDER BY place"""


class PostgresIndex:
    """An `Index`, within a transaction."""

    def __init__(self, db: Connection, remembered: Remembered) -> None:
        self._db = db
        self._remembered = remembered

    def stamp(self) -> str | None:
        return self._settings["stamp"]

    def rebuild(self, stamp: str, batches: Iterable[Sequence[tuple[int, Entry]]], centre: Floats) -> bool:
        schema.begin_next(self._db)
        entries = StagedEntries(self._db, schema.NEXT, centre)
        for batch in batches:
            entries.add(batch)
        entries.publish()
        schema.ready_for_search(self._db, schema.NEXT)
        schema.switch_to_next(self._db)
        lost = stamp != self.stamp() and "adaptation" in self._settings
        if lost:
            self.adapt(None)
        self._db.execute("UPDATE mathkin_settings SET value = %s WHERE name = 'stamp'", [stamp])
        return lost

    def adaptation(self) -> Adaptation | None:
        def read() -> bytes:
            ((arrays,),) = self._db.execute("SELECT arrays FROM mathkin_adaptation", binary=True)
            return bytes(arrays)

        return self._remembered.get(self._settings.get("adaptation"), read)

    def adapt(self, adaptation: Adaptation | None) -> None:
        self._db.execute(
            "LOCK mathkin_adaptation IN EXCLUSIVE MODE; DELETE FROM mathkin_adaptation; "
            "DELETE FROM mathkin_settings WHERE name = 'adaptation'"
        )
        if adaptation:
            self._db.execute("INSERT INTO mathkin_adaptation VALUES (%b)", [adaptation.to_bytes()])
            self._db.execute("INSERT INTO mathkin_settings VALUES ('adaptation', %s)", [uuid.uuid4().hex])

    def entry(self, id: str) -> Entry:
        ((_, *row, text, facets),) = self._db.execute(
            """SELECT f.*, text, tsvector_to_array(facets) FROM mathkin_exercises JOIN mathkin_features f
            USING (number) JOIN mathkin_texts USING (number) JOIN mathkin_vectors USING (number)
            WHERE key = %s""",
            [records.key(id)],
            binary=True,
        )
        return Entry(Features.from_row(row), text.decode(), facets)

    def features(self, numbers: Sequence[int]) -> dict[int, Features]:
        rows = self._db.execute(
            "SELECT * FROM mathkin_features WHERE number = ANY(%s::bigint[])", [list(numbers)], binary=True
        )
        return {number: Features.from_row(row) for number, *row in rows.fetchall()}

    def select(
        self, facets: Clauses, keywords: Sequence[str] = (), phrases: Sequence[str] = ()
    ) -> PostgresSelection:
        return PostgresSelection(self._db, facets, keywords, phrases)

    def has(self, facet: str) -> bool:
        return not self.select([[facet]]).is_empty()

    def holders(self, keywords: Sequence[str]) -> list[list[int]]:
        return [numbers for (numbers,) in self._db.execute(_HOLDERS, [list(keywords)], binary=True)]

    def repeats(self, name: Digest) -> list[list[int]]:
        rows = self._db.execute(
            f"SELECT array_agg(number) FROM mathkin_features GROUP BY {name} HAVING count(*) > 1"
        )
        return sorted(sorted(numbers) for (numbers,) in rows)

    @cached_property
    def _settings(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT name, value FROM mathkin_settings").fetchall())
