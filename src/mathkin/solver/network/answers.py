"""Write a candidate's value as the answer: in the unit and form asked for, rounded as asked."""

import math
import re
from dataclasses import dataclass, replace
from fractions import Fraction

from mathkin.solver.network.candidates import Candidate
from mathkin.solver.network.units import derived_unit, named_unit
from mathkin.solver.reading.pi import EXACT_PI, in_terms_of_pi
from mathkin.solver.reading.story import Story
from mathkin.solver.writing import CURRENCY_SIGNS, with_unit
from mathkin.text.expression import Expression, branches, decimal_places, leaves, write_number
from mathkin.text.instructions import Rounding
from mathkin.text.units import Unit, split_magnitude


@dataclass(frozen=True, slots=True)
class Answer:
    """A final value, the number that is written for it, and its unit."""

    value: Fraction
    number: str
    unit: str | None = None
    exact: bool = True  # whether `number` is exactly what the working gives

    @property
    def written(self) -> str:
        """The number with its unit."""
        return with_unit(self.number, self.unit)


_ASKS_DISCOUNT = re.compile(r"(?:几|多少)([折成])")
_ASKS_RATE = re.compile(r"(?<![概效频速])率|浓度|[_少] ?%|(?<![0-9] )\bper ?cent(?:age)?\b(?! points)", re.I)
_ASKS_RATIO = re.compile(r"\b(?:write|express|give) (?:down )?the ratio of\b", re.IGNORECASE)
_ASKS_CHANCE = re.compile(r"可能性|概率|probability|chance", re.IGNORECASE)
_ASKS_PURE_NUMBER = re.compile(r"分之几|比值|的比|fraction|ratio", re.IGNORECASE)
_EVERYDAY_PLACES = 3
_TO_CENTS = Rounding(2)
_CUSTOMARY_PERCENTAGE = Rounding(1, of_percentage=True)  # for one whose decimals never end


def is_percentage(story: Story) -> bool:
    """Whether the answer is to be written as a percentage."""
    forms = story.instructions.forms
    implied = not forms and story.units.asked is None and _ASKS_RATE.search(story.question)
    return "percentage" in forms or bool(implied)


def answer_of(candidate: Candidate, story: Story) -> Answer:
    """Return the answer that a candidate gives."""
    asked, value = story.units.asked, candidate.expression.value * story.scale
    forms, rounding = story.instructions.forms, story.instructions.rounding
    if is_percentage(story):
        return _percentage(value, rounding)
    if discount := _ASKS_DISCOUNT.search(story.question):
        return Answer(value, write_number(value * 10) + discount[1])
    if "ratio" in forms or _ASKS_RATIO.search(story.question):
        return Answer(value, f"{value.numerator}:{value.denominator}")

    unit = named_unit(asked, story) or result_unit(candidate, story)
    if rounding:
        return _rounded(value, _counted_in(asked, rounding), unit)
    if EXACT_PI in leaves(candidate.expression):
        number = write_result(candidate.expression, story, value)
    elif "mixed number" in forms and value > 1 and value.denominator > 1:
        number = f"{value // 1} {value % 1}"
    elif forms & {"fraction", "improper fraction", "simplest"} or _ASKS_CHANCE.search(story.question):
        number = write_number(value, as_fraction="decimal" not in forms)
    elif unit in CURRENCY_SIGNS and value.denominator > 1:
        # A sum is paid in cents, but a unit price may well be a fraction of one.
        return (
            _rounded(value, _TO_CENTS, unit)
            if value > 1
            else Answer(value, write_number(value, places=2), unit)
        )
    else:
        number = (
            write_number(value) if "decimal" in forms else write_result(candidate.expression, story, value)
        )
    return Answer(value, number, unit)


def result_unit(candidate: Candidate, story: Story) -> str | None:
    """Return the unit of the whole expression: the one asked for, or else the one derived."""
    working = story.units.working
    if working and (named := named_unit(working, story)):
        return None if working.dimension == "multiple" else named
    asks_pure = (
        pattern.search(story.question) for pattern in (_ASKS_PURE_NUMBER, _ASKS_CHANCE, _ASKS_DISCOUNT)
    )
    return None if is_percentage(story) or any(asks_pure) else derived_unit(candidate, story)


def write_result(expression: Expression, story: Story, value: Fraction) -> str:
    """Write the value of an expression in the style of its numbers: fractions, percentages or decimals."""
    if EXACT_PI in leaves(expression) and expression.value:
        return in_terms_of_pi(expression, value / expression.value) or f"{float(value):.4f}…"
    givens = [story.givens[leaf.given] for leaf in leaves(expression) if leaf.given is not None]
    stated = [given.quantity for given in givens]
    forms = {quantity.form for quantity in stated}
    if (
        forms == {"percentage"}
        and all(branch.operator in "+-*" for branch in branches(expression))
        and value < 10
    ):
        return f"{write_number(value * 100)}%"
    asked = story.units.asked
    decimals = any("." in quantity.text for quantity in stated) or (asked and asked.dimension == "money")
    converted = any("/" in step.text.rpartition("=")[2] for step in story.units.steps)  # 20分钟 = 1/3小时
    # Fractions that are only shares set no style for an amount: 245千米 ÷ 2/5 is 612.5千米.
    amounts = {given.quantity.form for given in givens if given.unit}
    is_amount = amounts == {"number"} and value > 1 and (decimal_places(value) or 0) <= _EVERYDAY_PLACES
    return write_number(value, as_fraction="fraction" in forms and not (decimals or converted or is_amount))


def _counted_in(asked: Unit | None, rounding: Rounding) -> Rounding:
    """Restate 精确到万位 for an answer in 万元, of which that is the ones place."""
    places = round(math.log10(split_magnitude(asked)[0])) if asked else 0
    names_a_place = rounding.digits <= -3 and not rounding.significant  # 10万元 is already in that unit
    return replace(rounding, digits=rounding.digits + places) if names_a_place else rounding


def _rounded(value: Fraction, rounding: Rounding, unit: str | None) -> Answer:
    rounded = rounding.apply(value)
    return Answer(
        rounded, write_number(rounded, places=rounding.places(rounded)), unit, exact=rounded == value
    )


def _percentage(value: Fraction, asked: Rounding | None) -> Answer:
    # "To one decimal place" counts in the number before the sign.
    rounding = asked and replace(asked, of_percentage=not asked.significant)
    if rounding is None and decimal_places(value) is None:
        rounding = _CUSTOMARY_PERCENTAGE if value > Fraction(1, 100) else Rounding(2, significant=True)
    shown = rounding.apply(value) if rounding else value
    number = write_number(shown * 100, places=rounding.places(shown) - 2 if rounding else 0)
    return Answer(shown if asked else value, f"{number}%", exact=shown == value)
