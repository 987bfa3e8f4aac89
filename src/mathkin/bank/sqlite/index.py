"""What is derived from a bank's exercises, in SQLite."""

import json
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from mathkin.bank.adaptation import Adaptation
from mathkin.bank.features import Entry, Features
from mathkin.bank.keywords import characters, keywords
from mathkin.bank.sqlite.cache import Cache
from mathkin.bank.sqlite.nearest import Numbers, encode
from mathkin.bank.sqlite.selection import SQLiteSelection
from mathkin.bank.store import RARE, Clauses, Digest
from mathkin.bank.vectors import Floats, directions

# The stamp covers these tables. Each row has its exercise's number. They are apart so that the scans of
# vectors and of texts read nothing else.
_TABLES = {
    "features": (
        """CREATE TABLE features (
            number INTEGER PRIMARY KEY, id BLOB NOT NULL, language TEXT, identity BLOB NOT NULL,
            family BLOB NOT NULL, wording BLOB NOT NULL, analysis BLOB NOT NULL, concepts BLOB NOT NULL,
            vector BLOB NOT NULL, topic BLOB NOT NULL
        )""",
        "CREATE INDEX features_by_family ON features (family)",
        "CREATE INDEX features_by_identity ON features (identity)",
    ),
    "vectors": ("CREATE TABLE vectors (number INTEGER PRIMARY KEY, code BLOB NOT NULL)",),
    "texts": ("CREATE TABLE texts (number INTEGER PRIMARY KEY, text TEXT NOT NULL, facets TEXT NOT NULL)",),
    "adaptation": ("CREATE TABLE adaptation (id TEXT NOT NULL, arrays BLOB NOT NULL)",),
    # FTS5's own tokenizers miss two-character Chinese words, so it is given keywords between spaces.
    "keywords": (
        "CREATE VIRTUAL TABLE keywords USING "
        "fts5(words, content='', detail=none, columnsize=0, tokenize='ascii')",
    ),
}
_MATCHING = "SELECT rowid FROM keywords WHERE keywords MATCH ?"
# One long text crosses into Python several times faster than a row for each number.
_AS_ONE = "SELECT json_group_array(rowid) FROM ({})"


