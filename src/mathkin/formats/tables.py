"""Tables of text cells, from delimited text or a workbook, with no meaning given to any column."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from os import PathLike

from mathkin.errors import InputError
from mathkin.formats.delimited import Cells, row_splitter
from mathkin.formats.source import MAX_TEXT_BYTES, Source

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
TABLE_SUFFIXES = ("", ".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TOP_ROWS = 30


@dataclass(frozen=True, slots=True)
class Row:
    """A row that is not empty.

    Attributes:
        number: Its row in a sheet, or the line that it starts on in a text file, counted from 1.
        cells: Its cells without surrounding space. Rows of a text file may differ in length.
    """

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """How many of its cells are not empty."""
        return sum(map(bool, self.cells))


@dataclass(frozen=True, slots=True)
class Table:
    """A text file or one sheet of a workbook, titles and headers included.

    Attributes:
        file: The path as the user gave it.
        sheet: The sheet's name, or None for a text file.
        rows: Its rows that are not empty.
    """

    file: str
    sheet: str | None
    rows: list[Row]

    def place(self, row: Row) -> str:
        """Say where a row is, for a message."""
        if self.sheet is None:
            return f"{self.file}, line {row.number}"
        return f"{self.file}, sheet {self.sheet}, row {row.number}"


@dataclass(frozen=True, slots=True)
class OpenTable:
    """A table whose rows are read as they are asked for.

    Attributes:
        top: The table as far as its first `TOP_ROWS` rows, which is where a header is looked for.
        rows: Yields all its rows, from the first, each time that it is called.
    """

    top: Table
    rows: Callable[[], Iterator[Row]]


def read_tables(
    path: str | PathLike[str], *, encoding: str | None = None, as_typed: bool = False
) -> list[Table]:
    """Read a CSV or TSV file as one table, or a workbook as one a sheet. Empty tables are left out.

    Args:
        path: The file.
        encoding: The encoding of a text file, where the guess at it is wrong.
        as_typed: Whether to read an Excel cell as 50% or 1 1/2 where its format shows that it was typed so,
            and a formula that has no result as its text. This is slower.

    Raises:
        InputError: The file is missing, too large, damaged or of another kind.
    """
    source = Source.at(path)
    if source.suffix in TABLE_SUFFIXES and not source.starts_with(WORKBOOK_SIGNATURES):
        source.check_size(MAX_TEXT_BYTES)
    tables = open_tables(source, encoding, as_typed=as_typed)
    return [replace(table.top, rows=list(table.rows())) for table in tables]


def open_tables(source: Source, encoding: str | None, *, as_typed: bool) -> list[OpenTable]:
    """Find the tables of `read_tables`, reading only their first rows."""
    if source.suffix not in TABLE_SUFFIXES:
        raise InputError(f"{source.name}: cannot read {source.suffix} files; save it as CSV or xlsx")
    # The content decides, since web sites name their CSV exports .xls and people rename workbooks .csv.
    sheets: Iterable[tuple[str | None, Cells]]
    if source.starts_with(WORKBOOK_SIGNATURES):
        from mathkin.formats.workbook import open_sheets

        sheets = open_sheets(source, as_typed=as_typed).items()
    else:
        sheets = [(None, row_splitter(source, encoding))]
    tables = []
    for name, cells in sheets:
        if top := list(islice(_rows(cells), TOP_ROWS)):
            # A short table has now been read whole.
            rows = partial(iter, top) if len(top) < TOP_ROWS else partial(_rows, cells)
            tables.append(OpenTable(Table(source.name, name, top), rows))
    return tables


def tidy(cell: str) -> str:
    """Return a cell as a `Row` holds it."""
    return cell.replace("\r\n", "\n").strip()


def _rows(cells: Cells) -> Iterator[Row]:
    for number, untidy in cells():
        if any(row := list(map(tidy, untidy))):
            yield Row(number, row)
