"""Precision at 1, 3 and 5 of the search for similar exercises, on a file labelled with concepts."""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike

from mathkin.bank import Bank
from mathkin.errors import InputError
from mathkin.evaluation.baselines import LexicalIndex
from mathkin.evaluation.ranking import Precision
from mathkin.exercise import Exercise
from mathkin.formats import read_exercises
from mathkin.model import ModelSource

_DEPTH = 5


@dataclass(frozen=True, slots=True)
class SearchReport:
    """How well three searches do on the same queries.

    Attributes:
        queries: How many exercises were searched for.
        pool: How many were searched among.
        mathkin: `Bank.similar`.
        bm25: Okapi BM25.
        tfidf: TF-IDF cosine.
    """

    queries: int
    pool: int
    mathkin: Precision
    bm25: Precision
    tfidf: Precision


def evaluate_search(
    path: str | PathLike[str], *, pool: str | PathLike[str] | None = None, model: ModelSource = None
) -> SearchReport:
    """Search for each exercise of a file among the others, by stem alone. A hit shares a concept with it.

    An exercise is a query if at least five others share one of its concepts.

    Args:
        path: The exercises, with their concepts.
        pool: A file of further exercises, which are searched among but not for.
        model: The model for vectors; by default the shipped one.

    Raises:
        InputError: A file cannot be read, or none of its exercises can be a query.
    """
    rows = [(exercise, True) for exercise in read_exercises(path)]
    rows += [(exercise, False) for exercise in (read_exercises(pool) if pool else ())]
    # Files are often in concept order, which would decide every tie in the right answer's favour.
    random.Random(0).shuffle(rows)
    relevant = relevant_rows([exercise for exercise, _ in rows], [is_asked for _, is_asked in rows])
    if not relevant:
        raise InputError(
            f"{path}: no exercise shares a concept with {_DEPTH} others, so there is nothing to score"
        )

    stems = [Exercise(exercise.stem, id=str(row)) for row, (exercise, _) in enumerate(rows)]
    lexical = LexicalIndex([exercise.stem for exercise in stems])
    with Bank(":memory:", model) as bank:
        bank.add(stems)

        def similar(row: int, k: int) -> list[int]:
            try:
                return [int(match.exercise.id) for match in bank.similar(stems[row], k)]
            except InputError:
                return []  # A stem that the bank refuses counts as a miss.

        scores = [_precision(search, relevant) for search in (similar, lexical.bm25, lexical.tfidf)]
    return SearchReport(len(relevant), len(rows), *scores)


def relevant_rows(exercises: list[Exercise], asked: list[bool]) -> dict[int, list[set[int]]]:
    """Return, for each row that is asked and can be a query, the rows that have each of its concepts."""
    by_concept = defaultdict(set)
    for row, exercise in enumerate(exercises):
        for concept in exercise.concepts:
            by_concept[concept].add(row)
    groups = {
        row: [by_concept[c] for c in exercise.concepts]
        for row, exercise in enumerate(exercises)
        if asked[row]
    }
    return {row: sets for row, sets in groups.items() if len(set().union(*sets) - {row}) >= _DEPTH}


def _precision(search: Callable[[int, int], list[int]], relevant: dict[int, list[set[int]]]) -> Precision:
    hits = [
        [any(found in rows for rows in sets) for found in search(row, _DEPTH)]
        for row, sets in relevant.items()
    ]
    return Precision.of([row + [False] * (_DEPTH - len(row)) for row in hits])  # a missing result is a miss
