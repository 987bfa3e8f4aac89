"""Where a question's key comes from: the sheet, else a bank, else a proposal by the solver."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from mathkin.exercise import Exercise
from mathkin.grading import grade
from mathkin.teaching.marking.grid import Grid, Question
from mathkin.teaching.marking.results import Proposal
from mathkin.text.quantities import quantities

if TYPE_CHECKING:
    from mathkin.bank import Bank
    from mathkin.model import ModelSource
    from mathkin.solver import Solution

_RUNNING_NUMBER = re.compile(r"[Qq]?[0-9]{1,2}")


class BankLookup:
    """The exercises of a bank by id, each fetched once."""

    def __init__(self, bank: "Bank") -> None:
        self._bank = bank
        self._fetched: dict[str, Exercise | None] = {}

    def get(self, id: str) -> Exercise | None:
        """Return the exercise of this id, or None."""
        if id not in self._fetched:
            self._fetched[id] = self._bank.get(id)
        return self._fetched[id]

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str) and self.get(id) is not None


def exercises_for(questions: list[Question], bank: BankLookup | None, grid: Grid) -> dict[Question, Exercise]:
    """Return each question as an exercise. What the sheet says outranks the bank."""
    stored = _stored(questions, bank, grid) if bank else {}
    exercises = {}
    for question in questions:
        base = stored.get(question) or Exercise("")
        exercises[question] = replace(
            base, stem=question.text or base.stem, answer=question.key or base.answer
        )
    return exercises


def _stored(questions: list[Question], bank: BankLookup, grid: Grid) -> dict[Question, Exercise]:
    """Return the bank's exercises. A test's question 3 need not be the bank's exercise 3."""
    found = {question: exercise for question in questions if (exercise := bank.get(question.id))}
    missing = [q.label for q in questions if q not in found and not (q.text and q.key)]
    keyed = [q for q in found if q.key and found[q].answer]
    overruled = [q for q in keyed if grade(found[q], q.key).verdict != "correct"]
    is_another_test = len(overruled) > max(1, len(keyed) / 2)
    namesakes = [
        q
        for q in found
        if _RUNNING_NUMBER.fullmatch(q.id) and (is_another_test or _has_other_numbers(q.text, found[q]))
    ]
    grid.note("the bank has no exercise with these ids", missing)
    grid.note(
        "the bank's exercises of these numbers are other questions, and are not used",
        (q.label for q in namesakes),
    )
    grid.note(
        "the sheet's key differs from the bank's, and the sheet's is used",
        (q.label for q in overruled if q not in namesakes),
    )
    return {question: exercise for question, exercise in found.items() if question not in namesakes}


def _has_other_numbers(text: str, exercise: Exercise) -> bool:
    """Tell whether a text cannot be the exercise's, even shortened."""
    own = {number.value for part in (exercise.stem, *exercise.options) for number in quantities(part)}
    return any(number.value not in own for number in quantities(text))


def proposals_for(exercises: dict[Question, Exercise], model: "ModelSource") -> dict[Question, Proposal]:
    """Return the solver's key for each question that has a text but no key, where it finds one."""
    keyless = {question: one for question, one in exercises.items() if one.stem and not one.answer}
    if not keyless:
        return {}
    from mathkin.solver import solve_many

    proposals = map(_proposal, solve_many(keyless.values(), model=model))
    return {question: found for question, found in zip(keyless, proposals, strict=True) if found}


def _proposal(solution: "Solution") -> Proposal | None:
    best = solution.alternatives[0].written if solution.alternatives else None
    key = solution.option or solution.written or best
    return Proposal(key, solution.confidence, list(map(str, solution.steps))) if key else None
