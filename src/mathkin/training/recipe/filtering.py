"""The first stage: find the training rows that give away a dev or test text."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mathkin.exercise import Exercise
from mathkin.formats import read_exercises
from mathkin.training.leaks import HeldOut
from mathkin.training.recipe.sources import Files

_SHORTEST_ANALYSIS = 60  # characters; a shorter one, such as "6×7=42, so B", fits many exercises
_TRANSLATION = re.compile(r"-en(?=-[0-9]+$)")  # math23k-en-8 is math23k-8 in English

Rows = dict[str, list[Exercise]]
"""The exercises of each file."""


class Leak(NamedTuple):
    """A training row, by its place among those taken from its file, and the set that holds its text."""

    file: str
    row: int
    held_out: str
    id: str
    stem: str


def read_rows(files: Files, most: int | None = None, seed: int = 0) -> Rows:
    """Read files, and of a longer one keep a random sample of `most` rows."""
    return {name: sample(list(read_exercises(path)), most, seed) for name, path in files.items()}


def sample(rows: list[Exercise], most: int | None, seed: int = 0) -> list[Exercise]:
    """Return all the rows, or `most` of them at random."""
    return rows if most is None or len(rows) <= most else random.Random(seed).sample(rows, most)


def index_held_out(sets: Rows) -> HeldOut:
    """Index the stems and the worked solutions of dev and test sets."""
    return HeldOut({name: [text for row in rows for text in _texts(row)] for name, rows in sets.items()})


def find_leaks(training: Rows, sets: Rows, held_out: HeldOut) -> list[Leak]:
    """Return the rows whose stem or worked solution is held out, and the translations of any such text."""
    rows = [
        (name, row, exercise)
        for name, exercises in training.items()
        for row, exercise in enumerate(exercises)
    ]
    found = [next(filter(None, map(held_out.leaked_from, _texts(exercise))), None) for *_, exercise in rows]
    by_id = {exercise.id: name for name, exercises in sets.items() for exercise in exercises}
    by_id |= {exercise.id: name for (*_, exercise), name in zip(rows, found, strict=True) if name}
    leaks = []
    for (file, row, exercise), name in zip(rows, found, strict=True):
        original = _TRANSLATION.sub("", exercise.id)
        if leaked := name or (original != exercise.id and by_id.get(original)):
            leaks.append(Leak(file, row, leaked, exercise.id, exercise.stem))
    return leaks


def without(training: Rows, leaks: Iterable[Leak]) -> Rows:
    """Return the rows that may be trained on."""
    gone = {(leak.file, leak.row) for leak in leaks}
    return {
        name: [exercise for row, exercise in enumerate(exercises) if (name, row) not in gone]
        for name, exercises in training.items()
    }


def count_leaks(training: Rows, leaks: Sequence[Leak]) -> Mapping[str, Mapping[str, object]]:
    """Give for each training file its rows, how many were removed, and because of which sets."""
    counts = {name: Counter(leak.held_out for leak in leaks if leak.file == name) for name in training}
    return {
        name: {"rows": len(training[name]), "removed": count.total(), "by_set": dict(count.most_common())}
        for name, count in counts.items()
    }


def _texts(exercise: Exercise) -> Iterator[Exercise]:
    yield exercise
    if len(exercise.analysis) >= _SHORTEST_ANALYSIS:
        yield Exercise(exercise.analysis)
