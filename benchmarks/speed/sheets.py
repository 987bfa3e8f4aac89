"""Choosing what goes on a sheet."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import mathkin
from benchmarks.speed.banks import bank_of
from benchmarks.speed.cases import Case, Result
from benchmarks.speed.classes import QUESTIONS, class_file
from benchmarks.speed.inputs import WARM_UP, Inputs
from benchmarks.speed.printing import time_sheet
from benchmarks.speed.serving import server
from benchmarks.speed.timing import time_call


def cases(inputs: Inputs) -> Iterator[Case]:
    """Yield practice for a class from a small and a large bank, a parallel paper and variants."""
    students = inputs.size(40, 10)
    answers, paper = class_file(inputs, students), inputs.problem_file(QUESTIONS)
    for size in (inputs.size(10_000, 200), inputs.size(100_000, 200)):
        work, bank = f"practice for {students} students, bank of {size:,}", bank_of(size, inputs)
        yield Case(work, "Python", partial(_choose, bank, partial(_practice, answers)))
        yield Case(work, "CLI", partial(time_sheet, bank, "html", 1, "--class", answers))
        yield Case(work, "HTTP", partial(_upload, bank, answers))
    parallel = partial(_choose, bank, lambda opened: mathkin.parallel_paper(opened, _read(paper)))
    yield Case(f"a parallel paper of {QUESTIONS}, bank of {size:,}", "Python", parallel)
    variants = partial(_choose, bank, lambda _: list(map(mathkin.variants, _read(paper))))
    yield Case(f"variants of {QUESTIONS}", "Python", variants)


def _read(file: Path) -> list[mathkin.Exercise]:
    return list(mathkin.read_exercises(file))


def _practice(answers: Path, bank: mathkin.Bank) -> object:
    return mathkin.class_practice(bank, mathkin.mark_class(answers))


def _choose(path: Path, choose: Callable[[mathkin.Bank], object]) -> Result:
    with mathkin.Bank(path) as bank:
        mathkin.solve(WARM_UP)
        bank.similar(WARM_UP)
        return time_call(partial(choose, bank))


def _upload(bank: Path, answers: Path) -> Result:
    with server(bank) as client:
        client.post("solve", problem=WARM_UP)
        client.post("similar", query=WARM_UP)
        return client.served(time_call(partial(client.upload, "mark/practice", answers)))
