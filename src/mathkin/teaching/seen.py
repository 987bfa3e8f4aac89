"""What makes an exercise one that a student has met, under whatever id or wording, or can read."""

from collections.abc import Hashable
from typing import NamedTuple, Self

from mathkin.bank.features import language_in
from mathkin.bank.outline import outline
from mathkin.exercise import Exercise
from mathkin.teaching.keys import key_number
from mathkin.text.language import Language
from mathkin.text.quantities import find_quantities


def written_in(exercise: Exercise) -> Language | None:
    """Return the language that an exercise's kin must have too. A bare formula asks for none."""
    return language_in(outline(exercise).form)


class Traits(NamedTuple):
    """What an exercise is recognised by.

    Attributes:
        own: Traits of which its copies share at least one, even with other names, words or order of options.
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
        own: set[Hashable] = {(family, *numbers), (shape.form, shape.pictures, *sorted(shape.options))}
        if exercise.id:
            own.add(("id", exercise.id))
        values = sorted(number.value for number in find_quantities(shape.form))
        if len(values) > 1 and (key := key_number(exercise)):
            own.add((key.value, *values))
        if not (shape.options or exercise.pictures):
            own.add(shape.form)
        return cls(frozenset(own), frozenset({*own, shape.form}), family)
