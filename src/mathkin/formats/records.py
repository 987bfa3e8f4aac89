"""Records with named fields, from a table's rows or from JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from os import PathLike
from typing import TYPE_CHECKING, Any

from mathkin.errors import InputError
from mathkin.formats.columns import NamedColumns, known_fields
from mathkin.formats.found import Note
from mathkin.formats.json_values import json_values
from mathkin.formats.source import Source
from mathkin.formats.tables import WORKBOOK_SIGNATURES, OpenTable, Row, open_tables

if TYPE_CHECKING:
    from mathkin.formats.sheet_pictures import SheetPictures

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")

_MOST_TITLES = 3
_SHORT_KEY = re.compile(r"(?=.*\d)[^\s?？]{1,20}(?: [^\s?？]{1,12})?|[A-H]?")


@dataclass(frozen=True, slots=True)
class Record:
    """One row of a table or one JSON object.

    Attributes:
        place: Where it is, for a message: "bank.csv, line 7".
        fields: Its values by the names in the file: text from a table, any value from JSON.
        is_row: Whether it is from a table.
        pictures: Those of a workbook's row, each as its column's name, its own name and its bytes.
    """

    place: str
    fields: dict[str, Any]
    is_row: bool = False
    pictures: list[tuple[str, str, bytes]] = field(default_factory=list)


def read_records(path: str | PathLike[str], *, encoding: str | None = None) -> Iterator[Record]:
    """Yield the records of a table, of every sheet of a workbook, or of a JSON or JSON Lines file.

    Titles above a header are passed over. A table with no header is read if it is plainly a column of
    stems, alone or beside their keys; its fields are then named "stem" and "answer".

    Args:
        path: The file, which may be gzipped.
        encoding: The encoding of a text file, where the guess at it is wrong.

    Raises:
        InputError: The file or one of its rows cannot be read; the message has the place and the cause.
    """
    for record in find_records(Source.at(path), encoding, NamedColumns({})):
        if isinstance(record, Note):
            record.log()
        else:
            yield record


def find_records(source: Source, encoding: str | None, named: NamedColumns) -> Iterator[Record | Note]:
    """Yield the records of a file, and a note for each sheet or picture that is left out."""
    is_json = source.suffix in JSON_SUFFIXES
    has_records = False
    for record in _json_records(source, encoding) if is_json else _file_records(source, encoding, named):
        has_records |= isinstance(record, Record)
        yield record
    if not has_records:
        raise InputError(f"{source.name}: has no rows of data")


def _file_records(source: Source, encoding: str | None, named: NamedColumns) -> Iterator[Record | Note]:
    tables = open_tables(source, encoding, as_typed=True)
    pictures = None
    if source.starts_with(WORKBOOK_SIGNATURES):
        from mathkin.formats.sheet_pictures import SheetPictures

        pictures = SheetPictures.read(source)
    headers = [_named_header(table, named) or _stem_header(table.top.rows) for table in tables]
    for table, header in zip(tables, headers, strict=True):
        if any(headers) and not header:
            yield Note(source.name, f"left out sheet {table.top.sheet}, which has no column of questions")
        else:
            yield from _table_records(table, header or _other_header(table), pictures)
    if pictures:
        yield from pictures.left_over()


def _named_header(table: OpenTable, named: NamedColumns) -> Row | None:
    """Find the row that has the user's column of stems. Columns named by number get a blank header."""
    if named.are_numbers:
        header = _stem_header(table.top.rows)
        return Row(header.number if header else 0, [""] * max(len(row.cells) for row in table.rows()))
    stems = named.fields.get("stem")
    return next((row for row in table.top.rows if stems and stems[0] in row.cells), None)


def _stem_header(rows: list[Row]) -> Row | None:
    """Find the row that names a column of stems."""
    candidates = []
    widest_above = 0
    for row in rows:
        fields = known_fields(row.cells)
        # Below a full row, a lone known name is a value that happens to read "text" or "问题".
        if "stem" in fields and (len(fields) > 1 or widest_above < max(row.filled, 2)):
            candidates.append(row)
        widest_above = max(widest_above, row.filled)
    return max(candidates, key=lambda row: (len(known_fields(row.cells)), row.filled), default=None)


def _other_header(table: OpenTable) -> Row | None:
    """Take the first row that is too full to be a title, unless the table is plainly stems and keys."""
    widest = max(row.filled for row in table.top.rows)
    if all(map(_is_stem_and_key, table.rows())):
        # A header that has lost its column of stems, as a lone "answer" has, is no stem itself.
        below_titles = table.top.rows[: _MOST_TITLES + 1]
        return next((row for row in below_titles if len(known_fields(row.cells)) == widest), None)
    return next(row for row in table.top.rows if 2 * row.filled > widest)


def _is_stem_and_key(row: Row) -> bool:
    stem, key, *others = [*row.cells, ""]
    return not any(others) and (not key or (len(stem) > len(key) and bool(_SHORT_KEY.fullmatch(key))))


def _table_records(
    table: OpenTable, header: Row | None, pictures: "SheetPictures | None"
) -> Iterator[Record]:
    header = header or Row(0, ["stem", "answer"])
    names = _distinct_names(header.cells)
    for row in table.rows():
        # Files that were joined end to end repeat their header.
        if row.number <= header.number or row.cells == header.cells:
            continue
        place = table.top.place(row)
        if any(row.cells[len(names) :]):
            raise InputError(
                f"{place}: has {len(row.cells)} cells, but the header on line {header.number} has "
                f"{len(names)}; put double quotes round any cell that holds the separator"
            )
        cells, placed = pictures.take(table.top, row) if pictures else (row.cells, [])
        columns = zip_longest(names, header.cells, cells[: len(names)], fillvalue="")
        yield Record(
            place,
            {name: cell for name, title, cell in columns if title or cell},
            is_row=True,
            pictures=[(names[at] if at < len(names) else "", name, data) for at, name, data in placed],
        )


def _distinct_names(titles: list[str]) -> list[str]:
    """Name every column, so that neither a blank nor a repeated title loses a cell."""
    names: dict[str, None] = {}
    for number, title in enumerate(titles, 1):
        name = title or f"column {number}"
        while name in names:
            name = f"{name} (column {number})"
        names[name] = None
    return list(names)


def _json_records(source: Source, encoding: str | None) -> Iterator[Record]:
    for place, value in json_values(source, encoding):
        if not isinstance(value, dict):
            raise InputError(f'{place}: expected a JSON object such as {{"stem": "…"}}, got {value!r:.40}')
        yield Record(place, value)
