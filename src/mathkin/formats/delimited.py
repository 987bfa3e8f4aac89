"""CSV and TSV text, whatever its separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, dropwhile, islice

from mathkin.errors import InputError
from mathkin.formats.columns import known_fields
from mathkin.formats.record_lines import RecordLines
from mathkin.formats.source import Source

MAX_CELL = 2**24
"""The most characters in one cell: room for a stem with pictures inlined."""

Cells = Callable[[], Iterator[tuple[int, list[str]]]]
"""Yields the number and the cells of each row of a table, from the first, each time that it is called."""

_ONE_COLUMN = "\0"  # Never in decoded text, so the reader still undoes quoting but splits nothing.
_SEPARATORS = (_ONE_COLUMN, "\t", ";", ",", "|", "，")
_EXCEL_HINT = re.compile(r"sep=([^\r\n\"])(?=[\r\n])", re.IGNORECASE)
_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 2**17


def row_splitter(source: Source, encoding: str | None) -> Cells:
    """Find the separator, and return what splits the rows by it. A row has the number of its first line."""
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    sample = source.start(encoding)[:_SAMPLE_CHARACTERS]
    if hint := _EXCEL_HINT.match(sample):
        return partial(_split_rows, source, encoding, hint[1], after=1)
    return partial(_split_rows, source, encoding, _separator(sample, source.suffix), after=0)


def _split_rows(
    source: Source, encoding: str | None, separator: str, after: int
) -> Iterator[tuple[int, list[str]]]:
    lines = RecordLines(chain(["\n"] * after, islice(source.lines(encoding), after, None)), source.name)
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            yield lines.first, cells
            lines.end_record()
    except csv.Error as error:
        raise InputError(
            f"{source.name}, line {lines.first}: a cell is badly quoted or over {MAX_CELL:,} characters; "
            'a cell that opens with " must close with it, and any " inside is doubled'
        ) from error


def _separator(sample: str, suffix: str) -> str:
    """Choose the separator that reveals a header or, failing that, the most regular table.

    `csv.Sniffer` will not do: it splits a column of sentences at their commas, or at a frequent letter.
    """
    tables = {separator: _first_rows(sample, separator) for separator in _SEPARATORS}
    headers = {
        separator: max(
            ((len(fields), len(row)) for row in rows if (fields := known_fields(row))), default=(0, 0)
        )
        for separator, rows in tables.items()
    }
    by_header = max(headers, key=headers.__getitem__)
    if headers[by_header] > (0, 0):
        return by_header
    # Bars and Chinese commas are too common in exercises to count without a header to vouch for them.
    candidates = (_ONE_COLUMN, "\t") if suffix in (".tsv", ".txt") else (_ONE_COLUMN, "\t", ";", ",")
    return max(candidates, key=lambda separator: _regular_rows(tables[separator], separator, sample))


def _first_rows(sample: str, separator: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    return list(islice((row for row in rows if "".join(row).strip()), _SAMPLE_ROWS))


def _regular_rows(rows: list[list[str]], separator: str, sample: str) -> int:
    """Count the rows of the commonest width, or return 0 if the separator is only punctuation in prose."""
    body = list(dropwhile(lambda row: len(row) == 1, rows))
    split = [row for row in body if len(row) > 1]
    if not split or 2 * len(split) < len(rows):
        return 0
    widths = Counter(map(len, body))
    mostly_spaced = 2 * sample.count(f"{separator} ") > sample.count(separator)
    return 0 if len(widths) > 1 and mostly_spaced else max(widths.values())
