"""What makes an exercise one that a student has met, under whatever id or wording, or can read."""

import re
from collections.abc import Hashable
from typing import NamedTuple, Self

from mathkin.bank.outline import outline
from mathkin.exercise import Exercise
from mathkin.teaching.keys import key_number
from mathkin.text.language import Language, language_of
from mathkin.text.markup import plain_text
from mathkin.text.quantities import find_quantities

_ENGLISH_WORD = re.compile(r"\b(?!sqrt|root\()[A-Za-z][a-z]{3}")


def written_in(exercise: Exercise) -> Language | None:
    """Return the language that an exercise's kin must have too. A bare formula asks for none."""
    plain = plain_text(exercise.stem)
    language = language_of(plain)
    return language if language == "zh" or _ENGLISH_WORD.search(plain) else None


class Traits(NamedTuple):
    """What an exercise is recognised by.

    Attributes:
        own: Traits of which its copies share at least one, even with other names or in other words.
        sought: What to look for among those met: `own`,
            and the trait of its bare stem: a class's file has the stems but not the options.
        family: A trait that it also shares with the same story in other numbers.
    """

    own: frozenset[Hashable]
    sought: frozenset[Hashable]
    family: bytes

    @classmethod
    def of(cls, exercise: Exercise) -> Self:
        """Work out an exercise's traits."""
        shape = outline(exercise)
        family, numbers, _ = shape.template()
        own: set[Hashable] = {(family, *numbers)}
        if exercise.id:
            own.add(("id", exercise.id))
        values = sorted(number.value for number in find_quantities(shape.form))
        if len(values) > 1 and (key := key_number(exercise)):
            own.add((key.value, *values))
        if not (shape.options or exercise.pictures):
            own.add(shape.form)
        return cls(frozenset(own), frozenset({*own, shape.form}), family)
