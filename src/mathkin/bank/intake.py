"""What a bank accepts, and what becomes of each exercise that it is given."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from mathkin.bank.outline import picture_digests
from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.text.markup import length_without_pictures

MAX_TEXT = 20_000
"""The most characters in a stem, its options, key and concepts together, not counting inlined pictures."""

_MAX_DEPTH = 20
_KEEP_BOTH = "to keep both, leave out the ids (--column id=)"
_REUSED = f"the id {{!r}} was given to a different exercise earlier in this add; {_KEEP_BOTH}"
_CLASH = f"the bank has a different exercise with the id {{!r}}; {_KEEP_BOTH}, or to update it, use --replace"


@dataclass(frozen=True, slots=True)
class Skipped:
    """An exercise that was not stored.

    Attributes:
        position: Its place among the exercises given, counted from 1.
        exercise: The exercise.
        cause: Why, in words for the user.
    """

    position: int
    exercise: Exercise
    cause: str


@dataclass(slots=True)
class AddReport:
    """What an add did. Every exercise given is in exactly one of these.

    Attributes:
        added: How many were new.
        updated: How many replaced a different exercise of their id.
        unchanged: How many were there already.
        skipped: Those that were not stored, each with its cause.
    """

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)


def triage(
    exercises: Iterable[Exercise],
    stored: Callable[[str], Exercise | None],
    report: AddReport,
    overwrite: bool,
    taken: set[str],
) -> Iterator[Exercise]:
    """Yield the exercises to write, each with an id, and enter every one given in `report`.

    The ids in `taken` are never overwritten, and those given here join them at the end.
    """
    given: dict[str, str] = {}
    for position, exercise in enumerate(exercises, 1):
        if cause := fault(exercise):
            report.skipped.append(Skipped(position, exercise, cause))
            continue
        digest = _digest(exercise)
        name = exercise.id or digest[:16]
        if name in given:
            if given[name] == digest:
                report.unchanged += 1
            else:
                cause = _REUSED.format(name)
        elif (old := stored(name)) and _digest(old) == digest:
            report.unchanged += 1
            given[name] = digest
        elif old and name in taken:
            cause = _REUSED.format(name)
        elif old and not overwrite:
            cause = _CLASH.format(name)
        else:
            report.updated += old is not None
            report.added += old is None
            given[name] = digest
            yield replace(exercise, id=name)
        if cause:
            report.skipped.append(Skipped(position, exercise, cause))
    taken.update(given)


def fault(exercise: Exercise) -> str | None:
    """Say why an exercise can be neither stored nor searched for, if that is so.

    Raises:
        InputError: A field has the wrong type, which is a mistake in the calling program, not in its data.
    """
    if isinstance(exercise, Exercise) and _nests(exercise.extra, _MAX_DEPTH):
        return f"a column of it is nested more than {_MAX_DEPTH} deep"
    _check_types(exercise)
    if not exercise.stem.strip():
        return "it has no question text"
    length = sum(
        map(length_without_pictures, (exercise.stem, *exercise.options, exercise.answer, *exercise.concepts))
    )
    if length > MAX_TEXT:
        return f"it has {length:,} characters, and the limit is {MAX_TEXT:,}"
    try:
        (exercise.id + _content(exercise)).encode()
    except UnicodeEncodeError:
        return "it has a broken character (half of a surrogate pair)"
    return None


def _check_types(exercise: object) -> None:
    if not isinstance(exercise, Exercise):
        raise InputError(f"Expected an Exercise, got {exercise!r:.60}")

    def require(name: str, expected: str, holds: bool) -> None:
        if not holds:
            raise InputError(f"An exercise's {name} must be {expected}, got {getattr(exercise, name)!r:.60}")

    for name in ("stem", "id", "answer", "analysis", "tolerance"):
        require(name, "text", isinstance(getattr(exercise, name), str))
    for name in ("options", "concepts"):
        items = getattr(exercise, name)
        require(
            name,
            "a list of texts",
            isinstance(items, list | tuple) and all(isinstance(i, str) for i in items),
        )
    require("pictures", "bytes by name", _is_dict_of(exercise.pictures, lambda data: isinstance(data, bytes)))
    require("extra", "JSON values by name", _is_dict_of(exercise.extra, _is_json))


def _nests(value: object, depth: int) -> bool:
    """Say whether lists and dicts go deeper than this."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return depth < 0 or any(_nests(item, depth - 1) for item in items)


def _is_dict_of(value: object, fits: Callable[[object], bool]) -> bool:
    return isinstance(value, dict) and all(
        isinstance(name, str) and fits(item) for name, item in value.items()
    )


def _is_json(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_json, value))
    return isinstance(value, str | int | float | None) or _is_dict_of(value, _is_json)


def _content(exercise: Exercise) -> str:
    """Write out everything but the id. Derived ids rest on this text, so it must never change."""
    e = exercise
    parts = [e.stem, e.options, e.answer, e.analysis, e.concepts, e.tolerance, e.extra]
    return json.dumps([*parts, sorted(e.pictures), picture_digests(e)], ensure_ascii=False, sort_keys=True)


def _digest(exercise: Exercise) -> str:
    return hashlib.sha256(_content(exercise).encode()).hexdigest()
