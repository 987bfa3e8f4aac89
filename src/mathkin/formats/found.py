"""What every reader yields, and the iterator that hands it to a program."""

import json
import logging
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import overload

from mathkin.exercise import Exercise

MAX_NOTES = 100_000
"""The most skipped questions that are listed for one file, and the most other notes."""

_KINDS = {True: "skipped questions", False: "notes"}
_PAGE = 1024
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Found:
    """An exercise and where it was.

    Attributes:
        place: For a message, beginning with the file: "quiz.gift, line 7".
        exercise: The exercise.
    """

    place: str
    exercise: Exercise


@dataclass(frozen=True, slots=True)
class Note:
    """Something in a file that was not carried over.

    Attributes:
        place: For a message, beginning with the file: "quiz.gift, line 7".
        cause: What was left out and why, in words for the user.
        skipped: Whether it is a whole question, rather than a part of one or of the file.
    """

    place: str
    cause: str
    skipped: bool = False

    def __str__(self) -> str:
        return f"{self.place}: {'skipped: ' if self.skipped else ''}{self.cause}"

    def log(self) -> None:
        """Log it as a warning, for a program that asks only for the exercises."""
        _log.warning("%s", self)


class Notes:
    """Notes in their order. Past `MAX_NOTES` skipped questions, or as many others, they are only counted."""

    def __init__(self) -> None:
        self._listed: list[Note] = []
        self._counts: Counter[bool] = Counter()

    def add(self, note: Note) -> None:
        """Keep or count one more."""
        self._counts[note.skipped] += 1
        if self._counts[note.skipped] <= MAX_NOTES:
            self._listed.append(note)

    def listed(self, file: str) -> list[Note]:
        """Return those that were kept, and then a note of how many were not."""
        return self._listed + [
            Note(file, f"{count - MAX_NOTES:,} more {_KINDS[skipped]} are not listed")
            for skipped, count in self._counts.items()
            if count > MAX_NOTES
        ]


class _Places(Sequence[str]):
    """Places that differ only in their numbers, packed to about three bytes each."""

    def __init__(self) -> None:
        self._pages: list[bytes] = []
        self._last: list[str] = []
        self._unpacked: tuple[int, list[str]] = (-1, [])

    def append(self, place: str) -> None:
        self._last.append(place)
        if len(self._last) == _PAGE:
            self._pages.append(zlib.compress(json.dumps(self._last).encode(), 1))
            self._last = []

    def __len__(self) -> int:
        return len(self._pages) * _PAGE + len(self._last)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        page, at = divmod(range(len(self))[index], _PAGE)
        if page == len(self._pages):
            return self._last[at]
        if page != self._unpacked[0]:
            self._unpacked = page, json.loads(zlib.decompress(self._pages[page]))
        return self._unpacked[1][at]


class Reading(Iterator[Exercise]):
    """The exercises of a file, read as they are asked for, and what has been left out so far.

    Attributes:
        places: Where each exercise yielded so far was, in their order.
        logs_notes: Whether each note is also logged as a warning. A program that shows `notes` turns it off.
    """

    def __init__(self, findings: Iterable[Found | Note], file: str) -> None:
        self._findings, self._file = iter(findings), file
        self._notes = Notes()
        self.places = _Places()
        self.logs_notes = True

    @property
    def notes(self) -> list[Note]:
        """What has not been carried over. If that is too much to list, the last note says how much."""
        return self._notes.listed(self._file)

    def __next__(self) -> Exercise:
        while isinstance(finding := next(self._findings), Note):
            self._notes.add(finding)
            if self.logs_notes:
                finding.log()
        self.places.append(finding.place)
        return finding.exercise
