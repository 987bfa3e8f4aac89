"""Tables: the cells of LaTeX's `tabular`, and the place of each cell where some span several."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mathkin.teaching.printing.content import Blocks, Cell, Table
from mathkin.teaching.printing.reading.repairs import GROUP

TABULAR = re.compile(
    rf"\\begin\{{(tabular|longtable)\}}(?:\[\w?\])?\s*{GROUP}(?P<body>(?:(?!\\(?:begin|end)\{{\1\}}).)*+)\\end\{{\1\}}",
    re.DOTALL,
)
_MAX_COLUMNS = 63  # Word's limit
_MAX_CELLS = 5000
_RULE = re.compile(r"\\(?:hline|toprule|midrule|bottomrule|endhead|cline\{[^{}]*\})")
_PART = re.compile(
    rf"\\begin\{{(\w+)\}}.{{0,1000}}?\\end\{{\1\}}|{GROUP}|(?P<row>\\\\(?:\[[^\[\]]{{1,9}}\])?)|\\.|.",
    re.DOTALL,
)
_SPANNING = re.compile(rf"\s*\\multicolumn\{{(\d\d?)\}}{GROUP}({GROUP})\s*")
_MULTIROW = re.compile(r"\\multirow\{[^{}]*\}\{[^{}]*\}")


class Span(NamedTuple):
    """A cell as its source gives it."""

    blocks: Blocks
    rows: int = 1
    columns: int = 1


def tabular_cells(body: str) -> list[list[tuple[str, int]]]:
    """Cut the body of a `tabular` into rows of cells, each with the number of columns that it spans."""
    rows: list[list[list[str]]] = [[[]]]
    for part in _PART.finditer(_MULTIROW.sub(r"\\text", _RULE.sub("", body))):
        if part["row"]:
            rows.append([[]])
        elif part[0] == "&":
            rows[-1].append([])
        else:
            rows[-1][-1].append(part[0])
    texts = [["".join(cell).replace("\n", " ") for cell in row] for row in rows]
    return [list(map(_spanning, row)) for row in texts if len(row) > 1 or row[0].strip()]


def _spanning(cell: str) -> tuple[str, int]:
    match = _SPANNING.fullmatch(cell)
    return (match[2][1:-1], int(match[1])) if match else (cell, 1)


def table_of(rows: Sequence[Sequence[Span]]) -> Blocks:
    """Place the cells of a table. One that is too large or too deep gives its cells one after another."""
    rows = [row for row in rows if row]
    spans = [span for row in rows for span in row]
    cells: list[Cell] = []
    taken: set[tuple[int, int]] = set()
    for at, row in enumerate(rows):
        column = 0
        for span in row:
            while (at, column) in taken:
                column += 1
            width = 1
            while width < span.columns and (at, column + width) not in taken:
                width += 1
            if column + width > min(_MAX_COLUMNS, _MAX_CELLS / len(rows)):
                return _flattened(spans)
            height = min(max(span.rows, 1), len(rows) - at)
            cells.append(Cell(span.blocks, at, column, height, width))
            taken.update((at + down, column + along) for down in range(height) for along in range(width))
    if not cells or any(_depth(span.blocks) > 1 for span in spans):
        return _flattened(spans)
    columns = max(column for _, column in taken) + 1
    cells += [
        Cell((), at, column)
        for at in range(len(rows))
        for column in range(columns)
        if (at, column) not in taken
    ]
    return (Table(tuple(sorted(cells, key=lambda cell: (cell.row, cell.column))), len(rows), columns),)


def _flattened(spans: Sequence[Span]) -> Blocks:
    return tuple(block for span in spans for block in span.blocks)


def _depth(blocks: Blocks) -> int:
    tables = (block for block in blocks if isinstance(block, Table))
    return max((1 + _depth(cell.blocks) for table in tables for cell in table.cells), default=0)