class SQLiteIndex:
    """An `Index`, within a transaction."""

    def __init__(self, db: sqlite3.Connection, cache: Cache) -> None:
        self._db = db
        self._cache = cache
        self._settings = dict(db.execute("SELECT name, value FROM settings"))
        cache.follow(self._settings.get("epoch"))

    def stamp(self) -> str | None:
        return self._settings.get("stamp")

    def rebuild(self, stamp: str, batches: Iterable[Sequence[tuple[int, Entry]]], centre: Floats) -> bool:
        tables = {name for (name,) in self._db.execute("SELECT name FROM sqlite_master")}
        adapted = "adaptation" in tables and self._adaptation_id() is not None
        same = stamp == self.stamp()
        self.create(stamp, keep="adaptation" if same else None)
        for batch in batches:
            self.put(batch, centre)
        return adapted and not same

    def create(self, stamp: str, keep: str | None = None) -> None:
        """Make empty tables, in place of those of any stamp."""
        for table, statements in _TABLES.items():
            for statement in (f"DROP TABLE IF EXISTS {table}", *statements) if table != keep else ():
                self._db.execute(statement)
        self._set("stamp", stamp)
        self._new_epoch()

    def adaptation(self) -> Adaptation | None:
        return self._cache.adaptation.get(
            self._adaptation_id(), lambda: self._db.execute("SELECT arrays FROM adaptation").fetchone()[0]
        )

    def adapt(self, adaptation: Adaptation | None) -> None:
        self._db.execute("DELETE FROM adaptation")
        if adaptation:
            self._db.execute(
                "INSERT INTO adaptation VALUES (?, ?)", [uuid.uuid4().hex, adaptation.to_bytes()]
            )

    def put(self, batch: Sequence[tuple[int, Entry]], centre: Floats) -> None:
        """Store the entries of exercises that have none."""
        words = []
        for number, entry in batch:
            facets, code = " ".join(entry.facets), encode(directions(entry.features.vector, centre))
            row = [number, *entry.features.to_row()]
            self._db.execute("INSERT INTO features VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            self._db.execute("INSERT INTO vectors VALUES (?, ?)", [number, code.tobytes()])
            self._db.execute("INSERT INTO texts VALUES (?, ?, ?)", [number, entry.text, facets])
            words.append((number, _words(entry.text, facets)))
        # Apart, since FTS5 writes a new segment whenever another statement opens a savepoint.
        self._db.executemany("INSERT INTO keywords (rowid, words) VALUES (?, ?)", words)

    def delete(self, number: int) -> None:
        """Delete the entry of an exercise."""
        old = self._db.execute("SELECT text, facets FROM texts WHERE number = ?", [number]).fetchone()
        # An index that keeps no copy of its words has to be told what to forget.
        self._db.execute(
            "INSERT INTO keywords (keywords, rowid, words) VALUES ('delete', ?, ?)", [number, _words(*old)]
        )
        for table in ("features", "vectors", "texts"):
            self._db.execute(f"DELETE FROM {table} WHERE number = ?", [number])
        self._new_epoch()

    def entry(self, id: str) -> Entry:
        number, text, facets = self._db.execute(
            "SELECT number, text, facets FROM exercises JOIN texts USING (number) WHERE id = ?", [id]
        ).fetchone()
        return Entry(self.features([number])[number], text, facets.split())

    def features(self, numbers: Sequence[int]) -> dict[int, Features]:
        rows = self._db.execute(
            "SELECT * FROM features WHERE number IN (SELECT value FROM json_each(?))", [json.dumps(numbers)]
        )
        return {number: Features.from_row(row) for number, *row in rows}

    def select(
        self, facets: Clauses, keywords: Sequence[str] = (), phrases: Sequence[str] = ()
    ) -> SQLiteSelection:
        clauses = [*facets, *([word] for word in keywords)]
        query = " AND ".join(f"({' OR '.join(map(_quoted, clause))})" for clause in clauses)
        passing = None
        if query or phrases:
            passing = self._cache.passing(self._db, (query, *phrases), lambda: self._passing(query, phrases))
        return SQLiteSelection(self._db, self._cache, passing)

    def has(self, facet: str) -> bool:
        return self._db.execute(f"{_MATCHING} LIMIT 1", [_quoted(facet)]).fetchone() is not None

    def holders(self, keywords: Sequence[str]) -> Iterator[list[int]]:
        statement = _AS_ONE.format(f"{_MATCHING} LIMIT {RARE + 1}")
        for keyword in keywords:
            if keyword not in self._cache.common:
                (numbers,) = self._db.execute(statement, [_quoted(keyword)]).fetchone()
                if numbers.count(",") < RARE:
                    yield json.loads(numbers)
                else:
                    self._cache.common.add(keyword)

    def repeats(self, name: Digest) -> list[list[int]]:
        rows = self._db.execute(
            f"SELECT json_group_array(number) FROM features GROUP BY {name} HAVING count(*) > 1"
        )
        return sorted(sorted(json.loads(numbers)) for (numbers,) in rows)

    def _passing(self, query: str, phrases: Sequence[str]) -> Numbers:
        source, values = (_MATCHING, [query]) if query else ("SELECT number AS rowid FROM texts", [])
        if phrases:
            source = (
                f"SELECT number AS rowid FROM ({source}) AS found JOIN texts ON number = found.rowid "
                "WHERE NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(text, value))"
            )
            values.append(json.dumps(phrases))
        (numbers,) = self._db.execute(_AS_ONE.format(source), values).fetchone()
        return np.sort(np.array(json.loads(numbers), np.int64))

    def _adaptation_id(self) -> str | None:
        row = self._db.execute("SELECT id FROM adaptation").fetchone()
        return str(row[0]) if row else None

    def _new_epoch(self) -> None:
        """Tell every process that holds vectors in memory to load them again."""
        self._set("epoch", uuid.uuid4().hex)

    def _set(self, name: str, value: str) -> None:
        self._db.execute("REPLACE INTO settings VALUES (?, ?)", [name, value])
        self._settings[name] = value


def _words(text: str, facets: str) -> str:
    return " ".join([*keywords(text), *characters(text), facets])


def _quoted(word: str) -> str:
    """Keep FTS5 from reading a word as an operator. Keywords and facets hold only letters and digits."""
    return f'"{word}"'
