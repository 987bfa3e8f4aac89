"""`mathkin grade`."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mathkin.cli.options import Encoding, Json, ModelFolder
from mathkin.cli.output import show, show_json, show_json_lines

if TYPE_CHECKING:
    from mathkin.bank import Bank
    from mathkin.teaching import MarkedSheet

_SHOWN_ROWS = 60
_SHOWN_WRONG = 3


def grade(
    key: Annotated[str | None, typer.Argument(help="The right answer, in quotes.")] = None,
    response: Annotated[str | None, typer.Argument(help="The student's answer, in quotes.")] = None,
    problem: Annotated[
        str | None, typer.Option(help="The question, which may name a unit or a form.")
    ] = None,
    file: Annotated[Path | None, typer.Option(help="A class's answers, in CSV or Excel.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The marked copy; by default beside the original.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the output if it exists.")] = False,
    bank: Annotated[str | None, typer.Option(help="A bank that has the keys, by exercise id.")] = None,
    encoding: Encoding = None,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Grade a response against its key, or mark a class's file and write a marked copy."""
    if file is None:
        if key is None or response is None:
            raise typer.BadParameter("give a key and a response, each in quotes, or --file")
        if output or bank or overwrite:
            raise typer.BadParameter("--output, --overwrite and --bank go with --file")
        from mathkin.grading import grade

        result = grade(key, response, problem)
        return show_json(result) if as_json else show(f"{result.verdict}: {result.reason}")
    if key is not None or problem:
        raise typer.BadParameter("--file takes no key, response or problem")

    from mathkin.teaching import mark_class, write_marked_copy

    with _opened(bank, model) as opened:
        marked = mark_class(file, bank=opened, model=model, encoding=encoding)
    copy = write_marked_copy(marked, output, overwrite=overwrite)
    for sheet in marked.sheets:
        if as_json:
            _show_records(sheet)
        else:
            show("\n".join(_lines(sheet)))
    for note in marked.notes:
        show(f"Note: {note}", err=True)
    if as_json:
        return show_json({"record": "file", "file": marked.file, "output": str(copy), "notes": marked.notes})
    return show(f"Marked copy: {copy}", err=True)


def _opened(bank: str | None, model: Path | None) -> AbstractContextManager["Bank | None"]:
    if bank is None:
        return nullcontext()
    from mathkin.bank import Bank

    return Bank(bank, model, create=False)


def _show_records(sheet: "MarkedSheet") -> None:
    for kind, records in (
        ("answer", sheet.answers),
        ("student", sheet.students),
        ("question", sheet.questions),
    ):
        show_json_lines(records, record=kind, sheet=sheet.name)


def _lines(sheet: "MarkedSheet") -> Iterator[str]:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in asdict(sheet.tally).items())
    yield (f"{sheet.name}: " if sheet.name else "") + f"{len(sheet.answers)} answers: {counts}"
    students = []
    for student in sheet.students:
        waiting = f", {student.tally.review} at review" if student.tally.review else ""
        students.append(f"{student.label}: {float(student.score):g} / {float(student.out_of):g}{waiting}")
    questions = []
    for question in sheet.questions:
        facts = [] if question.share_right is None else [f"{question.share_right:.0%} right"]
        if question.tally.review:
            facts.append(f"{question.tally.review} at review")
        if wrong := question.common_wrong[:_SHOWN_WRONG]:
            facts.append("wrong: " + ", ".join(f"{one.response:.40} ({one.count})" for one in wrong))
        if question.proposal:
            facts.append(f"no key; the solver proposes {question.proposal.key}")
        questions.append(f"{question.label:.40}: {'; '.join(facts)}")
    for title, lines in (("Students", students), ("Questions", questions)):
        if lines:
            yield title
        yield from (f"  {line}" for line in lines[:_SHOWN_ROWS])
        if len(lines) > _SHOWN_ROWS:
            yield f"  … and {len(lines) - _SHOWN_ROWS} more in the marked copy"
