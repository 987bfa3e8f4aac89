"""A bank's tables and indexes in PostgreSQL. Their names begin with mathkin_, in the connection's schema."""

import time
from typing import NamedTuple

import psycopg

from mathkin.bank.postgres.connections import Connection
from mathkin.errors import BankError

FORMAT_VERSION = 1

EXACT_UP_TO = 20_000
"""A bank of up to so many exercises is scanned whole. A larger one gets its search indexes."""

LIVE, NEXT = "mathkin_", "mathkin_next_"
"""What the names of derived tables begin with: those in use, and those that a reindex is filling."""

UNSQUEEZED = "WITH (toast_tuple_target = 8160)"
"""Keeps rows whole and uncompressed up to a page. Most are over the usual 2 kB, and would shrink little."""

_OLDEST_PGVECTOR = (0, 8)  # Earlier ones filter only after the cut.
_LOCK_AGAIN_SECONDS = 2
_LOCKS = int.from_bytes(b"MKIN")
_WRITERS = f"{_LOCKS}, 'mathkin_settings'::regclass::int"
_CREATION = f"SELECT pg_advisory_xact_lock({_LOCKS}, 0)"

# The format version covers these tables alone. PostgreSQL's texts hold no NUL and its keys are bounded, so
# an exercise is JSON, under a digest of its id.
_ORIGINALS = f"""
    CREATE TABLE mathkin_exercises (
        number bigserial PRIMARY KEY, key bytea NOT NULL UNIQUE, record text NOT NULL,
        concepts text NOT NULL, extra text NOT NULL, pictures bytea[] NOT NULL
    ) {UNSQUEEZED};
    CREATE TABLE mathkin_settings (name text PRIMARY KEY, value text NOT NULL);
    CREATE TABLE mathkin_adaptation (arrays bytea NOT NULL);
    INSERT INTO mathkin_settings VALUES ('format', '{FORMAT_VERSION}')"""

# The stamp covers these. The postings are the first few exercises of each keyword, one more than is rare.
DERIVED = ("features", "vectors", "texts", "postings")
_DERIVED = f"""
    CREATE TABLE {{0}}features (
        number bigint PRIMARY KEY, id bytea NOT NULL, language text, identity bytea NOT NULL,
        family bytea NOT NULL, wording bytea NOT NULL, analysis bytea NOT NULL, concepts bytea NOT NULL,
        vector bytea NOT NULL, topic bytea NOT NULL
    ) {UNSQUEEZED};
    CREATE INDEX ON {{0}}features (identity, number);
    CREATE INDEX ON {{0}}features (family, number);
    CREATE TABLE {{0}}vectors (
        number bigint PRIMARY KEY, direction halfvec NOT NULL, facets tsvector NOT NULL
    ) {UNSQUEEZED};
    CREATE TABLE {{0}}texts (
        number bigint PRIMARY KEY, text bytea NOT NULL, words tsvector NOT NULL
    ) {UNSQUEEZED};
    CREATE TABLE {{0}}postings (
        word text COLLATE "C", number bigint, PRIMARY KEY (word, number)
    )"""
_SEARCH_INDEXES = """
    CREATE INDEX IF NOT EXISTS {0}facets ON {0}vectors USING gin (facets) WITH (gin_pending_list_limit = 512);
    CREATE INDEX IF NOT EXISTS {0}words ON {0}texts USING gin (words);
    CREATE INDEX {0}graph ON {0}vectors USING hnsw ((direction::halfvec({1})) halfvec_ip_ops);
    ANALYZE mathkin_exercises, {0}features, {0}vectors, {0}texts, {0}postings"""
_SAME_RIGHTS = """
    WITH model AS (SELECT relowner, relacl FROM pg_class WHERE oid = 'mathkin_exercises'::regclass),
    new (name) AS (SELECT unnest(%s::text[]))
    SELECT concat('ALTER TABLE ', name, ' OWNER TO ', relowner::regrole) FROM model, new
    UNION ALL
    SELECT concat('GRANT ', privilege_type, ' ON ', name, ' TO ', coalesce(role, 'PUBLIC'))
    FROM model, new, aclexplode(relacl), LATERAL (SELECT nullif(grantee, 0)::regrole::text) named (role)"""


class Place(NamedTuple):
    """The schemas of a bank's tables and of pgvector, quoted."""

    own: str
    extension: str

    @property
    def entered(self) -> str:
        """The statement that lets a transaction name both without their schemas."""
        return f"SET LOCAL search_path = {self.own}, {self.extension}"


def find(db: Connection, path: str) -> Place | None:
    """Return where the bank is, or None if there is none yet.

    Raises:
        BankError: The bank is of a newer format.
    """
    row = db.execute(
        """SELECT quote_ident(schemaname), coalesce(extnamespace::regnamespace::text, 'public')
        FROM pg_tables LEFT JOIN pg_extension ON extname = 'vector'
        WHERE schemaname = current_schema() AND tablename = 'mathkin_settings'"""
    ).fetchone()
    if row is None:
        return None
    ((version,),) = db.execute("SELECT value::int FROM mathkin_settings WHERE name = 'format'")
    if version > FORMAT_VERSION:
        raise BankError(
            f"{path}: this bank has format {version}, newer than {FORMAT_VERSION}; upgrade mathkin"
        )
    return Place(*row)


