"""What was typed into an Excel cell, as far as its number format or its formula tells."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import partial

from mathkin.errors import InputError
from mathkin.formats.archive import Archive
from mathkin.formats.delimited import Cells
from mathkin.formats.xlsx_parts import WORKBOOK, part, sheet_members

_Original = tuple[int, str | None, str]
"""The column of a cell that is not text, its formula if it has one, and its number format."""

_PLAIN_FORMATS = ("0", "49")  # General, and Text.
_FORMULA = re.compile(rb"f(?<=[<:]f)[\s>/]")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_FRACTION_FORMAT = re.compile(r"[?#0]/[?#\d]")
_FIXED_PLACES = re.compile(r"(?<![.0])0++(?:\.(0++))?+(?![.#?E,])")
_PADDED_TIME = re.compile(r"0\d(?::\d\d){1,2}")
_TYPED_DIGITS = 12  # A decimal with more is the result of a division or a root.


def with_typing(sheets: dict[str, Cells], workbook: Archive | bytes, file: str) -> dict[str, Cells]:
    """Return `sheets` with the cells rewritten whose values are not what was typed.

    Calamine gives neither formats nor formulas. openpyxl gives both for xlsx, and xlrd the formats of xls.
    Other workbooks are left as they are.
    """
    with _library_errors(file):
        if isinstance(workbook, bytes):
            originals = _xls_originals(workbook)
        elif WORKBOOK in workbook.names and _has_formats_or_formulas(workbook):
            originals = _xlsx_originals(workbook)
        else:
            return sheets
    return {name: partial(_retyped, cells, partial(originals, name), file) for name, cells in sheets.items()}


@contextmanager
def _library_errors(file: str) -> Iterator[None]:
    try:
        # The warnings are about parts that would be lost on saving, and nothing is saved.
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:  # Neither library's errors share a narrower base.
        raise InputError(f"{file}: its cell formats cannot be read ({error}); save it again") from error


def _retyped(
    cells: Cells, originals: Callable[[], Iterator[list[_Original]]], file: str
) -> Iterator[tuple[int, list[str]]]:
    rows = originals()
    for number, row in cells():
        with _library_errors(file):
            for column, formula, number_format in next(rows, ()):
                if column >= len(row):
                    break
                if formula is not None and row[column][:1] in ("", "#"):
                    row[column] = formula or row[column]
                elif row[column]:
                    row[column] = _as_formatted(row[column], number_format)
        yield number, row


def _has_formats_or_formulas(archive: Archive) -> bool:
    """Tell whether an xlsx is worth a second reading, which takes several times as long as the first."""
    styles = part(archive, "xl/styles.xml").findall("cellXfs/xf")
    return any(style.get("numFmtId", "0") not in _PLAIN_FORMATS for style in styles) or any(
        _FORMULA.search(archive.get(member) or b"") for member in sheet_members(archive).values()
    )


def _xlsx_originals(archive: Archive) -> Callable[[str], Iterator[list[_Original]]]:
    from openpyxl.reader.excel import ExcelReader

    class Reader(ExcelReader):
        def read_strings(self) -> None:
            """Leave out the text, which calamine holds already."""
            self.shared_strings = defaultdict(str)  # type: ignore[assignment]

    reader = Reader(io.BytesIO(archive.data), read_only=True, keep_links=False)
    reader.read()

    def originals(name: str) -> Iterator[list[_Original]]:
        sheet = reader.wb[name]
        sheet.reset_dimensions()  # Some programs write them wrongly.
        for cells in sheet.iter_rows():
            yield [
                (column, _formula(cell.value) if cell.data_type == "f" else None, cell.number_format or "")
                for column, cell in enumerate(cells)
                if cell.data_type in ("n", "f", "d")
            ]

    return originals


def _formula(value: object) -> str:
    return value if isinstance(value, str) else ""


def _xls_originals(data: bytes) -> Callable[[str], Iterator[list[_Original]]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())

    def originals(name: str) -> Iterator[list[_Original]]:
        for cells in book.sheet_by_name(name).get_rows():
            yield [
                (column, None, book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "")
                for column, cell in enumerate(cells)
                if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE)
            ]

    return originals


def _as_formatted(cell: str, number_format: str) -> str:
    """Write a number or a time in the notation of its format, without losing a digit that was typed."""
    if number_format == "General":
        return cell
    code = _LITERALS.sub("", number_format)
    if _PADDED_TIME.fullmatch(cell):
        return cell if "hh" in code.lower() else cell[1:]
    if not _NUMBER.fullmatch(cell):
        return cell
    if _FRACTION_FORMAT.search(code):
        return as_fraction(cell) or cell
    fixed = _FIXED_PLACES.search(code) if "E" not in code else None
    places = len(fixed[1] or "") if fixed else None
    if "%" in code:
        return _rounded(f"{(Decimal(cell) * 100).normalize():f}", places) + "%"
    whole, _, decimals = _rounded(cell, places).partition(".")
    return f"{whole}.{decimals.ljust(places or 0, '0')}".removesuffix(".")


def _rounded(number: str, places: int | None) -> str:
    """Round a calculated number, such as 10/3, to the places that the sheet shows."""
    value = Decimal(number)
    is_typed = len(value.as_tuple().digits) <= _TYPED_DIGITS
    if is_typed or places is None or places >= len(number.partition(".")[2]):
        return number
    return f"{value.quantize(Decimal(10) ** -places, ROUND_HALF_UP):f}"


def as_fraction(number: str) -> str | None:
    """Return the fraction or mixed number that a spreadsheet would store as this decimal, if there is one."""
    exact = abs(Fraction(number))
    value = exact.limit_denominator(1000)
    if value.denominator == 1 or abs(value - exact) > Fraction(1, 10**9):
        return None
    whole, rest = divmod(value, 1)
    return ("-" if number.startswith("-") else "") + (f"{whole} {rest}" if whole else str(rest))
