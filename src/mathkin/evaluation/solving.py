"""How often the solver is right, and how often it answers, on a file of problems with keys."""

import re
from dataclasses import dataclass
from os import PathLike

from mathkin.evaluation.accuracy import Accuracy, Mark, Share
from mathkin.evaluation.cases import Case, count_faults, make_case
from mathkin.evaluation.keys import is_key, key_values
from mathkin.evaluation.problems import read_problems
from mathkin.exercise import Exercise
from mathkin.grading import grade
from mathkin.model import Model, ModelSource, load_model
from mathkin.solver import Solution, solve_many
from mathkin.text.expression import write

_NUMBER = re.compile(r"-?[0-9.,()/ ]+%?")


@dataclass(frozen=True, slots=True)
class SolvingReport:
    """The solver's record on one file. A problem with no key has no answer, so answering it is wrong.

    Attributes:
        problems: How many there are.
        without_key: How many of them have no key.
        accuracy: The share whose best candidate is right, whether or not it was trusted.
        coverage: The share that is solved: answered by default.
        precision: The share of those answers that is right; None if there are none.
        answers: The same precision as counts, with its interval.
        best: The best candidates by the GSF paper's metrics, with their intervals.
        unlabelled: How many rows have no expression to be compared with, by cause.
    """

    problems: int
    without_key: int
    accuracy: float
    coverage: float
    precision: float | None
    answers: Share
    best: Accuracy
    unlabelled: dict[str, int]


def evaluate_solving(
    path: str | PathLike[str], *, model: ModelSource = None, encoding: str | None = None
) -> SolvingReport:
    """Solve every problem of a file that `read_problems` takes, and compare with its key and equation."""
    rows, loaded = read_problems(path, encoding=encoding), load_model(model)
    cases = [make_case(row, loaded.tokenizer, loaded.config) for row in rows]
    solutions = solve_many([row.exercise for row in rows], model=loaded)
    marks = [_mark(solution, case, loaded) for solution, case in zip(solutions, cases, strict=True)]
    answered = [mark.answer for mark, got in zip(marks, solutions, strict=True) if got.status == "solved"]
    answers, best = Share.of(sum(answered), len(answered)), Accuracy.of(marks)
    return SolvingReport(
        len(rows),
        sum(not row.exercise.answer for row in rows),
        best.answer.share,
        len(answered) / len(rows),
        answers.share if answered else None,
        answers,
        best,
        count_faults(cases),
    )


def is_right(solution: Solution, exercise: Exercise) -> bool:
    """Whether the best candidate, or the option that it matches, is the exercise's key."""
    if exercise.options:
        return solution.option == exercise.answer.strip().upper()
    keys = exercise.extra.get("parts")
    if isinstance(keys, list):
        parts = zip(solution.parts, keys, strict=False)
        return len(solution.parts) == len(keys) and all(
            is_right(part, Exercise(exercise.stem, answer=str(key))) for part, key in parts
        )
    if solution.value is not None and is_key(solution.value, key_values(exercise)):
        return True
    # What is no single number (9:15, 8 R 3, 25π) is compared as a teacher would.
    is_number = _NUMBER.fullmatch(exercise.answer)
    return bool(
        solution.answer
        and exercise.answer
        and not is_number
        and grade(exercise.answer, solution.answer).verdict == "correct"
    )


def _mark(solution: Solution, case: Case, model: Model) -> Mark:
    label = case.expression(case.example.target, model.config) if case.example else None
    is_label = label is not None and solution.expression == write(label)
    return Mark(is_right(solution, case.exercise), is_label, case.length)
