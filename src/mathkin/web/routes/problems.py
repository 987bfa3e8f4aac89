"""Solving, grading and reading one problem."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

import mathkin
from mathkin.grading import Grade
from mathkin.solver import Solution
from mathkin.text.language import Language
from mathkin.text.markup import plain_text
from mathkin.text.quantities import Quantity
from mathkin.web.inputs import Body, Problem, Problems, Served, Text
from mathkin.web.progress import on_a_core
from mathkin.web.replies import reply

router = APIRouter(tags=["problems"])


class SolveRequest(Body):
    """A problem."""

    problem: Problem


class SolveManyRequest(Body):
    """Problems."""

    problems: Problems


class GradeRequest(Body):
    """A response and its key."""

    key: Problem
    """The right answer, or an exercise with its answer, options and tolerance."""
    response: Text
    problem: Problem | None = None
    """The question, which may name a unit, a rounding or a form."""
    language: Language | None = None
    """That of the reason; by default the problem's."""


class TextRequest(Body):
    """A text, which may hold LaTeX, HTML or MathML."""

    text: Text


@dataclass(frozen=True, slots=True)
class NormalForm:
    """The one form that every typing of an exercise shares."""

    normal_form: str


@dataclass(frozen=True, slots=True)
class Quantities:
    """A text without its markup, and its quantities, whose places count that text's code points."""

    text: str
    quantities: list[Quantity]


@router.post("/solve", response_model=Solution)
async def solve(body: SolveRequest, served: Served) -> Response:
    """Solve a problem, with its working. Only a solution whose status is "solved" has an answer."""
    return await on_a_core(lambda: mathkin.solve(served.problem(body.problem), model=served.model))


@router.post("/solve-many", response_model=list[Solution])
def solve_many(body: SolveManyRequest, served: Served) -> Response:
    """Solve several problems, in order."""
    return reply(mathkin.solve_many(served.exercises(body.problems), model=served.model))


@router.post("/grade", response_model=Grade)
def grade(body: GradeRequest, served: Served) -> Response:
    """Grade a typed response against its key."""
    problem = None if body.problem is None else served.problem(body.problem)
    return reply(mathkin.grade(served.problem(body.key), body.response, problem, language=body.language))


@router.post("/normalize", response_model=NormalForm)
def normalize(body: TextRequest) -> Response:
    """Give the normal form of a text."""
    return reply(NormalForm(mathkin.normalize(body.text)))


@router.post("/quantities", response_model=Quantities)
def quantities(body: TextRequest) -> Response:
    """Find the quantities of a text."""
    return reply(Quantities(plain_text(body.text), mathkin.quantities(body.text)))
