"""One report of what a file's reader and the bank each left out."""

from dataclasses import dataclass
from typing import Self

from mathkin.bank.intake import AddReport
from mathkin.formats import Note, Reading


@dataclass(frozen=True, slots=True)
class FileReport:
    """What became of the questions of a file.

    Attributes:
        file: Its name.
        added: How many were new.
        updated: How many replaced a different exercise of their id.
        unchanged: How many were there already.
        skipped: Each question that was not stored, with its place in the file and the cause.
        notes: Anything else that was left out, or should be checked.
    """

    file: str
    added: int
    updated: int
    unchanged: int
    skipped: list[Note]
    notes: list[Note]

    @classmethod
    def of(cls, file: str, reading: Reading, report: AddReport) -> Self:
        """Join the notes of a file that has been read with the report of adding its exercises."""
        refused = [Note(reading.places[one.position - 1], one.cause, True) for one in report.skipped]
        skipped = [note for note in reading.notes if note.skipped] + refused
        notes = [note for note in reading.notes if not note.skipped]
        return cls(file, report.added, report.updated, report.unchanged, skipped, notes)
