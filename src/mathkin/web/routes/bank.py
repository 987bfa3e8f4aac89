"""What is served, and changing the bank."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated

from fastapi import APIRouter, Response

from mathkin.bank import AddReport, Contents
from mathkin.bank.address import short_name
from mathkin.exercise import Exercise
from mathkin.teaching.printing import SheetFormat, installed_formats
from mathkin.web.inputs import MANY, Body, Problems, Served, Text
from mathkin.web.limits import LIMITS, Limits
from mathkin.web.progress import in_turn
from mathkin.web.replies import reply

router = APIRouter(tags=["bank"])


class AddRequest(Body):
    """Exercises to store."""

    exercises: Problems
    replace: bool = False
    """Overwrite a different exercise of the same id, rather than skip the new one."""


class RemoveRequest(Body):
    """Exercises to remove."""

    ids: Annotated[list[Text], MANY]


@dataclass(frozen=True, slots=True)
class Status:
    """The server.

    Attributes:
        version: That of mathkin.
        bank: The name of the bank, or null for one that is lost when the server stops.
        exercises: How many it holds.
        sheet_formats: Those that are installed.
        limits: What one request may hold.
    """

    version: str
    bank: str | None
    exercises: int
    sheet_formats: list[SheetFormat]
    limits: Limits


@dataclass(frozen=True, slots=True)
class Removed:
    """How many exercises were removed."""

    removed: int


@dataclass(frozen=True, slots=True)
class Indexed:
    """How many exercises were indexed."""

    indexed: int


@router.get("/status", response_model=Status)
def status(served: Served) -> Response:
    """Say which bank is served, and within what limits."""
    name = None if served.is_temporary else short_name(served.bank.path)
    return reply(Status(version("mathkin"), name, len(served.bank), installed_formats(), LIMITS))


@router.get("/contents", response_model=Contents)
def contents(served: Served) -> Response:
    """List the concepts and the column values that the bank can be filtered by."""
    return reply(served.bank.contents())


@router.get("/exercise", response_model=Exercise)
def exercise(id: str, served: Served) -> Response:
    """Give one exercise, as it was added."""
    return reply(served.stored(id))


@router.post("/add", response_model=AddReport)
async def add(body: AddRequest, served: Served) -> Response:
    """Store exercises, all or none."""
    return await in_turn(
        lambda: reply(served.bank.add(served.exercises(body.exercises), replace=body.replace))
    )


@router.post("/remove", response_model=Removed)
async def remove(body: RemoveRequest, served: Served) -> Response:
    """Remove exercises for good. If one id is unknown, none is removed."""
    return await in_turn(
        lambda: reply(Removed(served.bank.remove([served.stored(id).id for id in body.ids])))
    )


@router.post("/reindex", response_model=Indexed)
async def reindex(served: Served) -> Response:
    """Rebuild the bank's vectors and index."""
    return await in_turn(lambda: reply(Indexed(served.bank.reindex())))
