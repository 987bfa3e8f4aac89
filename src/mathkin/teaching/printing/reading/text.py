"""One text in any markup, read as lines and tables.

Pictures and tables are set aside first, each as one private-use character. Words and formulas remain.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from mathkin.teaching.printing.content import (
    Blocks,
    Formula,
    Glyph,
    Grid,
    Inline,
    Line,
    Picture,
    Style,
    Table,
    Text,
)
from mathkin.teaching.printing.reading.bare import mark_bare_formulas
from mathkin.teaching.printing.reading.formulas import typeset
from mathkin.teaching.printing.reading.pictures import picture_of
from mathkin.teaching.printing.reading.prose import CLOSE, NEW_LINE, OPENS, Prose, simplified
from mathkin.teaching.printing.reading.tables import TABULAR, Span, table_of, tabular_cells
from mathkin.text.markup import length_without_pictures
from mathkin.text.markup.delimiters import BEGIN, END, mark_formulas
from mathkin.text.markup.html import BLOCKS, Element, element_to_latex, rewrite_html
from mathkin.text.markup.pictures import PICTURE, address_of
from mathkin.text.normal import MAX_CHARACTERS

_FIRST_STAND_IN = 0xF0000
_STAND_INS = r"\U000f0000-\U0010ffff"
_STAND_IN = re.compile(f"([{_STAND_INS}])")
_UNPRINTABLE = re.compile(rf"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff{_STAND_INS}]")
_LINE_END = re.compile(r"\r\n?|[\x0b\x0c\u2028\u2029]")
# Control characters, which `_UNPRINTABLE` has removed from the text.
_BREAK, _DISPLAY, _ITEM = "\x1a", "\x15", "\x16"
_MARKS = dict.fromkeys(map(ord, (CLOSE, _DISPLAY, *OPENS.values())))
_SOURCE_LINE_END = re.compile(r"\n[ \t\n]*")
_DISPLAY_OPENER = re.compile(r"(\\\[)|\\.")
_FORMULA = re.compile(f"{BEGIN}([^{END}]*){END}")
_TAG_STYLES: dict[str, Style] = {
    "b": "bold", "strong": "bold", "th": "bold", "i": "italic", "em": "italic", "var": "italic",
    "u": "underline", "ins": "underline", "s": "strike", "del": "strike", "strike": "strike",
    **{f"h{level}": "bold" for level in range(1, 7)},
}  # fmt: skip
_MAX_PICTURES = 200
_TALLEST_IN_A_LINE = 45  # points
_SOURCE: frozenset[Style] = frozenset({"source"})

FlawKind = Literal["formula", "picture", "drawing", "metafile", "long text"]


@dataclass(frozen=True, slots=True)
class Flaw:
    """Something that is shown as its source or its name."""

    kind: FlawKind
    source: str


def literal(text: str) -> str:
    """Return a text less the characters that a document cannot hold."""
    return _UNPRINTABLE.sub("", _LINE_END.sub("\n", text))


def read_text(text: str, files: Mapping[str, bytes], *, metafiles: bool = False) -> tuple[Blocks, list[Flaw]]:
    """Read a text whose pictures are in `files`. Only Word can show `metafiles`, which are WMF and EMF."""
    text = literal(text)
    if length_without_pictures(text) > MAX_CHARACTERS:
        return ((Text(text, _SOURCE),),), [Flaw("long text", text)]
    reader = _Reader(files, metafiles)
    return reader.read(text), reader.flaws


class _Reader:
    def __init__(self, files: Mapping[str, bytes], metafiles: bool) -> None:
        self.flaws: list[Flaw] = []
        self._files = files
        self._metafiles = metafiles
        self._count = 0
        # Each is taken out when it is used, so an entity that spells a stand-in cannot multiply it.
        self._aside: dict[str, Blocks] = {}
        self._spans: dict[str, list[Span]] = {}

    def read(self, text: str) -> Blocks:
        return self._blocks(rewrite_html(PICTURE.sub(self._picture, text), self._element))

    def _stand_in(self) -> str:
        self._count += 1
        return chr(_FIRST_STAND_IN + self._count)

    def _set_aside(self, blocks: Blocks) -> str:
        self._aside[stand_in := self._stand_in()] = blocks
        return stand_in

    def _picture(self, match: re.Match[str]) -> str:
        picture = picture_of(match, self._files) if self._count < _MAX_PICTURES else None
        if picture and (self._metafiles or picture.kind not in ("wmf", "emf")):
            return self._set_aside(((picture,),))
        address = address_of(match)
        name = "drawing" if address is None else "inlined" if address.startswith("data:") else address[:80]
        is_code = match.lastgroup in ("drawing", "tikz")
        self.flaws.append(Flaw("metafile" if picture else "drawing" if is_code else "picture", name))
        return self._set_aside(((Text(f"[picture: {literal(name)}]", _SOURCE),),))

    def _element(self, element: Element) -> str | None:
        name, content = element.name, "".join(element.children)
        if (plain := element_to_latex(element)) is None:
            return None
        style = "underline" if "underline" in element.attributes.get("style", "") else _TAG_STYLES.get(name)
        if name in BLOCKS or name in ("td", "th"):
            content = plain = content if name in ("pre", "td", "th") else _SOURCE_LINE_END.sub(" ", content)
        if style and content.strip():
            plain = OPENS[style] + plain + CLOSE
        if name in ("td", "th", "tr", "table"):
            return self._table_part(element, plain if name in ("td", "th") else content)
        if name in ("ol", "ul"):
            first, *items = plain.split(_ITEM)
            marks = (f"({number})" if name == "ol" else "•" for number in range(1, len(items) + 1))
            plain = first + "".join(
                f"{mark} {item.lstrip(_BREAK)}" for mark, item in zip(marks, items, strict=True)
            )
        return f"{_BREAK}{_ITEM * (name == 'li')}{plain}{_BREAK}" if name in BLOCKS else plain

    def _table_part(self, element: Element, content: str) -> str:
        """Set a cell, a row or a table aside. What is in a row or a table but in no cell goes before it."""
        inner = [self._spans.pop(mark) for mark in _STAND_IN.findall(content) if mark in self._spans]
        if element.name == "table":
            return content + self._set_aside(table_of(inner))
        if element.name == "tr":
            spans = [span for cell in inner for span in cell]
        else:
            rows, columns = (element.attributes.get(name, "") for name in ("rowspan", "colspan"))
            spans, content = [Span(self._blocks(content), _count(rows), _count(columns))], ""
        self._spans[stand_in := self._stand_in()] = spans
        return content + stand_in

    def _tabular(self, match: re.Match[str]) -> str:
        rows = tabular_cells(match["body"])
        return self._set_aside(
            table_of([[Span(self._blocks(text), 1, n) for text, n in row] for row in rows])
        )

    def _blocks(self, text: str) -> Blocks:
        blocks: list[Line | Table] = []
        line: list[Inline] = []
        for piece in (*self._pieces(text), NEW_LINE):
            if piece is NEW_LINE or isinstance(piece, Table) or _parts_from(line, piece):
                blocks += filter(None, [_joined(line)])
                line = []
            if isinstance(piece, Table):
                blocks.append(piece)
            elif piece is not NEW_LINE:
                line.append(piece)
        return tuple(blocks)

    def _pieces(self, text: str) -> Iterator[Inline | Table]:
        text = TABULAR.sub(
            self._tabular, _LINE_END.sub("\n", text).replace(_BREAK, "\n").replace(_ITEM, "• ")
        )
        text = _DISPLAY_OPENER.sub(lambda match: match[0] + _DISPLAY * bool(match[1]), text)
        prose = Prose()
        for is_formula, stretch in stretches(text):
            displayed = is_formula and stretch.startswith(_DISPLAY)
            yield from [NEW_LINE] * displayed
            for part in filter(None, _STAND_IN.split(stretch)):
                if _STAND_IN.match(part):
                    yield from self._restored(part)
                elif is_formula:
                    yield from self._formula(part.translate(_MARKS), prose.styles)
                else:
                    yield from prose.read(part.replace(_DISPLAY, ""))
            yield from [NEW_LINE] * displayed

    def _restored(self, stand_in: str) -> Iterator[Inline | Table]:
        loose = tuple(block for span in self._spans.pop(stand_in, ()) for block in span.blocks)
        for at, block in enumerate(self._aside.pop(stand_in, loose)):
            yield from [NEW_LINE] * bool(at or loose)
            yield from [block] if isinstance(block, Table) else block

    def _formula(self, latex: str, styles: frozenset[Style]) -> Iterator[Inline]:
        match row := typeset(latex):
            case None:
                self.flaws.append(Flaw("formula", latex))
                yield Text(" ".join(latex.split()), _SOURCE)
            case (Glyph(text, "number" | "text"),):
                yield Text(text, styles)  # TAL's files make a formula of every number.
            case (Grid(tight=True),):
                yield from (NEW_LINE, Formula(row), NEW_LINE)
            case (_, *_):
                yield Formula(row)


def stretches(text: str) -> Iterator[tuple[bool, str]]:
    """Cut a text into words and formulas, and tell which each is."""
    for at, stretch in enumerate(_FORMULA.split(mark_formulas(text))):
        parts = ["", stretch] if at % 2 else _FORMULA.split(mark_bare_formulas(simplified(stretch)))
        yield from ((bool(position % 2), part) for position, part in enumerate(parts) if part)


def _count(attribute: str) -> int:
    return int(attribute) if attribute.isdecimal() and len(attribute) < 3 else 1


def _parts_from(line: list[Inline], piece: Inline) -> bool:
    """Tell whether a piece starts a new line: figures go side by side, but not among words."""
    if _is_space(piece) or (last := next((p for p in reversed(line) if not _is_space(p)), None)) is None:
        return False
    return _is_figure(last) != _is_figure(piece)


def _is_space(piece: Inline) -> bool:
    return isinstance(piece, Text) and not piece.text.strip()


def _is_figure(piece: Inline) -> bool:
    return isinstance(piece, Picture) and piece.height > _TALLEST_IN_A_LINE


def _joined(pieces: list[Inline]) -> Line:
    """Join neighbouring words of one style, and trim the line."""
    line: list[Inline] = []
    for styles, group in groupby(pieces, key=lambda piece: piece.styles if isinstance(piece, Text) else None):
        run = list(group)
        line += run if styles is None else [Text("".join(p.text for p in run if isinstance(p, Text)), styles)]
    if line and isinstance(first := line[0], Text):
        line[0] = Text(first.text.lstrip(), first.styles)
    if line and isinstance(last := line[-1], Text):
        line[-1] = Text(last.text.rstrip(), last.styles)
    return tuple(piece for piece in line if not isinstance(piece, Text) or piece.text)
