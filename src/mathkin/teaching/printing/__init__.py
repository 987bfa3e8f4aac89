"""Exercises as sheets to hand out (HTML, PDF and Word), and as safe HTML for a page."""

from mathkin.teaching.printing.fragments import ExerciseHtml, exercise_html, text_html
from mathkin.teaching.printing.output import (
    MAX_QUESTIONS,
    format_of,
    installed_formats,
    render_sheets,
    write_sheets,
)
from mathkin.teaching.printing.sheet import MEDIA_TYPES, Paper, Part, Printed, Sheet, SheetFormat
from mathkin.teaching.printing.writing.html import STYLESHEET

__all__ = [
    "MAX_QUESTIONS",
    "MEDIA_TYPES",
    "STYLESHEET",
    "ExerciseHtml",
    "Paper",
    "Part",
    "Printed",
    "Sheet",
    "SheetFormat",
    "exercise_html",
    "format_of",
    "installed_formats",
    "render_sheets",
    "text_html",
    "write_sheets",
]
