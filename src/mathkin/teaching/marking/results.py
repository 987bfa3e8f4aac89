"""What `mark_class` returns."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from mathkin.exercise import Exercise
from mathkin.formats import Row, Table
from mathkin.grading import Verdict
from mathkin.text.language import Language

Outcome = Verdict | Literal["blank"]
Layout = Literal["row per answer", "row per student"]


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    """One student's answer to one question.

    Attributes:
        student: The `label` of its student, or "" where the sheet names none.
        question: The `label` of its question.
        row: The number of its row in the file.
        response: What the student typed.
        verdict: As from `grade`, or "blank" for an empty cell.
        reason: Why.
        score: The marks earned, or None while it is at review.
        overruled: Whether the verdict is the teacher's own.
    """

    student: str
    question: str
    row: int
    response: str
    verdict: Outcome
    reason: str
    score: Fraction | None
    overruled: bool


@dataclass(frozen=True, slots=True)
class Tally:
    """How many answers got each verdict."""

    correct: int = 0
    wrong: int = 0
    blank: int = 0
    unreadable: int = 0
    review: int = 0


@dataclass(frozen=True, slots=True)
class StudentTotal:
    """One student's marks.

    Attributes:
        label: The name, with what tells it apart where two students share it. Unique in the sheet.
        score: The marks earned.
        out_of: The marks of the answers that are decided, blank and unreadable ones included.
        at_review: The marks of the answers at review, which are in neither `score` nor `out_of`.
        tally: The verdicts.
    """

    label: str
    score: Fraction
    out_of: Fraction
    at_review: Fraction
    tally: Tally


@dataclass(frozen=True, slots=True)
class AnswerGroup:
    """One answer that several students may have given.

    Attributes:
        response: Its commonest typing.
        count: How many gave it, in any typing.
        reason: Why it has its verdict.
        typings: Every typing that is counted, each of which needs its own `Overrule`.
    """

    response: str
    count: int
    reason: str
    typings: list[str]


@dataclass(frozen=True, slots=True)
class Proposal:
    """The solver's key for a question that has none, with its working. It marks nobody."""

    key: str
    confidence: float
    working: list[str]


@dataclass(frozen=True, slots=True)
class QuestionSummary:
    """How the class did on one question.

    Attributes:
        label: Its number, id or text. Unique in the sheet.
        exercise: Its text and key, either of which may be empty. One from a bank has its id.
        marks: What it is worth.
        share_right: Correct answers over decided ones, or None where all are at review.
        tally: The verdicts.
        common_wrong: The commonest wrong answers, most frequent first.
        to_review: Every distinct answer at review, most frequent first.
        proposal: The solver's key, where the question has none and the solver found one.
    """

    label: str
    exercise: Exercise
    marks: Fraction
    share_right: float | None
    tally: Tally
    common_wrong: list[AnswerGroup]
    to_review: list[AnswerGroup]
    proposal: Proposal | None


@dataclass(frozen=True, slots=True)
class MarkedSheet:
    """The marks of one table.

    Attributes:
        name: The sheet's name, or None for a text file.
        layout: How its answers are laid out.
        header: The row that names its columns.
        language: The language of that row, and so of the marked copy.
        answers: Every answer, in the file's order.
        students: A total for each student; empty where the sheet names none.
        questions: A summary of each question.
        tally: The verdicts of all answers.
    """

    name: str | None
    layout: Layout
    header: Row
    language: Language
    answers: list[MarkedAnswer]
    students: list[StudentTotal]
    questions: list[QuestionSummary]
    tally: Tally


@dataclass(frozen=True, slots=True)
class MarkedClass:
    """The marks of a file.

    Attributes:
        file: The path as it was given.
        tables: Everything that the file holds, marked or not.
        sheets: The marks of each table that holds answers.
        notes: What the teacher should check: rows, columns and sheets left out, shared names, missing keys.
    """

    file: str
    tables: list[Table]
    sheets: list[MarkedSheet]
    notes: list[str]
