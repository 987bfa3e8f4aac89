"""One search for similar exercises: gather candidates from any store's index, and rank them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

import numpy as np

from mathkin.bank.address import MEMORY
from mathkin.bank.features import Entry, Features
from mathkin.bank.filters import Filter
from mathkin.bank.keywords import keywords
from mathkin.bank.ranker import NEIGHBOURHOOD, Ranking
from mathkin.bank.store import Incoming, Index, Selection, open_store
from mathkin.bank.vectors import Floats, directions
from mathkin.errors import InputError
from mathkin.exercise import Exercise

MAX_K = 1000
_MAX_CANDIDATES = 3 * MAX_K
_SPARE = 8  # Stores order by rounded vectors. With these to spare, the cut is made by the unrounded ones.
_EVERYTHING = Filter.of()


def check_columns(index: Index, only: Filter) -> None:
    """See if a search that found nothing did so for a mistyped column.

    Raises:
        InputError: The filter names a column that no exercise has.
    """
    for column, facet in only.columns.items():
        if not index.has(facet):
            raise InputError(f"No exercise of this bank has a column {column!r}")


def rank(
    index: Index, query: Entry, centre: Floats, k: int, only: Filter = _EVERYTHING, *, varied: bool = False
) -> Ranking:
    """Return the ranking of enough candidates to choose `k` results from."""
    passing, count = index.select(only.clauses), max(NEIGHBOURHOOD, 3 * k)
    adaptation, favoured = index.adaptation(), None
    if adaptation and (concepts := adaptation.likely_concepts(query.features, centre)):
        favoured = index.select([*only.clauses, *Filter.of(concepts).clauses])
    while True:
        candidates = _candidates(index, query, centre, count, passing, favoured)
        # Where a bank is full of variants, varied results lie further out.
        enough = not varied or len({each.family for each in candidates}) > k
        if enough or len(candidates) < count or count == _MAX_CANDIDATES:
            break
        count = min(4 * count, _MAX_CANDIDATES)
    if not candidates:
        check_columns(index, only)
    translate = only.language is not None and query.features.language not in (None, only.language)
    return Ranking(query.features, candidates, centre, adaptation, translate=translate)


@contextmanager
def index_of(entries: Sequence[Entry], centre: Floats) -> Iterator[Index]:
    """Hold an index of these entries in memory, for trying out weights and adaptations."""
    batch = [(Incoming(0, Exercise("", id=entry.features.id)), entry) for entry in entries]
    with open_store(MEMORY).writing("") as transaction:
        transaction.put([batch], centre, lambda *_: True)
        yield transaction.index


def _candidates(
    index: Index, query: Entry, centre: Floats, count: int, passing: Selection, favoured: Selection | None
) -> list[Features]:
    """Return the `count` nearest vectors in order, then the nearest `favoured`, copies and keyword hits.

    The query's own id is never among them.
    """
    ours = query.features
    direction = directions(ours.vector, centre)
    near = passing.nearest(direction, count + 1 + _SPARE)
    others = favoured.nearest(direction, count // 2) if favoured else []
    others += passing.sharing("identity", ours.identity, count // 3)
    others += passing.sharing("family", ours.family, count // 3)
    others += passing.among(_by_rare_keywords(index, query.text), count // 3)
    found = index.features(list({*near, *others}))
    if near:
        cosines = np.vecdot(directions(np.array([found[n].vector for n in near]), centre), direction)
        near = [near[row] for row in np.lexsort((near, -cosines))[: count + 1]]
    return [found[number] for number in dict.fromkeys(near + others) if found[number].id != ours.id]


def _by_rare_keywords(index: Index, text: str) -> list[int]:
    """Return the exercises that share a text's rare keywords, those with the most and the rarest first."""
    holders = [numbers for numbers in index.holders(keywords(text)) if numbers]
    sizes = np.array([len(numbers) for numbers in holders], np.intp)
    found = np.fromiter(chain.from_iterable(holders), np.int64)
    numbers, firsts, places = np.unique(found, return_index=True, return_inverse=True)
    votes = np.bincount(places, np.repeat(1 / sizes, sizes))
    ranked: list[int] = numbers[np.lexsort((firsts, -votes))].tolist()
    return ranked
