"""Units of measure and of counting in both languages, and the unit that a question asks for."""

import math
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path

from mathkin.text.numerals import EN_MAGNITUDES, ZH_MAGNITUDES

PLURAL = re.compile(r"[^']*(?<![su])s|people|children|(?:wo)?men|feet")
"""An English noun in the plural."""


@dataclass(frozen=True, slots=True)
class Unit:
    """A unit as a text spells it, in its most usual sense.

    Attributes:
        spelling: The unit exactly as written, so its length is the length of the match.
        dimension: "length", "area", "volume", "mass", "time", "money", "angle", "temperature", "speed",
            "count" and a few more; other rates read like "money/mass".
        base: The unit that `factor` is measured in. Two units convert only where this is the same.
        factor: The size of the unit in its base.
        indivisible: Whether it counts things that come only whole, such as people and buses.
        other_senses: What else the spelling can mean: 分 is a minute, a coin and a mark.
    """

    spelling: str
    dimension: str
    base: str
    factor: Fraction = Fraction(1)
    indivisible: bool = False
    other_senses: tuple["Unit", ...] = ()

    @property
    def senses(self) -> tuple["Unit", ...]:
        """Every meaning of the spelling, the most usual first."""
        return (self, *self.other_senses)


def conversion(source: Unit, target: Unit) -> Fraction | None:
    """Return how many of `target` make one `source`, or None where no sense of the two converts."""
    pairs = ((a, b) for a in source.senses for b in target.senses)
    return next((a.factor / b.factor for a, b in pairs if a.base == b.base), None)


def counted(noun: str) -> Unit:
    """Return the unit that counts what an English noun names; "box" and "boxes" share a base."""
    singular = re.sub(r"(?<=[sxzh])es$|(?<!s)s$", "", re.sub(r"ies$", "y", noun.lower()))
    return Unit(noun, "count", singular.removesuffix("e"), indivisible=True)


def split_magnitude(unit: Unit) -> tuple[int, Unit | None]:
    """Part 万元 into 10000 and 元. A unit without a magnitude gives 1, and a bare 万 gives no unit."""
    magnitude = _MAGNITUDE.match(unit.spelling)
    return (_size(magnitude), unit_at(unit.spelling, magnitude.end())) if magnitude else (1, unit)


def unit_at(text: str, position: int = 0) -> Unit | None:
    """Return the longest unit that starts exactly at `position`, or None.

    It reads squares and cubes (平方米, cm², sq ft), rates (千米/时, 元每千克, miles per hour) and multiples
    (万元, million dollars). It does not judge context: "in" and 本 are units wherever they stand.
    """
    unit = _multiple_at(text, position)
    while unit and (per := _PER.match(text, position + len(unit.spelling))):
        below = _simple_at(text, per.end())
        if below is None and per[0].strip() in ("/", "per") and (noun := _NOUN.match(text, per.end())):
            below = counted(noun[0])
        # "5 miles an hour" is a rate, but "5 dollars a pound" must not swallow "a point", "a child".
        if below is None or (per[0].strip() not in ("/", "每", "per") and below.dimension != "time"):
            break
        unit = rate(unit, below, text[position : per.end() + len(below.spelling)])
        if unit.base.count("/") > 1:
            break
    return unit


def whole_unit_at(text: str, position: int) -> Unit | None:
    """Read as `unit_at` does, but take no character from a word: 个月饼 gives 个, and 面粉 nothing."""
    word = _OPENS_LIKE_A_UNIT.match(text, position)
    return unit_at(text[: word.start(1)] if word else text, position)


def terms(unit: Unit) -> list[Unit]:
    """Return the units that a rate is made of, the upper one first. Any other unit is its own only term."""
    spelled = _SPEEDS.get(unit.spelling.lower(), unit.spelling)
    return [term for word in _PER.split(spelled) if (term := unit_at(word))]


def rate(above: Unit, below: Unit, spelling: str) -> Unit:
    """Return the unit of `above` per `below`."""
    senses = []
    for a in above.senses:
        for b in below.senses:
            dimension = f"{a.dimension}/{b.dimension}".replace("length/time", "speed")
            senses.append(Unit(spelling, dimension, f"{a.base}/{b.base}", a.factor / b.factor))
    return _with_senses(senses)


def units_in(text: str) -> list[Unit]:
    """Return the units of a text in order: currency signs, and units that follow a number or 多少, 几, 每."""
    found = (whole_unit_at(text, match.end()) for match in _BEFORE_UNIT.finditer(text))
    return [unit for unit in found if unit and not _is_preposition(unit)]


