"""The exercises that a matcher is trained on, and the texts that it reads of them."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from mathkin.bank import Bank
from mathkin.bank.address import is_url, shown
from mathkin.bank.bank import SAMPLE
from mathkin.bank.features import SHORTEST_ANALYSIS
from mathkin.bank.intake import fault
from mathkin.bank.outline import outline
from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.formats import read_exercises
from mathkin.formats.reading import SUFFIXES
from mathkin.text.normal import normalize

_log = logging.getLogger(__name__)

Source = str | PathLike[str]
"""A bank, ":sample:", or any file that exercises are read from."""

_ANALYSIS_WITHIN = 4000  # characters, far more than an encoder reads


class Texts(NamedTuple):
    """An exercise's stem with its options, and its analysis: empty where that is only a placeholder."""

    question: str
    analysis: str


def read_sources(sources: Iterable[Source]) -> list[Exercise]:
    """Read banks and files in turn. An exercise that a bank would refuse is left out, with a warning.

    Raises:
        InputError: A file cannot be read.
        BankError: A bank cannot.
    """
    exercises = []
    for source in sources:
        for number, exercise in enumerate(_read(source), 1):
            if cause := fault(exercise):
                name = exercise.id or number
                _log.warning("%s: left out exercise %s, since %s", shown(str(source)), name, cause)
            else:
                exercises.append(exercise)
    return exercises


def texts_of(exercise: Exercise, normalise: bool = True) -> Texts:
    """Return an exercise's texts in normal form, as a bank feeds them to a model, or else as written."""
    analysis = normalize(exercise.analysis[:_ANALYSIS_WITHIN])
    if len(analysis) < SHORTEST_ANALYSIS:
        analysis = ""
    if normalise:
        return Texts(outline(exercise).text, analysis)
    return Texts(" ".join([exercise.stem, *exercise.options]), analysis and exercise.analysis)


def corpus(exercises: Sequence[Exercise], normalise: bool = True) -> list[str]:
    """Return every question and analysis, for pre-training."""
    return [text for exercise in exercises for text in texts_of(exercise, normalise) if text]


def _read(source: Source) -> Iterator[Exercise]:
    if not is_url(str(source)):
        path = SAMPLE if str(source) == ":sample:" else Path(source)
        if Path(path.name.lower().removesuffix(".gz")).suffix in SUFFIXES:
            yield from read_exercises(path)
            return
        if not path.exists():
            raise InputError(f"{source}: there is no such bank or file")
    with Bank(source, create=False) as bank:
        yield from bank
