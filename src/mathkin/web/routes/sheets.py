"""Exercises as safe HTML, and as sheets to print."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from mathkin.errors import InputError
from mathkin.teaching import key_notes
from mathkin.teaching.printing import (
    MEDIA_TYPES,
    ExerciseHtml,
    Paper,
    Part,
    Sheet,
    SheetFormat,
    exercise_html,
    render_sheets,
)
from mathkin.text.language import Language
from mathkin.web.inputs import MANY, Body, Problems, Served, Service, Text
from mathkin.web.limits import LIMITS
from mathkin.web.progress import in_turn
from mathkin.web.replies import FILE, download, reply

router = APIRouter(tags=["sheets"])


class RenderRequest(Body):
    """Exercises to show."""

    exercises: Problems


class GivenSheet(Body):
    """One student's sheet, or the whole class's."""

    exercises: Problems
    title: Text = ""
    student: Text = ""
    instructions: Text = ""
    language: Language | None = None
    """That of the headings; by default the exercises'."""


class SheetsRequest(Body):
    """Sheets to print as one file."""

    sheets: Annotated[list[GivenSheet], MANY, Field(min_length=1)]
    format: SheetFormat = "html"
    part: Part = "both"
    """With "both", the keys follow all the questions, from a new page."""
    paper: Paper = "a4"
    working_room: bool = True
    check_keys: bool = False
    """Solve each question, and add a note for each key that looks wrong."""


@router.post("/render", response_model=list[ExerciseHtml])
def render(body: RenderRequest, served: Served) -> Response:
    """Turn exercises into HTML and MathML that runs and loads nothing. /exercise.css has its styles."""
    return reply([exercise_html(exercise) for exercise in served.exercises(body.exercises)])


@router.post("/sheets", response_class=Response, responses=FILE)
async def sheets(body: SheetsRequest, served: Served) -> Response:
    """Print sheets as HTML, or with the documents extra as PDF or Word."""
    if sum(len(each.exercises) for each in body.sheets) > LIMITS.sheet_questions:
        raise InputError(
            f"One file may have at most {LIMITS.sheet_questions:,} questions; print fewer at a time"
        )
    return await in_turn(lambda: _printed(body, served))


def _printed(body: SheetsRequest, served: Service) -> Response:
    given = [Sheet(**each.arguments(exercises=served.exercises(each.exercises))) for each in body.sheets]
    printed = render_sheets(
        given, body.format, part=body.part, paper=body.paper, working_room=body.working_room
    )
    checked = [exercise for sheet in given for exercise in sheet.exercises] if body.check_keys else []
    notes = [*key_notes(checked, model=served.model, language=given[0].language), *printed.notes]
    name = "key" if body.part == "key" else "sheet"
    return download(printed.data, f"{name}.{body.format}", MEDIA_TYPES[body.format], notes)
