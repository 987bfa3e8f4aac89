"""What is asked for, and what comes back."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from mathkin.exercise import Exercise
from mathkin.text.language import Language

SheetFormat = Literal["html", "pdf", "docx"]
Part = Literal["questions", "key", "both"]
Paper = Literal["a4", "letter"]

MEDIA_TYPES: dict[SheetFormat, str] = {
    "html": "text/html; charset=utf-8",
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


@dataclass(frozen=True, slots=True)
class Sheet:
    """The exercises that one student is handed.

    Attributes:
        exercises: The questions, which are numbered from 1.
        title: The heading, as plain text. There is a default in each language.
        student: The name to print on the name line and on the key. Without one, the line is left to fill in.
        instructions: A text to go before the first question, in any markup that an exercise may have.
        language: That of the sheet's own words. None stands for the language of the exercises.
    """

    exercises: Sequence[Exercise]
    _: KW_ONLY
    title: str = ""
    student: str = ""
    instructions: str = ""
    language: Language | None = None


@dataclass(frozen=True, slots=True)
class Printed:
    """A document, and what to check before handing it out, such as a picture that is missing."""

    data: bytes
    notes: list[str]
