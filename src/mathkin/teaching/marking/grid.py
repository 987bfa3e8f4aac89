"""A class's table with its header found, and the answers that either layout is read into."""

import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from mathkin.errors import InputError
from mathkin.formats import Row, Table
from mathkin.formats.asides import is_units_row
from mathkin.teaching.marking.headings import Role, role_of, with_marks_named
from mathkin.teaching.marking.results import Layout

_HEADER_WITHIN = 30
_LISTED = 8


class NoAnswersError(InputError):
    """A table is not a sheet of answers. In a workbook, another sheet may be."""


@dataclass(frozen=True, slots=True, eq=False)
class Question:
    """A question as the sheet gives it. `label` is unique in the sheet; a bank may know it by `id`."""

    label: str
    id: str
    text: str
    key: str
    marks: Fraction | None


class Entry(NamedTuple):
    """One answer before it is marked."""

    student: str
    question: Question
    row: int
    response: str
    repeated: bool = False


@dataclass(frozen=True, slots=True)
class Answers:
    """All that a table says: its questions, and who answered what."""

    layout: Layout
    questions: list[Question]
    entries: list[Entry]


@dataclass(slots=True)
class Grid:
    """A table, its header, the role of each column, and notes for the teacher on how it was read."""

    table: Table
    header: Row
    roles: list[Role | None]
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, table: Table) -> "Grid":
        """Find a table's header, below any titles."""
        top = [(row, list(map(role_of, row.cells))) for row in table.rows[:_HEADER_WITHIN]]
        widest = max(row.filled for row, _ in top)
        telling = {Role.NAME, Role.STUDENT_ID, Role.RESPONSE}
        named = [(row, roles) for row, roles in top if row.filled > 1 and telling.intersection(roles)]
        full = (
            (row, roles)
            for row, roles in top
            if 2 * row.filled > widest
            and (any(roles[1:]) or roles[0] not in (Role.KEY, Role.ANSWER, Role.MARKS))
        )
        grid = cls(table, *max(named, key=lambda found: found[0].filled, default=next(full, top[0])))
        grid.note_rows(
            "a row of units is left unmarked", (row.number for row, _ in top if grid._is_units(row))
        )
        return grid

    @property
    def place(self) -> str:
        """Where the header is, for a message."""
        return self.table.place(self.header)

    def columns(self, *roles: Role) -> list[int]:
        """Return the columns that have any of these roles."""
        return [column for column, role in enumerate(self.roles) if role in roles]

    def rows(self) -> Iterator[Row]:
        """Yield every row but the header, its repeats and its units, each as wide as the header."""
        width = len(self.header.cells)
        for row in self.table.rows:
            if row.number > self.header.number and any(row.cells[width:]):
                raise InputError(
                    f"{self.table.place(row)}: has {len(row.cells)} cells, but the header has {width}; "
                    "put double quotes round any cell that holds the separator"
                )
            cells = row.cells[:width] + [""] * (width - len(row.cells))
            if cells != self.header.cells and not self._is_units(row):
                yield Row(row.number, cells)

    def _is_units(self, row: Row) -> bool:
        return row.number == self.header.number + 1 and is_units_row(row.cells)

    def note(self, message: str, items: Iterable[object]) -> None:
        """Tell the teacher something about some rows, columns or names, if there are any."""
        if listed := [f"{item!s:.40}" for item in dict.fromkeys(items)]:
            more = f" and {len(listed) - _LISTED} more" if len(listed) > _LISTED else ""
            self.notes.append(f"{message}: {', '.join(listed[:_LISTED])}{more}")

    def note_rows(self, message: str, numbers: Iterable[int]) -> None:
        """Tell the teacher something about the rows of these numbers, if there are any."""
        self.note(message, (f"row {number}" for number in numbers))

    def marks_named(self, headings: Iterable[str], bank_ids: Container[str]) -> dict[str, str]:
        """Spell out the marks of headings such as "Q1 [2]", and tell the teacher so."""
        named = {old: new for old, new in with_marks_named(headings).items() if old not in bank_ids}
        self.note("the last number of these headings is read as the question's marks", named)
        return named

    def student_labels(self, rows: list[Row]) -> list[str]:
        """Name the student of each row, adding the id and the class to a name that is shared."""
        parts = [self.columns(role) for role in (Role.NAME, Role.STUDENT_ID, Role.GROUP)]
        typed = [tuple(" ".join([row.cells[at] for at in part]).strip() for part in parts) for row in rows]
        first_typing: dict[str, str] = {}
        people = {
            (name, id, group): (first_typing.setdefault(_folded(name), name), id, group)
            for name, id, group in dict.fromkeys(typed)
        }
        self.note(
            "names that differ only in case, spaces or full stops are taken for one",
            (name for (name, *_), (first, *_) in people.items() if name != first),
        )
        bearers = Counter(name for name, _, _ in set(people.values()) if name)
        self.note(
            "students who share a name are told apart by id or class",
            (name for name, count in bearers.items() if count > 1),
        )
        known: dict[tuple[str, ...], str] = {}
        for typing, (name, id, group) in people.items():
            details = f"{id} {group}".strip()
            known[typing] = (
                f"{name} ({details})" if bearers[name] > 1 and details else name or (id and details)
            )
        labels = {row.number: known[typing] for row, typing in zip(rows, typed, strict=True)}
        self.note_rows("rows without a name count as a student each", (n for n in labels if not labels[n]))
        return [label or f"(row {number})" for number, label in labels.items()]


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace(".", "").split())


def made_unique(labels: list[str], distinctions: Iterable[str]) -> list[str]:
    """Add its distinction, in brackets, to each label that occurs more than once."""
    counts = Counter(labels)
    return [
        f"{label} ({distinction})" if counts[label] > 1 else label
        for label, distinction in zip(labels, distinctions, strict=True)
    ]
