"""When a value counts as a problem's key, by the convention of the word-problem data sets."""

import re
from collections.abc import Iterable
from fractions import Fraction

from mathkin.exercise import Exercise
from mathkin.text.instructions import read_instructions
from mathkin.text.markup import plain_text
from mathkin.text.quantities import quantities

_TOLERANCE = Fraction(1, 10_000)
_ASKS_PERCENTAGE = re.compile(r"百分之[几多]|率|多少 ?[%％]|percent", re.IGNORECASE)


def key_values(exercise: Exercise) -> list[Fraction]:
    """Return the values that the key stands for; none where it is not one number.

    A key of 25 also stands for 25% where a percentage is asked. Where the problem asks for a rounding that
    its key has not had, the rounded key counts too.
    """
    numbers = quantities(exercise.answer)
    if len(numbers) != 1 or "π" in exercise.answer or exercise.answer.startswith("#DIV"):
        return []
    keys = [numbers[0].value / numbers[0].magnitude, numbers[0].value]
    if _ASKS_PERCENTAGE.search(exercise.stem):
        keys.append(numbers[0].value / 100)
    if rounding := read_instructions(plain_text(exercise.stem)).rounding:
        # A key below the place that is rounded to counts in that place already: 479, for 479万.
        places = ((key, rounding.places(key)) for key in keys)
        keys += [rounding.apply(key) for key, kept in places if kept >= 0 or abs(key) >= 10**-kept]
    return list(dict.fromkeys(keys))


def is_key(value: Fraction, keys: Iterable[Fraction]) -> bool:
    """Whether a value is within 0.0001 of one of the keys."""
    return any(abs(value - key) <= _TOLERANCE for key in keys)
