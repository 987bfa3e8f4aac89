"""The superscripts and subscripts of an xlsx's cells, without which 5² would read 52."""

import io
import re
import zipfile

from mathkin.formats.archive import Archive

_HOLDS_TEXT = re.compile(r"xl/(?:sharedStrings|worksheets/[^/]+)\.xml", re.IGNORECASE)
# A run's alignment, the rest of its font, and its text.
_SHIFTED_RUN = re.compile(
    rb"""(vertAlign\s++val=["'](su[pb])(?:er)?script["']\s*+/?>"""
    rb"(?:\s*+<(?!(?:\w++:)?t[\s/>])[^<>]*+>){0,30}+\s*+<(?:\w++:)?t(?:\s[^<>/]*+)?>)(?!\s*+<)([^<]++)"
)
_SEAM = re.compile(r"</(su[pb])><\1>")


def with_script_tags(archive: Archive) -> bytes | None:
    """Return the workbook with <sup> and <sub> typed into its cells, or None if it needs none.

    Calamine drops the fonts of a cell's runs, so the tags go in before it reads the file.
    """
    tagged = {}
    for name in filter(_HOLDS_TEXT.fullmatch, archive.names):
        xml, count = _SHIFTED_RUN.subn(rb"\1&lt;\2&gt;\3&lt;/\2&gt;", archive.get(name) or b"")
        if count:
            tagged[name] = xml
    if not tagged:
        return None
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in dict.fromkeys(archive.names):
            if not name.startswith("xl/media/"):
                copy.writestr(name, tagged.pop(name, b"") or archive.get(name) or b"")
    return stream.getvalue()


def joined_scripts(cell: str) -> str:
    """Make one exponent of neighbouring runs, which a change of font within it leaves."""
    return _SEAM.sub("", cell) if "><" in cell else cell
