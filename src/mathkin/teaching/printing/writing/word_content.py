"""Content as WordprocessingML. It is written as text, since python-docx's objects take time by the run."""

from typing import assert_never
from xml.sax.saxutils import escape

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.shape import CT_Inline
from docx.parts.document import DocumentPart
from docx.shared import Pt

from mathkin.teaching.printing.content import (
    Blank,
    Blocks,
    Cell,
    Formula,
    Grid,
    Inline,
    Line,
    Picture,
    Table,
    Text,
)
from mathkin.teaching.printing.measures import BLANK_WIDTH, FONT_SIZE, column_widths
from mathkin.teaching.printing.writing.omml import formula_omml
from mathkin.teaching.printing.writing.typesetter import UNDRAWN, UNDRAWN_NOTE, as_png

EM = 20 * FONT_SIZE
"""In twentieths of a point, which is Word's unit."""
TAB = "<w:r><w:tab/></w:r>"

# In the order that the schema requires.
_STYLES = {
    "source": '<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/>',
    "bold": "<w:b/>",
    "italic": "<w:i/>",
    "strike": "<w:strike/>",
    "underline": '<w:u w:val="single"/>',
    "super": '<w:vertAlign w:val="superscript"/>',
    "sub": '<w:vertAlign w:val="subscript"/>',
}
_BORDERS = "".join(
    f'<w:{side} w:val="single" w:sz="4"/>'
    for side in ("top", "left", "bottom", "right", "insideH", "insideV")
)
_IN_CELL = '<w:keepNext/><w:spacing w:before="40" w:after="40"/><w:jc w:val="center"/>'


def paragraph(runs: str, properties: str = "") -> str:
    """Write a paragraph."""
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def run(text: Text) -> str:
    """Write words."""
    styles = text.styles - {"sub"} if "super" in text.styles else text.styles
    properties = "".join(xml for style, xml in _STYLES.items() if style in styles)
    shown = escape(text.text.replace("\u2060", ""))  # Word's fonts draw a box for a word joiner.
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{shown}</w:t></w:r>'


class ContentWriter:
    """Writes lines and tables, and adds their pictures to a document."""

    def __init__(self, part: DocumentPart) -> None:
        self.notes: list[str] = []
        self._part = part
        self._links: dict[bytes, str] = {}
        self._shapes = 0

    def line(self, line: Line) -> str:
        """Write the runs of a line."""
        # Word centres an equation that has a paragraph to itself.
        alone = len(line) == 1 and isinstance(line[0], Formula)
        return "".join(map(self._inline, line)) + run(Text(" ")) * alone

    def blocks(self, blocks: Blocks, properties: str, indent: int = 0) -> str:
        """Write paragraphs that have the given properties, and tables that have the given indent."""
        parts = []
        for block in map(_ruled_as_table, blocks):
            if isinstance(block, Table):
                # Without a paragraph after it, a table joins the next one, or makes its cell invalid.
                parts += [
                    self._table(block, indent),
                    paragraph("", '<w:keepNext/><w:spacing w:after="0" w:line="120" w:lineRule="exact"/>'),
                ]
            else:
                parts.append(paragraph(self.line(block), properties))
        return "".join(parts)

    def _table(self, table: Table, indent: int) -> str:
        widths = [round(width * EM) for width in column_widths(table)]
        rows: list[dict[int, str]] = [{} for _ in range(table.rows)]
        for cell in table.cells:
            for below in range(cell.rows):
                width = sum(widths[cell.column : cell.column + cell.columns])
                rows[cell.row + below][cell.column] = self._cell(cell, width, continued=below > 0)
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        body = "".join(f"<w:tr>{''.join(row[at] for at in sorted(row))}</w:tr>" for row in rows)
        properties = f'<w:tblW w:w="0" w:type="auto"/><w:tblInd w:w="{indent}" w:type="dxa"/>'
        properties += f"<w:tblBorders>{_BORDERS}</w:tblBorders>"
        return f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>"

    def _cell(self, cell: Cell, width: int, *, continued: bool) -> str:
        properties = f'<w:tcW w:w="{width}" w:type="dxa"/><w:gridSpan w:val="{cell.columns}"/>'
        if cell.rows > 1:
            properties += f'<w:vMerge w:val="{"continue" if continued else "restart"}"/>'
        content = self.blocks(((),) if continued or not cell.blocks else cell.blocks, _IN_CELL)
        return f'<w:tc><w:tcPr>{properties}<w:vAlign w:val="center"/></w:tcPr>{content}</w:tc>'

    def _inline(self, piece: Inline) -> str:
        match piece:
            case Text():
                return run(piece)
            case Formula(row):
                return formula_omml(row)
            case Blank():
                return run(Text("_" * 2 * BLANK_WIDTH))
            case Picture():
                return self._picture(piece)
        assert_never(piece)

    def _picture(self, picture: Picture) -> str:
        if picture.data not in self._links:
            data, kind = (as_png(picture), "png") if picture.kind == "svg" else (picture.data, picture.kind)
            if data is None:
                self.notes.append(UNDRAWN_NOTE)
                return run(UNDRAWN)
            name = PackURI(f"/word/media/image{len(self._links) + 1}.{kind}")
            media_type = f"image/{'x-' * (kind in ('wmf', 'emf'))}{kind}"
            part = Part(name, media_type, data, self._part.package)
            self._links[picture.data] = self._part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
        self._shapes += 1
        size = Pt(picture.width), Pt(picture.height)
        shape = CT_Inline.new_pic_inline(self._shapes, self._links[picture.data], "picture", *size)
        return f"<w:r><w:drawing>{shape.xml}</w:drawing></w:r>"


def _ruled_as_table(block: Line | Table) -> Line | Table:
    """Make a table of a fully ruled array on its own line, since Office Math draws no rules."""
    match block:
        case (Formula((Grid(rows, row_rules=across, column_rules=down),)),) if across and down:
            cells = (
                Cell(((Formula(cell),),) if cell else (), at, column)
                for at, row in enumerate(rows)
                for column, cell in enumerate(row)
            )
            return Table(tuple(cells), len(rows), len(rows[0]))
    return block
