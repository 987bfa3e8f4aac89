"""Writing tables as CSV, TSV or xlsx, so that a spreadsheet program runs nothing that a cell holds."""

import codecs
import csv
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import IO

from mathkin.errors import InputError
from mathkin.formats.defusing import defused

Cell = str | int | float

MAX_ROWS = 1_048_576
"""The most rows in a sheet of Excel's."""

_SEPARATORS = {".csv": ",", ".tsv": "\t"}

_MAX_COLUMNS, _MAX_CHARACTERS, _MAX_TITLE = 16_384, 32_767, 31
_NOT_IN_TITLE = re.compile(r"[\\*?:/\[\]\x00-\x1f]")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ROWS_MEASURED = 50
_NARROWEST, _WIDEST = 6, 50


@dataclass(frozen=True, slots=True)
class Sheet:
    """A table to write: a sheet of a workbook, or a block of a text file.

    With `wrap`, a workbook shows long texts whole, under a first row that stays in view. A workbook goes
    through `rows` more than once.
    """

    name: str
    rows: Iterable[Sequence[Cell]]
    wrap: bool = False


def write_tables(path: str | PathLike[str], sheets: Sequence[Sheet], *, overwrite: bool = False) -> None:
    """Write tables in the format that the path's extension names, whole or not at all.

    In a text file, each table after the first follows an empty line and its name.

    Raises:
        InputError: The extension is not .csv, .tsv or .xlsx, the file exists and `overwrite` is false, a
            table does not fit a workbook, or the file cannot be written.
    """
    suffix = Path(path).suffix.lower()
    if suffix != ".xlsx" and suffix not in _SEPARATORS:
        raise InputError(f"{path}: cannot write this kind of file; end its name with .csv, .tsv or .xlsx")
    with created(path, overwrite=overwrite) as stream:
        put_tables(stream, sheets, suffix, str(path))


def put_tables(stream: IO[bytes], sheets: Sequence[Sheet], suffix: str, file: str) -> None:
    """Do the work of `write_tables` on an open file."""
    if suffix == ".xlsx":
        _put_workbook(stream, sheets, file)
    else:
        _put_delimited(stream, sheets, _SEPARATORS[suffix])


def write_file(path: str | PathLike[str], data: bytes, *, overwrite: bool = False) -> None:
    """Write bytes, whole or not at all.

    Raises:
        InputError: The file exists and `overwrite` is false, or it cannot be written.
    """
    with created(path, overwrite=overwrite) as stream:
        stream.write(data)


@contextmanager
def created(path: str | PathLike[str], *, overwrite: bool) -> Iterator[IO[bytes]]:
    """Lend a file to write, which gets this path only once it is complete.

    Raises:
        InputError: The file exists and `overwrite` is false, or it cannot be written.
    """
    file = Path(path)
    draft = file.parent / f".{secrets.token_hex(8)}.part"
    try:
        if not overwrite and file.exists():
            raise FileExistsError
        stream = draft.open("xb")
        try:
            with stream:
                yield stream
            if not overwrite:
                file.touch(exist_ok=False)  # Someone else may have taken the name meanwhile.
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise InputError(f"{path}: already exists; choose another name, or pass --overwrite") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


def _put_delimited(stream: IO[bytes], sheets: Sequence[Sheet], separator: str) -> None:
    # Without the byte-order mark, Excel reads UTF-8 in the system's legacy encoding.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream, "replace"), delimiter=separator)
    for position, sheet in enumerate(sheets):
        heading: list[Sequence[Cell]] = [[], [sheet.name]] if position else []
        writer.writerows(map(_defused, row) for row in chain(heading, sheet.rows))


def _defused(cell: Cell) -> Cell:
    return defused(cell) if isinstance(cell, str) else cell


def _put_workbook(stream: IO[bytes], sheets: Sequence[Sheet], file: str) -> None:
    # Imported here because openpyxl is slow to load, and brings in numpy.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    for sheet in sheets:
        _check_fit(sheet, file)
    book = Workbook(write_only=True)
    for sheet in sheets:
        page = book.create_sheet(_NOT_IN_TITLE.sub("_", sheet.name)[:_MAX_TITLE])
        for column, width in _widths(sheet).items():
            page.column_dimensions[get_column_letter(column)].width = width
        page.freeze_panes = "A2" if sheet.wrap else None
        for row in sheet.rows:
            cells: list[object] = [_in_xml(cell) if isinstance(cell, str) else cell for cell in row]
            for column, cell in enumerate(cells):
                # openpyxl would store these as a formula and as an error value.
                if isinstance(cell, str) and ((quoted := cell.startswith(("=", "#"))) or sheet.wrap):
                    cells[column] = text = WriteOnlyCell(page, cell)
                    text.data_type, text.quotePrefix = "s", quoted
                    if sheet.wrap:
                        text.alignment = Alignment(wrap_text=True, vertical="top")
            page.append(cells)
    book.save(stream)


def _in_xml(text: str) -> str | None:
    """Escape, as Excel does, the characters that XML cannot hold. An empty text is no cell at all."""
    return _NOT_IN_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text) or None


def _check_fit(sheet: Sheet, file: str) -> None:
    """Refuse what openpyxl would cut short silently, or Excel would not open."""
    for number, row in enumerate(sheet.rows, 1):
        too_long = any(isinstance(cell, str) and len(cell) > _MAX_CHARACTERS for cell in row)
        if too_long or number > MAX_ROWS or len(row) > _MAX_COLUMNS:
            raise InputError(
                f"{file}: row {number} of {sheet.name} is beyond a workbook's limits ({MAX_ROWS:,} rows, "
                f"{_MAX_COLUMNS:,} columns, {_MAX_CHARACTERS:,} characters a cell); write a .csv instead"
            )


def _widths(sheet: Sheet) -> dict[int, int]:
    """Return a width for each column that shows its first cells, a Chinese character counting double."""
    widths: dict[int, int] = {}
    for row in islice(sheet.rows, _ROWS_MEASURED):
        for column, cell in enumerate(row, 1):
            needed = 2 + sum(1 if character.isascii() else 2 for character in str(cell)[:_WIDEST])
            widths[column] = min(_WIDEST, max(widths.get(column, _NARROWEST), needed))
    return widths
