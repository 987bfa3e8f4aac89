"""Amounts in other units: 3.5千米=____米, "2 h 15 min in minutes"."""

import math
import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from mathkin.solver.exact.algebra import Polynomial
from mathkin.solver.exact.answers import equals_sign, present, solved
from mathkin.solver.exact.values import UnreadError
from mathkin.solver.exact.wording import Task
from mathkin.solver.joining import joined
from mathkin.solver.reading.amounts import NO_UNIT, Amount, find_amounts
from mathkin.solver.solution import Solution
from mathkin.solver.writing import spelling, with_unit
from mathkin.text.expression import write_number
from mathkin.text.units import Unit, unit_at

_BLANK = re.compile(r" ?(?:_{2,}|□|\?|多少|几|how many) ?", re.IGNORECASE)
_AMOUNT_FIRST = re.compile(
    r"(?P<amount>(?:[$£€¥\d.零一二两三四五六七八九十半]|half|an? |one|t[wh]|f[io]|s[ie]|eight|nine"
    r"|ten).{0,40}?),? ?"
    r"(?P<link>[=≈]|约?(?:等于|[是为合])|里?面?有|(?:换算|改写|[化写换])[成为]"
    r"|\b(?:is equal to|equals|is|in(?! =)|into|to|as)\b)"
    r" ?(?P<units>[^\d]{1,60}(?:\^?[23])?(?:=.*)?)",
    re.IGNORECASE,
)
_UNITS_FIRST = re.compile(
    r"(?:how many|the number of) (?P<units>[a-z^23 ]+?) (?:(?:are|is)(?: there)?(?: in| equal to)?|in"
    r"|make(?: up)?)"
    r" (?P<amount>.{1,40})",
    re.IGNORECASE,
)
_IN_A_ROW = re.compile(r"\d[^=_]*= ?(?:_{2,}(?:[^\d=_^]|\^[23] ?)+)+")
_AS_UNIT = re.compile(r"[用以]\"?(.{1,4}?)\"?[作为做]单位的数(?:[是为]|约[是为])?(?:____\1)?")
# Between systems (miles and kilometres) each book has its own rounded factor.
_LARGEST_TERM = 100


def solve_conversion(task: Task) -> Solution:
    """Convert an amount, or a sum of amounts, into each unit that is asked for."""
    pieces = _IN_A_ROW.findall(task.body)
    if len(pieces) < 2 or "".join(pieces) != task.body:
        return _solve_one(task)
    rows = [task.about(piece) for piece in pieces]
    return joined([replace(_solve_one(row), question=row.body) for row in rows], task.language)


def _solve_one(task: Task) -> Solution:
    body = re.sub(r"(?<=[a-z])\.(?= [=\d_])", "", task.body)  # 5 ft. 8 in. = …
    match = _UNITS_FIRST.fullmatch(body) or _AMOUNT_FIRST.fullmatch(body)
    if match is None or "about" in task.cues:
        raise UnreadError
    if re.search("[≈约]", task.body) and not task.instructions.rounding:
        raise UnreadError
    amounts = read_amounts(match["amount"])
    targets = [_units(side) for side in _AS_UNIT.sub(r"\1", match["units"]).split("=")]
    parts = [part for units in targets for part in _convert(match["amount"], amounts, units, task)]
    whole = joined(parts, task.language)
    if len(targets) == 1 and len(parts) > 1:  # 3米5厘米 is one amount.
        gap = " " * (task.language == "en")
        return replace(whole, written=gap.join(part.written or "" for part in parts))
    return whole


def read_amounts(text: str) -> list[Amount]:
    """Return the signed terms of a text that is one amount, or amounts added and taken away."""
    terms = []
    for sign, piece in re.findall(r"(^|[-+]) ?([^-+]+)", text):
        piece = re.sub(
            r"^(?:an?|one) |^一(?=[^\d十百千万点])|^一(?=千[米克])", "1 ", piece.strip(), flags=re.IGNORECASE
        )
        amount = next(find_amounts(piece), None)
        if amount is None or (amount.start, amount.end) != (0, len(piece)):
            raise UnreadError
        terms.append(replace(amount, value=-amount.value) if sign == "-" else amount)
    if not terms or re.search(r"[-+] ?(?:[-+]|$)", text):
        raise UnreadError
    return terms


