"""LaTeX, typeset: math-core reads it, and its MathML is taken apart into `content`.

The converter is strict, and an element that is not known here fails the formula, so no part is ever dropped.
"""

import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring
from math_core import LatexError, LatexToMathML

from mathkin.teaching.printing.content import (
    Accent,
    Alignment,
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
from mathkin.teaching.printing.reading.repairs import repaired
from mathkin.text.formula import FormulaError
from mathkin.text.formula.reader import MAX_DEPTH, MAX_LENGTH
from mathkin.text.markup.commands import SYMBOLS

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|(?:re)?newcommand|providecommand)(?![A-Za-z])")
_NESTS = re.compile(r"\\([A-Za-z]+)|\\.|[{}]")
_BRACKETS = re.compile(
    r"""(?P<size>\\(?:[bB]igg?[lrm]?|middle)(?![A-Za-z])\ ?\.?)
      | (?P<opener>\\\{ | \\(?:ulcorner|l?l(?:[aA]ngle|ang|[bB]race|brack(?:et)?|ceil|corner|floor|group
                                            |moustache|paren(?:thesis)?|[vV]ert))(?![A-Za-z]))
      | \\(?:left|right)(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\?.)
      | \\(?:sqrt|x[a-z]+arrow)\s*\[ | \\\\\[(?=[-\d.]+[a-z]{2}\])
      | \\[A-Za-z]+ | \\. | (?P<character>[^\w\s{}])""",
    re.VERBOSE | re.DOTALL,
)
_MAX_NESTING, _MAX_CELLS = 250, 1000
_GRID_DEPTH = 8  # Typst can nest only a few grids.
_WIDEST_GAP = 12.0
_INVISIBLE = dict.fromkeys(map(ord, "\u2061\u2062\u2063\u2064\ufe00\ufe01\ufe0e"))
_OPENING, _CLOSING = "([{⌊⌈⟨|‖", ")]}⌋⌉⟩|‖"
_WIDTH = re.compile(r"(\d+(?:\.\d+)?)(r?em)")
_ACCENTS = {
    "˙": "\u0307", "¨": "\u0308", "→": "\u20d7", "\u20d7": "\u20d7", "⇀": "\u20d7", "←": "\u20d6",
    "↔": "\u20e1", "^": "\u0302", "ˆ": "\u0302", "\u0302": "\u0302", "~": "\u0303", "˜": "\u0303",
    "\u0303": "\u0303", "⋅": "\u0307", "·": "\u0307", "∙": "\u0307", ".": "\u0307", "\u0307": "\u0307",
}  # fmt: skip


def typeset(latex: str) -> Row | None:
    """Return a formula's layout, or None where any part of it cannot be read."""
    return _typeset(latex) if len(latex) <= MAX_LENGTH else None


@lru_cache(maxsize=8192)
def _typeset(latex: str) -> Row | None:
    latex = repaired(latex, _is_known)
    # The converter recurses without a limit of its own, and a macro could make a short formula deep.
    if _DEFINITION.search(latex) or _nesting(latex) > _MAX_NESTING:
        return None
    try:
        mathml = _CONVERTER.convert_with_local_state(_BRACKETS.sub(_alone, latex), displaystyle=True)
        return _row(fromstring(mathml.replace("&ApplyFunction;", "\u2061")), 0)
    except (LatexError, ParseError, FormulaError):
        return None


def _alone(match: re.Match[str]) -> str:
    """Put an opening bracket in a group of its own: each one left open doubles the converter's time."""
    if match["opener"] or (match["character"] and unicodedata.category(match[0]) == "Ps"):
        return "{" + match[0] + "{}}"  # It would undo a group of one.
    return "" if match["size"] else match[0]


def _nesting(latex: str) -> int:
    """Return a bound on a formula's depth: that of its braces, and one for each command but a symbol."""
    braces = deepest = others = 0
    for match in _NESTS.finditer(latex):
        braces = max(braces + (match[0] == "{") - (match[0] == "}"), 0)
        deepest = max(deepest, braces)
        others += bool(match[1]) and not SYMBOLS.get(match[1])
    return deepest + others


@lru_cache(maxsize=4096)
def _is_known(command: str) -> bool:
    try:
        _CONVERTER.convert_with_local_state(f"\\{command}", displaystyle=True)
    except LatexError as error:
        return "Unknown command" not in str(error)
    return True


def _row(element: Element, depth: int) -> Row:
    """Read the children of an element, one after another."""
    row: list[Math] = []
    for node in (node for child in element for node in _nodes(child, depth + 1)):
        match row[-1:], node:
            case [Glyph(before, "number" | "text" as kind)], Glyph(text) if node.kind == kind:
                row[-1] = Glyph(before + text, kind)
            case [Gap(before)], Gap(ems):
                row[-1] = Gap(min(before + ems, _WIDEST_GAP))
            case [Glyph(before, "sign")], Glyph("+" | "−" | "±" | "∓" as sign) if before in "([{⌊⌈⟨":
                row.append(Glyph(sign, "sign"))
            case [Gap(ems)], Glyph("(") if ems < 0.2:
                row[-1] = node  # after a function's name
            case _:
                row.append(node)
    return tuple(row)


