"""Comparing two values with units, which the key, the response or only the problem may name."""

from fractions import Fraction

from mathkin.grading.answers import Formula
from mathkin.grading.context import Context
from mathkin.grading.equivalence import equal
from mathkin.grading.measures import may_be_algebra
from mathkin.grading.trees import variables
from mathkin.grading.values import Pair, compare_values
from mathkin.grading.verdicts import Reason
from mathkin.text.asking import POWER_OF_LENGTH
from mathkin.text.formula import Node, Postfix, Symbol, walk
from mathkin.text.units import Unit, conversion, split_magnitude, terms

_ASKS_FOR_RATE = r"每|\b(?:per|each|every|an hour|one|speed)\b"
_GENERAL_COUNTS = {"个", "unit"}
_SAME_COUNTS = ({"人", "名", "位", "person"}, {"支", "枝"}, {"棵", "株", "颗"}, {"本", "册"}, {"只", "头"})
# The sizes that separate the everyday units of one dimension.
_UNIT_STEPS = frozenset(
    Fraction(n) ** sign for n in (10, 60, 100, 1000, 3600, 10**4, 10**6) for sign in (1, -1)
)
_DAYS_IN_A_MONTH = tuple(Fraction(days, 12) for days in (336, 360, 364, 365, 366, 372))


def compare_amounts(key: Formula, response: Formula, context: Context, asked: Unit | None) -> Reason:
    """Compare two expressions with their units. `asked` is the unit that the problem names for them."""
    asked_scale, asked = split_magnitude(asked) if asked else (1, None)
    if asked and key.unit and conversion(asked, key.unit) is None:
        asked = None
    key_scale, scale = (
        side.scale if side.scale > 1 or side.unit else asked_scale for side in (key, response)
    )
    pair = Pair(key.node, response.node, Fraction(scale, key_scale), key_scale)
    key_unit, unit = key.unit or asked, response.unit or asked
    if key_unit is None:
        return _unit_added(pair, unit, response, context) if unit else compare_values(pair, context)
    if unit is None:
        return _unit_left_out(pair, key_unit, key, context)
    factor = conversion(unit, key_unit)
    if factor is None:
        return _across_units(pair, key_unit, unit, context, stated=key.unit is not None)
    reason = compare_values(pair.converted(factor), context)
    if factor == 1:
        return reason
    if reason.verdict != "correct":
        return Reason.UNIT if compare_values(pair, context).verdict == "correct" else reason
    # 3千米 is no answer to "3千米 = ____米".
    return Reason.COPIED if response.unit and context.gives(response) else Reason.CONVERTED


def _across_units(pair: Pair, key_unit: Unit, unit: Unit, context: Context, *, stated: bool) -> Reason:
    """Compare amounts whose units do not convert. A key's unit that is not `stated` is the problem's."""
    reason = compare_values(pair, context)
    if reason.verdict != "correct":
        return Reason.UNIT_UNSURE if _agree_by_convention(pair, key_unit, unit, context) else reason
    if key_unit.dimension == unit.dimension == "count":
        bases = {key_unit.base, unit.base}
        agree = not stated or bases & _GENERAL_COUNTS or any(bases <= same for same in _SAME_COUNTS)
        return reason if agree else Reason.UNIT_UNSURE
    if _is_rate_of(unit, key_unit):  # "How far does it go each hour?" may be answered in km/h.
        return reason if unit.dimension != "speed" or context.mentions(_ASKS_FOR_RATE) else Reason.UNIT
    return reason if _is_rate_of(key_unit, unit) and key_unit.dimension != "speed" else Reason.UNIT


def _agree_by_convention(pair: Pair, key_unit: Unit, unit: Unit, context: Context) -> bool:
    """Tell whether days and months, or degrees and radians, are the same by some usual reckoning."""
    if {key_unit.base, unit.base} == {"s", "month"}:
        power = 1 if unit.base == "month" else -1
        factors = (unit.factor / key_unit.factor * (days * 86400) ** power for days in _DAYS_IN_A_MONTH)
        return any(equal(pair.key, pair.converted(f).comparable, context.calculator) for f in factors)
    return _in_radians(pair.key, key_unit, pair.response, context) or _in_radians(
        pair.response, unit, pair.key, context
    )