def asked_unit(question: str) -> Unit | None:
    """Return the unit that the last question of a text asks for, or None where it names none.

    多少万元 gives 万元, "how long, in metres" gives metres, and "how many apples" a count of apples.
    """
    units = asked_units(question)
    return units[-1] if units else None


def asked_units(text: str) -> list[Unit]:
    """Return the unit of each question or blank that names one, in order."""
    units = []
    for match in _ASKING.finditer(text):
        unit = unit_at(text, match.end())
        if match["many"]:
            unit = _things_at(text, match.end(), unit)
        elif unit and unit.spelling == "in" and not match["in"] and text[match.end() + 2 :] in ("", "."):
            pass  # "= ____ in." ends in inches
        elif unit and (_is_preposition(unit) or (match["in"] and not _names_a_measure(unit, text, match))):
            continue
        if unit:
            units.append(unit)
    return units


_PER = re.compile(r" ?/ ?|每| (?:per|an?|each|every) ")
_SPEEDS = {"mph": "mi/h", "kph": "km/h", "kmh": "km/h", "kmph": "km/h"}
_OPENS_LIKE_A_UNIT = re.compile(
    "[万亿]?个?(月[饼亮季牙]|字[母典帖]|班(?:长|主任)|人(?:民币|[物偶])|面[粉包条积值]|毛[巾线衣笔]|元宵|米饭|天鹅|日记"
    "|时间|年[级龄]|种子|台[阶灯]|行李|[门股]票|车[票费轮]|包[子裹]|里程|名额|分数|瓦片|尺子|角度|次品|本金|部[分门]|节目)"
)
_OPERATION_WORDS = "plus|minus|times|divided|multiplied|added|subtracted|equals?"
_NOUN = re.compile(rf"(?!(?:{_OPERATION_WORDS}|the|and)\b)[A-Za-z]{{3,}}")
_MAGNITUDE = re.compile(r"万亿|[万亿]|(?i:(thousand|million|billion)s?\b(?: of)? ?)")
_POWER_BEFORE = re.compile(r"(平方|(?:square|sq\.?) ?)|立方|(?:cubic|cu\.?) ?", re.IGNORECASE)
_POWER_AFTER = re.compile(
    r"(²|\^ ?2|\^\{2\}|\^\(2\)|2| squared)(?!\d)|(?:³|\^ ?3|\^\{3\}|\^\(3\)|3| cubed)(?!\d)"
)
_BEFORE_UNIT = re.compile(r"(?:\d(?![\d.,]*\d)|[一二两三四五六七八九十百半几每]|多少)[ -]?|(?=[$¥￥£€₹] ?\d)")
_ASKING = re.compile(
    r"(?:多少|几|_{2,}|\( *\)|（\s*）|单位[:：是为])(?! ?分之|时间|年级) ?"
    r"|(?P<many>how many (?!per ?cent)"
    r"(?:more |fewer |less |total |whole |full |complete |extra |additional )*)"
    r"|(?P<in>\b(?:in|into|number of|nearest) )",
    re.IGNORECASE,
)
_ASKS_FOR_MEASURE = re.compile(
    r"\b(?:how|what|find|work out|give|express|write|convert|calculate|answer)\b", re.I
)
_THINGS = re.compile(r"(?:of (?:the|these|those|his|her|their) )?((?:[A-Za-z][A-Za-z'-]* ?){1,4})")
_ENDS_NOUN_PHRASE = re.compile(
    r"\b(?:is|are|was|were|do|does|did|has|have|had|will|would|can|could|should|must|may|might|of|in|on|at|"
    r"to|for|from|with|per|than|that|each|and|or|he|she|it|they|them|we|you|there|as|who|this|"
    rf"more|fewer|less|altogether|now|then|today|still|left|remains?|makes?|goes|{_OPERATION_WORDS})(?![\w-])"
)
_PAST_TENSE = re.compile(r"[a-z]{3,}(?<!e)ed")
_LONGEST_SPELLING = 20


@cache
def _table() -> dict[str, Unit]:
    data = tomllib.loads((Path(__file__).parent / "data" / "units.toml").read_text(encoding="utf-8"))
    counts, colloquial = data.pop("counts"), data.pop("colloquial")
    senses = defaultdict(list)
    for unit in (*_measures(data), *_counts(counts), *_measures(colloquial)):
        senses[unit.spelling].append(unit)
    return {spelling: _with_senses(units) for spelling, units in senses.items()}


