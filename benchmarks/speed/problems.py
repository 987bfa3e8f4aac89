"""Solving through the command line and HTTP, and the normal form."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import mathkin
from benchmarks.speed.cases import Case, Result
from benchmarks.speed.inputs import WARM_UP, Inputs, stems_in
from benchmarks.speed.serving import server
from benchmarks.speed.timing import time_call, time_command, time_each


def solve_cases(inputs: Inputs) -> Iterator[Case]:
    """Yield one problem at a time, then a small and a large file."""
    counts = inputs.size(100, 3), inputs.size(1000, 10)
    single = partial(_post_each, "solve", "problem", inputs.problem_file(counts[0]))
    yield Case(f"one problem, {counts[0]} times", "HTTP", single)
    for count in counts:
        work, file = f"a file of {count:,}", inputs.problem_file(count)
        yield Case(work, "CLI", partial(time_command, "solve", "--file", file, "--json", count=count))
        yield Case(work, "HTTP", partial(_post_all, file))


def normalise_cases(inputs: Inputs) -> Iterator[Case]:
    """Yield stems one at a time. The command takes only one, and is among the cold starts."""
    counts = inputs.size(1000, 10), inputs.size(10_000, 100)
    for count in counts:
        yield Case(f"{count:,} stems", "Python", partial(_normalise, inputs.exercise_file(count)))
    posted = partial(_post_each, "normalize", "text", inputs.exercise_file(counts[0]))
    yield Case(f"{counts[0]:,} stems", "HTTP", posted)


def _normalise(file: Path) -> Result:
    mathkin.normalize(WARM_UP)
    return time_each(mathkin.normalize, stems_in(file))


def _post_each(route: str, field: str, file: Path) -> Result:
    stems = stems_in(file)
    with server() as client:
        client.post(route, **{field: WARM_UP})
        return client.served(time_each(lambda stem: client.post(route, **{field: stem}), stems))


def _post_all(file: Path) -> Result:
    stems = stems_in(file)
    with server() as client:
        client.post("solve-many", problems=[WARM_UP] * 2)
        return client.served(time_call(partial(client.post, "solve-many", problems=stems), len(stems)))
