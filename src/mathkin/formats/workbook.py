"""Excel and OpenDocument workbooks, as text cells."""

import datetime
import io
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial, reduce

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
)

from mathkin.errors import InputError
from mathkin.formats.archive import SIGNATURE, Archive
from mathkin.formats.delimited import Cells
from mathkin.formats.rich_text import joined_scripts, with_script_tags
from mathkin.formats.source import Source
from mathkin.formats.xlsx_parts import sheet_members

MAX_CELLS = 5_000_000
"""The most cells, empty ones included, between A1 and the last row and column of all a workbook's sheets."""
MAX_XLS_BYTES = 2**25
"""The largest workbook in the old format, which both of its libraries load whole."""

_Merged = list[tuple[tuple[int, int], tuple[int, int]]]
_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>')


def open_sheets(source: Source, *, as_typed: bool) -> dict[str, Cells]:
    """Return the cells of each worksheet, counted from A1, by its name.

    Calamine holds a whole sheet, but compactly, so each row is made into text only when it is asked for.
    """
    # Calamine itself would unpack a bomb.
    archive = Archive(source, "a workbook") if source.starts_with(SIGNATURE) else None
    if archive:
        _check_before_loading(archive)
    else:
        source.check_size(MAX_XLS_BYTES)
    data = archive.data if archive else source.data()
    sheets = _load((archive and with_script_tags(archive)) or data, source.name)
    cells: dict[str, Cells] = {sheet.name: partial(_cells, sheet) for sheet, _ in sheets}
    if as_typed:
        from mathkin.formats.typed import with_typing

        cells = with_typing(cells, archive or data, source.name)
    return {sheet.name: partial(_unmerged, cells[sheet.name], merged) for sheet, merged in sheets}


def _check_before_loading(archive: Archive) -> None:
    """Find a stray cell of an xlsx before calamine sets aside memory for every cell up to it."""
    for name, member in sheet_members(archive).items():
        columns, last_row = {b""}, 0
        for cell in _FILLED_CELL.finditer(archive.get(member) or b""):
            columns.add(cell[1])
            last_row = max(last_row, int(cell[2]))
        last_column = max(map(_column_number, columns))
        _check_reach(f"{archive.file}, sheet {name}", last_row, last_column, MAX_CELLS)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _check_reach(place: str, rows: int, columns: int, cells_left: int) -> None:
    if rows * columns > cells_left:
        raise InputError(
            f"{place}: reaches row {rows} and column {columns}, which is over the limit of {MAX_CELLS:,} "
            "cells in a workbook; clear any stray cell out there, or save the sheet as CSV"
        )


def _load(data: bytes, file: str) -> list[tuple[CalamineSheet, _Merged]]:
    sheets, cells_left = [], MAX_CELLS
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for name in [
                sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet
            ]:
                try:
                    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                    merged = sheet.merged_cell_ranges
                except MergedCellsNotSupported:
                    sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
                rows, columns = (last + 1 for last in sheet.end or (0, 0))
                _check_reach(f"{file}, sheet {name}", rows, columns, cells_left)
                cells_left -= rows * columns
                sheets.append((sheet, merged))
    except CalamineError as error:
        raise InputError(f"{file}: is not a workbook that can be read: {error}") from error
    return sheets


def _cells(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    margin = [""] * (sheet.start or (0, 0))[1]
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    return enumerate((margin + list(map(_text, row)) for row in rows), 1)


def _unmerged(cells: Cells, merged: _Merged) -> Iterator[tuple[int, list[str]]]:
    """Give a cell that is merged down several rows, such as a topic, to each of them."""
    waiting = sorted(merged, reverse=True)
    running: dict[int, tuple[int, str]] = {}  # By column, the last row of a merged cell and its text.
    for number, row in cells():
        if running and any(row):
            running = {left: run for left, run in running.items() if run[0] >= number}
            for left, (_, cell) in running.items():
                row[left] = cell
        while waiting and waiting[-1][0][0] < number:
            (_, left), (bottom, _) = waiting.pop()
            if left < len(row):
                running[left] = bottom + 1, row[left]
        yield number, row


def _text(cell: object) -> str:
    match cell:
        case str():
            return joined_scripts(cell)
        case bool():
            return str(cell).upper()
        case float():
            # Excel shows 15 digits, so that its 0.1 + 0.2 reads 0.3.
            return format(Decimal(f"{cell:.15g}"), "f")
        case datetime.time(second=0):
            return cell.isoformat("minutes")
        case datetime.timedelta(days=days) if days >= 0:
            # Excel shows a typed 25:30 as 25:30:00, without days.
            minutes, seconds = divmod(round(cell.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case CellError():
            return cell.value
        case _:
            return str(cell)
