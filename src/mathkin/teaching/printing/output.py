"""Sheets as the bytes of a document, or as a file."""

from collections.abc import Sequence
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import get_args

from mathkin.errors import InputError
from mathkin.extras import needs_extra
from mathkin.formats.writing import write_file
from mathkin.teaching.printing.layout import Layout
from mathkin.teaching.printing.sheet import Paper, Part, Printed, Sheet, SheetFormat
from mathkin.teaching.printing.writing.html import html_document
from mathkin.text.language import Language

MAX_QUESTIONS = 5000
"""In one document, over all its sheets."""

_SUFFIXES: dict[str, SheetFormat] = {".html": "html", ".htm": "html", ".pdf": "pdf", ".docx": "docx"}
_NEEDS: dict[SheetFormat, tuple[str, ...]] = {
    "html": (),
    "pdf": ("typst", "pypdf", "pylopdf_fonts_zh_cn"),
    "docx": ("docx", "typst", "pylopdf_fonts_zh_cn"),
}


def installed_formats() -> list[SheetFormat]:
    """Return the formats that can be written. PDF and Word need the `documents` extra."""
    return [name for name, modules in _NEEDS.items() if all(map(find_spec, modules))]


def format_of(path: str | PathLike[str]) -> SheetFormat:
    """Return the format that a file's name asks for.

    Raises:
        InputError: It asks for none.
    """
    if found := _SUFFIXES.get(Path(path).suffix.lower()):
        return found
    raise InputError(
        f"{path}: cannot write a sheet as this kind of file; end its name with .pdf, .docx or .html"
    )


def render_sheets(
    sheets: Sheet | Sequence[Sheet],
    format: SheetFormat,
    *,
    part: Part = "both",
    paper: Paper = "a4",
    working_room: bool = True,
) -> Printed:
    """Return one document that holds each sheet on pages of its own.

    Args:
        sheets: One sheet, or one for each student.
        format: "html", "pdf" or "docx".
        part: "questions" has no trace of the answers. With "both", the keys follow, from a new page.
        paper: "a4" or "letter".
        working_room: Whether to leave room under each question.

    Raises:
        InputError: A sheet has no exercises, there are more than `MAX_QUESTIONS`, or a choice is unknown.
        MissingExtraError: The format needs the `documents` extra.
    """
    sheets = [sheets] if isinstance(sheets, Sheet) else list(sheets)
    _check(sheets, format, part, paper)
    if format == "pdf":
        with needs_extra("documents", "Writing a PDF"):
            from mathkin.teaching.printing.writing.pdf import pdf_document as document
    elif format == "docx":
        with needs_extra("documents", "Writing a Word file"):
            from mathkin.teaching.printing.writing.word import word_document as document
    else:
        document = html_document
    layout = Layout(working_room=working_room, metafiles=format == "docx")
    printed = document(layout.sections(sheets, part), paper)
    return Printed(printed.data, list(dict.fromkeys(layout.notes + printed.notes)))


def write_sheets(
    path: str | PathLike[str],
    sheets: Sheet | Sequence[Sheet],
    *,
    part: Part = "both",
    paper: Paper = "a4",
    working_room: bool = True,
    overwrite: bool = False,
) -> list[str]:
    """Write what `render_sheets` gives, whole or not at all, in the format that the name asks for.

    Returns:
        The notes of what to check.

    Raises:
        InputError: As for `render_sheets`, or the file exists and `overwrite` is false, or cannot be written.
        MissingExtraError: The format needs the `documents` extra.
    """
    printed = render_sheets(sheets, format_of(path), part=part, paper=paper, working_room=working_room)
    write_file(path, printed.data, overwrite=overwrite)
    return printed.notes


def _check(sheets: list[Sheet], format: str, part: str, paper: str) -> None:
    choices = [("format", format, SheetFormat), ("part", part, Part), ("paper", paper, Paper)]
    choices += [("language", sheet.language, Language) for sheet in sheets if sheet.language is not None]
    for name, value, known in choices:
        if value not in get_args(known):
            raise InputError(f"The {name} must be one of {', '.join(get_args(known))}, not {value!r}.")
    if not sheets:
        raise InputError("There is no sheet to print.")
    for sheet in sheets:
        if not sheet.exercises:
            raise InputError(f"The sheet{f' for {sheet.student}' * bool(sheet.student)} has no exercises.")
    if (count := sum(len(sheet.exercises) for sheet in sheets)) > MAX_QUESTIONS:
        raise InputError(f"The sheets have {count:,} questions, and the limit is {MAX_QUESTIONS:,}.")
