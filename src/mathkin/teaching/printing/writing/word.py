"""Sheets as a Word file that a teacher can go on editing: real numbering, styles and equations."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby

import docx
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm

from mathkin.teaching.printing.content import Blocks, Line, Table, Text
from mathkin.teaching.printing.layout import Item, Section
from mathkin.teaching.printing.measures import FONT_SIZE, QUESTION_WIDTH
from mathkin.teaching.printing.sheet import Paper, Printed
from mathkin.teaching.printing.writing.word_content import EM, TAB, ContentWriter, paragraph, run

_PAPERS = {"a4": (Mm(210), Mm(297)), "letter": (Mm(215.9), Mm(279.4))}
_MARGINS = " ".join(
    f'w:{side}="{Mm(size).twips}"'
    for side, size in {
        "top": 20,
        "right": 20,
        "bottom": 20,
        "left": 20,
        "header": 10,
        "footer": 10,
        "gutter": 0,
    }.items()
)
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
_NAMESPACES = nsdecls("w", "m", "r")
_INDENT, _LETTER = round(2.4 * EM), round(1.7 * EM)
_RULE = '<w:pBdr><w:bottom w:val="single" w:sz="6" w:space="8"/></w:pBdr>'
_PAGE_NUMBER = '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'


def _style(name: str, properties: str, font: str = "") -> str:
    base = "" if name == "Normal" else '<w:basedOn w:val="Normal"/>'
    return (
        f'<w:style w:type="paragraph" w:default="{int(not base)}" w:styleId="{name}">'
        f'<w:name w:val="{name}"/>{base}'
        f"<w:qFormat/><w:pPr>{properties}</w:pPr><w:rPr>{font}</w:rPr></w:style>"
    )


def _font(latin: str, chinese: str, points: int) -> str:
    return (
        f'<w:rFonts w:ascii="{latin}" w:hAnsi="{latin}" w:eastAsia="{chinese}"/><w:sz w:val="{2 * points}"/>'
    )


_STYLES = (
    f"<w:docDefaults><w:rPrDefault><w:rPr>{_font('Times New Roman', 'SimSun', FONT_SIZE)}"
    '<w:lang w:eastAsia="zh-CN"/></w:rPr></w:rPrDefault></w:docDefaults>'
    + _style("Normal", '<w:spacing w:after="60" w:line="288" w:lineRule="auto"/>')
    + _style(
        "Title",
        '<w:keepNext/><w:spacing w:before="120" w:after="160"/><w:jc w:val="center"/>',
        _font("Arial", "SimHei", 17),
    )
    + _style("Question", f'<w:keepLines/><w:ind w:left="{_INDENT}"/>')
    + _style("Footer", '<w:jc w:val="center"/>', '<w:sz w:val="18"/>')
)
_NUMBERING = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
    f'<w:lvlText w:val="%1."/><w:pPr><w:ind w:left="{_INDENT}" w:hanging="{_INDENT}"/></w:pPr>'
    "</w:lvl></w:abstractNum>"
)


def word_document(sections: Sequence[Section], paper: Paper) -> Printed:
    """Write each student's sheet as a section of its own, and all the keys as the last."""
    document = _empty_document(sections)
    content = ContentWriter(document.part)
    handouts: list[tuple[str, str]] = []
    for is_key, group in groupby(enumerate(sections, 1), key=lambda pair: pair[1].is_key):
        bodies = [(section.student, _section(section, list_id, content)) for list_id, section in group]
        handouts += [("", "".join(body for _, body in bodies))] if is_key else bodies
    body = []
    for number, (student, xml) in enumerate(handouts, 1):
        pages = _page_setup(paper, _add_footer(document, number, student))
        # The last section's setup ends the body, and each other's is in its last paragraph.
        body += [xml.encode(), (pages if number == len(handouts) else paragraph("", pages)).encode()]
    return Printed(_saved(document, body), content.notes)


def _add_footer(document: Document, number: int, student: str) -> str:
    """Return the id of a new footer. python-docx would search all the others for a free one."""
    text = paragraph(run(Text(student + "\u2003")) + _PAGE_NUMBER, '<w:pStyle w:val="Footer"/>')
    xml, id = f"{_DECLARATION}<w:ftr {_NAMESPACES}>{text}</w:ftr>".encode(), f"footer{number}"
    footer = Part(PackURI(f"/word/{id}.xml"), CONTENT_TYPE.WML_FOOTER, xml, document.part.package)
    document.part.load_rel(RELATIONSHIP_TYPE.FOOTER, footer, id)
    return id


