"""The numbers that a problem states, and what a teacher might write in the place of each."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from mathkin.solver.reading.amounts import amount_of, in_context
from mathkin.text.cues import cues, words
from mathkin.text.expression import decimal_places, write_number
from mathkin.text.quantities import Quantity, find_quantities
from mathkin.text.units import Unit, unit_at

_DIGITS = re.compile(
    r"(?P<decimal>[0-9]+(?:,[0-9]{3})*(?:\.(?P<places>[0-9]{1,4}))?)(?: ?(?:%|per ?cent|[万亿]|[mb]illion))?"
    r"|\(?(?P<above>[0-9]{1,2})/(?P<below>[0-9]{1,2})\)?"
)
_CLAUSE_BREAK = re.compile(r"[,.](?![0-9])|[。;?!]")
_PER = re.compile(r" ?/|每| (?:per|an?|each|every) ")
_ARTICLE = re.compile(r"\b[Aa]n? [$£€]?$")
_SAID_WITH_VOWEL = re.compile(r"8|1[18](?:,?[0-9]{3})*(?![0-9])")
# Measures of people and of the weather are plausible only within narrow bounds.
_NARROW = cues(
    "岁|年龄|身高|体重|[跳步跑]|成绩|得分|平均分|[气体]温|视力|班.{0,5}[人名]",
    words("old|ages?|tall|height|weighs?|weighed|scored?s?|temperature|jump\\w*|r[au]ns?|class"),
)
_SPREAD, _NARROW_SPREAD = Fraction(3, 10), Fraction(1, 10)
_FEW = Fraction(3)  # A small number may move further for its size, but by no more than this.
_ENOUGH, _MOST = 6, 1200  # Choices for one number.
_HOUR = 3600
_SMALLEST = 2  # A 1 would need a singular noun, and makes a step trivial.


@dataclass(frozen=True, slots=True)
class Stated:
    """A number in its place in a problem's plain text.

    Attributes:
        quantity: As it was read.
        unit: What it measures, where that is written: days in "5 days a week".
        before: Its clause up to it.
        after: Its clause from it on.
    """

    quantity: Quantity
    unit: Unit | None
    before: str
    after: str

    @property
    def value(self) -> Fraction:
        """What it is worth."""
        return self.quantity.value

    def choices(self) -> list[Fraction]:
        """Return other values of about its size and roundness. One that is not in plain digits has none."""
        digits = _DIGITS.fullmatch(self.quantity.text)
        if digits is None or self.value <= 0:
            return []
        if digits["below"]:
            return _fractions_near(int(digits["above"]), int(digits["below"]))
        shown = Fraction(digits["decimal"].replace(",", ""))
        if self.value.denominator == 2 and self.unit and _is_taken_in_halves(self.unit):
            return [other for other in (self.value - 1, self.value + 1) if other > 1]
        spread = _NARROW_SPREAD if _NARROW.search(self.before + self.after) else _SPREAD
        if self.quantity.form == "percentage":
            reach = max(min(shown, abs(100 - shown)) * 2 * spread, min(shown / 2, _FEW))
        else:
            reach = max(shown * spread, min(shown * spread * 3 / 2, _FEW))
        near = _decimals_near(shown, reach, len(digits["places"] or ""))
        if _ARTICLE.search(self.before):
            near = [other for other in near if _takes_an(other) == _takes_an(shown)]
        return [other * self.value / shown for other in near]

    def edits(self, value: Fraction) -> list[tuple[int, int, str]]:
        """Return the spans of its digits, each with what they become for another value."""
        digits, start = _DIGITS.fullmatch(self.quantity.text), self.quantity.start
        assert digits is not None
        if digits["below"]:
            texts = {"above": str(value.numerator), "below": str(value.denominator)}
        else:
            shown = value * Fraction(digits["decimal"].replace(",", "")) / self.value
            whole, point, decimals = write_number(shown, places=len(digits["places"] or "")).partition(".")
            texts = {"decimal": (f"{int(whole):,}" if "," in digits[0] else whole) + point + decimals}
        return [(start + digits.start(part), start + digits.end(part), text) for part, text in texts.items()]


def stated_numbers(plain: str, start: int, end: int) -> list[Stated]:
    """Return the numbers between two places of a text."""
    breaks = [start - 1, *(mark.start() for mark in _CLAUSE_BREAK.finditer(plain, start, end)), end]
    found = []
    for quantity in find_quantities(plain):
        if start <= quantity.start < end:
            opening = max(at for at in breaks if at < quantity.start) + 1
            closing = min((at for at in breaks if at >= quantity.end), default=end)
            unit = unit_at(_PER.split(amount_of(quantity, plain).unit.spelling)[0])
            before, after = plain[opening : quantity.start], plain[quantity.end : closing]
            found.append(Stated(quantity, unit and in_context(unit, plain), before, after))
    return found


def _is_taken_in_halves(unit: Unit) -> bool:
    """Tell whether 3.5 of a unit is usual where 4.4 is not: cakes, hours, days and years."""
    return unit.dimension == "count" or unit.base == "month" or (unit.base == "s" and unit.factor >= _HOUR)


def _decimals_near(shown: Fraction, reach: Fraction, places: int) -> list[Fraction]:
    """List the roundest numbers within reach of one, of which there are enough to choose from."""
    finest = Fraction(1, 10**places)
    steps = [finest * 10**power * factor for power in range(12, -1, -1) for factor in (5, 1)]
    # A price of 2.50 may have zeros to spare. 2.5 may not become 3.0, nor 347 a round 350.
    is_padded = (decimal_places(shown) or 0) < places
    for step in (step for step in steps if shown % step == 0):
        first, last = math.ceil((shown - reach) / step), math.floor((shown + reach) / step)
        middle = int(shown / step)
        counts = range(max(first, middle - _MOST // 2), min(last, middle + _MOST // 2) + 1)
        near = [
            other
            for other in (count * step for count in counts if count != middle)
            if (is_padded or decimal_places(other) == places) and other >= (finest if places else _SMALLEST)
        ]
        if len(near) >= (_ENOUGH if step > 5 or places else _ENOUGH // 2):
            break
    return near


def _fractions_near(above: int, below: int) -> list[Fraction]:
    """List proper fractions in lowest terms of about the same size. A unit fraction stays one."""
    value = Fraction(above, below)
    if value >= 1 or value.denominator != below:
        return []
    near = (Fraction(a, b) for b in range(max(3, below - 4), max(below + 2, 10) + 1) for a in range(1, b))
    return [
        other
        for other in dict.fromkeys(near)
        if other != value
        and (other.numerator == 1) == (above == 1)
        and value / 2 <= other <= value * 3 / 2
        and other.denominator > _SMALLEST
    ]


def _takes_an(number: Fraction) -> bool:
    return _SAID_WITH_VOWEL.match(write_number(number)) is not None
