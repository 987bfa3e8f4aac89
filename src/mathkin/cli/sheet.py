"""`mathkin sheet`."""

from collections import Counter
from dataclasses import replace
from enum import StrEnum
from os.path import lexists
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from mathkin.cli.options import BankName, Encoding, Json, ModelFolder, Where, columns_of, open_bank
from mathkin.cli.output import show, show_json, with_progress
from mathkin.errors import InputError
from mathkin.exercise import Exercise

if TYPE_CHECKING:
    from mathkin.bank import Bank
    from mathkin.teaching import Counterpart, MarkedClass, Practice, Variants

commands = typer.Typer()

_SHOWN_NOTES = 30


class _Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


class _Plan(NamedTuple):
    """What is to be printed for each student, what the teacher should know, and the results for `--json`."""

    sheets: list[tuple[str, list[Exercise]]]
    notes: list[str]
    records: list[object]


@commands.command()
def sheet(
    bank: BankName,
    output: Annotated[Path, typer.Option("--output", "-o", help="The sheet: a .pdf, .docx or .html file.")],
    ids: Annotated[list[str] | None, typer.Argument(help="The questions, by their ids in the bank.")] = None,
    text: Annotated[list[str] | None, typer.Option(help="A question, in quotes. Repeatable.")] = None,
    file: Annotated[Path | None, typer.Option(help="A paper or any other file of questions.")] = None,
    answers: Annotated[
        Path | None, typer.Option("--class", help="A class's answers: practice for each student's mistakes.")
    ] = None,
    practice: Annotated[
        bool, typer.Option("--practice", help="Print practice for the questions, as mistakes.")
    ] = False,
    parallel: Annotated[
        bool, typer.Option("--parallel", help="Print another of each kind and method.")
    ] = False,
    variants: Annotated[
        bool, typer.Option("--variants", help="Print the questions in fresh numbers.")
    ] = False,
    each: Annotated[
        int | None, typer.Option(help="Exercises for each question: by default 2 to practise, or 1 variant.")
    ] = None,
    most: Annotated[int | None, typer.Option(help="Exercises on a practice sheet; by default 20.")] = None,
    swap: Annotated[
        list[int] | None,
        typer.Option(metavar="NUMBER", help="Take this question's next candidate. Repeat it to go further."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Another seed gives variants other numbers.")] = None,
    seen: Annotated[
        list[Path] | None, typer.Option(help="A file of questions that must not be used. Repeatable.")
    ] = None,
    where: Where = None,
    key: Annotated[
        Path | None, typer.Option(help="A file for the key; by default it ends the sheet.")
    ] = None,
    title: Annotated[str, typer.Option(help="The heading.")] = "",
    student: Annotated[str, typer.Option(help="The name on the sheet.")] = "",
    paper: Annotated[_Paper, typer.Option(help="The size of the pages.")] = _Paper.A4,
    room: Annotated[bool, typer.Option(help="Leave room to work.")] = True,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace files that exist.")] = False,
    encoding: Encoding = None,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Print questions as they are, practice for them, a parallel paper, or variants."""
    if practice + parallel + variants > 1 or (answers and (parallel or variants)):
        raise typer.BadParameter("choose one of --practice, --parallel, --variants and --class")
    if bool(answers) == bool(ids or text or file):
        raise typer.BadParameter("give either questions (ids, --text or --file) or --class")
    practice = practice or bool(answers)
    for option, given, fits, modes in (
        ("--each", each is not None, practice or variants, "practice and --variants"),
        ("--most", most is not None, practice, "practice"),
        ("--swap", swap, parallel, "--parallel"),
        ("--seed", seed is not None, variants, "--variants"),
        ("--seen or --where", seen or where, practice or parallel, "practice and --parallel"),
        ("--text", text, not variants, "all but --variants, which needs keys: give ids or --file"),
        ("--student", student, not answers, "questions; --class has its own names"),
    ):
        if given and not fits:
            raise typer.BadParameter(f"{option} goes with {modes}")

    from mathkin import teaching
    from mathkin.teaching.printing import Sheet, write_sheets

    _check_targets([output, *filter(None, [key])], [Path(bank), file, answers, *(seen or ())], overwrite)
    sizes: dict[str, Any] = {
        name: size for name, size in (("each", each), ("most", most)) if size is not None
    }
    with open_bank(bank, model) as opened:
        questions = [*(_stored(opened, id) for id in ids or ()), *map(Exercise, text or ())]
        questions += _read(file, opened, encoding) if file else []
        met, only = [one for path in seen or () for one in _read(path, opened, encoding)], columns_of(where)
        if answers:
            marked = teaching.mark_class(answers, bank=opened, model=model, encoding=encoding)
            plan = _practice(teaching.class_practice(opened, marked, seen=met, where=only, **sizes))
            plan.notes[:0] = _class_notes(marked, any_mistake=bool(plan.records))
        elif practice:
            plan = _practice([teaching.practice(opened, questions, seen=met, where=only, **sizes)])
        elif parallel:
            k = 1 + max(Counter(swap).values(), default=0)
            found = teaching.parallel_paper(opened, questions, k=k, seen=met, where=only, model=model)
            plan = _parallel(found, swap or [])
        elif variants:
            count, todo = sizes.get("each", 1), with_progress(questions, "Varying")
            plan = _variants([teaching.variants(one, count, seed=seed or 0, model=model) for one in todo])
        else:
            plan = _Plan([("", questions)], [], [{"exercise": one} for one in questions])

    sheets = [Sheet(chosen, title=title, student=name or student) for name, chosen in plan.sheets if chosen]
    _show_notes(plan.notes)
    if not sheets:
        raise InputError("There is nothing to print, so no file was written")
    layout: dict[str, Any] = {"paper": paper.value, "working_room": room, "overwrite": overwrite}
    notes = write_sheets(output, sheets, part="questions" if key else "both", **layout)
    notes += write_sheets(key, sheets, part="key", **layout) if key else []
    if not (practice or parallel or variants):  # These choose no exercise whose key looks wrong.
        notes += teaching.key_notes(questions, model=model)
    _show_notes(list(dict.fromkeys(notes)))
    for record in plan.records if as_json else ():
        show_json(record)
    total = sum(len(one.exercises) for one in sheets)
    counted = f"{total} exercise{'s' * (total != 1)}" + f" on {len(sheets)} sheets" * (len(sheets) > 1)
    show(f"{output}: {counted}" + f"; the key is in {key}" * bool(key), err=as_json)


def _class_notes(marked: "MarkedClass", *, any_mistake: bool) -> list[str]:
    notes = list(marked.notes)
    if waiting := sum(one.tally.review for one in marked.sheets):
        notes.append(f"Answers at review get no practice: {waiting}. `mathkin grade --file` shows them.")
    return notes if any_mistake else [*notes, "No answer is marked wrong."]


def _practice(found: list["Practice"]) -> _Plan:
    students: dict[str, list[str]] = {}
    for one in found:
        for note in one.notes:
            students.setdefault(note, []).append(one.student)
    notes = [note + f" ({', '.join(names):.100})" * any(names) for note, names in students.items()]
    if left_out := [one.student for one in found if one.student and not one.items]:
        notes.append(f"No sheet, though they have mistakes: {', '.join(left_out):.300}")
    return _Plan([(one.student, one.exercises) for one in found], notes, list(found))


def _parallel(found: list["Counterpart"], swaps: list[int]) -> _Plan:
    from mathkin.teaching import swapped

    plan = _Plan([("", [])], [], [])
    for number, (one, match) in enumerate(zip(found, swapped(found, swaps), strict=True), 1):
        if match:
            plan.sheets[0][1].append(match.exercise)
        if one.note:
            plan.notes.append(_question_note(number, one.question, one.note, is_printed=bool(match)))
        plan.records.append({"number": number, "question": one.question, "match": match, "note": one.note})
    return plan


def _variants(found: list["Variants"]) -> _Plan:
    notes = [
        _question_note(number, one.original, one.reason, is_printed=bool(one.exercises))
        for number, one in enumerate(found, 1)
        if one.reason
    ]
    return _Plan([("", [variant for one in found for variant in one.exercises])], notes, list(found))


def _question_note(number: int, question: Exercise, note: str, *, is_printed: bool) -> str:
    """Say which question a note is about, in the note's language, which is the question's."""
    from mathkin.text.language import language_of

    if language_of(question.stem) == "zh":
        name = f"第{number}题" + f"（{question.id}）" * bool(question.id)
        return f"{name}{'' if is_printed else '已略去'}：{note}"
    name = f"Question {number}" + f" ({question.id})" * bool(question.id)
    return f"{name}{'' if is_printed else ' is left out'}: {note}"


def _stored(bank: "Bank", id: str) -> Exercise:
    if (exercise := bank.get(id)) is None:
        raise InputError(
            f"The bank has no exercise with the id {id!r:.60}; give a question's text with --text"
        )
    return exercise


def _read(path: Path, bank: "Bank", encoding: str | None) -> list[Exercise]:
    """Read a file's questions. Their numbers must not pass for the ids of other exercises in the bank."""
    from mathkin.formats import read_exercises

    found = [(one, bank.get(one.id)) for one in read_exercises(path, encoding=encoding)]
    return [replace(one, id="") if namesake and namesake.stem != one.stem else one for one, namesake in found]


def _check_targets(targets: list[Path], sources: list[Path | None], overwrite: bool) -> None:
    """Refuse a name before any work is done, and before one of two files is written."""
    from mathkin.teaching.printing import format_of

    taken = {source.resolve() for source in sources if source}
    for target in targets:
        format_of(target)
        if target.resolve() in taken:
            raise InputError(f"{target}: is named twice in this command; choose another name")
        if lexists(target) and not overwrite:
            raise InputError(f"{target}: exists; choose another name, or add --overwrite")
        taken.add(target.resolve())


def _show_notes(notes: list[str]) -> None:
    for note in notes[:_SHOWN_NOTES]:
        show(f"Note: {note}", err=True)
    if len(notes) > _SHOWN_NOTES:
        show(f"… and {len(notes) - _SHOWN_NOTES} more notes", err=True)
