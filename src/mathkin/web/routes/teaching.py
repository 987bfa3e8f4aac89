"""Practice, parallel papers, variants, solved neighbours and the audit."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import Field

from mathkin import teaching
from mathkin.teaching import Counterpart, Finding, Practice, Variants, WorkedExample
from mathkin.text.language import Language
from mathkin.web.inputs import Body, Problem, Problems, Served, Where
from mathkin.web.progress import PROGRESS, long_task
from mathkin.web.replies import reply
from mathkin.web.routes.problems import SolveRequest

router = APIRouter(tags=["teaching"])


class _Choosing(Body):
    seen: Problems = Field(default=[])
    """Exercises that must not be chosen, nor their copies."""
    where: Where | None = None
    """Only these values in the other columns: {"grade": [4, 5]}."""
    language: Language | None = None
    """That of the reasons and notes."""


class PracticeRequest(_Choosing):
    """The exercises that one student got wrong."""

    mistakes: Problems
    each: int = 2
    """How many exercises to choose for each mistake."""
    most: int = 20
    """How many in all."""


class ParallelRequest(_Choosing):
    """The questions of a paper."""

    questions: Problems
    k: int = 5
    """How many candidates to give for each."""


class VariantsRequest(Body):
    """A word problem with its key."""

    exercise: Problem
    count: int = 1
    seed: Annotated[int, Field(ge=0, lt=2**53)] = 0
    """The same seed gives the same variants."""
    language: Language | None = None
    """That of the reason, where there are none."""


@router.post("/practice", response_model=Practice)
def practice(body: PracticeRequest, served: Served) -> Response:
    """Choose varied exercises that are like a student's mistakes."""
    arguments = body.arguments(mistakes=served.problems(body.mistakes), seen=served.problems(body.seen))
    return reply(teaching.practice(served.bank, **arguments))


@router.post("/parallel", response_model=list[Counterpart])
def parallel_paper(body: ParallelRequest, served: Served) -> Response:
    """Give each question its candidates, best first. To swap one, take its next: no two lists overlap."""
    arguments = body.arguments(questions=served.problems(body.questions), seen=served.problems(body.seen))
    return reply(teaching.parallel_paper(served.bank, model=served.model, **arguments))


@router.post("/variants", response_model=Variants)
def variants(body: VariantsRequest, served: Served) -> Response:
    """Retell a word problem with fresh numbers and a new key. Nothing is stored."""
    arguments = body.arguments(exercise=served.exercise(body.exercise))
    return reply(teaching.variants(model=served.model, **arguments))


@router.post("/worked-example", response_model=WorkedExample | None)
def worked_example(body: SolveRequest, served: Served) -> Response:
    """Find a solved neighbour of a problem in the bank, or null where none is close."""
    return reply(teaching.worked_example(served.bank, served.problem(body.problem), model=served.model))


@router.get("/audit", response_model=list[Finding], responses=PROGRESS)
async def audit(request: Request, served: Served, language: Language | None = None) -> Response:
    """List the exercises whose keys look wrong, most suspect first."""
    return await long_task(
        request,
        lambda progress: teaching.audit(
            served.bank, model=served.model, language=language, progress=progress
        ),
    )