def exact_factor(source: Unit, target: Unit) -> Fraction:
    """Return how many of `target` make one `source`, where every book gives the same number."""
    # Amounts settle on one sense of 分 by their context; here the other unit settles it.
    senses = (unit_at(source.spelling) or source).senses if source.spelling else source.senses
    factors = {a.factor / b.factor for a in senses for b in target.senses if a.base == b.base}
    plain = [f for f in factors if 1 in f.as_integer_ratio() or max(f.as_integer_ratio()) <= _LARGEST_TERM]
    if len(plain) != 1:
        raise UnreadError
    return plain[0]


def _units(text: str) -> list[Unit]:
    """Read "____米____厘米" or "hours and minutes"."""
    units = []
    for name in filter(None, re.split(rf"{_BLANK.pattern}| and(?: |$)", text.strip(), flags=re.IGNORECASE)):
        unit = unit_at(name)
        if unit is None or unit.spelling != name:
            raise UnreadError
        units.append(unit)
    if not units or len(_BLANK.findall(text)) not in (0, len(units)):
        raise UnreadError
    return units


def _convert(source: str, amounts: list[Amount], units: list[Unit], task: Task) -> list[Solution]:
    smallest = units[-1]
    factors = [exact_factor(amount.unit, smallest) for amount in amounts]
    if len(amounts) == 1 and factors == [1] and amounts[0].unit.dimension == "count" and len(units) == 1:
        raise UnreadError
    total = sum((amount.value * factor for amount, factor in zip(amounts, factors, strict=True)), Fraction(0))
    lines = [
        line
        for amount, factor in zip(amounts, factors, strict=True)
        for line in _working(amount, factor, smallest)
    ]
    instructions = task.instructions
    if (rounding := instructions.rounding) and rounding.digits < 0 and amounts[0].unit is NO_UNIT:
        # "To the nearest 万" counts places in the number as it was given.
        shift = round(math.log10(smallest.factor))
        instructions = replace(instructions, rounding=replace(rounding, digits=rounding.digits + shift))
    values = []
    if len(units) > 1:
        sizes = [exact_factor(unit, smallest) for unit in units]
        if total < 0 or rounding or any(larger <= smaller for larger, smaller in pairwise(sizes)):
            raise UnreadError
        for size in sizes[:-1]:
            count, total = divmod(total, size)
            values.append(Fraction(count))
    values.append(total)
    shown = [present(Polynomial.of(value), instructions, fractions="/" in source) for value in values]
    written = [with_unit(text, spelling(unit)) for (text, _), unit in zip(shown, units, strict=True)]
    result = f"{source} {equals_sign(Polynomial.of(total), shown[-1][1], instructions)} {' '.join(written)}"
    parts = [
        replace(
            solved("conversion", text, value, [*lines, result], written=amount, unit=spelling(unit)),
            question=unit.spelling,
        )
        for (text, value), amount, unit in zip(shown, written, units, strict=True)
    ]
    return [*(replace(part, steps=[]) for part in parts[:-1]), parts[-1]]


def _working(amount: Amount, factor: Fraction, target: Unit) -> list[str]:
    if factor == 1:
        return []
    larger, smaller, size = (amount.unit, target, factor) if factor > 1 else (target, amount.unit, 1 / factor)
    rule = f"{with_unit('1', spelling(larger))} = {with_unit(write_number(size), spelling(smaller))}"
    if amount.compound:
        return [rule]
    value, sign = abs(amount.value), "×" if factor > 1 else "÷"
    return [
        rule,
        f"{write_number(value)} {sign} {write_number(size)} = {write_number(value * factor)}",
    ]
