"""A class's answers. Each request brings the file and the teacher's rulings, so the server keeps neither."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Response
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError

from mathkin.teaching import (
    MarkedClass,
    MarkedSheet,
    NewKey,
    Overrule,
    Practice,
    class_practice,
    mark_class,
    write_marked_copy,
)
from mathkin.text.language import Language
from mathkin.web.inputs import Encoding, Served, Uploaded
from mathkin.web.replies import FILE, download, reply
from mathkin.web.uploads import scratch

router = APIRouter(tags=["marking"])

_RULINGS = TypeAdapter(list[Overrule | NewKey])
_RULINGS_HELP = (
    'A JSON list. {"question", "response", "verdict": "correct" or "wrong"} decides for all who typed that '
    'response, or with "row" for one student. {"question", "key"} sets a key. Either may name its "sheet".'
)


@dataclass(frozen=True, slots=True)
class Marks:
    """The marks of each sheet of a file that holds answers, and what the teacher should check."""

    file: str
    sheets: list[MarkedSheet]
    notes: list[str]


def _marked(
    served: Served,
    upload: Uploaded,
    rulings: Annotated[str, Form(description=_RULINGS_HELP)] = "[]",
    use_bank: Annotated[bool, Form(description="Take keys and texts from the bank, by id.")] = False,
    encoding: Encoding = None,
) -> MarkedClass:
    try:
        decided = _RULINGS.validate_json(rulings)
    except ValidationError as error:
        faults = [fault | {"loc": ("rulings", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from error
    with upload.saved() as file:
        bank = served.bank if use_bank else None
        return mark_class(file, bank=bank, model=served.model, encoding=encoding, rulings=decided)


_Marked = Annotated[MarkedClass, Depends(_marked)]


@router.post("/mark", response_model=Marks)
def mark(marked: _Marked, upload: Uploaded) -> Response:
    """Mark a class's answers, in CSV or Excel."""
    return reply(Marks(upload.name, marked.sheets, marked.notes))


@router.post("/mark/copy", response_class=Response, responses=FILE)
def marked_copy(marked: _Marked, format: Annotated[Literal["xlsx", "csv"], Form()] = "xlsx") -> Response:
    """Write a copy of the class's file with its verdicts and totals."""
    with scratch(f"marked.{format}") as file:
        return download(write_marked_copy(marked, file), file.name, "application/octet-stream")


@router.post("/mark/practice", response_model=list[Practice])
def practice_for_class(
    marked: _Marked,
    served: Served,
    each: Annotated[int, Form(description="How many exercises to choose for each mistake.")] = 2,
    most: Annotated[int, Form(description="How many for one student.")] = 20,
    language: Annotated[Language | None, Form(description="That of the reasons and notes.")] = None,
) -> Response:
    """Choose practice for each student who made a mistake."""
    return reply(class_practice(served.bank, marked, each=each, most=most, language=language))
