"""Rewrite a problem so that each kind of measure has one unit.

The network sees no values, so it cannot know that 20万 is more than 5000, and it often forgets to turn
minutes into hours. Converting exactly beforehand leaves it a problem that needs no conversion.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from mathkin.solver.reading.amounts import NO_UNIT, Amount, find_amounts, in_context, is_coin, raised
from mathkin.solver.reading.questions import Question
from mathkin.solver.solution import Step
from mathkin.solver.writing import beside, spelling, with_unit
from mathkin.text.asking import as_meant
from mathkin.text.cues import cues, words
from mathkin.text.expression import write_number
from mathkin.text.units import Unit, asked_unit, unit_at, whole_unit_at


@dataclass(frozen=True, slots=True)
class Converted:
    """A question in uniform units.

    Attributes:
        original: The problem as it stood.
        question: The rewritten question.
        steps: The conversions made.
        asked: The unit that the original asks for, if it names one.
        working: The unit that the rewritten question asks for instead.
        mixed: Whether some measure is still in two units, left for the network to convert.
    """

    original: str
    question: Question
    steps: list[Step]
    asked: Unit | None
    working: Unit | None
    mixed: bool


@dataclass(slots=True)
class _Mentions:
    """The units in which a problem speaks of one kind of measure."""

    amounts: list[Amount] = field(default_factory=list)
    fixed: list[Unit] = field(default_factory=list)  # inside a rate (每小时, km/h), and so not rewritten
    asked: Unit | None = None

    @property
    def units(self) -> list[Unit]:
        stated = [_with_magnitude(amount) for amount in self.amounts]
        return [*self.fixed, *stated, *filter(None, [self.asked])]


_RATE = re.compile(r"每个?|/ ?|\b(?:per|an?|each|every) ", re.IGNORECASE)
_STATES_CONVERSION = cues(
    "=|等于|折合",
    words("equals?|there are|(?:in|to|per) (?:an?|one|1|each|every)|(?:1|one|an?) [a-z]+ (?:is|has)"),
)
_LEGEND = cues("表示|代表|represent|stands? for")  # on a map, 1 cm is not 0.00001 km
_GEOMETRY = cues(
    "[宽深]|[边棱]长|[半直]径|[面体容]积|[方柱锥]体?形?的", "radius|diameter|wide|width|area|volume"
)
_POWERS = {"m²": 2, "m³": 3}
_SIDES = {False: ("米", "分米", "厘米"), True: ("m", "dm", "cm")}
_MAGNITUDE_WORD = cues("^(?:[万亿]+|(?:thousand|[mb]illion)s? ?(?:of )?)")
_MAGNITUDES = {10**4: "万", 10**8: "亿"}


def convert_units(question: Question) -> Converted:
    """Convert compound amounts, magnitudes and mixed units, and with them the unit asked for."""
    text = question.problem
    asked = _asked(question)
    amounts = list(find_amounts(text))
    measures = _measures(text, amounts, asked)
    targets = {base: _target(mentions, text) for base, mentions in measures.items()}
    _multiply_out(measures, targets, asked, amounts)
    if _GEOMETRY.search(text):
        _align_with_lengths(measures, targets)

    steps, edits = {}, []
    for amount in amounts:
        target = (amount.unit is not NO_UNIT and targets.get(_measure(amount.unit))) or amount.unit
        if amount.compound or target.factor != amount.unit.factor * amount.magnitude:
            value = amount.value * amount.unit.factor / target.factor
            source, number, unit = text[amount.start : amount.end], write_number(value), spelling(target)
            steps[source] = Step(f"{source} = {with_unit(number, unit)}", value, unit or None, [source])
            edits.append((amount.start, amount.end, beside(number, target.spelling)))
    working = asked and (targets.get(_measure(asked)) or asked)
    if asked and working and working.factor != asked.factor:
        start = text.rindex(asked.spelling)
        edits.append((start, start + len(asked.spelling), working.spelling))
    else:
        working = asked
    mixed = None in targets.values()
    return Converted(text, _edited(question, edits), list(steps.values()), asked, working, mixed)


def _asked(question: Question) -> Unit | None:
    """Return the unit asked for. 多少元宵 names none, though it opens with 元."""
    asking = question.text + question.after
    unit = asked_unit(asking)
    if unit and not unit.spelling.isascii():
        unit = as_meant(unit, asking)
    return unit and in_context(unit, question.problem)


def _measure(unit: Unit) -> str:
    """Name what a unit measures. Days and weeks stand apart: "8 hours a day, 5 days" converts nothing."""
    calendar = unit.base == "month" or (unit.base == "s" and unit.factor > 3600)
    return f"{unit.base}*{unit.factor}" if calendar else unit.base


def _with_magnitude(amount: Amount) -> Unit:
    """Return 万元 for an amount of 6万元. English magnitudes are always multiplied out."""
    word = _MAGNITUDES.get(amount.magnitude)
    unit = amount.unit
    return (
        replace(unit, spelling=word + unit.spelling, factor=unit.factor * amount.magnitude) if word else unit
    )


def _measures(text: str, amounts: list[Amount], asked: Unit | None) -> dict[str, _Mentions]:
    measures: dict[str, _Mentions] = defaultdict(_Mentions)
    fixed = [whole_unit_at(text, rate.end()) for rate in _RATE.finditer(text)]
    fixed += [unit_at("小时")] if "时速" in text else []
    for amount in amounts:
        if "/" in amount.unit.base:
            fixed.append(_numerator(amount.unit))
        elif amount.unit is not NO_UNIT:
            measures[_measure(amount.unit)].amounts.append(amount)
    if asked and "/" in asked.base:
        fixed.append(_numerator(asked))
    elif asked:
        measures[_measure(asked)].asked = asked
    for unit in fixed:
        if unit and unit.dimension != "count" and unit.spelling not in ("second", "in"):
            unit = in_context(unit, text)
            measures[_measure(unit)].fixed.append(unit)
    return measures


def _numerator(rate: Unit) -> Unit | None:
    return unit_at(_RATE.split(rate.spelling)[0].strip())


def _target(mentions: _Mentions, text: str) -> Unit | None:
    """Choose the unit to work in, or None where the conversion is not ours to make."""
    units, asked = mentions.units, mentions.asked
    sizes = {unit.factor for unit in units}
    inexact = any((size / min(sizes)).denominator > 1 for size in sizes)
    if len({unit.factor for unit in mentions.fixed}) > 1 or (inexact and units[0].dimension != "money"):
        return None  # two rates, or miles beside kilometres
    one_of_another = (a.value * a.unit.factor in sizes - {a.unit.factor} for a in mentions.amounts)
    if len(sizes) > 1 and any(one_of_another) and _STATES_CONVERSION.search(text):
        return None  # "12 inches in a foot" would turn into "12 inches in 12 inches"
    if units[0].base == "m" and len(sizes) > 1 and _LEGEND.search(text):
        return None
    if any(is_coin(unit) for unit in units):
        return asked or unit_at("cents" if all(map(is_coin, units)) else "$")
    if mentions.fixed:
        unit = mentions.fixed[0]
        return (len(unit.spelling) > 3 and unit_at(unit.spelling + "s")) or unit  # per hour, so 2 hours
    stated = units[: len(mentions.amounts)]
    sizes = {unit.factor for unit in stated}
    if asked and (asked.factor in sizes or all(asked.factor < size for size in sizes)):
        return asked
    if asked is None and (units[0].dimension == "money" and (len(sizes) > 1 or "多少钱" in text)):
        return max((amount.unit for amount in mentions.amounts), key=lambda unit: unit.factor)
    return min(stated, key=lambda unit: unit.factor)


def _multiply_out(
    measures: dict[str, _Mentions], targets: dict[str, Unit | None], asked: Unit | None, amounts: list[Amount]
) -> None:
    """Work in 万元 only where the answer is sure to be in 万元 too; otherwise work in 元."""
    if all(amount.magnitude == 1 for amount in amounts):
        return
    stated = [base for base, mentions in measures.items() if mentions.amounts]
    answer_in = _measure(asked) if asked else stated[0] if len(stated) == 1 else None
    for base, target in targets.items():
        if (
            target
            and (word := _MAGNITUDE_WORD.match(target.spelling))
            and not (base == answer_in and base in stated)
        ):
            targets[base] = unit_at(target.spelling, word.end()) or NO_UNIT


def _align_with_lengths(measures: dict[str, _Mentions], targets: dict[str, Unit | None]) -> None:
    """Work areas and volumes in the square and cube of the unit of length."""
    length = targets.get("m")
    if length is None:
        return
    for base, power in _POWERS.items():
        wanted = targets.get(base)
        if wanted and not measures["m"].fixed:
            # Prefer the length that suits the area: metres where a price is per square metre.
            known = [
                *measures["m"].units,
                *filter(None, map(unit_at, _SIDES[length.spelling.isascii()] * bool(measures[base].fixed))),
            ]
            length = next((unit for unit in known if unit.factor**power == wanted.factor), length)
    targets["m"] = length
    for base, power in _POWERS.items():
        wanted = targets.get(base)
        if wanted and wanted.factor != length.factor**power:
            targets[base] = None if measures[base].fixed else raised(length.spelling, power)


def _edited(question: Question, edits: list[tuple[int, int, str]]) -> Question:
    """Apply replacements, whose positions are in the whole problem, to the pieces of a question."""
    pieces, offset = [], 0
    for piece in (question.before, question.text, question.after):
        end_of_piece = offset + len(piece)
        for start, end, written in sorted(edits, reverse=True):
            if offset <= start < end_of_piece:
                piece = piece[: start - offset] + written + piece[end - offset :]
        pieces.append(piece)
        offset = end_of_piece
    return Question(*pieces)
