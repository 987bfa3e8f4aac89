"""Writing beside other processes.

Rows gather in temporary tables, where they hold no lock, however long the encoder takes. At the end their ids
are claimed in one order that all writers share, so that two adds may overlap in any way and never deadlock.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from pgvector import HalfVector

from mathkin.bank.features import Entry
from mathkin.bank.keywords import characters, keywords
from mathkin.bank.postgres import records
from mathkin.bank.postgres.connections import Connection
from mathkin.bank.postgres.schema import LIVE, UNSQUEEZED
from mathkin.bank.store import RARE, Batch, Incoming, Referee
from mathkin.bank.vectors import Floats, directions

_MOST_COUNTED = 500_000
_FEATURES = "id, language, identity, family, wording, analysis, concepts, vector, topic"
_ENTRIES = f"""
    CREATE TEMP TABLE staged_entries (
        LIKE {{0}}features, direction halfvec, facets text, text bytea, words text, maybe_rare text
    ) {UNSQUEEZED} ON COMMIT DROP"""
# A binary COPY takes the bytes of a halfvec as they are.
_ENTRY_TYPES = ["int8", "bytea", "text", *["bytea"] * 8, "text", "bytea", "text", "text"]
_ORIGINALS = f"""
    CREATE TEMP TABLE staged (LIKE mathkin_exercises, position bigint, replaces bool)
    {UNSQUEEZED} ON COMMIT DROP"""
_ORIGINAL_TYPES = ["int8", "bytea", "text", "text", "text", "bytea[]", "int8", "bool"]

# A row that is there already is locked and left as it is.
_CLAIM = f"""
    INSERT INTO mathkin_exercises SELECT number, key, {records.COLUMNS} FROM staged ORDER BY key
    ON CONFLICT (key) DO UPDATE SET key = excluded.key WHERE false"""
_TAKEN = "staged s JOIN mathkin_exercises e ON e.key = s.key AND e.number <> s.number"
_INSERT_ENTRIES = f"""
    INSERT INTO {{0}}features SELECT number, {_FEATURES} FROM staged_entries;
    INSERT INTO {{0}}vectors
    SELECT number, direction, array_to_tsvector(string_to_array(facets, ' ')) FROM staged_entries;
    INSERT INTO {{0}}texts
    SELECT number, text, array_to_tsvector(string_to_array(words, ' ')) FROM staged_entries;
    INSERT INTO {{0}}postings SELECT word, unnest(numbers) FROM (
        SELECT word COLLATE "C", array_agg(number) AS numbers
        FROM staged_entries, unnest(string_to_array(maybe_rare, ' ')) word GROUP BY 1 ORDER BY 1
    ) new WHERE NOT EXISTS (SELECT FROM {{0}}postings old WHERE old.word = new.word OFFSET {RARE})"""
# A full list of postings stays, since it only marks its keyword as common, and could not be cheaply refilled.
_DELETE_ENTRIES = f"""
    WITH gone AS ({{0}}),
    texts AS (DELETE FROM mathkin_texts WHERE number IN (TABLE gone) RETURNING number, words),
    features AS (DELETE FROM mathkin_features WHERE number IN (TABLE gone)),
    vectors AS (DELETE FROM mathkin_vectors WHERE number IN (TABLE gone))
    DELETE FROM mathkin_postings own
    WHERE (word, number) IN (SELECT unnest(tsvector_to_array(words)) COLLATE "C", number FROM texts)
    AND NOT EXISTS (SELECT FROM mathkin_postings other WHERE other.word = own.word OFFSET {RARE})"""


class StagedEntries:
    """Entries on their way into the derived tables whose names begin with `prefix`."""

    def __init__(self, db: Connection, prefix: str, centre: Floats) -> None:
        self._db = db
        self._prefix = prefix
        self._centre = centre
        self._counts = Counter[str]()
        db.execute(_ENTRIES.format(prefix))

    def add(self, batch: Sequence[tuple[int, Entry]]) -> None:
        """Stage entries, each with its exercise's number."""
        if len(self._counts) > _MOST_COUNTED:
            self._counts.clear()  # A common keyword may now get more postings than it needs.
        _copy(self._db, "staged_entries", _ENTRY_TYPES, (self._row(*each) for each in batch))

    def publish(self) -> None:
        """Move them to where searches will find them."""
        self._db.execute(_INSERT_ENTRIES.format(self._prefix))

    def _row(self, number: int, entry: Entry) -> list[object]:
        own = keywords(entry.text)
        self._counts.update(own)
        maybe_rare = [word for word in own if self._counts[word] <= RARE + 1]
        direction = HalfVector(directions(entry.features.vector, self._centre)).to_binary()
        lists = (entry.facets, [*own, *characters(entry.text)], maybe_rare)
        facets, *words = map(" ".join, lists)
        return [number, *entry.features.to_row(), direction, facets, entry.text.encode(), *words]


