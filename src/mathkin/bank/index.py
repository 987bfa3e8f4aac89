"""What is derived from a bank's exercises, in SQLite, and the candidates that it finds for a query."""

import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mathkin.bank.adaptation import Adaptation
from mathkin.bank.features import VECTOR_TYPE, Entry, Features
from mathkin.bank.filters import Filter
from mathkin.bank.keywords import KeywordQuery, index_words, keywords
from mathkin.bank.vectors import Floats, Numbers, Scan, VectorIndex
from mathkin.errors import InputError

# The stamp covers these tables. Each row has its exercise's number. They are apart so that the scans of
# vectors and of texts read nothing else.
_TABLES = {
    "features": (
        """CREATE TABLE features (
            number INTEGER PRIMARY KEY, language TEXT, identity BLOB NOT NULL, family BLOB NOT NULL,
            wording BLOB NOT NULL, analysis BLOB NOT NULL, concepts BLOB NOT NULL, topic BLOB NOT NULL
        )""",
        "CREATE INDEX features_by_family ON features (family)",
        "CREATE INDEX features_by_identity ON features (identity)",
    ),
    "vectors": ("CREATE TABLE vectors (number INTEGER PRIMARY KEY, vector BLOB NOT NULL)",),
    "texts": ("CREATE TABLE texts (number INTEGER PRIMARY KEY, text TEXT NOT NULL, facets TEXT NOT NULL)",),
    "adaptation": ("CREATE TABLE adaptation (id TEXT NOT NULL, arrays BLOB NOT NULL)",),
    # FTS5's own tokenizers miss two-character Chinese words, so it is given keywords between spaces.
    "keywords": (
        "CREATE VIRTUAL TABLE keywords USING "
        "fts5(words, content='', detail=none, columnsize=0, tokenize='porter ascii')",
    ),
}
_FEATURES = """
    SELECT number, id, language, identity, family, wording, f.analysis, f.concepts, vector, topic
    FROM features f JOIN exercises USING (number) JOIN vectors USING (number)
    WHERE number IN (SELECT value FROM json_each(?))"""
_MATCHING = "SELECT rowid FROM keywords WHERE keywords MATCH ?"

_RARE = 200
"""A keyword in more exercises than this is not followed, which bounds the work at any size of bank."""


class Cache:
    """A bank's vectors and adaptation in memory, loaded on first use and kept in step with the file."""

    def __init__(self) -> None:
        self._index: VectorIndex | None = None
        self._epoch: str | None = None
        self._adaptations: dict[str, Adaptation] = {}

    def adaptation(self, db: sqlite3.Connection) -> Adaptation | None:
        """Return the bank's adaptation, if it has one."""
        if (row := db.execute("SELECT id FROM adaptation").fetchone()) is None:
            return None
        if row[0] not in self._adaptations:
            (data,) = db.execute("SELECT arrays FROM adaptation").fetchone()
            self._adaptations = {row[0]: Adaptation.from_bytes(data)}
        return self._adaptations[row[0]]

    def vectors(self, db: sqlite3.Connection, epoch: str | None, centre: Floats) -> VectorIndex:
        """Return the index. Within an epoch rows are only appended, so only the new ones are read."""
        if self._index is None or epoch != self._epoch:
            self._index, self._epoch = VectorIndex(centre), epoch
        cursor = db.execute(
            "SELECT number, vector FROM vectors WHERE number > ? ORDER BY number", [self._index.last_number]
        )
        while rows := cursor.fetchmany(VectorIndex.BLOCK_ROWS):
            numbers, blobs = zip(*rows, strict=True)
            self._index.extend(numbers, np.frombuffer(b"".join(blobs), VECTOR_TYPE).reshape(len(rows), -1))
        return self._index


