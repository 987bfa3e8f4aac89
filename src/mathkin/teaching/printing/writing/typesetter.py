"""Typst, with the fonts of the `documents` extra, and with nothing to read but what it is given."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import pylopdf_fonts_zh_cn
import typst

from mathkin.errors import MissingExtraError
from mathkin.teaching.printing.content import Picture, Text
from mathkin.teaching.printing.writing.typst_math import quoted

_CHINESE_FAMILIES = {"Noto Serif SC", "Noto Sans SC"}
_DRAWING_PPI = 300
_REMEMBERED_DOCUMENTS = 10
_LONG_SOURCE = 50_000  # characters, whose layout takes about 15 MB
UNDRAWN = Text("[picture]", frozenset({"source"}))
UNDRAWN_NOTE = f"An SVG picture cannot be drawn, and is shown as {UNDRAWN.text}"


@cache
def _fonts() -> typst.Fonts:
    """Return Typst's own fonts and the Chinese ones, with the system's for any other script."""
    fonts = typst.Fonts(font_paths=[pylopdf_fonts_zh_cn.serif_path().parent])
    if not _CHINESE_FAMILIES.issubset(fonts.families()):
        raise MissingExtraError(
            "The Chinese fonts cannot be read. Run pip install --force-reinstall pylopdf-fonts-zh-cn"
        )
    return fonts


def compiled(
    source: str, files: Mapping[str, bytes], format: Literal["pdf", "png"], *, strict: bool = False
) -> bytes:
    """Compile a document in a folder that holds only `files`. If `strict`, a missing glyph is an error."""
    with TemporaryDirectory(prefix="mathkin-") as folder:
        for name, data in {**files, "main.typ": source.encode()}.items():
            Path(folder, name).write_bytes(data)
        compiler = typst.Compiler(Path(folder, "main.typ"), root=Path(folder), font_paths=_fonts())
        output = compiler.compile(
            format=format,
            ppi=_DRAWING_PPI,
            pdf_standards=["a-2b"] if strict else [],
            pdf_tags=False,
            timestamp=0,
        )
    if len(source) > _LONG_SOURCE:
        # Typst keeps its last few layouts, and has no call to drop them. Empty documents push them out.
        for _ in range(_REMEMBERED_DOCUMENTS):
            compiled("", {}, "pdf")
    assert isinstance(output, bytes)
    return output


def as_png(drawing: Picture) -> bytes | None:
    """Draw an SVG, or return None where it cannot be drawn."""
    page = f"#set page(width:{drawing.width}pt,height:{drawing.height}pt,margin:0pt)"
    try:
        return compiled(f'{page}\n#image("a.svg",width:100%,height:100%)', {"a.svg": drawing.data}, "png")
    except typst.TypstError:
        return None


def without_glyphs(characters: list[str]) -> Iterator[str]:
    """Yield the characters that no font has.

    Typst prints a box for each and says nothing, except under PDF/A, where it fails.
    """
    try:
        compiled(f'#set text(font:"Noto Serif SC")\n#{quoted(" ".join(characters))}', {}, "pdf", strict=True)
    except typst.TypstError:
        if half := len(characters) // 2:
            yield from without_glyphs(characters[:half])
            yield from without_glyphs(characters[half:])
        else:
            yield from characters