def _page_setup(paper: Paper, footer: str) -> str:
    width, height = (side.twips for side in _PAPERS[paper])
    return (
        f'<w:sectPr><w:footerReference w:type="default" r:id="{footer}"/>'
        f'<w:pgSz w:w="{width}" w:h="{height}"/><w:pgMar {_MARGINS}/><w:pgNumType w:start="1"/></w:sectPr>'
    )


def _saved(document: Document, body: list[bytes]) -> bytes:
    """Save a document with a body that stays text, since its tree would take fifteen times the memory."""
    empty, package = document.part, document.part.package
    start = f"{_DECLARATION}<w:document {_NAMESPACES}><w:body>".encode()
    filled = Part(empty.partname, empty.content_type, b"".join([start, *body, b"</w:body></w:document>"]))
    filled.rels.update(empty.rels)
    id = package.relate_to(empty, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
    package.load_rel(RELATIONSHIP_TYPE.OFFICE_DOCUMENT, filled, id)
    package.save(stream := io.BytesIO())
    return stream.getvalue()


def _elements(xml: str) -> list[BaseOxmlElement]:
    return list(parse_xml(f"<w:body {_NAMESPACES}>{xml}</w:body>"))


def _empty_document(sections: Sequence[Section]) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = sections[0].title[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    document.styles.element[:] = _elements(_STYLES)
    restart = (
        '<w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    )
    lists = "".join(f'<w:num w:numId="{at}">{restart}</w:num>' for at in range(1, len(sections) + 1))
    document.part.numbering_part.element[:] = _elements(_NUMBERING + lists)
    return document


def _section(section: Section, list_id: int, content: ContentWriter) -> str:
    xml = paragraph(run(Text(section.title)), '<w:pStyle w:val="Title"/>')
    if section.fields:
        fields = "\u2003".join(f"{label} {value or '_' * 16}" for label, value in section.fields)
        xml += paragraph(run(Text(fields)), '<w:keepNext/><w:jc w:val="center"/>')
    elif section.student:
        xml += paragraph(run(Text(section.student)), '<w:keepNext/><w:jc w:val="center"/>')
    xml += content.blocks(section.instructions, "<w:keepNext/>")
    xml += paragraph("", f'<w:keepNext/>{_RULE}<w:spacing w:after="200" w:line="20" w:lineRule="exact"/>')
    return xml + "".join(_item(item, list_id, content, together=not section.is_key) for item in section.items)


def _item(item: Item, list_id: int, content: ContentWriter, *, together: bool) -> str:
    style = '<w:pStyle w:val="Question"/>' + "<w:keepNext/>" * together
    first, rest = _split(item.body)
    xml = paragraph(
        content.line(first), f'{style}<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{list_id}"/></w:numPr>'
    )
    xml += content.blocks(rest, style, _INDENT) + _options(item, style, content)
    # A paragraph's own height, unlike the space after it, is not swallowed at the foot of a page.
    room = round((0.5 + 1.6 * item.room) * EM)
    return xml + paragraph(
        "", f'<w:spacing w:after="0" w:line="{room}" w:lineRule="atLeast"/><w:rPr><w:sz w:val="8"/></w:rPr>'
    )


def _split(blocks: Blocks) -> tuple[Line, Blocks]:
    return (blocks[0], blocks[1:]) if blocks and not isinstance(blocks[0], Table) else ((), blocks)


def _options(item: Item, style: str, content: ContentWriter) -> str:
    """Set options side by side with tabs, as teachers do, unless one of them has several lines."""
    options = [(run(Text(f"{letter}.")), *_split(text)) for letter, text in item.options]
    if item.columns == 1 or any(rest for _, _, rest in options):
        indent = f'<w:ind w:left="{_INDENT + _LETTER}"'
        return "".join(
            paragraph(letter + TAB + content.line(first), f'{style}{indent} w:hanging="{_LETTER}"/>')
            + content.blocks(rest, f"{style}{indent}/>", _INDENT + _LETTER)
            for letter, first, rest in options
        )
    step = QUESTION_WIDTH * EM // item.columns
    stops = "".join(f'<w:tab w:val="left" w:pos="{_INDENT + step * at}"/>' for at in range(1, item.columns))
    runs = [letter + run(Text("\u2002")) + content.line(first) for letter, first, _ in options]
    return "".join(
        paragraph(TAB.join(runs[at : at + item.columns]), f"{style}<w:tabs>{stops}</w:tabs>")
        for at in range(0, len(runs), item.columns)
    )
