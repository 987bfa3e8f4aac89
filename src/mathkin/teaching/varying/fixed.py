"""Which of a problem's numbers must stay as they are. In doubt, a number stays."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from mathkin.teaching.varying.numbers import Stated
from mathkin.text.cues import cues, words
from mathkin.text.expression import Branch, Expression, branches, leaves
from mathkin.text.instructions import read_instructions
from mathkin.text.numerals import read_numeral
from mathkin.text.units import conversion, unit_at

# 1, 2 and a half hide in a working: a factor of 1 is left out, 2 + 2 is 2 × 2, and a half is also the rest.
_HIDING = {Fraction(1), Fraction(2), Fraction(1, 2), Fraction("3.14")}
_MONTHS = "january|february|march|april|may(?= [0-9])|june|july|august|september|october|november|december"
_NAMING_BEFORE = cues(
    r"(?:第|星期|[:#№]|[0-9%] ?[-~×]|[A-Za-z]-|[年级]\(|π.{0,3}) ?$",
    words(f"grade|year|class|room|page|chapter|level|number|no|route|bus|size|day|week|{_MONTHS}") + " $",
)
_NAMING_AFTER = cues(
    r"个?年级|班|号|月(?!饼)|日|点|时(?![间,]|$)|楼|路[公车汽]|等奖|\)班|世纪|英?寸|[一二三四五六七八九]",
    r"(?:st|nd|rd|th)\b| ?[ap]\.?m\b| o'clock| ?[:°'\"]|[-~×] ?[0-9]",
    " " + words(_MONTHS),
)
_NATURE = cues(
    "[条只个](?:腿|脚|轮|翅膀|角|面|顶点)|对翅膀|条[边棱]",
    r"[ -](?:legs?|legged|wheels?|wheeled|wings|tires|tyres|sides?|sided|corners|fingers|toes|arms|paws)\b",
)
_SET_BY_CUSTOM = cues(
    "扑克|[一每]打|利息.{0,2}税|[定存]期|整存|一副|每?[一节]节?课|键",
    words(
        "dozen|decks?|innings?|(?:match|game) lasts|touchdowns?|field goals?|(?:base|basket|foot)ball teams?"
    ),
)
_NOTE = cues(
    "面[值额]|[张枚].{0,3}$|人民币|[纸硬]币|钞|[付给拿带用]|营业员|售货员|收银",
    words("bills?|notes?|coins?|paid|pays?|gave|gives?|hands?|handed"),
)
_COURSE = cues("跑道|操场|泳池|[赛跑泳]", words("track|laps?|pool|race|sprint|dash|relay"))
_COURSES = {25, 50, 100, 200, 400, 800, 1500}
_SQUARE = cues("正方|方砖|方阵", words("squares?(?! (?:[a-z]*met|inch|f[eo]+t|yard|mile|unit|[ck]?m\\b))"))
_FOLLOWS_FROM_SIDES = cues(
    "(?:周长|[面体容]积|对角线|[半直]径)[^0-9]{0,3}$",
    words("perimeter|circumference|area|volume|diagonal|radius|diameter") + "[^0-9]{0,8}$",
)
_CHANGE = cues("找", words("change"))
_NOTES = {5, 10, 20, 50, 100}
_CALENDAR = {"天": (7, 28, 29, 30, 31, 360, 365, 366), "周": (4, 52), "小时": (24,), "个月": (12,)}
_LONGER_SPAN = {
    "天": cues(
        "[周月]|星期|[全一]年|[上中下]旬",
        words(f"week\\w*|months?|years?|[a-z]+(?<!to)(?<!yester)(?<!birth)day|{_MONTHS}"),
    ),
    "周": cues("月|[全一]年", words("months?|years?")),
    "小时": cues("昼夜|[0-9][点:]", words("noon|midnight|o'clock")),
    "个月": cues("[全半一]年|季度|[0-9一二三四五六七八九十]月", words(f"years?|{_MONTHS}")),
}
_NUMERAL = cues("[一二两三四五六七八九十]+", words("three|four|five|six|seven|eight|nine|ten|eleven|twelve"))
_EN_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_ORDINAL = cues(
    "第([0-9]{1,3}|[一二三四五六七八九十]{1,3})",
    r"\b([0-9]{1,3})(?:st|nd|rd|th)\b(?![ -]grade)",
    rf"(?<!per )(?<!a )\b({'|'.join(_EN_ORDINALS)})\b(?![ -]grade)",
)
_LISTS = re.compile(
    r"[^、,。;?]+(?:、[^、,。;?]+)+|[甲乙丙丁]{3,}|(?:[\w$.]+(?: \w+)?, )+[\w$.]+(?: \w+)?,? (?:and|or) "
)
_LIST_JOINTS = re.compile("、|和|与|及|, (?!and|or)| and | or |(?<=[甲乙丙])(?=[乙丙丁])")


def fixed_values(text: str, numbers: list[Stated], tree: Expression) -> set[Fraction]:
    """Return the values that must stay. Numbers of one value change together, so one holds them all."""
    fixed = _HIDING | {number.value for number in numbers if _is_fixed(number, text)}
    fixed |= {Fraction(count) for count in _counts(text, numbers, tree)}
    used = {leaf.value for leaf in leaves(tree)}
    if any(number.value not in used and _FOLLOWS_FROM_SIDES.search(number.before) for number in numbers):
        fixed |= {number.value for number in numbers if _base(number).rstrip("²³") == "m"}
    for start, end in read_instructions(text).spans:
        fixed |= {number.value for number in numbers if number.quantity.text in text[start:end]}
    return fixed


def _is_fixed(number: Stated, text: str) -> bool:
    clause, unit = number.before + number.after, number.unit
    if _NAMING_BEFORE.search(number.before) or _NAMING_AFTER.match(number.after):
        return True
    if (_NATURE.match(number.after) and number.value <= 12) or _SET_BY_CUSTOM.search(clause):
        return True
    if re.fullmatch("19[0-9]{2}|20[0-4][0-9]", number.quantity.text) and (not unit or unit.spelling == "年"):
        return True
    if unit and unit.dimension == "money" and _NOTE.search(clause):
        return number.value in _NOTES or bool(_CHANGE.search(text))
    if unit and unit.dimension == "length" and number.value in _COURSES and _COURSE.search(clause):
        return True
    if unit and unit.dimension == "area" and _SQUARE.search(clause):  # Its side must still come out.
        return True
    return _is_conversion(number, text) or _is_in_calendar(number, text)


def _is_conversion(number: Stated, text: str) -> bool:
    """Tell whether a number is about as many of its unit as make another that the text has: 12 inches."""
    if number.unit is None or number.unit.dimension == "count":
        return False
    starts = (word.start() for word in re.finditer(r"\b[A-Za-z]|[^\x00-\x7f]", text))
    sizes = (conversion(other, number.unit) for at in starts if (other := unit_at(text, at)))
    return any(size and size != 1 and abs(number.value / size - 1) < Fraction(1, 40) for size in sizes)


def _is_in_calendar(number: Stated, text: str) -> bool:
    """Tell whether a number is the length of a longer span, or may be a part of one that is mentioned."""
    for spelling, lengths in _CALENDAR.items():
        if number.unit and (span := unit_at(spelling)) and conversion(number.unit, span) == 1:
            return number.value in lengths[-4:] or bool(_LONGER_SPAN[spelling].search(text))
    return False


def _counts(text: str, numbers: list[Stated], tree: Expression) -> Iterator[Fraction | int]:
    """Yield the numbers that the text also gives in words, or by listing that many things."""
    yield from filter(None, map(read_numeral, _NUMERAL.findall(text)))
    for ordinal in _ORDINAL.finditer(text):
        word = ordinal[ordinal.lastindex or 0].lower()
        place = _EN_ORDINALS.index(word) + 1 if word in _EN_ORDINALS else read_numeral(word) or 0
        yield from (place - 1, place, place + 1)  # "the first 4 tests … the fifth"
    for listed in _LISTS.findall(text):
        yield len(_LIST_JOINTS.findall(listed)) + 1
    alike = Counter(filter(None, map(_base, numbers)))
    for number in numbers:  # "3 tests" beside three marks.
        if any(count == number.value for base, count in alike.items() if base != _base(number)):
            yield number.value
    yield from (len(list(leaves(step))) for step in branches(tree) if _is_sum(step))


def _base(number: Stated) -> str:
    return number.unit.base if number.unit else ""


def _is_sum(tree: Expression) -> bool:
    return not isinstance(tree, Branch) or (
        tree.operator == "+" and _is_sum(tree.left) and _is_sum(tree.right)
    )