def _measures(data: dict[str, dict[str, dict[str, str]]]) -> Iterator[Unit]:
    for dimension, bases in data.items():
        for base, sizes in bases.items():
            for size, spellings in sizes.items():
                factor = Fraction(size)
                yield from (Unit(spelling, dimension, base, factor) for spelling in spellings.split("|"))


def _counts(data: dict[str, str]) -> Iterator[Unit]:
    for kind, spellings in data.items():
        for word in spellings.split("|"):
            base = counted(word).base if word.isascii() else word.removeprefix("个") or word
            yield Unit(word, "count", base, indivisible=kind == "whole")


def _with_senses(senses: list[Unit]) -> Unit:
    return replace(senses[0], other_senses=tuple(senses[1:]))


def _respelled(unit: Unit, spelling: str, times: int = 1) -> Unit:
    return _with_senses(
        [
            Unit(spelling, u.dimension, u.base, u.factor * times, u.indivisible and times == 1)
            for u in unit.senses
        ]
    )


def _listed_at(text: str, position: int) -> Unit | None:
    table = _table()
    window = text[position : position + _LONGEST_SPELLING + 1].lower()
    for length in range(min(len(window), _LONGEST_SPELLING), 0, -1):
        unit = table.get(window[:length])
        if unit and not (_is_latin(window[length - 1]) and _is_latin(window[length : length + 1])):
            spelling = text[position : position + length]
            return unit if spelling == unit.spelling else _respelled(unit, spelling)
    return None


def _is_latin(character: str) -> bool:
    return "a" <= character <= "z"


def _simple_at(text: str, position: int) -> Unit | None:
    """Read a listed unit, or the square or cube of a length."""
    unit = _listed_at(text, position)
    if power := _POWER_BEFORE.match(text, position):
        length = _listed_at(text, power.end())
        if length and length.dimension == "length":
            return _raised(length, power[0] + length.spelling, squared=bool(power[1]))
    elif unit and unit.dimension == "length":
        power = _POWER_AFTER.match(text, position + len(unit.spelling))
        # A bare digit is a power in "cm2", but the next amount in 1米2 and "1m2cm".
        if power and not (
            power[0].isdigit() and (not unit.spelling.isascii() or _listed_at(text, power.end()))
        ):
            return _raised(unit, unit.spelling + power[0], squared=bool(power[1]))
    return unit


def _raised(length: Unit, spelling: str, *, squared: bool) -> Unit:
    if squared:
        return Unit(spelling, "area", "m²", length.factor**2)
    return Unit(spelling, "volume", "m³", length.factor**3)


def _multiple_at(text: str, position: int) -> Unit | None:
    magnitude = _MAGNITUDE.match(text, position)
    if magnitude is None:
        return _simple_at(text, position)
    times = _size(magnitude)
    if unit := _simple_at(text, magnitude.end()):
        return _respelled(unit, magnitude[0] + unit.spelling, times)
    return Unit(magnitude[0].rstrip(), "count", "", Fraction(times))


def _size(magnitude: re.Match[str]) -> int:
    if magnitude[1]:
        return EN_MAGNITUDES[magnitude[1].lower()]
    return math.prod(ZH_MAGNITUDES[character] for character in magnitude[0])


def _is_preposition(unit: Unit) -> bool:
    return unit.spelling.lower() == "in"


def _names_a_measure(unit: Unit, text: str, cue: re.Match[str]) -> bool:
    """Tell "how long is it in metres?" from "in week 3" and from a story's "it is sold in metres"."""
    start = max(text.rfind(mark, 0, cue.start()) for mark in (". ", "? ")) + 1
    end = cue.end() + len(unit.spelling)
    after = text[end : end + 80].partition(". ")[0]
    return (
        unit.dimension not in ("count", "score", "multiple")
        and not re.match(r" ?\d", after)
        and not (cue["in"].lower() == "nearest " and unit.dimension == "money")
        and bool(_ASKS_FOR_MEASURE.search(text, start, end + len(after)))
    )


def _things_at(text: str, position: int, listed: Unit | None) -> Unit | None:
    """Read what follows "how many": a listed unit, or the plural that heads the noun phrase."""
    if listed and not _is_preposition(listed):
        return listed
    phrase = _THINGS.match(text, position)
    words = _ENDS_NOUN_PHRASE.split(phrase[1])[0].split() if phrase else []
    if not words:
        return None
    head = next((word for word in words if PLURAL.fullmatch(word)), words[0])
    if _PAST_TENSE.fullmatch(head):  # "How many failed?"
        return None
    measure = unit_at(head)
    return measure if measure and measure.spelling == head else counted(head)
