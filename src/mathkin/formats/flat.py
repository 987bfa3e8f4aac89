"""Exercises as the rows of a table or the lines of a JSON Lines file."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.formats.columns import NamedColumns, known_fields, option_columns
from mathkin.formats.exercises import to_exercise
from mathkin.formats.records import Record
from mathkin.formats.remainder import NAME, remainder
from mathkin.formats.spool import Spool
from mathkin.formats.tables import tidy

_OPTION_LETTERS = "ABCDEFGHIJ"
_LONGEST_PIECE = 30_000  # A workbook's cell holds 32,767 characters.
_MOST_EXTRAS = 1000  # Any more go into the remainder.
_NONE_NAMED = NamedColumns({})


def json_line(exercise: Exercise, line: str) -> str:
    """Return `line`, which is an exercise in JSON, with a remainder if it would not read back the same."""
    fields = json.loads(line)
    if rest := _remainder(exercise, Record("", fields)):
        line = json.dumps(fields | {NAME: rest}, ensure_ascii=False)
    return line + "\n"


class TableRows(Iterable[list[str]]):
    """A header and a row for each exercise, with a column for each option and each extra.

    The header depends on every exercise, so they are gone through twice, and the rows wait in `spool`.
    """

    def __init__(self, exercises: Callable[[], Iterable[Exercise]], spool: Spool) -> None:
        header, extras = _header(exercises())
        most = 0
        for exercise in exercises():
            row = _cells(exercise) | {name: _cell(v) for name, v in exercise.extra.items() if name in extras}
            cells = [row.get(name, "") for name in header]
            record = Record("", dict(zip(header, map(tidy, cells), strict=True)), is_row=True)
            pieces = _pieces(_remainder(exercise, record))
            most = max(most, len(pieces))
            spool.append(cells + pieces)
        self._header = header + [f"{NAME} {number}" if number > 1 else NAME for number in range(1, most + 1)]
        self._spool = spool

    def __iter__(self) -> Iterator[list[str]]:
        yield self._header
        yield from (row + [""] * (len(self._header) - len(row)) for row in self._spool)


def _header(exercises: Iterable[Exercise]) -> tuple[list[str], set[str]]:
    """Return the names of all the columns, and those among them that hold extras."""
    used: set[str] = set()
    names: dict[str, None] = {}
    for exercise in exercises:
        used.update(_option_cells(exercise))
        if len(names) < _MOST_EXTRAS:
            names |= dict.fromkeys(exercise.extra)
    options = [name for name in (*_OPTION_LETTERS, "options") if name in used]
    header = ["id", "stem", *options, "answer", "analysis", "concepts", "tolerance"]
    extras = [name for name in names if _is_free(name, header)]
    return header + extras, set(extras)


def _cells(exercise: Exercise) -> dict[str, str]:
    cells = {name: getattr(exercise, name) for name in ("id", "stem", "answer", "analysis", "tolerance")}
    # A list of one concept keeps it from being cut at its own commas.
    is_plain = all(concept.replace(" ", "").isalnum() for concept in exercise.concepts)
    cells["concepts"] = "; ".join(exercise.concepts) if is_plain else _cell(exercise.concepts)
    return cells | _option_cells(exercise)


def _option_cells(exercise: Exercise) -> dict[str, str]:
    if 1 < len(exercise.options) <= len(_OPTION_LETTERS):
        return dict(zip(_OPTION_LETTERS, exercise.options, strict=False))
    return {"options": _cell(exercise.options)} if exercise.options else {}


def _cell(value: Any) -> str:  # noqa: ANN401  # any JSON value
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _is_free(name: str, header: list[str]) -> bool:
    """Tell whether an extra can have a column of its name, which would be read as nothing else."""
    is_option = name in option_columns((name, *_OPTION_LETTERS)) or "options" in known_fields([name])
    is_title = bool(name) and name == tidy(name) and name.isprintable()
    return is_title and not is_option and name not in header and not name.startswith(NAME)


def _remainder(exercise: Exercise, record: Record) -> str:
    try:
        return remainder(exercise, to_exercise(record, _NONE_NAMED))
    except InputError as error:
        raise InputError(
            f"The exercise {exercise.id or exercise.stem!r:.60} cannot be written{error}"
        ) from None


def _pieces(text: str) -> list[str]:
    """Cut a remainder into cells. Its spaces are escaped first, since a cell loses those at its ends."""
    if len(text) > _LONGEST_PIECE:
        text = (
            json.dumps(json.loads(text), separators=(",", ":"))
            .replace(" ", r"\u0020")
            .replace("'", r"\u0027")
        )
    return [text[start : start + _LONGEST_PIECE] for start in range(0, len(text), _LONGEST_PIECE)]
