"""The unit after a number, and the smaller amounts that go on from it, as in 1米35厘米."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from mathkin.grading.answers import Formula
from mathkin.grading.trees import constant, decimal_value
from mathkin.text.language import HAN
from mathkin.text.units import Unit, conversion, rate, split_magnitude, unit_at, whole_unit_at

_BEFORE_UNIT = re.compile(r"-(?=[a-z]{3})| ?(\()?")
_ENDS_A_VALUE = re.compile(r"(?:[\dπ)%\u0307]|(?<![a-z])[a-z])$", re.IGNORECASE)
_VARIABLE = re.compile(r"(?<![A-Za-z])(?!sqrt|root)[A-Za-z]|°|[\d)] ?[-+](?![^(]*\))")
_MORE_FORMULA = re.compile(r" ?[-+×·÷/^_=<>≤≥≠]|[(\d!']| [a-z]\b")
_LETTER_OR_DEGREE = re.compile(r"[A-Za-z](?:\^?[23])?|°")
_PREPOSITION_IN = re.compile(r"in [a-z\d]", re.IGNORECASE)
_EVERY = re.compile(rf"每[{HAN}]+$")
_NEXT_AMOUNT = re.compile(r" ?(?:又|and )?(\d+(?:\.\d+)?)(?![\d/]) ?")
_ARC_MARK = re.compile(r"""(?P<second>''|"|秒)|'|分""")
# How many digits may follow each unit with the smaller unit unsaid: 3块2, 1米35, "3 dollars 50".
_UNSAID = {
    **dict.fromkeys(("元", "块", "米"), (1, 2)),
    **dict.fromkeys(("角", "毛"), (1,)),
    **dict.fromkeys(("dollar", "euro", "pound"), (2,)),
}
_UNSAID_MINUTES = re.compile(r" ?([0-5]\d)(?= ?(?:$|[,;。]|\.(?!\d)))")  # 1h30
_HOUR = Fraction(3600)


def unit_after(text: str, position: int, value: str) -> tuple[Unit, int] | None:
    """Return the unit that follows `value` at `position`, bare or in brackets, and where it ends."""
    gap = _BEFORE_UNIT.match(text, position)
    unit = whole_unit_at(text, gap.end()) if gap and _ENDS_A_VALUE.search(value[-2:]) else None
    if gap is None or unit is None or _PREPOSITION_IN.match(text, gap.end()):
        return None
    end = gap.end() + len(unit.spelling)
    if gap[1]:
        return (unit, end + 1) if text.startswith(")", end) else None
    if may_be_algebra(unit):
        goes_on = _MORE_FORMULA.match(text, end) and not any(_smaller_amounts(text, end, unit))
        if goes_on or _VARIABLE.search(value):
            return None
    return unit, end


def may_be_algebra(unit: Unit) -> bool:
    """Tell whether a unit may as well be a variable or, for degrees, part of a formula such as sin 30°."""
    return bool(_LETTER_OR_DEGREE.fullmatch(unit.spelling))


def measured(formula: Formula, unit: Unit, text: str, start: int, end: int) -> tuple[Formula, int]:
    """Return the formula that fills `start` to `end` with its unit and any smaller amounts, and their end."""
    scale, measure = split_magnitude(unit)
    if measure is None:
        return replace(formula, scale=scale), end
    smaller = list(_smaller_amounts(text, end, measure))
    measure = _sense_before(measure, text, end) if smaller else measure
    formula = replace(formula, scale=scale, unit=_with_rate(measure, text[max(0, start - 8) : start]))
    first = decimal_value(formula.node)
    if first is None or not smaller:
        return formula, end
    rest = sum((amount for amount, _ in smaller), Fraction(0)) / scale
    total = first - rest if first < 0 else first + rest
    return replace(formula, node=constant(total), as_letters=None), smaller[-1][1]


def _sense_before(unit: Unit, text: str, position: int) -> Unit:
    """Return the sense that the smaller amount at `position` leaves: 3 pounds 10 pence is no weight."""
    amount = _NEXT_AMOUNT.match(text, position)
    smaller = amount and unit_at(text, amount.end())
    senses = (replace(sense, other_senses=()) for sense in unit.senses)
    fitting = [s for s in senses if (conversion(smaller, s) if smaller else s.dimension == "money")]
    return fitting[0] if len(fitting) == 1 else unit


def _with_rate(unit: Unit, words: str) -> Unit:
    """Let the 千米 of 每小时行60千米 also mean 千米/时."""
    every = _EVERY.search(words)
    below = unit_at(words, every.start() + 1) if every else None
    if below is None:
        return unit
    return replace(unit, other_senses=unit.other_senses + rate(unit, below, unit.spelling).senses)


def _smaller_amounts(text: str, position: int, unit: Unit) -> Iterator[tuple[Fraction, int]]:
    """Yield each amount that goes on from one in `unit`, measured in that unit, and where it ends."""
    size = Fraction(1)
    while amount := _NEXT_AMOUNT.match(text, position):
        count, smaller = Fraction(amount[1]), _unit_below(text, amount.end(), unit)
        if smaller is None:
            digits = amount[0].strip()
            if digits.isdigit() and len(digits) in _UNSAID.get(unit.spelling.removesuffix("s"), ()):
                yield size * count / 10 ** len(digits), amount.end(1)
            elif (unit.base, unit.factor) == ("s", _HOUR) and _UNSAID_MINUTES.match(text, position):
                yield size * count / 60, amount.end(1)
            return
        step = conversion(smaller, unit)
        if step is None or step * max(count, Fraction(1)) >= 1:  # "2 m 300 cm" is two answers, and no sum.
            return
        size, unit, position = size * step, smaller, amount.end() + len(smaller.spelling)
        yield size * count, position
    if text.startswith("半", position):
        yield size / 2, position + 1


def _unit_below(text: str, position: int, larger: Unit) -> Unit | None:
    """Read the unit at `position`. After degrees, 分 and the prime are minutes of arc."""
    mark = _ARC_MARK.match(text, position) if larger.dimension == "angle" else None
    if mark is None:
        return unit_at(text, position)
    return Unit(mark[0], "angle", "degree", Fraction(1, 3600 if mark["second"] else 60))