def _nodes(element: Element, depth: int) -> Row:
    if depth > MAX_DEPTH:
        raise FormulaError("nested too deeply")
    match element.tag:
        case "mi" | "mn" | "mo" | "mtext":
            return _leaf(element)
        case "mspace":
            return _gap(element.get("width", ""))
        case "mrow" | "mpadded" | "mstyle":
            return _fenced(element, depth) or _row(element, depth)
        case "msqrt":
            return (Radical(_row(element, depth), ()),)
        case "mphantom":
            return (Marked(_row(element, depth), "hide"),)
        case "menclose":
            return (Marked(_row(element, depth), "box" if element.get("notation") == "box" else "cancel"),)
        case "mtable":
            return _grid(element, depth)
    match element.tag, [_nodes(child, depth + 1) for child in element]:
        case "mfrac", [top, bottom]:
            return (Stack(top, bottom, bar=element.get("linethickness") != "0"),)
        case "mroot", [body, index]:
            return (Radical(body, index),)
        case "msup", [base, (Glyph("∘" | "°"),)]:
            return (*base, Glyph("°", "name"))
        case "msup", [base, (Glyph("′" | "″" | "‴" as primes),)]:
            return (*base, Glyph(primes, "name"))
        case "mover", [base, above]:
            return (_over(base, above),)
        case "munder", [base, below]:
            return (_under(base, below),)
        case "msup", [base, above]:
            return (Scripts(base, (), above, limits=False),)
        case "msub", [base, below]:
            return (Scripts(base, below, (), limits=False),)
        case "msubsup" | "munderover", [base, below, above]:
            return (Scripts(base, below, above, limits=element.tag == "munderover"),)
    raise FormulaError(f"{element.tag} cannot be printed")


def _leaf(element: Element) -> Row:
    text = "".join(element.itertext()).translate(_INVISIBLE)
    if not text:
        return _gap(element.get("lspace", "")) if element.text == "\u2061" else ()
    if element.tag == "mtext" or (text >= "\u2e80" and text < "\U0001d400"):
        return (Glyph(text.replace(" ", "\xa0"), "text"),) if text.strip() else (Gap(len(text) / 3),)
    if element.tag == "mn" or text == ".":
        return (Glyph(text, "number"),)
    if element.tag == "mo":
        tight = element.get("lspace") == element.get("rspace") == "0" or text in _OPENING + _CLOSING
        return (Glyph(text, "sign" if tight else "operator"),)
    italic = len(text) == 1 and text.isalpha() and element.get("mathvariant") != "normal"
    return (Glyph(text, "variable" if italic else "name"),)


def _gap(width: str) -> Row:
    match = _WIDTH.fullmatch(width)
    return (Gap(min(float(match[1]), _WIDEST_GAP)),) if match and float(match[1]) else ()


def _fenced(element: Element, depth: int) -> Row:
    r"""Read a row that `\left` and `\right` made, or return nothing for any other."""
    ends = [child for child in (*element[:1], *element[1:][-1:]) if child.tag == "mo"]
    if len(ends) < 2 or any(end.get("stretchy") == "false" for end in ends):
        return ()
    opening, closing = ((end.text or "").translate(_INVISIBLE) for end in ends)
    if opening not in _OPENING + "]" or closing not in _CLOSING + "[" or not opening + closing:
        return ()
    inner = Element("mrow")
    inner.extend(element[1:-1])
    return (Fenced(opening, _row(inner, depth), closing),)


def _over(base: Row, above: Row) -> Math:
    match above:
        case (Glyph("\u0332" | "\u0305" | "\u0304" | "¯" | "‾" | "―" | "−"),):
            return Marked(base, "overline")
        case (Glyph("⏞"),):
            return Marked(base, "overbrace")
        case (Glyph("⌢" | "⌒" | "⏜"),):
            return Marked(base, "arc")
        case (Glyph(mark),) if mark in _ACCENTS:
            return Accent(base, _ACCENTS[mark])
    return Scripts(base, (), above, limits=True)


def _under(base: Row, below: Row) -> Math:
    match below:
        case (Glyph("\u0332" | "_"),):
            return Marked(base, "underline")
        case (Glyph("⏟"),):
            return Marked(base, "underbrace")
    return Scripts(base, below, (), limits=True)


def _grid(table: Element, depth: int) -> Row:
    rows = [[_row(cell, depth + _GRID_DEPTH) for cell in row] for row in table]
    styles = [[cell.get("style", "") for cell in row] for row in table]
    if not any(map(any, rows)):
        return ()
    columns = max(styles, key=len)
    if len(rows) * len(columns) > _MAX_CELLS:
        raise FormulaError("too many cells")
    columns = [columns[0] + table.get("style", ""), *columns[1:]]
    row_rules = {at for at, row in enumerate(styles) if "border-top" in "".join(row)}
    if "border-top" in table.get("style", ""):
        row_rules.add(0)
    while not any(rows[-1]):
        rows.pop()
    column_rules = {at + 1 for at, style in enumerate(columns) if "border-right" in style}
    column_rules |= {at for at, style in enumerate(columns) if "border-left" in style}
    grid = Grid(
        rows=tuple((*row, *[()] * (len(columns) - len(row))) for row in rows),
        alignments=tuple(map(_alignment, columns)),
        row_rules=frozenset(min(at, len(rows)) for at in row_rules),
        column_rules=frozenset(column_rules),
        tight=any("padding-left: 0;" in style for style in columns),
    )
    return (grid,)


def _alignment(style: str) -> Alignment:
    return "left" if "align: left" in style else "right" if "align: right" in style else "center"
