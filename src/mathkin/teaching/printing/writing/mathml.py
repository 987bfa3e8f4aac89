"""Formulas as MathML Core, which current browsers draw without a script."""

from html import escape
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
from mathkin.teaching.printing.measures import row_width

_UNBROKEN_WIDTH = 12
_LEAVES = {
    "variable": "<mi>{}</mi>",
    "number": "<mn>{}</mn>",
    "operator": '<mo stretchy="false" form="infix">{}</mo>',
    "sign": '<mo stretchy="false" lspace="0" rspace="0">{}</mo>',
    "name": '<mi mathvariant="normal">{}</mi>',
    "text": "<mtext>{}</mtext>",
}
_MARKED = {
    "overbrace": '<mover>{}<mo stretchy="true">⏞</mo></mover>',
    "underbrace": '<munder>{}<mo stretchy="true">⏟</mo></munder>',
    "arc": '<mover accent="true">{}<mo stretchy="true">⏜</mo></mover>',
    "hide": "<mphantom>{}</mphantom>",
}
# Browsers place a spacing mark better than a combining one.
_SPACING_MARKS = {
    "\u0307": "•", "\u0308": "¨", "\u20d7": "→", "\u20d6": "←", "\u20e1": "↔", "\u0302": "ˆ", "\u0303": "˜",
}  # fmt: skip


def formula_mathml(row: Row) -> list[str]:
    """Write a formula. A long one is cut after operators, since browsers do not break a line inside it."""
    parts: list[list[Math]] = [[]]
    for node in row:
        parts[-1].append(node)
        if isinstance(node, Glyph) and node.kind == "operator":
            parts.append([])
    rows = map(tuple, filter(None, parts)) if row_width(row) > _UNBROKEN_WIDTH else [row]
    return [f'<math displaystyle="true">{"".join(map(_node, part))}</math>' for part in rows]


def _row(row: Row) -> str:
    return _node(row[0]) if len(row) == 1 else f"<mrow>{''.join(map(_node, row))}</mrow>"


def _node(node: Math) -> str:
    match node:
        case Glyph(text, kind):
            return _LEAVES[kind].format(escape(text))
        case Gap(ems):
            return f'<mspace width="{ems:.2f}em"></mspace>'
        case Stack(top, bottom, bar):
            opening = "<mfrac>" if bar else '<mfrac linethickness="0">'
            return f"{opening}{_row(top)}{_row(bottom)}</mfrac>"
        case Radical(body, index):
            return f"<mroot>{_row(body)}{_row(index)}</mroot>" if index else f"<msqrt>{_row(body)}</msqrt>"
        case Scripts(base, below, above, limits):
            tags = ("munder", "mover", "munderover") if limits else ("msub", "msup", "msubsup")
            tag = tags[2 if below and above else 1 if above else 0]
            return (
                f"<{tag}>{_row(base)}{''.join(map(_row, filter(None, (below, above)))) or _row(())}</{tag}>"
            )
        case Accent(base, mark):
            shown = _SPACING_MARKS[mark]
            if shown == "•":
                return f'<mover>{_row(base)}<mtext class="mk-dot">{shown}</mtext></mover>'
            return f'<mover>{_row(base)}<mo stretchy="true">{shown}</mo></mover>'
        case Marked(body, mark):
            return _MARKED.get(mark, f'<mrow class="mk-{mark}">{{}}</mrow>').format(_row(body))
        case Fenced(opening, body, closing):
            ends = [
                f'<mo stretchy="true" lspace="0" rspace="0">{escape(end)}</mo>' * len(end)
                for end in (opening, closing)
            ]
            return f"<mrow>{ends[0]}{_row(body)}{ends[1]}</mrow>"
        case Grid():
            return _grid(node)
    assert_never(node)


def _grid(grid: Grid) -> str:
    rows = []
    for at, row in enumerate(grid.rows):
        cells = []
        for column, cell in enumerate(row):
            rules = {
                "above": at in grid.row_rules,
                "below": at + 1 == len(grid.rows) and at + 1 in grid.row_rules,
                "before": column in grid.column_rules,
                "after": column + 1 == len(row) and column + 1 in grid.column_rules,
            }
            names = [grid.alignments[column], *(name for name, drawn in rules.items() if drawn)]
            cells.append(f'<mtd class="{" ".join(f"mk-{name}" for name in names)}">{_row(cell)}</mtd>')
        rows.append(f"<mtr>{''.join(cells)}</mtr>")
    opening = (
        '<mtable class="mk-tight" displaystyle="true">' if grid.tight else '<mtable displaystyle="true">'
    )
    return f"{opening}{''.join(rows)}</mtable>"
