"""The exercises of a PostgreSQL bank that pass a filter."""

from collections.abc import Sequence
from typing import Any

from pgvector import HalfVector

from mathkin.bank.postgres.connections import Connection
from mathkin.bank.postgres.schema import has_search_indexes
from mathkin.bank.store import Clauses, Digest
from mathkin.bank.vectors import Floats

SETTINGS = "SET LOCAL hnsw.ef_search = 200; SET LOCAL hnsw.iterative_scan = relaxed_order"
"""How widely the graph is searched, and that the search goes on until enough rows have passed the filters."""

_FEW = 25_000


class PostgresSelection:
    """A `Selection`, as conditions that each statement carries."""

    def __init__(
        self, db: Connection, facets: Clauses, keywords: Sequence[str], phrases: Sequence[str]
    ) -> None:
        self._db = db
        self._values: dict[str, object] = {
            "facets": _tsquery(facets),
            "words": _tsquery([[word] for word in keywords]),
            "phrases": [phrase.encode() for phrase in phrases],
        }
        conditions = {
            "facets": "facets @@ %(facets)s::tsquery",
            "words": "words @@ %(words)s::tsquery",
            "phrases": "NOT EXISTS (SELECT FROM unnest(%(phrases)s::bytea[]) p WHERE position(p IN text)=0)",
        }
        self._where = " AND ".join(conditions[name] for name, value in self._values.items() if value)
        tables = "mathkin_vectors" + " JOIN mathkin_texts USING (number)" * bool(keywords or phrases)
        self._all = f"{tables} WHERE {self._where or 'true'}"
        # As a value, this is looked up for one row at a time. As a join, it might list millions that pass.
        self._passes = (
            f"(SELECT {self._where} FROM {tables} WHERE number = asked.number)" if self._where else "true"
        )

    def is_empty(self) -> bool:
        """Say whether none passes."""
        return not self._numbers(self._all, 1)

    def first(self, count: int, skip: int = 0) -> list[int]:
        return self._numbers(f"{self._all} ORDER BY number OFFSET {skip}", count)

    def nearest(self, direction: Floats, count: int) -> list[int]:
        query = HalfVector(direction).to_text()
        if has_search_indexes(self._db) and not self._is_narrow():
            # Only an order in the very terms of the graph's index may use it.
            distance = f"direction::halfvec({len(direction)}) <#> %(query)s::halfvec"
            rows = self._rows(
                f"SELECT {distance}, number FROM {self._all} ORDER BY 1 LIMIT {count}", query=query
            )
            if len(rows) == count:
                return [number for _, number in sorted(rows)]
        # The graph gives up after some thousands of rows, of which too few may have passed.
        return self._numbers(
            f"{self._all} ORDER BY direction <#> %(query)s::halfvec, number", count, query=query
        )

    def sharing(self, name: Digest, digest: bytes, count: int) -> list[int]:
        sharers = f"mathkin_features asked WHERE {name} = %(digest)s AND {self._passes} ORDER BY number"
        return self._numbers(sharers, count, digest=digest)

    def among(self, numbers: Sequence[int], count: int) -> list[int]:
        if not self._where:
            return list(numbers[:count])
        listed = f"unnest(%(numbers)s::bigint[]) asked (number) WHERE {self._passes}"
        return self._numbers(listed, count, numbers=list(numbers))

    def _is_narrow(self) -> bool:
        """Say whether the planner expects so few to pass that the graph would be slower, and miss more."""
        if not self._where:
            return False
        (([explained],),) = self._rows(f"EXPLAIN (FORMAT json) SELECT FROM {self._all}")
        return bool(explained["Plan"]["Plan Rows"] <= _FEW)

    def _numbers(self, source: str, count: int, **values: object) -> list[int]:
        return [number for (number,) in self._rows(f"SELECT number FROM {source} LIMIT {count}", **values)]

    def _rows(self, statement: str, **values: object) -> list[tuple[Any, ...]]:
        # The best plan depends on how many pass, so none is kept.
        return self._db.execute(statement, self._values | values, prepare=False).fetchall()


def _tsquery(clauses: Clauses) -> str:
    """Keywords and facets hold only letters and digits, so quotes keep them from being read as operators."""
    return " & ".join("('" + "' | '".join(clause) + "')" for clause in clauses)
