"""Restrict a search by concept, language or any kept column.

Each fact about an exercise is a facet: one token in the lexical index, so a filter is an index look-up.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from mathkin.errors import InputError
from mathkin.exercise import LEVELS, Exercise
from mathkin.text.language import Language, check_language

Value = str | int | float
Where = Mapping[str, Value | Sequence[Value]]
"""For each column, its value or a list of values of which one will do."""

MAX_VALUES = 200
_WHOLE_FLOAT = re.compile(r"(?<=[0-9])\.0$")


class Filter(NamedTuple):
    """What results must have.

    Attributes:
        clauses: Lists of facets. An exercise passes if it has one facet of every list.
        columns: For each column named, the facet of exercises that have it at all.
        language: The language asked for, if one was.
    """

    clauses: list[list[str]]
    columns: dict[str, str]
    language: Language | None

    @classmethod
    def of(
        cls,
        concept: str | Sequence[str] | None = None,
        language: Language | None = None,
        where: Where | None = None,
    ) -> Self:
        """Check a caller's filters and turn them into facets."""
        check_language(language)
        where = {} if where is None else where
        if not isinstance(where, Mapping) or not all(isinstance(name, str) for name in where):
            raise InputError(f"where must give values by column, as in {{'grade': 5}}, got {where!r:.60}")
        clauses = [[_facet("value", name, v) for v in _values(name, where[name])] for name in where]
        if concept is not None:
            clauses.append([_facet("concept", *_route(str(c))) for c in _values("concept", concept)])
        if language:
            clauses.append([_facet("language", language), _facet("language", None)])
        return cls(clauses, {name: _facet("column", name) for name in where}, language)


def facets(exercise: Exercise, language: Language | None) -> list[str]:
    """Return the facets of an exercise. One with no language, such as a bare sum, passes for both."""
    found = [_facet("language", language)]
    for concept in exercise.concepts:
        found += [_facet("concept", *part) for part in _parts(_route(concept))]
    for name, value in exercise.extra.items():
        items = value if isinstance(value, list | tuple) else [value]
        found += [_facet("column", name), *(_facet("value", name, item) for item in items)]
    return list(dict.fromkeys(found))


def _route(concept: str) -> list[str]:
    return concept.split(LEVELS)


def _parts(route: list[str]) -> Iterator[list[str]]:
    """Yield what a concept can be asked for by: any one of its levels, or its route down to one."""
    for depth, level in enumerate(route, 1):
        yield [level]
        yield route[:depth]


def _values(name: str, given: object) -> Sequence[object]:
    values = list(given) if isinstance(given, list | tuple | set | frozenset | range) else [given]
    if not 1 <= len(values) <= MAX_VALUES or not all(isinstance(value, Value) for value in values):
        raise InputError(f"{name} must be a text, a number or up to {MAX_VALUES} of them, got {given!r:.60}")
    return values


def value_text(value: object) -> str:
    """Write a value so that a spreadsheet's 5.0, a JSON file's 5 and a command line's "5" are one."""
    return _WHOLE_FLOAT.sub("", str(value).strip())


def _facet(*parts: object) -> str:
    """Name a fact, whatever its letter case."""
    texts = [value_text(part).casefold() for part in parts]
    digest = hashlib.blake2b(json.dumps(texts).encode(), digest_size=8).digest()
    # No keyword mixes letters and digits, so no text can pass for a facet.
    return f"f{int.from_bytes(digest)}"