def _is_rate_of(rate: Unit, unit: Unit) -> bool:
    return "/" in rate.base and any(conversion(above, unit) == 1 for above in terms(rate)[:1])


def _unit_left_out(pair: Pair, key_unit: Unit, key: Formula, context: Context) -> Reason:
    """Compare a bare response with a key whose unit the problem does not ask for."""
    reason = compare_values(pair, context)
    if reason.verdict != "correct":
        return Reason.UNIT_UNSURE if _in_radians(pair.key, key_unit, pair.response, context) else reason
    if key_unit.dimension == "count":
        return reason
    # Where the problem has other units of the kind, saying which is meant is part of the answer.
    is_open = any(conversion(given, key_unit) not in (None, 1) for given in context.measures)
    return Reason.UNIT_UNSURE if is_open or (key.as_letters and may_be_algebra(key_unit)) else Reason.NO_UNIT


def _unit_added(pair: Pair, unit: Unit, response: Formula, context: Context) -> Reason:
    """Compare a response that has a unit with a bare key, which is most likely in a unit of the problem."""
    reason = compare_values(pair, context)
    if unit.dimension == "count":
        return reason
    factors = _factors_to_given_units(unit, context)
    if reason.verdict == "correct":
        return _unit_fault(unit, factors, response, context) or reason
    if len(factors) == 1 and compare_values(pair.converted(*factors), context).verdict == "correct":
        return Reason.CONVERTED
    steps = {*(factors or _UNIT_STEPS), Fraction(1, response.scale)} - {Fraction(1)}
    may_agree = any(equal(pair.key, pair.converted(step).comparable, context.calculator) for step in steps)
    return Reason.UNIT_UNSURE if may_agree or _in_radians(pair.response, unit, pair.key, context) else reason


def _unit_fault(unit: Unit, factors: set[Fraction], response: Formula, context: Context) -> Reason | None:
    """Judge the unit that a response adds to the right number."""
    if context.asked_dimension not in (None, *(sense.dimension.partition("/")[0] for sense in unit.senses)):
        return Reason.UNIT
    if response.as_letters and may_be_algebra(unit) and not _is_surely_a_unit(unit, context):
        return Reason.UNIT_UNSURE
    if not context.measures or 1 in factors or "/" in unit.base or context.names(unit):
        return None
    # A total may well be carried into a larger unit than the problem's, cents into dollars, but not down.
    is_far = all(factor < 1 or factor > 1000 for factor in factors)
    return Reason.UNIT if factors and is_far else Reason.UNIT_UNSURE


def _factors_to_given_units(unit: Unit, context: Context) -> set[Fraction]:
    """Return what converts `unit` to each unit of the problem's numbers, or to its square or cube."""
    factors = {factor for given in context.measures if (factor := conversion(unit, given))}
    if power := POWER_OF_LENGTH.get(unit.dimension):
        factors |= {unit.factor / given.factor**power for given in context.measures if given.base == "m"}
    return factors


def _is_surely_a_unit(unit: Unit, context: Context) -> bool:
    """Tell whether the letter of `5m` is a unit: a usual one and no variable, or the p of a price."""
    letter = unit.spelling[0]
    is_usual = letter in "mgL" and not any(letter in variables(node) for node in context.formulas)
    return is_usual or context.asked_dimension == unit.dimension == "money"


def _in_radians(degrees: Node, unit: Unit, other: Node, context: Context) -> bool:
    """Tell whether one value is in degrees, and the other is that angle in radians."""
    if unit.base != "degree" or Symbol("π") not in walk(other):
        return False
    return bool(equal(Postfix(degrees, "°"), other, context.calculator))
