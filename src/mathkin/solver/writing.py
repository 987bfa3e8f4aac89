"""Small conventions of writing that every method shares."""

import re

from mathkin.solver.inflection import agreeing
from mathkin.text.language import Language
from mathkin.text.units import Unit

CURRENCY_SIGNS = ("$", "£", "€", "¥", "₹")

_TYPED_POWER = re.compile(r"(?:\^|(?<=[a-z]))([23])\b")
_SAID_ONLY = re.compile(r"(?<=[元角分])钱| of$")  # 120元钱, "5 millions of"


def say(language: Language, english: str, chinese: str) -> str:
    """Return the wording in the problem's language."""
    return chinese if language == "zh" else english


def spelling(unit: Unit | None) -> str | None:
    """Return a unit as the problem spells it, with its exponent raised again and 元钱 cut to 元."""
    if unit is None:
        return None
    return _TYPED_POWER.sub(lambda power: "²" if power[1] == "2" else "³", _SAID_ONLY.sub("", unit.spelling))


def rate_spelling(unit: Unit | None, per: Unit | None) -> str | None:
    """Return "km/hour" for a distance in a time, and otherwise the unit alone, as 每千克8元 is 8元."""
    if unit and per and (unit.dimension, per.dimension) == ("length", "time"):
        return f"{spelling(unit)}/{per.spelling.removesuffix('s') or per.spelling}"
    return spelling(unit)


def with_unit(number: str, unit: str | None) -> str:
    """Write a number with its unit, which is made to agree with it: 1 foot, 10 hours."""
    return beside(number, unit and agreeing(unit, number))


def beside(number: str, unit: str | None) -> str:
    """Put a number and a unit as each is customarily placed: 26元, $4.50, 5 km, 30°, 45p."""
    if unit in CURRENCY_SIGNS:
        return f"-{unit}{number[1:]}" if number.startswith("-") else f"{unit}{number}"
    return f"{number} {unit}" if unit and unit[0].isascii() and unit != "p" else f"{number}{unit or ''}"
