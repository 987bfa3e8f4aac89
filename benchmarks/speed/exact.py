"""Exact search, to measure recall against: every vector in float32, under the same ranker."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from unittest.mock import patch

import numpy as np

from mathkin import Bank, Exercise
from mathkin.bank.filters import Filter
from mathkin.bank.ranker import NEIGHBOURHOOD
from mathkin.bank.store import open_store
from mathkin.bank.vectors import Floats, directions
from mathkin.model import load_model

_PAGE = 10_000


def all_directions(address: str, **where: int | range) -> tuple[np.ndarray, Floats]:
    """Return the numbers and the centred vectors of a bank's exercises, or of those that pass a filter."""
    with closing(open_store(address)) as store, store.reading() as transaction:
        numbers = transaction.index.select(Filter.of(where=where).clauses).first(transaction.count())
        vectors = np.empty((len(numbers), len(centre := load_model().centre)), np.float32)
        for start in range(0, len(numbers), _PAGE):
            found = transaction.index.features(page := numbers[start : start + _PAGE])
            vectors[start : start + _PAGE] = directions(np.array([found[n].vector for n in page]), centre)
    return np.array(numbers), vectors


def highest(scores: Floats, count: int) -> np.ndarray:
    """Return the places of the highest scores, best first."""
    best = np.argpartition(scores, -count)[-count:] if count < len(scores) else np.arange(len(scores))
    return best[np.argsort(-scores[best], kind="stable")]


def recall(address: str, queries: Sequence[Exercise], **where: int | range) -> str:
    """Say how much of the exact ranker's top 5 a bank finds, and how many of the nearest vectors."""
    numbers, vectors = all_directions(address, **where)
    with closing(open_store(address)) as store, store.reading() as transaction:
        selection = type(transaction.index.select([]))
    approximate, neighbours = selection.nearest, []

    def exact(self: object, direction: Floats, count: int) -> list[int]:
        nearest: list[int] = numbers[highest(vectors @ direction, count)].tolist()
        neighbours.append((approximate(self, direction, count), nearest[:NEIGHBOURHOOD]))
        return nearest

    with Bank(address) as bank:

        def best() -> list[list[str]]:
            return [[match.exercise.id for match in bank.similar(query, where=where)] for query in queries]

        found = best()
        with patch.object(selection, "nearest", exact):
            top = _share(zip(found, best(), strict=True))
    return f"{top:.1%} of the exact top 5, {_share(neighbours):.1%} of the {NEIGHBOURHOOD} nearest vectors"


def _share(pairs: Iterable[tuple[Sequence[object], Sequence[object]]]) -> float:
    return float(np.mean([len(set(found) & set(right)) / len(right) for found, right in pairs]))
