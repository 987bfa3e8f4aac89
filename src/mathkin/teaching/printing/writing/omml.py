"""Formulas as Office Math, which Word's equation editor opens."""

from typing import assert_never
from xml.sax.saxutils import escape, quoteattr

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

_FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
_WORDS = "<m:rPr><m:nor/></m:rPr>"
_LITERAL = '<m:rPr><m:lit/><m:sty m:val="p"/></m:rPr>'
_KINDS = {"variable": "", "number": "", "text": _WORDS}
_PLAIN_OPERATORS = frozenset("+−±×÷⋅=≠<>≤≥≈")
_STRUCK = dict.fromkeys(("hideTop", "hideBot", "hideLeft", "hideRight", "strikeBLTR"), "1")
_MARKS: dict[str, tuple[str, dict[str, str]]] = {
    "overline": ("bar", {"pos": "top"}),
    "underline": ("bar", {"pos": "bot"}),
    "overbrace": ("groupChr", {"chr": "⏞", "pos": "top", "vertJc": "bot"}),
    "underbrace": ("groupChr", {"chr": "⏟", "pos": "bot", "vertJc": "top"}),
    "box": ("borderBox", {}),
    "cancel": ("borderBox", _STRUCK),
    "hide": ("phant", {"show": "0"}),
}


def formula_omml(row: Row) -> str:
    """Write a formula for a line of text."""
    return f"<m:oMath>{_row(row)}</m:oMath>"


def _row(row: Row) -> str:
    parts = []
    for at, node in enumerate(row):
        # LibreOffice prints ¿ for a lone bracket or an operator that lacks an operand, unless it is literal.
        if isinstance(node, Glyph) and node.text in _PLAIN_OPERATORS and _has_operands(row, at):
            parts.append(_run(node.text, ""))
        else:
            parts.append(_node(node))
    # Word draws a dotted box in a place that is empty.
    return "".join(parts) or _run("\u200b", _WORDS)


def _has_operands(row: Row, at: int) -> bool:
    return 0 < at < len(row) - 1 and not any(
        isinstance(node, Glyph) and node.text in _PLAIN_OPERATORS for node in (row[at - 1], row[at + 1])
    )


def _run(text: str, properties: str) -> str:
    font = "" if properties == _WORDS else _FONT
    return f'<m:r>{properties}{font}<m:t xml:space="preserve">{escape(text)}</m:t></m:r>'


def _object(name: str, properties: dict[str, str] | None = None, **places: Row) -> str:
    settings = "".join(f"<m:{key} m:val={quoteattr(value)}/>" for key, value in (properties or {}).items())
    children = "".join(f"<m:{place}>{_row(row)}</m:{place}>" for place, row in places.items())
    return f"<m:{name}><m:{name}Pr>{settings}</m:{name}Pr>{children}</m:{name}>"


def _node(node: Math) -> str:
    match node:
        case Glyph("{" | "}" as brace):
            return _run(
                brace, ""
            )  # LibreOffice escapes a brace itself, and would show a literal one escaped.
        case Glyph(text, kind):
            return _run(text, _KINDS.get(kind, _LITERAL))
        case Gap(ems):
            return _run("\xa0" * round(4 * ems) if ems > 0.2 else "\u2009", _WORDS)
        case Stack(top, bottom, bar):
            return _object("f", {} if bar else {"type": "noBar"}, num=top, den=bottom)
        case Radical(body, index):
            return _object("rad", {} if index else {"degHide": "1"}, deg=index, e=body)
        case Scripts():
            return _scripts(node)
        case Accent(base, mark):
            return _object("acc", {"chr": mark}, e=base)
        case Marked(body, "arc"):
            return _object("limUpp", e=body, lim=(Glyph("⌒", "name"),))
        case Marked(body, mark):
            return _object(*_MARKS[mark], e=body)
        case Fenced(opening, body, closing):
            return _object("d", {"begChr": opening, "endChr": closing}, e=body)
        case Grid():
            return _grid(node)
    assert_never(node)


def _scripts(node: Scripts) -> str:
    base, below, above = node.base, node.below, node.above
    if node.limits and below and above:
        return _object("limUpp", e=(Scripts(base, below, (), limits=True),), lim=above)
    if node.limits:
        return _object("limUpp" if above else "limLow", e=base, lim=above or below)
    if below and above:
        return _object("sSubSup", e=base, sub=below, sup=above)
    return _object("sSup", e=base, sup=above) if above else _object("sSub", e=base, sub=below)


def _grid(grid: Grid) -> str:
    columns = "".join(
        f'<m:mc><m:mcPr><m:count m:val="1"/><m:mcJc m:val="{alignment}"/></m:mcPr></m:mc>'
        for alignment in grid.alignments
    )
    gap = '<m:cGpRule m:val="3"/><m:cGp m:val="40"/>' if grid.tight else ""
    # Office Math draws no rules, and a column sum needs its line.
    rule = ((Glyph("—", "text"),),) * len(grid.alignments)
    ruled = (
        line for at, row in enumerate(grid.rows) for line in [rule] * (at in grid.row_rules - {0}) + [row]
    )
    rows = "".join(f"<m:mr>{''.join(f'<m:e>{_row(cell)}</m:e>' for cell in row)}</m:mr>" for row in ruled)
    return f'<m:m><m:mPr><m:plcHide m:val="1"/>{gap}<m:mcs>{columns}</m:mcs></m:mPr>{rows}</m:m>'
