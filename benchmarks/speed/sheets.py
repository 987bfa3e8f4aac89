"""Choosing what goes on a sheet, and printing it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.speed.banks import bank_of

import mathkin
from benchmarks.speed.cases import Case, Result
from benchmarks.speed.classes import QUESTIONS, class_file
from benchmarks.speed.inputs import WARM_UP, Inputs, scratch
from benchmarks.speed.serving import server
from benchmarks.speed.timing import time_call, time_command

_FORMATS = {"html": "HTML", "pdf": "PDF", "docx": "Word"}


def cases(inputs: Inputs) -> Iterator[Case]:
    """Yield practice for a class from a small and a large bank, the other choices, and each format."""
    students = inputs.size(40, 2)
    answers, paper = class_file(inputs, students), inputs.problem_file(QUESTIONS)
    for size in (inputs.size(10_000, 60), inputs.size(100_000, 200)):
        work, bank = f"practice for {students} students, bank of {size:,}", bank_of(size, inputs)
        yield Case(work, "Python", partial(_choose, bank, partial(_practice, answers)))
        yield Case(work, "CLI", partial(_command, bank, "html", 1, "--class", answers))
        yield Case(work, "HTTP", partial(_upload, bank, answers))
    parallel = partial(_choose, bank, lambda opened: mathkin.parallel_paper(opened, _read(paper)))
    yield Case(f"a parallel paper of {QUESTIONS}, bank of {size:,}", "Python", parallel)
    variants = partial(_choose, bank, lambda _: list(map(mathkin.variants, _read(paper))))
    yield Case(f"variants of {QUESTIONS}", "Python", variants)
    bank = bank_of(inputs.size(1000, 60), inputs)
    for format, name in _FORMATS.items():
        for count in (inputs.size(20, 2), inputs.size(500, 10)):
            work, file = f"{count:,} questions and their key as {name}", inputs.exercise_file(count)
            yield Case(work, "Python", partial(_print, file, format))
            yield Case(work, "CLI", partial(_command, bank, format, count, "--file", file))
            yield Case(work, "HTTP", partial(_post, file, format))


def _read(file: Path) -> list[mathkin.Exercise]:
    return list(mathkin.read_exercises(file))


def _practice(answers: Path, bank: "mathkin.Bank") -> object:
    return mathkin.class_practice(bank, mathkin.mark_class(answers))


def _choose(path: Path, choose: Callable[["mathkin.Bank"], object]) -> Result:
    with mathkin.Bank(path) as bank:
        mathkin.solve(WARM_UP)
        bank.similar(WARM_UP)
        return time_call(partial(choose, bank))


def _upload(bank: Path, answers: Path) -> Result:
    with server(bank) as client:
        client.post("solve", problem=WARM_UP)
        client.post("similar", query=WARM_UP)
        return client.served(time_call(partial(client.upload, "mark/practice", answers)))


def _command(bank: Path, format: str, count: int, *arguments: object) -> Result:
    with scratch(f"sheet.{format}") as sheet:
        return time_command("sheet", bank, *arguments, "--output", sheet, count=count)


def _print(file: Path, format: str) -> Result:
    from mathkin.teaching.printing import Sheet, render_sheets

    exercises = _read(file)
    render_sheets(Sheet([mathkin.Exercise(WARM_UP)]), format)
    return time_call(partial(render_sheets, Sheet(exercises), format), len(exercises))


def _post(file: Path, format: str) -> Result:
    fields = ("stem", "options", "answer", "analysis")
    exercises = [{field: getattr(one, field) for field in fields} for one in _read(file)]
    with server() as client:
        client.post("sheets", sheets=[{"exercises": [WARM_UP]}], format=format)
        post = partial(client.post, "sheets", sheets=[{"exercises": exercises}], format=format)
        return client.served(time_call(post, len(exercises)))
