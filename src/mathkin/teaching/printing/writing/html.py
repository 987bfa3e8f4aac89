"""Content as HTML, and sheets as one file that needs nothing else."""

import base64
import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from typing import assert_never

from mathkin.teaching.printing.content import Blank, Blocks, Formula, Inline, Line, Picture, Table, Text
from mathkin.teaching.printing.layout import Item, Section
from mathkin.teaching.printing.sheet import Paper, Printed
from mathkin.teaching.printing.writing.mathml import formula_mathml

STYLESHEET = files(__package__).joinpath("fragment.css").read_text(encoding="utf-8")
"""The rules that a page needs in order to show `text_html`. Every class starts with `mk-`."""

_SHEET_STYLES = files(__package__).joinpath("sheet.css").read_text(encoding="utf-8")
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_TAGS = {"bold": "b", "italic": "i", "underline": "u", "strike": "s", "super": "sup", "sub": "sub"}
_PIXELS_IN_POINT = 4 / 3
# A browser would let the punctuation after a formula begin the next line.
_STRANDED = re.compile(r"(<math (?:(?!</math>).)*+</math>)</span>([，。、；：？！．）,.:?!)])")


def blocks_html(blocks: Blocks) -> str:
    """Write lines and tables. The first line has no element round it, so that it can follow a label."""
    parts = []
    for at, block in enumerate(blocks):
        if isinstance(block, Table):
            parts.append(_table(block))
        else:
            line = _line(block)
            parts.append(f'<div class="mk-line">{line}</div>' if at else line)
    return "".join(parts)


def html_document(sections: Sequence[Section], paper: Paper) -> Printed:
    """Write sheets as a page that prints as it shows."""
    page = f"""<!DOCTYPE html>
<html lang="{_language(sections[0])}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(sections[0].title)}</title>
<style>
@page {{ size: {paper}; margin: 20mm; }}
{STYLESHEET}{_SHEET_STYLES}</style>
</head>
<body>
{"".join(map(_section, sections))}</body>
</html>
"""
    return Printed(page.encode(), [])


def _language(section: Section) -> str:
    return "zh-Hans" if section.language == "zh" else "en"


def _section(section: Section) -> str:
    heading = f"<h1>{escape(section.title)}</h1>"
    if section.fields:
        fields = (
            f"<span>{escape(label)}</span><span>{escape(value)}</span>" for label, value in section.fields
        )
        heading += f'<p class="fields">{"".join(fields)}</p>'
    elif section.student:
        heading += f"<h2>{escape(section.student)}</h2>"
    if section.instructions:
        heading += f'<div class="instructions">{blocks_html(section.instructions)}</div>'
    kind = "key" if section.is_key else "sheet"
    items = "\n".join(map(_item, section.items))
    body = f"<header>{heading}</header>\n<ol>\n{items}\n</ol>"
    return f'<section class="{kind}" lang="{_language(section)}">\n{body}\n</section>\n'


def _item(item: Item) -> str:
    body = blocks_html(item.body)
    if item.options:
        options = (
            f"<div><span>{letter}.</span><div>{blocks_html(text)}</div></div>"
            for letter, text in item.options
        )
        body += f'<div class="options" style="--columns: {item.columns}">{"".join(options)}</div>'
    return f'<li style="--room: {item.room}"><span>{item.number}.</span><div>{body}</div></li>'


def _table(table: Table) -> str:
    rows = []
    for _, cells in groupby(table.cells, key=lambda cell: cell.row):
        row = ""
        for cell in cells:
            spans = {"rowspan": cell.rows, "colspan": cell.columns}
            attributes = "".join(f' {name}="{count}"' for name, count in spans.items() if count > 1)
            row += f"<td{attributes}>{blocks_html(cell.blocks)}</td>"
        rows.append(f"<tr>{row}</tr>")
    return f'<table class="mk-table">{"".join(rows)}</table>'


def _line(line: Line) -> str:
    return _STRANDED.sub(r'<span class="mk-unbroken">\1\2</span></span>', "".join(map(_inline, line)))


def _inline(piece: Inline) -> str:
    match piece:
        case Text(text, styles):
            shown = f'<code class="mk-source">{escape(text)}</code>' if "source" in styles else escape(text)
            for style, tag in _TAGS.items():
                shown = f"<{tag}>{shown}</{tag}>" if style in styles else shown
            return shown
        case Formula(row):
            return f'<span class="mk-formula">{"<wbr>".join(formula_mathml(row))}</span>'
        case Blank():
            return '<span class="mk-blank" role="img" aria-label="blank"></span>'
        case Picture(data, kind, width):
            address = f"data:image/{kind}{'+xml' * (kind == 'svg')};base64,{base64.b64encode(data).decode()}"
            pixels = round(width * _PIXELS_IN_POINT)
            return f'<img class="mk-picture" alt="picture" width="{pixels}" src="{address}">'
    assert_never(piece)
