"""An exercise's texts as HTML that is safe to put in a page."""

from collections.abc import Mapping
from dataclasses import dataclass

from mathkin.exercise import Exercise
from mathkin.teaching.printing.reading.text import read_text
from mathkin.teaching.printing.writing.html import blocks_html


@dataclass(frozen=True, slots=True)
class ExerciseHtml:
    """The texts of an exercise, each as `text_html` gives it. The options have no letters."""

    stem: str
    options: list[str]
    answer: str
    analysis: str


def text_html(text: str, pictures: Mapping[str, bytes] | None = None) -> str:
    """Return a text in any markup as HTML with MathML, to be shown with `STYLESHEET`.

    It has no script, link, inline style or address. A picture is inlined if it is in `pictures` or in the
    text itself, and is otherwise shown by its name. A formula that cannot be typeset is shown as its source.
    """
    return blocks_html(read_text(text, pictures or {})[0])


def exercise_html(exercise: Exercise) -> ExerciseHtml:
    """Return each text of an exercise as safe HTML."""
    stem, answer, analysis, *options = (
        text_html(text, exercise.pictures)
        for text in (exercise.stem, exercise.answer, exercise.analysis, *exercise.options)
    )
    return ExerciseHtml(stem, options, answer, analysis)
