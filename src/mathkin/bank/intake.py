"""What a bank accepts, and what becomes of each exercise that it is given."""

import hashlib
import json
from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Literal

from mathkin.bank.ledger import Ledger
from mathkin.bank.outline import picture_digests
from mathkin.bank.store import Incoming
from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.text.markup import length_without_pictures

MAX_TEXT = 20_000
"""The most characters in a stem, its options, key and concepts together, not counting inlined pictures."""

MAX_SKIPPED = 100_000
"""The most exercises that one add skips. Its report holds each, so this bounds its memory."""

_MOST_SKIPPED_SIZE = 2 * 10**8
_BATCH_SIZE = 2**23
_MAX_DEPTH = 20
_MAX_VALUES = 5000  # Each is indexed, and PostgreSQL bounds an index's entry.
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


class Intake:
    """Decides what becomes of each exercise of one add.

    Args:
        overwrite: Whether a stored exercise gives way to a different one of its id.
        given: The ids given so far, which are never overwritten.

    Attributes:
        report: Every decision so far.
        done: How many exercises it has been given.
    """

    def __init__(self, overwrite: bool, given: Ledger) -> None:
        self.report = AddReport()
        self._overwrite = overwrite
        self._given = given
        self._skipped_size = 0
        self.done = 0

    def triage(
        self, exercises: Sequence[Exercise], stored: Callable[[Sequence[str]], Mapping[str, Exercise]]
    ) -> list[Incoming]:
        """Return those of the next exercises that are to be written, each with an id.

        Raises:
            InputError: Too many have been skipped, or see `fault`.
        """
        causes = [fault(exercise) for exercise in exercises]
        digests = ["" if cause else _digest(one) for one, cause in zip(exercises, causes, strict=True)]
        names = [digest and (one.id or digest[:16]) for one, digest in zip(exercises, digests, strict=True)]
        olds, accepted = stored(list(filter(None, names))), []
        for exercise, cause, digest, name in zip(exercises, causes, digests, names, strict=True):
            self.done += 1
            old, earlier = olds.get(name), self._given.get(name)
            if earlier == digest:
                self.report.unchanged += 1
            elif cause or earlier:
                self._skip(Skipped(self.done, exercise, cause or _REUSED.format(name)))
            else:
                incoming = Incoming(self.done, replace(exercise, id=name), old is not None)
                outcome = self._settle(incoming, digest, old)
                if outcome != "skipped":
                    self._given.enter(name, digest)
                if outcome == "written":
                    accepted.append(incoming)
        return accepted

    def referee(self, incoming: Incoming, rival: Exercise) -> bool:
        """Decide again, for a new exercise whose id another process has stored in the meantime."""
        self.report.added -= 1
        return self._settle(incoming, _digest(incoming.exercise), rival) == "written"

    def _settle(
        self, incoming: Incoming, digest: str, old: Exercise | None
    ) -> Literal["written", "unchanged", "skipped"]:
        """Decide and report what becomes of an exercise, given the stored one of its id."""
        position, exercise, _ = incoming
        if old is None:
            self.report.added += 1
            return "written"
        if _digest(old) == digest:
            self.report.unchanged += 1
            return "unchanged"
        if self._overwrite:
            self.report.updated += 1
            return "written"
        self._skip(Skipped(position, exercise, _CLASH.format(exercise.id)))
        return "skipped"

    def _skip(self, skipped: Skipped) -> None:
        self._skipped_size += _size(skipped.exercise)
        if (count := len(self.report.skipped)) == MAX_SKIPPED or self._skipped_size > _MOST_SKIPPED_SIZE:
            raise InputError(
                f"Over {count:,} exercises cannot be stored, so none was. The last: {skipped.cause}"
            )
        insort(self.report.skipped, skipped, key=attrgetter("position"))


def in_batches(exercises: Iterable[Exercise], most: int) -> Iterator[list[Exercise]]:
    """Gather so many exercises at a time, or fewer where they are large.

    Raises:
        InputError: See `fault`.
    """
    batch, size = [], 0
    for exercise in exercises:
        _check_types(exercise)
        batch.append(exercise)
        size += _size(exercise)
        if len(batch) == most or size > _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def fault(exercise: Exercise) -> str | None:
    """Say why an exercise can be neither stored nor searched for, if that is so.

    Raises:
        InputError: A field has the wrong type, which is a mistake in the calling program, not in its data.
    """
    _check_types(exercise)
    if _nests(exercise.extra, _MAX_DEPTH):
        return f"a column of it is nested more than {_MAX_DEPTH} deep"
    if not _is_dict_of(exercise.extra, _is_json):
        raise InputError(f"An exercise's extra must be JSON values by name, got {exercise.extra!r:.60}")
    if (
        sum(len(each) if isinstance(each, list | tuple) else 1 for each in exercise.extra.values())
        > _MAX_VALUES
    ):
        return f"its other columns list more than {_MAX_VALUES:,} values"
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


def _size(exercise: Exercise) -> int:
    """Count the characters and bytes of the fields that may hold pictures."""
    e = exercise
    return sum(map(len, (e.stem, e.answer, e.analysis, *e.options, *e.pictures.values())))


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
