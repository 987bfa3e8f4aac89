"""Whether the solver's answer is an exercise's key."""

import re
from fractions import Fraction

from mathkin.exercise import Exercise
from mathkin.grading import grade
from mathkin.grading.choices import LETTERS, key_letters
from mathkin.solver import Solution
from mathkin.solver.reading.amounts import amount_of
from mathkin.text.markup import plain_text
from mathkin.text.options import split_options
from mathkin.text.quantities import Quantity, find_quantities
from mathkin.text.units import conversion, unit_at

_ASKS_PERCENTAGE = re.compile(r"百分|率|浓度|[%％]|per ?cent", re.IGNORECASE)
_DECIMALS = re.compile(r"\.([0-9]+)")
_FLOAT_NOISE = Fraction(1, 10**9)


def options_of(exercise: Exercise) -> list[str]:
    """Return an exercise's options, also where they are typed into its stem."""
    return exercise.options or split_options(plain_text(exercise.stem))[1]


def key_text(exercise: Exercise) -> str:
    """Return the key in plain text, with the option in place of a letter that names one."""
    key = plain_text(exercise.answer)
    letters = None if exercise.answer in exercise.options else key_letters(key)
    if letters and len(letters) == 1:
        options = dict(zip(LETTERS, options_of(exercise), strict=False))
        return plain_text(options.get(min(letters), key))
    return key


def key_number(exercise: Exercise) -> Quantity | None:
    """Return the number in a key, if it has exactly one."""
    numbers = list(find_quantities(key_text(exercise)))
    return numbers[0] if len(numbers) == 1 else None


def reaches_key(solution: Solution, exercise: Exercise) -> bool | None:
    """Say whether the best candidate, trusted or not, is the key. None means that it cannot be told."""
    written = best_answer(solution)
    if written is None or not exercise.answer.strip():
        return None
    if solution.option and grade(exercise, solution.option).verdict == "correct":
        return True
    key, stem = key_text(exercise), exercise.stem
    number = key_number(exercise)
    is_bare = number is not None and number.text == key
    if number and is_bare and solution.value is not None and _stands_for(number, solution.value, stem):
        return not solution.parts or None
    # Both ways round, since a fault in the form of the solver's answer says nothing against the key.
    verdicts = {grade(exercise, written).verdict, grade(written, key, stem).verdict}
    if "correct" in verdicts:
        return True
    if number and any(part.value == number.value for part in solution.parts):
        return None  # The key answers one question of several.
    if _values(key) == _values(written) != [] and not (
        number and _is_convertible(key, number, solution.unit)
    ):
        return None  # Only the notation differs, or a unit, which the solver guesses from the wording.
    return False if verdicts == {"wrong"} else None


def best_answer(solution: Solution) -> str | None:
    """Return the best candidate with its unit, trusted or not."""
    return solution.written or (solution.alternatives[0].written if solution.alternatives else None)


def _values(text: str) -> list[Fraction]:
    return [number.value for number in find_quantities(text)]


def _is_convertible(key: str, number: Quantity, unit: str | None) -> bool:
    ours = unit_at(unit or "")
    return ours is not None and conversion(amount_of(number, key).unit, ours) not in (None, 1)


def _stands_for(key: Quantity, value: Fraction, stem: str) -> bool:
    """Allow for how keys are kept: 25 for 25%, 0.667 for 2/3, and the noise of a spreadsheet's arithmetic."""
    decimals = _DECIMALS.search(key.text)
    is_percentage = key.form == "percentage"
    half_a_place = Fraction(1, 2 * 10 ** (len(decimals[1]) + 2 * is_percentage)) if decimals else 0
    values = [value, value * 100] if not is_percentage and _ASKS_PERCENTAGE.search(stem) else [value]
    return any(abs(key.value - each) <= max(half_a_place, _FLOAT_NOISE) for each in values)