def put(db: Connection, batches: Iterable[Batch], centre: Floats, referee: Referee) -> None:
    """Store exercises with their entries."""
    entries, count = StagedEntries(db, LIVE, centre), 0
    db.execute(_ORIGINALS)
    for batch in batches:
        fresh = db.execute(
            "SELECT nextval('mathkin_exercises_number_seq') FROM generate_series(1, %s)", [len(batch)]
        )
        numbered = [(number, *each) for (number,), each in zip(fresh, batch, strict=True)]
        rows = (
            [number, records.key(exercise.id), *records.to_row(exercise), position, replaces]
            for number, (position, exercise, replaces), _ in numbered
        )
        _copy(db, "staged", _ORIGINAL_TYPES, rows)
        entries.add([(number, entry) for number, _, entry in numbered])
        count += len(batch)
    if db.execute(_CLAIM).rowcount < count:
        db.execute("ANALYZE staged, staged_entries")
        _drop_the_beaten(db, referee)
        _overwrite(db)
    entries.publish()


def delete(db: Connection, ids: Sequence[str]) -> int:
    """Delete exercises with their entries, and return how many there were."""
    gone = db.execute(
        """DELETE FROM mathkin_exercises WHERE number IN (
            SELECT number FROM mathkin_exercises WHERE key = ANY(%s) ORDER BY key FOR UPDATE
        ) RETURNING number""",
        [list(map(records.key, ids))],
    )
    numbers = [number for (number,) in gone]
    db.execute(_DELETE_ENTRIES.format("SELECT unnest(%s::bigint[])"), [numbers])
    return len(numbers)


def _drop_the_beaten(db: Connection, referee: Referee) -> None:
    """Unstage the new exercises that must yield to what another process has stored under their ids."""
    ours, theirs = (records.COLUMNS.replace(", ", f", {table}.") for table in "se")
    with db.cursor("contested") as contested:
        contested.execute(f"SELECT s.number, position, s.{ours}, e.{theirs} FROM {_TAKEN} WHERE NOT replaces")
        beaten = [
            number
            for number, position, *row in contested
            if not referee(Incoming(position, records.from_row(*row[:4])), records.from_row(*row[4:]))
        ]
    for table in ("staged", "staged_entries"):
        db.execute(f"DELETE FROM {table} WHERE number IN (SELECT unnest(%s::bigint[]))", [beaten])


def _overwrite(db: Connection) -> None:
    """Give the staged exercises whose ids are taken the places of the stored ones."""
    db.execute(
        f"""CREATE TEMP TABLE moved ON COMMIT DROP AS
        SELECT s.number AS staged, e.number AS kept FROM {_TAKEN};
        ANALYZE moved;
        {_DELETE_ENTRIES.format("SELECT kept FROM moved")};
        UPDATE mathkin_exercises e SET ({records.COLUMNS}) = (s.record, s.concepts, s.extra, s.pictures)
        FROM moved JOIN staged s ON s.number = moved.staged WHERE e.number = kept;
        UPDATE staged_entries SET number = kept FROM moved WHERE number = moved.staged"""
    )


def _copy(db: Connection, table: str, types: list[str], rows: Iterable[Sequence[object]]) -> None:
    with db.cursor().copy(f"COPY {table} FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(types)
        for row in rows:
            copy.write_row(row)
