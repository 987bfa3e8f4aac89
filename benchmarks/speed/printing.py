"""Printing a sheet and its key in each format."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import mathkin
from benchmarks.speed.cases import Case, Result
from benchmarks.speed.inputs import WARM_UP, Inputs, scratch
from benchmarks.speed.serving import server
from benchmarks.speed.timing import time_call, time_command

_FORMATS = {"html": "HTML", "pdf": "PDF", "docx": "Word"}


def cases(inputs: Inputs) -> Iterator[Case]:
    """Yield a short and a long sheet in each format."""
    bank = inputs.problem_bank(5)  # which the command must be given, though it takes nothing from it
    for format, name in _FORMATS.items():
        for count in (inputs.size(20, 2), inputs.size(500, 10)):
            work, file = f"{count:,} questions and their key as {name}", inputs.exercise_file(count)
            yield Case(work, "Python", partial(_print, file, format))
            yield Case(work, "CLI", partial(time_sheet, bank, format, count, "--file", file))
            yield Case(work, "HTTP", partial(_post, file, format))


def time_sheet(bank: Path, format: str, count: int, *arguments: object) -> Result:
    """Time `mathkin sheet`."""
    with scratch(f"sheet.{format}") as sheet:
        return time_command("sheet", bank, *arguments, "--output", sheet, count=count)


def _print(file: Path, format: str) -> Result:
    from mathkin.teaching.printing import Sheet, render_sheets

    exercises = list(mathkin.read_exercises(file))
    render_sheets(Sheet([mathkin.Exercise(WARM_UP)]), format)
    return time_call(partial(render_sheets, Sheet(exercises), format), len(exercises))


def _post(file: Path, format: str) -> Result:
    fields = ("stem", "options", "answer", "analysis")
    exercises = [{field: getattr(one, field) for field in fields} for one in mathkin.read_exercises(file)]
    with server() as client:
        client.post("sheets", sheets=[{"exercises": [WARM_UP]}], format=format)
        post = partial(client.post, "sheets", sheets=[{"exercises": exercises}], format=format)
        return client.served(time_call(post, len(exercises)))
