"""`mathkin solve`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, tee
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from mathkin.cli.options import Encoding, Json, ModelFolder
from mathkin.cli.output import show, show_json, with_progress

if TYPE_CHECKING:
    from mathkin.solver import Solution

_FILE_NAME = re.compile(r"\S+\.(?:txt|md|csv|tsv|xlsx?|jsonl?|docx|tex)", re.IGNORECASE)
_READ_FIRST = 10_000  # a shorter file is counted, and its faults are found, before any of it is solved
_SHOWN_CANDIDATES = 3


def solve(
    text: Annotated[str | None, typer.Argument(help="The problem, in quotes.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            help="A worksheet (.txt, or - for standard input), or a table or JSONL file of problems."
        ),
    ] = None,
    encoding: Encoding = None,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Solve a problem, or every problem of a file, with the working."""
    from mathkin.solver import solve

    if text is not None and file is None:
        if _FILE_NAME.fullmatch(text):
            raise typer.BadParameter(f"to solve a file, give --file {text}")
        solution = solve(text, model=model)
        return show_json(solution) if as_json else show("\n".join(_lines(solution)))
    if file is None or text is not None:
        raise typer.BadParameter("give either a problem in quotes or --file")
    return _solve_file(file, encoding, model, as_json)


def _solve_file(file: Path, encoding: str | None, model: Path | None, as_json: bool) -> None:
    from mathkin.formats.worksheet import read_problems
    from mathkin.solver import solve_each

    rest = read_problems(file, encoding=encoding)
    first = list(islice(rest, _READ_FIRST))
    problems, unsolved = tee(chain(first, rest))
    solutions = with_progress(
        solve_each(unsolved, model=model), "Solving", len(first) if len(first) < _READ_FIRST else None
    )
    statuses: Counter[str] = Counter()
    for number, (solution, problem) in enumerate(zip(solutions, problems, strict=True), 1):
        statuses[solution.status] += 1
        if as_json:
            show_json(solution, id=problem.id or str(number), problem=problem.stem)
        else:
            show(
                f"[{problem.id or number}] {problem.stem}\n"
                + indent("\n".join(_lines(solution)), "    ")
                + "\n"
            )
    show(", ".join(f"{statuses[status]} {status}" for status in ("solved", "unsure", "unsolvable")), err=True)


def _lines(solution: "Solution") -> Iterator[str]:
    for number, part in enumerate(solution.parts, 1):
        yield f"({number}) {part.question or ''}"
        yield indent("\n".join(_lines(part)), "    ")
    if solution.status != "solved":
        yield f"{solution.status.capitalize()}: {solution.reason}"
        for candidate in solution.alternatives[:_SHOWN_CANDIDATES]:
            yield f"  perhaps {candidate.written} ({candidate.confidence:.0%}): {candidate.expression}"
        return
    if not solution.parts:
        for number, step in enumerate(solution.steps, 1):
            sources = [source for source in step.sources if not step.text.startswith(source)]
            yield f"{number}. {step}" + (f"    ← {' | '.join(sources)}" if sources else "")
    option = f"{solution.option}. " if solution.option else ""
    certainty = "exact" if solution.confidence == 1 else f"confidence {min(solution.confidence, 0.99):.0%}"
    yield f"Answer: {option}{solution.written}  ({certainty})"
