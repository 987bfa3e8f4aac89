"""Writing exercises to a file, and checking that they read back the same."""

import gzip
import io
import json
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.formats.flat import TableRows, json_line
from mathkin.formats.found import Found, Note, Notes
from mathkin.formats.reading import read_exercises
from mathkin.formats.remainder import as_json, differences, from_json
from mathkin.formats.source import MAX_RECORD
from mathkin.formats.spool import Spool
from mathkin.formats.writing import MAX_ROWS, Sheet, created, put_tables

_TABLES = (".csv", ".tsv", ".xlsx")
_QUIZZES = (".xml", ".gift")
_SUFFIXES = (*_TABLES, ".jsonl", *_QUIZZES)
_BUFFER = 2**16
_ENCODER = json.JSONEncoder(ensure_ascii=False)


@dataclass(frozen=True, slots=True)
class ExportReport:
    """What an export did.

    Attributes:
        written: How many exercises the file holds.
        notes: Each exercise that was skipped, reads back differently, or that Moodle will mark differently.
    """

    written: int
    notes: list[Note]


def write_exercises(
    exercises: Iterable[Exercise], path: str | PathLike[str], *, overwrite: bool = False
) -> ExportReport:
    """Write exercises, whole or not at all, in the format that the path's extension names.

    They are taken one at a time, so there may be any number. Each is read back, and reported if it changes.

    Args:
        exercises: Any iterable, such as a `Bank`.
        path: A name that ends in .csv, .tsv, .xlsx, .jsonl, .xml (Moodle XML) or .gift. With .gz after that,
            the file is gzipped.
        overwrite: Whether to replace a file that exists.

    Raises:
        InputError: There is nothing to write, the extension is none of these, the file exists, or it
            cannot be written.
    """
    name = Path(path).name.lower() if isinstance(path, str | PathLike) else ""
    if (suffix := Path(name.removesuffix(".gz")).suffix) not in _SUFFIXES:
        raise InputError(f"{path!s:.200}: cannot write this; give a name that ends in {', '.join(_SUFFIXES)}")
    export = _Export(path, suffix)
    with ExitStack() as spools:
        with created(path, overwrite=overwrite) as file, _packed(file, name) as stream:
            kept = export.write(exercises, stream, spools)
        if kept:
            export.check(kept)
    return ExportReport(export.written, export.notes.listed(str(path)))


def _packed(file: IO[bytes], name: str) -> AbstractContextManager[IO[bytes]]:
    if not name.endswith(".gz"):
        return nullcontext(file)
    # Higher levels take far longer to save little.
    return io.BufferedWriter(gzip.GzipFile("", "wb", 3, file, mtime=0), _BUFFER)


class _Export:
    """One file in the making, with the count and the notes of what goes into it."""

    def __init__(self, path: str | PathLike[str], suffix: str) -> None:
        self._path, self._suffix = path, suffix
        self.written, self.notes = 0, Notes()

    def write(self, exercises: Iterable[Exercise], stream: IO[bytes], spools: ExitStack) -> Spool | None:
        """Write the file, and return the exercises with their places if they are yet to be read back."""
        if self._suffix == ".jsonl":  # Each line is read back as it is made.
            stream.writelines(json_line(one.exercise, line).encode() for one, line in self._fit(exercises))
            return None
        kept = self._spool(spools)
        for one, _ in self._fit(exercises):
            kept.append([one.place, as_json(one.exercise)])

        def again() -> Iterator[Exercise]:
            return (from_json(fields) for _, fields in kept)

        if self._suffix in _TABLES:
            sheet = Sheet("exercises", TableRows(again, self._spool(spools)))
            put_tables(stream, [sheet], self._suffix, str(self._path))
        else:
            stream.writelines(map(str.encode, self._quiz(again())))
        return kept

    def check(self, kept: Spool) -> None:
        """Read the file, and note each exercise that has changed."""
        reading = read_exercises(self._path, encoding="utf-8")
        reading.logs_notes = False
        changes = Notes()
        try:
            for (place, fields), copy in zip(kept, reading, strict=False):
                if changed := " and ".join(differences(from_json(fields), copy)):
                    changes.add(
                        Note(place, f"its {changed} will not read back the same; .jsonl holds anything")
                    )
            deque(reading, maxlen=0)
        except InputError as error:
            self.notes.add(Note(str(self._path), f"it is written, but mathkin cannot import it ({error})"))
            return
        found = changes.listed(str(self._path))
        if (count := len(reading.places)) != self.written:
            cause = f"only {count} of its {self.written} exercises read back; write .jsonl"
            found = [*(note for note in reading.notes if note.skipped), Note(str(self._path), cause)]
        for note in found:
            self.notes.add(note)

    def _fit(self, exercises: Iterable[Exercise]) -> Iterator[tuple[Found, str]]:
        """Yield each exercise that a file can hold, with its JSON, and note the others."""
        for number, exercise in enumerate(exercises, 1):
            line = _json(exercise)
            place = f"{self._path}, exercise {exercise.id or number}"
            if cause := _fault(exercise, line):
                self.notes.add(Note(place, cause, skipped=True))
                continue
            self.written += 1
            if self._suffix == ".xlsx" and self.written >= MAX_ROWS:
                raise InputError(
                    f"{self._path}: a workbook holds no more than {MAX_ROWS - 1:,} exercises; "
                    "write .csv or .jsonl instead"
                )
            if self._suffix in _QUIZZES and (loss := _moodle_loss(exercise)):
                self.notes.add(Note(place, loss))
            yield Found(place, exercise), line
        if not self.written:
            raise InputError(f"{self._path}: there are no exercises to write")

    def _quiz(self, exercises: Iterable[Exercise]) -> Iterator[str]:
        from mathkin.formats.quiz.gift_writer import write_gift
        from mathkin.formats.quiz.moodle_writer import write_moodle

        return write_gift(exercises) if self._suffix == ".gift" else write_moodle(exercises)

    def _spool(self, spools: ExitStack) -> Spool:
        # Beside the file, since the system's temporary folder may be memory.
        return Spool(spools.enter_context(TemporaryFile(dir=Path(self._path).parent)))


def _json(exercise: object) -> str:
    if not isinstance(exercise, Exercise):
        raise InputError(f"Expected an Exercise, got {exercise!r:.60}")
    try:
        return _ENCODER.encode(as_json(exercise))
    except TypeError as error:
        raise InputError(
            f"An exercise's extras must be JSON values, and its pictures bytes: {error}"
        ) from None


def _fault(exercise: Exercise, line: str) -> str | None:
    """Say why no file can hold an exercise, if that is so."""
    try:
        line.encode()
    except UnicodeEncodeError:
        return "it has a broken character (half of a surrogate pair)"
    if len(line) >= MAX_RECORD:
        return f"with its pictures it has more than the limit of {MAX_RECORD:,} characters"
    return None if exercise.stem.strip() else "it has no question text"


def _moodle_loss(exercise: Exercise) -> str:
    from mathkin.formats.quiz.export import shape_of

    return shape_of(exercise).loss
