"""Finding exercises in the bank."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from mathkin.bank import Group, Match
from mathkin.bank.searching import MAX_K
from mathkin.exercise import Exercise
from mathkin.text.language import Language
from mathkin.web.inputs import Body, Problem, Served, Text, Where
from mathkin.web.progress import on_a_core
from mathkin.web.replies import reply

router = APIRouter(tags=["search"])

_Count = Annotated[int, Field(ge=1, le=MAX_K)]


class Filters(Body):
    """What results must have."""

    concept: Text | list[Text] | None = None
    """Only this concept, or any of these."""
    language: Language | None = None
    """Only exercises in this language, whatever the query's."""
    where: Where | None = None
    """Only these values in the other columns: {"grade": [4, 5]}."""


class SearchRequest(Filters):
    """Keywords, or none to list what passes the filters."""

    keywords: Text = ""
    k: _Count = 20
    skip: Annotated[int, Field(ge=0, lt=2**31)] = 0
    """How many results to pass over, for later pages."""


class SimilarRequest(Filters):
    """A text or an exercise to find the like of."""

    query: Problem
    k: _Count = 5
    min_score: Annotated[float, Field(ge=0, le=1)] = 0
    varied: bool = False
    """Leave out the query's duplicates and variants, and prefer results unlike one another."""


@router.post("/search", response_model=list[Exercise])
async def search(body: SearchRequest, served: Served) -> Response:
    """List the exercises that have all the keywords, nearest in meaning first."""
    return await on_a_core(lambda: served.bank.search(**body.arguments()), uses_bank=True)


@router.post("/similar", response_model=list[Match])
async def similar(body: SimilarRequest, served: Served) -> Response:
    """Find the exercises most like a given one, with reasons. An exercise never finds its own id."""
    return await on_a_core(
        lambda: served.bank.similar(**body.arguments(query=served.problem(body.query))), uses_bank=True
    )


@router.get("/duplicates", response_model=list[Group])
def duplicates(served: Served, variants: bool = False) -> Response:
    """List the groups of repeats and, with `variants`, those that differ only in numbers or names."""
    return reply(served.bank.duplicates(variants=variants))
