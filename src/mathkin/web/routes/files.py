"""Files of exercises, in and out."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response

from mathkin.bank.importing import FileReport
from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.formats import Note, Reading, read_exercises, write_exercises
from mathkin.web.inputs import Encoding, Served, Uploaded
from mathkin.web.limits import LIMITS
from mathkin.web.progress import PROGRESS, Progress, long_task
from mathkin.web.replies import FILE, download, reply
from mathkin.web.uploads import Upload, scratch

router = APIRouter(tags=["files"])


@dataclass(frozen=True, slots=True)
class FileExercises:
    """The exercises of a file, and what was left out."""

    exercises: list[Exercise]
    notes: list[Note]


async def _columns(
    column: Annotated[
        list[str] | None,
        Form(description="FIELD=NAME, for a column that is not recognised: stem=Aufgabe. id= ignores ids."),
    ] = None,
) -> dict[str, str]:
    if not all("=" in pair for pair in column or ()):
        raise InputError("column takes FIELD=NAME, as in stem=Aufgabe")
    return dict(pair.split("=", 1) for pair in column or ())


_Columns = Annotated[dict[str, str], Depends(_columns)]


@contextmanager
def _reading(upload: Upload, encoding: str | None, columns: dict[str, str]) -> Iterator[Reading]:
    with upload.saved() as file:
        reading = read_exercises(file, encoding=encoding, columns=columns)
        reading.logs_notes = False
        yield reading


@router.post("/import", response_model=FileReport, responses=PROGRESS)
async def import_file(
    request: Request,
    served: Served,
    upload: Uploaded,
    columns: _Columns,
    encoding: Encoding = None,
    replace: Annotated[bool, Form(description="Overwrite exercises that have the same id.")] = False,
) -> Response:
    """Add a table, a quiz or a paper to the bank, whole or not at all. Its name's extension says which."""

    def work(progress: Progress) -> FileReport:
        with _reading(upload, encoding, columns) as reading:
            first = list(islice(reading, LIMITS.items))
            total = len(first) + sum(1 for _ in reading)
        progress(0, total)
        # A long file is read once to count it, and again as it is added.
        with _reading(upload, encoding, columns) if total > len(first) else nullcontext(first) as exercises:
            report = served.bank.add(exercises, replace=replace, progress=lambda done: progress(done, total))
        return FileReport.of(upload.name, reading, report)

    return await long_task(request, work)


@router.post("/read", response_model=FileExercises)
def read_file(upload: Uploaded, columns: _Columns, encoding: Encoding = None) -> Response:
    """Read the exercises of a paper or a worksheet without storing them."""
    with _reading(upload, encoding, columns) as reading:
        exercises = list(islice(reading, LIMITS.items + 1))
    if len(exercises) > LIMITS.items:
        raise InputError(f"{upload.name}: has more than {LIMITS.items:,} questions; import it, or split it")
    return reply(FileExercises(exercises, reading.notes))


@router.get("/export", response_class=Response, responses=FILE)
def export(
    served: Served, format: Literal["xlsx", "csv", "tsv", "jsonl", "xml", "gift"] = "xlsx"
) -> Response:
    """Write the whole bank to a file that can be imported again. "xml" is Moodle's."""
    with scratch(f"bank.{format}") as file:
        report = write_exercises(served.bank, file)
        return download(file.path, file.name, "application/octet-stream", report.notes)
