"""What the routes are given: the served bank, and the parts that many requests share."""

import json
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Form, HTTPException, Request
from pydantic import AfterValidator, Base64Bytes, BaseModel, ConfigDict, Discriminator, Field, Tag

from mathkin.bank import Bank
from mathkin.exercise import Exercise
from mathkin.model import Model
from mathkin.web.limits import LIMITS
from mathkin.web.uploads import Upload

_DEEPEST = 20


def _writable(value: object) -> object:
    """Refuse what Python's JSON reader lets in, and no file or reply could hold."""
    level = [value]
    for _ in range(_DEEPEST):
        lists = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, list | dict)
        )
        level = [item for items in lists for item in items]
    if level:
        raise ValueError(f"is nested more than {_DEEPEST} deep")
    try:
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except UnicodeEncodeError:
        raise ValueError("has a broken character (half of a surrogate pair)") from None
    except ValueError:
        raise ValueError("has a number that is not finite") from None
    return value


Text = Annotated[str, Field(max_length=LIMITS.text_characters)]
Markup = Annotated[str, AfterValidator(_writable)]
"""A text that may be longer, since it may have pictures inlined."""
MANY = Field(max_length=LIMITS.items)


class Body(BaseModel):
    """A JSON request. A field that is not known is refused, since it is probably one misspelt."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    def arguments(self, **resolved: object) -> dict[str, Any]:
        """Return the fields, which are named as the call's parameters, with some replaced."""
        return dict(self) | resolved


class GivenExercise(Body):
    """An exercise, as in a result. One with an `id` and no `stem` stands for the bank's of that id."""

    stem: Markup | None = None
    id: Text = ""
    options: Annotated[list[Markup], MANY] = []
    answer: Markup = ""
    analysis: Markup = ""
    concepts: Annotated[list[Text], MANY] = []
    tolerance: Text = ""
    extra: Annotated[dict[str, Any], AfterValidator(_writable)] = {}
    pictures: dict[Text, Base64Bytes] = {}
    """Picture files in Base64, by the name that the text refers to them by."""


# Choosing first means that an error is told once, and not for each alternative.
Problem = Annotated[
    Annotated[Text, Tag("<text>")] | Annotated[GivenExercise, Tag("<exercise>")],
    Discriminator(lambda given: "<exercise>" if isinstance(given, dict | GivenExercise) else "<text>"),
]
Problems = Annotated[list[Problem], MANY]
Where = dict[Text, Text | int | float | list[Text | int | float]]


@dataclass(frozen=True, slots=True)
class Service:
    """All that a server holds between requests.

    Attributes:
        bank: The bank that is served.
        model: The model that solves.
        is_temporary: Whether the bank is lost when the server stops.
    """

    bank: Bank
    model: Model
    is_temporary: bool

    def stored(self, id: str) -> Exercise:
        """Return the bank's exercise of an id, or answer 404."""
        if (exercise := self.bank.get(id)) is None:
            raise HTTPException(404, f"The bank has no exercise with the id {id!r:.60}")
        return exercise

    def exercise(self, given: Problem) -> Exercise:
        """Return the exercise that a request spells out or names."""
        if isinstance(given, str):
            return Exercise(given)
        return self.stored(given.id) if given.stem is None else Exercise(**given.arguments())

    def exercises(self, given: list[Problem]) -> list[Exercise]:
        """Return the exercises of a list."""
        return [self.exercise(each) for each in given]

    def problem(self, given: Problem) -> str | Exercise:
        """Return an exercise, but leave a text as it is, for the calls that tell the two apart."""
        return given if isinstance(given, str) else self.exercise(given)

    def problems(self, given: list[Problem]) -> list[str | Exercise]:
        """Return the problems of a list."""
        return [self.problem(each) for each in given]


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
Uploaded = Annotated[Upload, Depends(Upload.of)]
Encoding = Annotated[
    str | None,
    Form(pattern=r"^[A-Za-z0-9_-]{1,30}$", description="That of a text file, where it is guessed wrongly."),
]
