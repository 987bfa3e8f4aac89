"""Read the amounts of a problem: a quantity with its unit, or several that make one (2元5角)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from mathkin.solver.writing import CURRENCY_SIGNS
from mathkin.text.quantities import Quantity, find_quantities
from mathkin.text.units import Unit, conversion, unit_at, whole_unit_at

NO_UNIT = Unit("", "count", "")


@dataclass(frozen=True, slots=True)
class Amount:
    """So many of a unit, and the span of text that says so.

    Attributes:
        value: How many of `unit`, any magnitude included.
        unit: The unit written, or the first of a compound amount.
        start: Where it starts, at its currency sign if it has one.
        end: Where its last unit ends.
        magnitude: What 万 or "million" contributes to `value`.
        compound: Whether it is written in several pieces.
    """

    value: Fraction
    unit: Unit
    start: int
    end: int
    magnitude: int = 1
    compound: bool = False


_BEFORE_UNIT = re.compile(
    r"(?:(?<=half) an? |[ -]?+)(?!in\b(?! ?[,.=?]|$| (?:long|wide|high|tall|by)))", re.IGNORECASE
)
_GAP = re.compile(r"[零又]?| |,? and ")
_AND_A_HALF = re.compile(r"半(?![圈径个])| and a half\b")
_TENTHS_FOLLOW = {"块", "元", "米", "斤", "毛", "角"}  # 3块2, 1米35: digits with no unit are the decimals
_MINUTES = re.compile(r"小时|秒|分钟|每分|/分|[0-9]时")
_COINS = re.compile(r"[角毛](?![形度])|分钱|硬币")
_CENTS = {"quarter": 25, "dime": 10, "nickel": 5, "penn": 1}
_COIN = re.compile(r"(quarter|dime|nickel|penn)(?:s|y|ies)?\b(?! of)")
_ASKS_FOR_SUM = re.compile(r"how m(?:uch|any (?:cents|dollars))|(?:total|the) value", re.IGNORECASE)
_SENSE_CUES = {"GBP": re.compile(r"£|\bpence\b"), "EUR": re.compile(r"€|\beuro")}


def in_context(unit: Unit, text: str) -> Unit:
    """Choose the sense of an ambiguous unit: 分 is a minute beside hours, a coin beside 角, else a mark."""
    if not unit.other_senses:
        return unit
    if unit.spelling == "分":
        dimension = "time" if _MINUTES.search(text) else "money" if _COINS.search(text) else "score"
        return next(sense for sense in unit.senses if sense.dimension == dimension)
    bases = {base for base, cue in _SENSE_CUES.items() if cue.search(text)}
    return next((sense for sense in unit.senses if sense.base in bases), unit)


def is_coin(unit: Unit) -> bool:
    """Whether a unit is a quarter, a dime, a nickel or a penny."""
    return _COIN.match(unit.spelling) is not None


def _coin_at(text: str, position: int) -> Unit | None:
    """Read an American coin as money where a sum of money is asked for, and not a number of coins."""
    coin = _COIN.match(text, position)
    if coin is None or not _ASKS_FOR_SUM.search(text):
        return None
    return Unit(coin[0], "money", "USD", Fraction(_CENTS[coin[1]], 100))


def raised(length: str, power: int) -> Unit | None:
    """Return the square or cube of a unit of length, spelled in its style: 平方米, cm², square feet."""
    if not 1 <= power <= 3:
        return None
    if not length.isascii():
        return unit_at(("", "平方", "立方")[power - 1] + length)
    return unit_at(
        length + ("", "²", "³")[power - 1]
        if len(length) <= 2
        else ("", "square ", "cubic ")[power - 1] + length
    )


def amount_of(quantity: Quantity, text: str) -> Amount:
    """Return a quantity with the currency sign before it or the unit after it."""
    start, end = quantity.start, quantity.end
    unit = None
    if text.endswith(CURRENCY_SIGNS, 0, start):
        start -= 1
        unit = unit_at(text[start])
    elif quantity.form != "percentage":
        gap = _BEFORE_UNIT.match(text, end)
        if gap and (unit := _coin_at(text, gap.end()) or whole_unit_at(text, gap.end())):
            end = gap.end() + len(unit.spelling)
    return Amount(quantity.value, in_context(unit, text) if unit else NO_UNIT, start, end, quantity.magnitude)


def find_amounts(text: str) -> Iterator[Amount]:
    """Yield every amount of a text in order."""
    current = None
    for quantity in find_quantities(text):
        if current and quantity.start < current.end:
            continue
        amount = amount_of(quantity, text)
        if current and (joined := _joined(current, amount, quantity, text)):
            current = joined
            continue
        if current:
            yield current
        half = amount.unit.dimension != "count" and _AND_A_HALF.match(text, amount.end)
        current = (
            replace(amount, value=amount.value + Fraction(1, 2), end=half.end(), compound=True)
            if half
            else amount
        )
    if current:
        yield current


def _joined(first: Amount, second: Amount, quantity: Quantity, text: str) -> Amount | None:
    """Return two neighbours as one amount, where the second is the small change of the first."""
    gap = text[first.end : second.start]
    if first.unit is NO_UNIT or quantity.form != "number" or second.value < 0:
        return None
    if is_coin(first.unit):
        return None
    if not _GAP.fullmatch(gap) or (first.unit.base == "month" and first.value > 100):  # 2023年9月 is a date
        return None
    measures = [replace(sense, other_senses=()) for sense in first.unit.senses if sense.dimension != "count"]
    if second.unit is NO_UNIT:
        if gap or first.compound or first.unit.spelling not in _TENTHS_FOLLOW or second.value.denominator > 1:
            return None
        value = first.value + second.value / 10 ** len(str(second.value))
        return replace(first, value=value, unit=measures[0], end=second.end, compound=True)
    for unit in measures:
        size = conversion(second.unit, unit)
        if size and size < 1 and size.numerator == 1 and second.value * size < 1:
            value = first.value + second.value * size
            if size.denominator % 10 or size.denominator % 3 == 0:  # as hours, 2 h 20 min has no end
                value, unit = value / size, second.unit
            return replace(first, value=value, unit=unit, end=second.end, compound=True)
    return None
