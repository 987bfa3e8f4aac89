"""Formulas in Typst's notation. Each of their characters is a digit, an escape or inside a string."""

import re
from typing import assert_never

from mathkin.teaching.printing.content import (
    Accent,
    Fenced,
    Gap,
    Glyph,
    Grid,
    Marked,
    Math,
    Radical,
    Row,
    Scripts,
    Stack,
)

_NOT_IN_STRING = re.compile(r'["\\\x00-\x1f]')
_DIGITS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_MARKS = {"arc": "overparen", "box": "boxed", "hide": "std.hide"}


def quoted(text: str) -> str:
    """Write a string literal, whose content Typst takes as it is."""
    return f'"{_NOT_IN_STRING.sub(lambda match: _escaped(match[0]), text)}"'


def formula_typst(row: Row) -> str:
    """Write a formula for a line of text, with its fractions at full size, as school books have them."""
    parts = (node if isinstance(node, Glyph | Gap) else (node,) for node in row)
    return (
        f"${''.join(f'display({_row(part)})' if isinstance(part, tuple) else _node(part) for part in parts)}$"
    )


def _escaped(text: str) -> str:
    return "".join(f"\\u{{{ord(character):x}}}" for character in text)


def _row(row: Row) -> str:
    return "".join(map(_node, row)) or '""'


def _node(node: Math) -> str:
    match node:
        case Glyph():
            return _glyph(node)
        case Gap(ems):
            return f"#h({ems:.2f}em);"
        case Stack(top, bottom, bar):
            return f"{'frac' if bar else 'atop'}({_row(top)},{_row(bottom)})"
        case Radical(body, index):
            return f"root({_row(index)},{_row(body)})" if index else f"sqrt({_row(body)})"
        case Scripts(base, below, above, limits):
            scripts = "".join(f",{side}:{_row(row)}" for side, row in (("b", below), ("t", above)) if row)
            return f"attach({'limits' if limits else 'scripts'}({_row(base)}){scripts})"
        case Accent(base, mark):
            return f"accent({_row(base)},#{quoted(mark)})"
        case Marked(body, mark):
            return f"{_MARKS.get(mark, mark)}({_row(body)})"
        case Fenced(opening, body, closing):
            left, right = (_escaped(end) or '""' for end in (opening, closing))
            return f'lr(class("opening",{left}){_row(body)}class("closing",{right}))'
        case Grid():
            return _grid(node)
    assert_never(node)


def _glyph(glyph: Glyph) -> str:
    match glyph:
        case Glyph(text, "number") if _DIGITS.fullmatch(text):
            return text
        case Glyph(text, "number" | "text"):
            return quoted(text)
        case Glyph(text, "name"):
            return f'class("normal",upright({_escaped(text)}))'
        case Glyph(text, "sign") if text not in "()[]{}":
            return f'class("normal",{_escaped(text)})'
    return _escaped(glyph.text)


def _grid(grid: Grid) -> str:
    cells = ",".join(f"$display({_row(cell)})$" for row in grid.rows for cell in row)
    rules = [f"grid.hline(y:{at})," for at in sorted(grid.row_rules)]
    rules += [f"grid.vline(x:{at})," for at in sorted(grid.column_rules)]
    return f"#cells(({','.join(grid.alignments)},),{str(grid.tight).lower()},{''.join(rules)}{cells});"
