"""Read word problems with their equations: the published data sets as they are, and users' own sheets."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from mathkin.errors import InputError
from mathkin.evaluation.equations import read_equation
from mathkin.exercise import Exercise
from mathkin.formats import Note, Record, read_exercises
from mathkin.formats.columns import NamedColumns, plain_name
from mathkin.formats.exercises import record_findings
from mathkin.formats.found import Found
from mathkin.formats.reading import kind_of
from mathkin.formats.records import find_records
from mathkin.formats.source import Source
from mathkin.text.expression import write_number

WORKSHEETS = Path(__file__).parent / "dev-worksheets.jsonl"
"""Model-written worksheet items for grades 1 to 8, in both languages, for calibration."""

_EQUATION_NAMES = ("equation", "算式", "列式", "expression", "表达式", "formula", "方程", "equations")
_CALCULATION = re.compile(r"<<([^<>]*)>>")
_TOKEN_GAP = re.compile(r" (?=[.,?!;:%](?![0-9])|'s\b|n't\b)|(?<=\$) ")


def read_problems(path: str | PathLike[str], *, encoding: str | None = None) -> list[Found]:
    """Return every problem of a file with its place. Its equation, if it has one, is `extra["equation"]`.

    The file is Math23K, Ape210K, MAWPS, SVAMP or GSM8K as published, or any that `read_exercises` takes.
    A problem with an equation and no answer gets the equation's value as its answer.

    Raises:
        InputError: The file cannot be read, or has no problems.
    """
    source, named = Source.at(path), NamedColumns({})
    if kind_of(source, encoding) == "records":
        records = (_published(record) for record in find_records(source, encoding, named))
        found = list(_logging_notes(record_findings(records, named)))
    else:
        reading = read_exercises(path, encoding=encoding)
        found = [Found(reading.places[-1], exercise) for exercise in reading]
    if not found:
        raise InputError(f"{path}: has no problems")
    return [Found(row.place, _with_equation(row.exercise)) for row in found]


def _logging_notes(findings: Iterator[Found | Note]) -> Iterator[Found]:
    for finding in findings:
        if isinstance(finding, Note):
            finding.log()
        else:
            yield finding


def _published(record: Record | Note) -> Record | Note:
    """Give a published data set's row the fields that any sheet has."""
    if isinstance(record, Note):
        return record
    match record.fields:
        case {"original_text": str(text), "ans": answer}:  # Math23K and Ape210K
            fields = {"stem": text, "answer": _number(str(answer)), "equation": record.fields.get("equation")}
        case {"sQuestion": str(text), "lSolutions": list(answers)}:  # MAWPS
            equations = record.fields.get("lEquations")
            fields = {
                "id": record.fields.get("iIndex"),
                "stem": _TOKEN_GAP.sub("", text.strip()),
                "answer": answers,
                "equation": equations[0] if isinstance(equations, list) and len(equations) == 1 else None,
            }
        case {"Body": str(body), "Question": str(question)}:  # SVAMP, whose bodies may break off unpunctuated
            gap = " " if re.search(r"[.?!,]\s*$", body) else ", " if question[:1].islower() else ". "
            others = {
                name: value for name, value in record.fields.items() if name not in ("Body", "Question")
            }
            return replace(record, fields=others | {"stem": body.strip() + gap + question.strip()})
        case {"question": str(text), "answer": str(worked)} if "####" in worked:  # GSM8K
            steps, _, answer = worked.rpartition("####")
            fields = {
                "stem": text,
                "answer": answer.strip().replace(",", ""),
                "analysis": steps.strip(),
                "equation": _calculations(steps, answer),
            }
        case _:
            return record
    return replace(record, fields=_kept(record.fields) | fields)


def _kept(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: fields[name] for name in ("id", "fold") if name in fields}


def _calculations(steps: str, answer: str) -> str | None:
    """Return GSM8K's calculator steps, unless the last of the working was done without the calculator."""
    found = _CALCULATION.findall(steps)
    return "; ".join(found) if found and _number(found[-1].rpartition("=")[2]) == _number(answer) else None


def _number(answer: str) -> str:
    """Write a key such as "1((1)/(2))" as a plain number. A percentage, or what is no number, stays."""
    with suppress(InputError):
        if "%" not in answer:
            return write_number(read_equation(answer).value)
    return answer


def _with_equation(exercise: Exercise) -> Exercise:
    by_name = {plain_name(name): value for name, value in exercise.extra.items()}
    equation = next((str(by_name[name]).strip() for name in _EQUATION_NAMES if by_name.get(name)), "")
    answer = exercise.answer
    if equation and not answer.strip():
        with suppress(InputError):
            answer = write_number(read_equation(equation).value)
    return replace(exercise, answer=answer, extra=exercise.extra | {"equation": equation or None})