def create(db: Connection, path: str, stamp: str) -> Place:
    """Make an empty bank, unless another process has got here first.

    Raises:
        BankError: The database cannot hold one.
    """
    db.execute(_CREATION)
    if place := find(db, path):
        return place
    ((own, encoding),) = db.execute(
        "SELECT quote_ident(current_schema()), current_setting('server_encoding')"
    )
    if own is None:
        raise BankError(f"{path}: no schema of its search_path exists; create one")
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise BankError(f"{path}: the database's encoding is {encoding}; create it with ENCODING 'UTF8'")
    place = Place(own, _pgvector(db, path))
    db.execute(f"{place.entered}; {_ORIGINALS}; {_DERIVED.format(LIVE)}")
    db.execute("INSERT INTO mathkin_settings VALUES ('stamp', %s)", [stamp])
    return place


def writers_lock(*, alone: bool) -> str:
    """Return the statement that waits for a turn to write: beside other writers, or alone."""
    return f"SELECT pg_advisory_xact_lock{'' if alone else '_shared'}({_WRITERS})"


def has_search_indexes(db: Connection, prefix: str = LIVE) -> bool:
    """Say whether the bank has grown large enough to be given them."""
    ((found,),) = db.execute(
        "SELECT EXISTS (SELECT FROM pg_class WHERE relname = %s AND relnamespace = "
        "(SELECT relnamespace FROM pg_class WHERE oid = 'mathkin_settings'::regclass))",
        [f"{prefix}graph"],
    )
    return bool(found)


def ready_for_search(db: Connection, prefix: str = LIVE) -> None:
    """Build the search indexes of a bank that needs them, unless others are writing: the last of them will.

    Building an index over all rows is several times faster than adding each row to it.
    """
    if has_search_indexes(db, prefix):
        return
    large = db.execute(f"SELECT vector_dims(direction) FROM {prefix}vectors OFFSET {EXACT_UP_TO} LIMIT 1")
    if (width := large.fetchone()) is None:
        return
    ((alone,),) = db.execute(f"SELECT pg_try_advisory_xact_lock({_WRITERS})")
    if alone and not has_search_indexes(db, prefix):
        db.execute("SET LOCAL statement_timeout = 0")
        db.execute(_SEARCH_INDEXES.format(prefix, *width))


def begin_next(db: Connection) -> None:
    """Make empty derived tables beside those in use, with the owner and the grants of the exercises."""
    db.execute(_DERIVED.format(NEXT))
    for (statement,) in db.execute(_SAME_RIGHTS, [[NEXT + table for table in DERIVED]]).fetchall():
        db.execute(statement)


def switch_to_next(db: Connection) -> None:
    """Put the new derived tables in the place of those in use. Only now do searches wait."""
    while not _has_shut_out_readers(db):
        time.sleep(_LOCK_AGAIN_SECONDS)
    db.execute(f"DROP TABLE IF EXISTS {', '.join(LIVE + table for table in DERIVED)}")
    names = db.execute(
        "SELECT relname FROM pg_class WHERE starts_with(relname, %s) AND pg_table_is_visible(oid)", [NEXT]
    )
    for (name,) in names.fetchall():  # Indexes answer to ALTER TABLE too.
        db.execute(f"ALTER TABLE {name} RENAME TO {LIVE}{name.removeprefix(NEXT)}")


def _has_shut_out_readers(db: Connection) -> bool:
    """Try for a moment only, since new searches queue behind this lock while it waits for, say, a dump."""
    try:
        with db.transaction():
            db.execute(
                "SET LOCAL lock_timeout = 500; LOCK mathkin_settings; SET LOCAL lock_timeout = DEFAULT"
            )
    except psycopg.errors.LockNotAvailable:
        return False
    return True


def _pgvector(db: Connection, path: str) -> str:
    """Install pgvector in the database if need be, and return its schema."""
    # In a bank's own schema, it would be dropped with that bank, and take the others' vectors along.
    ((has_public,),) = db.execute("SELECT to_regnamespace('public') IS NOT NULL")
    try:
        db.execute("CREATE EXTENSION IF NOT EXISTS vector" + " SCHEMA public" * has_public)
    except psycopg.errors.InsufficientPrivilege as error:
        raise BankError(f"{path}: ask an administrator to run CREATE EXTENSION vector there") from error
    except (psycopg.errors.FeatureNotSupported, psycopg.errors.UndefinedFile) as error:
        raise BankError(f"{path}: the server lacks the pgvector extension; install it there") from error
    ((schema, version),) = db.execute(
        "SELECT extnamespace::regnamespace::text, extversion FROM pg_extension WHERE extname = 'vector'"
    )
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_PGVECTOR:
        raise BankError(
            f"{path}: its pgvector is {version}; install 0.8 and run ALTER EXTENSION vector UPDATE"
        )
    return str(schema)
