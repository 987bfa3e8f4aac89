"""The arguments that several tasks share: their checks, and their names in a note."""

from collections.abc import Iterable

from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.text.markup import plain_text

Problem = str | Exercise

_NAME_LENGTH = 40


def as_exercises(name: str, problems: Iterable[Problem]) -> list[Exercise]:
    """Return texts and exercises as exercises."""
    listed = list(problems) if isinstance(problems, Iterable) and not isinstance(problems, str) else [None]
    if not all(isinstance(problem, Problem) for problem in listed):
        raise InputError(f"{name} must be a list of texts or exercises, got {problems!r:.60}")
    return [problem if isinstance(problem, Exercise) else Exercise(str(problem)) for problem in listed]


def name_of(exercise: Exercise) -> str:
    """Return an exercise's id, or else the start of its text."""
    text = plain_text(exercise.stem)
    return exercise.id or (text if len(text) <= _NAME_LENGTH else text[:_NAME_LENGTH] + "…")


def check_count(name: str, count: int, most: int) -> None:
    """Refuse a count that is not from 1 to `most`."""
    if isinstance(count, bool) or not isinstance(count, int) or not 1 <= count <= most:
        raise InputError(f"{name} must be a whole number from 1 to {most}, got {count!r:.60}")
