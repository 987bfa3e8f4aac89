"""The record that every part of mathkin passes around."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any

ALSO_ACCEPTED = "also accepted"
"""The name in `extra` of a list of further right answers. One may end in its own tolerance: "7 ± 0.1"."""

LEVELS = "->"
"""What stands between the levels of a concept: "Geometry->Triangles->Area"."""


@dataclass(frozen=True, slots=True)
class Exercise:
    """One exercise, exactly as its author wrote it.

    Attributes:
        stem: The question, in plain text, LaTeX, HTML or MathML.
        id: Its name in a bank. A bank derives one from the content where this is empty.
        options: The choices of a multiple-choice question, without their letters.
        answer: The key.
        analysis: The worked solution.
        concepts: Topic tags.
        tolerance: How far a numeric response may be from the key, as written ("0.05", "2%").
        extra: The other columns of its source.
        pictures: Picture files, by the name that the text refers to them by.
    """

    stem: str
    _: KW_ONLY
    id: str = ""
    options: list[str] = field(default_factory=list)
    answer: str = ""
    analysis: str = ""
    concepts: list[str] = field(default_factory=list)
    tolerance: str = ""
    extra: dict[str, Any] = field(default_factory=dict)
    pictures: dict[str, bytes] = field(default_factory=dict)
