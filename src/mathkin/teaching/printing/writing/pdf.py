"""Sheets as PDF: calls of the functions in `sheet.typ`, in which a user's text is only ever a string."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import groupby, islice
from typing import assert_never

import typst

from mathkin.errors import InputError
from mathkin.teaching.printing.content import Blank, Blocks, Formula, Grid, Inline, Line, Picture, Table, Text
from mathkin.teaching.printing.layout import Item, Section
from mathkin.teaching.printing.measures import QUESTION_WIDTH, blocks_width, column_widths, least_width
from mathkin.teaching.printing.sheet import Paper, Printed
from mathkin.teaching.printing.writing.pdf_parts import Handout, in_parts
from mathkin.teaching.printing.writing.typesetter import (
    UNDRAWN,
    UNDRAWN_NOTE,
    as_png,
    compiled,
    without_glyphs,
)
from mathkin.teaching.printing.writing.typst_math import formula_typst, quoted
from mathkin.text.language import HAN

_TEMPLATE = files(__package__).joinpath("sheet.typ").read_text(encoding="utf-8")
_PAPERS = {"a4": "a4", "letter": "us-letter"}
_STYLES = {
    "source": "source", "bold": "bold-text", "italic": "emph", "underline": "underline", "strike": "strike",
    "super": "super", "sub": "sub",
}  # fmt: skip
_CHARACTER = re.compile(r"\\u\{([0-9a-f]{3,6})\}|[^\x00-\xff]")
_UNSEEN = ("Zs", "Cf")
_MOST_REPORTED = 20
_HAN = re.compile(f"[{HAN}]")
_GAP = "h(0.2em,weak:true)"
_LONGEST_UNBROKEN = 12  # lines


def pdf_document(sections: Sequence[Section], paper: Paper) -> Printed:
    """Typeset sheets. A character that no font has is reported."""
    writer = _Writer()
    setup = f"#show: setup.with({quoted(_PAPERS[paper])},{quoted(sections[0].title)})\n"
    handouts: list[Handout] = []
    for is_key, group in groupby(sections, key=lambda section: section.is_key):
        each = [Handout(section.student, writer.section(section)) for section in group]
        handouts += [Handout("", [piece for one in each for piece in one.pieces])] if is_key else each
    found = (match for one in handouts for piece in one.pieces for match in _CHARACTER.finditer(piece))
    used = {chr(int(match[1], 16)) if match[1] else match[0] for match in found}
    visible = sorted(character for character in used if unicodedata.category(character) not in _UNSEEN)
    if missing := list(islice(without_glyphs(visible), _MOST_REPORTED)):
        names = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing)
        writer.notes.append(f"No font here has these characters, which are printed as boxes: {names}")
    try:
        data = in_parts(handouts, lambda source: compiled(_TEMPLATE + setup + source, writer.files, "pdf"))
    except typst.TypstError as error:
        raise InputError(f"The PDF cannot be typeset ({error.message}). Try Word or HTML.") from error
    return Printed(data, writer.notes)


class _Writer:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self.files: dict[str, bytes] = {}
        self._names: dict[bytes, str] = {}

    def section(self, section: Section) -> list[str]:
        fields = "".join(f"({quoted(label)},{quoted(value)})," for label, value in section.fields)
        instructions = self._blocks(section.instructions)
        heading = f"{quoted(section.title)},{quoted(section.student)},({fields}),{instructions}"
        indent = 1.1 + 0.55 * max(len(str(len(section.items))), 2)
        items = [self._item(item, indent, section.is_key) for item in section.items]
        items[0] = f"#heading-of({heading})\n{items[0]}"
        return [f'#written-in("{section.language}")[{item}]' for item in items]

    def _item(self, item: Item, indent: float, is_key: bool) -> str:
        first, rest = self._split(item.body)
        if item.options:
            choices = (f'("{letter}.",{",".join(self._split(text))})' for letter, text in item.options)
            rest += f"+options({item.columns},{','.join(choices)})"
        lines = (
            sum(map(_lines, item.body))
            + sum(_lines(b) for _, text in item.options for b in text) / item.columns
        )
        breakable = str(is_key or lines > _LONGEST_UNBROKEN).lower()
        return f'#item("{item.number}.",{indent:.2f}em,{item.room},{breakable},{first},{rest})'

    def _split(self, blocks: Blocks) -> tuple[str, str]:
        """Write the line that follows a label, and the rest."""
        if blocks and not isinstance(blocks[0], Table):
            return self._line(blocks[0]), self._blocks(blocks[1:])
        return "[]", self._blocks(blocks)

    def _blocks(self, blocks: Blocks) -> str:
        return _content(map(self._block, blocks))

    def _block(self, block: Line | Table) -> str:
        if not isinstance(block, Table):
            return f"par({self._line(block)})"
        widths = "".join(f"{width:.2f}em," for width in column_widths(block))
        cells = (
            f"table.cell(x:{cell.column},y:{cell.row},rowspan:{cell.rows},colspan:{cell.columns},{self._blocks(cell.blocks)})"
            for cell in block.cells
        )
        return f"data-table(({widths}),{str(_lines(block) > _LONGEST_UNBROKEN).lower()},{','.join(cells)})"

    def _line(self, line: Line) -> str:
        parts = []
        for before, piece in zip((None, *line), line, strict=False):
            # Typst parts Chinese from digits and letters, but not from a formula.
            match before, piece:
                case Text(text), Formula() if _HAN.match(text[-1]):
                    parts.append(_GAP)
                case Formula(), Text(text) if _HAN.match(text):
                    parts.append(_GAP)
            parts.append(self._inline(piece))
        return _content(parts)

    def _inline(self, piece: Inline) -> str:
        match piece:
            case Text(text, styles):
                shown = quoted(text)
                for style, function in _STYLES.items():
                    shown = f"{function}({shown})" if style in styles else shown
                return shown
            case Formula(row) if least_width(((piece,),)) > 0.7 * QUESTION_WIDTH:
                return f"fitted({QUESTION_WIDTH}em,{formula_typst(row)})"
            case Formula(row):
                return formula_typst(row)
            case Blank():
                return "blank"
            case Picture():
                return self._picture(piece)
        assert_never(piece)

    def _picture(self, picture: Picture) -> str:
        if picture.data not in self._names:
            if picture.kind == "svg" and as_png(picture) is None:
                self.notes.append(UNDRAWN_NOTE)
                return self._inline(UNDRAWN)
            self._names[picture.data] = name = f"{len(self.files)}.{picture.kind}"
            self.files[name] = picture.data
        return f'picture("{self._names[picture.data]}",{picture.width}pt,{picture.height}pt)'


def _content(expressions: Iterable[str]) -> str:
    return f"[{''.join(f'#{expression};' for expression in expressions)}]"


def _lines(block: Line | Table) -> float:
    """Estimate a height, in lines."""
    if isinstance(block, Table):
        return (
            block.rows + sum(_lines(inner) for cell in block.cells for inner in cell.blocks) / block.columns
        )
    pictures = sum(piece.height for piece in block if isinstance(piece, Picture)) / 40
    grids = sum(
        len(node.rows)
        for piece in block
        if isinstance(piece, Formula)
        for node in piece.row
        if isinstance(node, Grid)
    )
    return 1 + blocks_width((block,)) // QUESTION_WIDTH + pictures + grids
