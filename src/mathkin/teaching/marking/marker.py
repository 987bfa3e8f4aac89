"""`mark_class`: from a file to verdicts, totals and summaries."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.formats import read_tables
from mathkin.teaching.marking.by_answer import ANSWER_ROLES, read_by_answer
from mathkin.teaching.marking.by_student import read_by_student
from mathkin.teaching.marking.grid import Entry, Grid, NoAnswersError, Question
from mathkin.teaching.marking.judge import Judge
from mathkin.teaching.marking.keys import BankLookup, exercises_for, proposals_for
from mathkin.teaching.marking.marked_copy import is_marked_copy
from mathkin.teaching.marking.mistakes import answers_to_review, common_wrong_answers
from mathkin.teaching.marking.results import (
    MarkedAnswer,
    MarkedClass,
    MarkedSheet,
    Proposal,
    QuestionSummary,
    StudentTotal,
    Tally,
)
from mathkin.teaching.marking.rulings import Overrule, Ruling, Rulings
from mathkin.teaching.marking.wording import say
from mathkin.text.language import Language, language_of

if TYPE_CHECKING:
    from mathkin.bank import Bank
    from mathkin.model import ModelSource

_NOTHING, _ONE_MARK = Fraction(0), Fraction(1)


def mark_class(
    path: str | os.PathLike[str],
    *,
    bank: "Bank | None" = None,
    model: "ModelSource" = None,
    encoding: str | None = None,
    rulings: Iterable[Ruling] = (),
) -> MarkedClass:
    """Mark a class's answers, laid out as one row per answer or one row per student.

    Args:
        path: A CSV, TSV or workbook. Each sheet that holds answers is marked on its own.
        bank: Supplies the key and the text of each question whose id it has.
        model: The model that proposes keys. It is loaded only if a question has a text but no key.
        encoding: The encoding of a text file, where the guess at it is wrong.
        rulings: The teacher's own verdicts and keys, oldest first. Totals and summaries follow them.

    Raises:
        InputError: The file cannot be read, holds no answers, or is laid out ambiguously; or a ruling
            fits no answer.
    """
    ruled = Rulings(rulings)
    tables = read_tables(path, encoding=encoding, as_typed=True)
    lookup = None if bank is None else BankLookup(bank)
    sheets, notes, refusals = [], [], []
    for grid in map(Grid.of, tables):
        if is_marked_copy(grid.header):
            raise InputError(f"{path}: is a marked copy; make any changes in the original, and mark that")
        try:
            sheets.append(_mark_sheet(grid, lookup, model, ruled))
            notes += [f"Sheet {grid.table.sheet}: " * (len(tables) > 1) + note for note in grid.notes]
        except NoAnswersError as refusal:
            refusals.append(str(refusal))
    if not sheets:
        raise InputError("\n".join(refusals) or f"{path}: has no rows of data")
    ruled.check_all_used()
    return MarkedClass(os.fspath(path), tables, sheets, notes + [f"Left unmarked: {why}" for why in refusals])


def _mark_sheet(grid: Grid, bank: BankLookup | None, model: "ModelSource", rulings: Rulings) -> MarkedSheet:
    found = (read_by_answer if grid.columns(*ANSWER_ROLES) else read_by_student)(grid, bank)
    if not found.entries:
        raise NoAnswersError(f"{grid.place}: there are no students' answers below this header")
    exercises = exercises_for(found.questions, bank, grid)
    sheet = grid.table.sheet
    new_keys = {question: key for question in exercises if (key := rulings.key(sheet, question.label))}
    exercises |= {question: replace(exercises[question], answer=key) for question, key in new_keys.items()}
    grid.note("the teacher has set the key of these questions", (question.label for question in new_keys))
    if not any(exercise.answer or exercise.stem for exercise in exercises.values()):
        ids = ", ".join(question.label for question in exercises)
        advice = (
            "or give a bank that has the questions' ids"
            if bank is None
            else f"or use the bank's ids: it has none of {ids:.200}"
        )
        raise NoAnswersError(
            f'{grid.place}: found no keys; add a column or a row named "key" (标准答案), {advice}'
        )
    proposals = proposals_for(exercises, model)
    grid.note(
        "questions without a key are at review", (q.label for q, e in exercises.items() if not e.answer)
    )
    if any(question.marks is not None for question in exercises):
        grid.note("questions without marks count 1", (q.label for q in exercises if q.marks is None))

    language = language_of(" ".join(grid.header.cells))
    judges = {
        question: Judge(exercise, proposals.get(question), language, in_workbook=sheet is not None)
        for question, exercise in exercises.items()
    }
    answers = [
        _marked(entry, judges[entry.question], rulings.overrule(sheet, entry), language)
        for entry in found.entries
    ]
    by_question, by_student = defaultdict(list), defaultdict(list)
    for answer in answers:
        by_question[answer.question].append(answer)
        by_student[answer.student].append(answer)
    marks = {question.label: _worth(question) for question in exercises}
    return MarkedSheet(
        name=sheet,
        layout=found.layout,
        header=grid.header,
        language=language,
        answers=answers,
        students=[_total(student, own, marks) for student, own in by_student.items() if student],
        questions=[_summary(q, e, proposals.get(q), by_question[q.label]) for q, e in exercises.items()],
        tally=_tally(answers),
    )


def _worth(question: Question) -> Fraction:
    return _ONE_MARK if question.marks is None else question.marks


def _marked(entry: Entry, judge: Judge, overrule: Overrule | None, language: Language) -> MarkedAnswer:
    verdict, reason = judge(entry.response)
    if overrule:
        verdict, reason = overrule.verdict, say(f"ruled {overrule.verdict}", language)
    elif entry.repeated:
        verdict, reason = "review", say("repeated", language, reason=reason)
    score = None if verdict == "review" else _worth(entry.question) if verdict == "correct" else _NOTHING
    return MarkedAnswer(
        entry.student, entry.question.label, entry.row, entry.response, verdict, reason, score, bool(overrule)
    )


def _tally(answers: Iterable[MarkedAnswer]) -> Tally:
    return Tally(**Counter(str(answer.verdict) for answer in answers))


def _total(student: str, answers: list[MarkedAnswer], marks: dict[str, Fraction]) -> StudentTotal:
    return StudentTotal(
        student,
        score=sum((answer.score for answer in answers if answer.score), _NOTHING),
        out_of=sum((marks[answer.question] for answer in answers if answer.score is not None), _NOTHING),
        at_review=sum((marks[answer.question] for answer in answers if answer.score is None), _NOTHING),
        tally=_tally(answers),
    )


def _summary(
    question: Question, exercise: Exercise, proposal: Proposal | None, answers: list[MarkedAnswer]
) -> QuestionSummary:
    tally = _tally(answers)
    decided = len(answers) - tally.review
    share = tally.correct / decided if decided else None
    wrong, waiting = common_wrong_answers(answers), answers_to_review(answers)
    return QuestionSummary(question.label, exercise, _worth(question), share, tally, wrong, waiting, proposal)
