"""About how wide content is, in ems. The three formats share these, and so lay a sheet out alike."""

import re
from typing import assert_never

from mathkin.teaching.printing.content import (
    Accent,
    Blank,
    Blocks,
    Fenced,
    Formula,
    Gap,
    Glyph,
    Grid,
    Inline,
    Marked,
    Math,
    Picture,
    Radical,
    Row,
    Scripts,
    Stack,
    Table,
    Text,
)

FONT_SIZE = 11
"""In points."""
BLANK_WIDTH = 4
QUESTION_WIDTH = 41
"""What is left of an A4 page by the margins and the question's number."""

_LONG_WORD = re.compile("[0-9A-Za-z.]{3,}")


def blocks_width(blocks: Blocks) -> float:
    """Return the width of the longest line."""
    return max(
        (sum(column_widths(b)) if isinstance(b, Table) else sum(map(_inline_width, b)) for b in blocks),
        default=0,
    )


def least_width(blocks: Blocks) -> float:
    """Return the width of the widest thing that a line break cannot part."""
    widths = [0.0]
    for block in blocks:
        if isinstance(block, Table):
            first_row = (cell for cell in block.cells if not cell.row)
            widths.append(sum(least_width(cell.blocks) + 0.6 for cell in first_row))
            continue
        for piece in block:
            if isinstance(piece, Formula):
                widths += map(_math_width, piece.row)
            elif isinstance(piece, Text):
                widths += map(_text_width, _LONG_WORD.findall(piece.text))
    return max(widths)


def column_widths(table: Table) -> list[float]:
    """Return the width of each column, shrinking the widest where the table would not fit a page."""
    widths = [2.5] * table.columns
    for cell in table.cells:
        share = (blocks_width(cell.blocks) + 1.5) / cell.columns
        for column in range(cell.column, cell.column + cell.columns):
            widths[column] = max(widths[column], share)
    left = float(QUESTION_WIDTH)
    for done, column in enumerate(sorted(range(table.columns), key=widths.__getitem__)):
        widths[column] = min(widths[column], left / (table.columns - done))
        left -= widths[column]
    return widths


def row_width(row: Row) -> float:
    """Return the width of a formula."""
    return sum(map(_math_width, row))


def _text_width(text: str) -> float:
    return sum(1 if character >= "\u2e80" else 0.55 for character in text)


def _inline_width(piece: Inline) -> float:
    match piece:
        case Text(text):
            return _text_width(text)
        case Formula(row):
            return row_width(row)
        case Picture(width=width):
            return width / FONT_SIZE
        case Blank():
            return BLANK_WIDTH
    assert_never(piece)


def _math_width(node: Math) -> float:
    match node:
        case Glyph(text, kind):
            return 1.35 if kind == "operator" else _text_width(text)
        case Gap(ems):
            return ems
        case Stack(top, bottom):
            return max(row_width(top), row_width(bottom)) + 0.4
        case Radical(body) | Fenced(body=body):
            return row_width(body) + 1.2
        case Scripts(base, below, above):
            return row_width(base) + 0.7 * max(row_width(below), row_width(above))
        case Accent(body) | Marked(body):
            return row_width(body)
        case Grid(rows):
            return sum(max(map(row_width, column)) + 0.8 for column in zip(*rows, strict=True))
    assert_never(node)