class Index:
    """The reads and writes of derived data, within a transaction."""

    def __init__(self, db: sqlite3.Connection, cache: Cache) -> None:
        self._db = db
        self._cache = cache

    def stamp(self) -> str | None:
        """Return the stamp of the stored entries, or None for a bank that never had any."""
        return self._setting("stamp")

    def reset(self, stamp: str) -> bool:
        """Discard all entries, to make way for those of this stamp, and say if an adaptation went too.

        An adaptation rests on the features that it was fitted to, so it stays only if the stamp does.
        """
        tables = {name for (name,) in self._db.execute("SELECT name FROM sqlite_master")}
        adapted = "adaptation" in tables and bool(self._db.execute("SELECT 1 FROM adaptation").fetchone())
        same = stamp == self.stamp()
        for table, statements in _TABLES.items():
            if table == "adaptation" and adapted and same:
                continue
            for statement in (f"DROP TABLE IF EXISTS {table}", *statements):
                self._db.execute(statement)
        self._set("stamp", stamp)
        self._new_epoch()
        return adapted and not same

    def adaptation(self) -> Adaptation | None:
        """Return what search was fitted to this bank with, if it was."""
        return self._cache.adaptation(self._db)

    def adapt(self, adaptation: Adaptation | None) -> None:
        """Store an adaptation in place of any other."""
        self._db.execute("DELETE FROM adaptation")
        if adaptation:
            self._db.execute(
                "INSERT INTO adaptation VALUES (?, ?)", [uuid.uuid4().hex, adaptation.to_bytes()]
            )

    def put(self, number: int, entry: Entry) -> None:
        """Store the entry of an exercise, in place of any that it had."""
        self.delete(number)
        f, facets = entry.features, " ".join(entry.facets)
        self._db.execute(
            "INSERT INTO features VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [number, f.language, f.identity, f.family, f.wording, f.analysis, f.concepts, f.topic.tobytes()],
        )
        self._db.execute("INSERT INTO vectors VALUES (?, ?)", [number, f.vector.tobytes()])
        self._db.execute("INSERT INTO texts VALUES (?, ?, ?)", [number, entry.text, facets])
        self._db.execute(
            "INSERT INTO keywords (rowid, words) VALUES (?, ?)", [number, _words(entry.text, facets)]
        )

    def delete(self, number: int) -> None:
        """Delete the entry of an exercise, if it has one."""
        if old := self._db.execute("SELECT text, facets FROM texts WHERE number = ?", [number]).fetchone():
            # An index that keeps no copy of its words has to be told what to forget.
            self._db.execute(
                "INSERT INTO keywords (keywords, rowid, words) VALUES ('delete', ?, ?)",
                [number, _words(*old)],
            )
            for table in ("features", "vectors", "texts"):
                self._db.execute(f"DELETE FROM {table} WHERE number = ?", [number])
            self._new_epoch()

    def entry(self, id: str) -> Entry:
        """Return the entry of a stored exercise."""
        number, text, facets = self._db.execute(
            "SELECT number, text, facets FROM exercises JOIN texts USING (number) WHERE id = ?", [id]
        ).fetchone()
        return Entry(self._features([number])[0], text, facets.split())

    def passing(self, only: Filter, query: KeywordQuery | None = None) -> Numbers | None:
        """Return the exercises that pass a filter and match a query, in order. None stands for all of them.

        Raises:
            InputError: The filter names a column that no exercise has.
        """
        for column, facet in only.columns.items():
            if not self._matching(facet, limit=1):
                raise InputError(f"No exercise of this bank has a column {column!r}")
        words, phrases = query or ([], [])
        clauses = [*only.clauses, *([word] for word in words)]
        if not clauses and not phrases:
            return None
        source = "SELECT number AS rowid FROM texts"
        values = []
        if clauses:
            source = _MATCHING
            values.append(" AND ".join(f"({' OR '.join(map(_quoted, clause))})" for clause in clauses))
        if phrases:
            source = (
                f"SELECT number AS rowid FROM ({source}) AS found JOIN texts ON number = found.rowid "
                "WHERE NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(text, value))"
            )
            values.append(json.dumps(phrases))
        # One long text crosses into Python several times faster than a row for each number.
        (numbers,) = self._db.execute(f"SELECT json_group_array(rowid) FROM ({source})", values).fetchone()
        return np.sort(np.array(json.loads(numbers), np.int64))

    def scan(self, vector: NDArray[np.float16], centre: Floats) -> Scan:
        """Compare a vector with those of all exercises."""
        return self._cache.vectors(self._db, self._setting("epoch"), centre).scan(vector)

    def candidates(
        self, query: Entry, centre: Floats, count: int, among: Numbers | None, favoured: Numbers | None
    ) -> list[Features]:
        """Return the `count` nearest vectors in order, then the nearest `favoured`, copies and keyword hits.

        The query's own id is never among them.
        """
        ours = query.features
        scan = self.scan(ours.vector, centre)
        numbers = scan.nearest(count + 1, among)
        if favoured is not None:
            numbers += scan.nearest(count // 2, favoured)
        for column, digest in (("identity", ours.identity), ("family", ours.family)):
            rows = self._db.execute(f"SELECT number FROM features WHERE {column} = ?", [digest])
            numbers += _within((number for (number,) in rows), among)[: count // 3]
        votes = self._votes_of_rare_keywords(query.text)
        numbers += nlargest(count // 3, _within(votes, among), key=votes.__getitem__)
        return [found for found in self._features(list(dict.fromkeys(numbers))) if found.id != ours.id]

    def repeats(self, digest: Literal["identity", "family"]) -> list[list[int]]:
        """Return the numbers of each set of exercises that share this digest."""
        rows = self._db.execute(
            f"SELECT json_group_array(number) FROM features GROUP BY {digest} HAVING count(*) > 1"
        )
        return sorted(sorted(json.loads(numbers)) for (numbers,) in rows)

    def _votes_of_rare_keywords(self, text: str) -> dict[int, float]:
        votes: defaultdict[int, float] = defaultdict(float)
        for keyword in keywords(text):
            numbers = self._matching(keyword, limit=_RARE + 1)
            for number in numbers if len(numbers) <= _RARE else ():
                votes[number] += 1 / len(numbers)
        return votes

    def _matching(self, word: str, limit: int) -> list[int]:
        return [number for (number,) in self._db.execute(f"{_MATCHING} LIMIT ?", [_quoted(word), limit])]

    def _features(self, numbers: list[int]) -> list[Features]:
        rows = {number: row for number, *row in self._db.execute(_FEATURES, [json.dumps(numbers)])}
        return [
            Features._make([*plain, np.frombuffer(vector, VECTOR_TYPE), np.frombuffer(topic, VECTOR_TYPE)])
            for *plain, vector, topic in map(rows.__getitem__, numbers)
        ]

    def _new_epoch(self) -> None:
        """Tell every process that holds vectors in memory to load them again."""
        self._set("epoch", uuid.uuid4().hex)

    def _setting(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else None

    def _set(self, name: str, value: str) -> None:
        self._db.execute("REPLACE INTO settings VALUES (?, ?)", [name, value])


def _words(text: str, facets: str) -> str:
    return " ".join([*index_words(text), facets])


def _quoted(word: str) -> str:
    """Keep FTS5 from reading a word as an operator. Keywords and facets hold only letters and digits."""
    return f'"{word}"'


def _within(numbers: Iterable[int], among: Numbers | None) -> list[int]:
    found = np.fromiter(numbers, np.int64)
    kept: list[int] = (found if among is None else found[np.isin(found, among)]).tolist()
    return kept
