"""What a question asks for, where it names no unit or only seems to."""

import re

from mathkin.text.cues import cues
from mathkin.text.units import PLURAL, Unit, unit_at, whole_unit_at

POWER_OF_LENGTH = {"length": 1, "area": 2, "volume": 3}

# The cue must make up the question: in "how wide is a field of area 35?" the area is given, not asked.
_WHAT_IS = r"(?:what is|find|calculate|work out) (?:the|its|their) (?:total )?"
_IS_WHAT = r"(?:[是为有=]|等于)? ?(?:多少|多大|_+)?$"
_DIMENSIONS = {
    "area": cues(f"面积{_IS_WHAT}", rf"{_WHAT_IS}(?:(?:curved |lateral )?surface )?area\b"),
    "volume": cues(f"[体容]积{_IS_WHAT}", rf"{_WHAT_IS}volume\b"),
    "length": cues(
        f"周长{_IS_WHAT}|多远",
        r"how (?:wide|tall|far(?! (?:short|off|over|under|above|below|ahead|behind)\b))\b",
        rf"{_WHAT_IS}(?:perimeter|circumference)\b",
    ),
    "mass": cues(r"多重|how heavy|how much .*\bweigh$"),
    "money": cues(r"多少钱|how much (?:money|change)|how much .*\b(?:cost|pay)$"),
    "time": cues(r"多[少长]时间|多久|how much (?:more |less )?time\b"),
}
_CLAUSE_END = re.compile(r"[,.](?!\d)|[。;?]")
_CLOSING_NOTE = re.compile(r"(?<=[?.。]) ?[(\[][^()\[\]]{1,20}[)\]]$")  # "(1 mark)"
_BEFORE_UNIT = r"(?<=[\d一二两三四五六七八九十百几少_)）]) ?"
_SAME_IN_PLURAL = re.compile(
    r"[a-z]*(?:fish|craft)|sheep|deer|moose|salmon|trout|shrimp|cattle|fruit|mice|geese|teeth|dice"
)


def asked_dimension(text: str) -> str | None:
    """Return the dimension that the last clause asks for, as "what is its area?" does."""
    question = _CLAUSE_END.split(_CLOSING_NOTE.sub("", text).rstrip(".。? "))[-1]
    found = [name for name, wording in _DIMENSIONS.items() if wording.search(question)]
    return found[0] if len(found) == 1 else None


def as_meant(unit: Unit, text: str) -> Unit | None:
    """Return a unit that was read in a text, less what the words round it show to be no unit.

    多少个月饼 asks for 个 and not for months; 多少面粉 and "how many play sports?" ask for no unit at all.
    """
    spelled = re.escape(unit.spelling)
    if not unit.spelling.isascii():
        places = [match.end() for match in re.finditer(f"{_BEFORE_UNIT}(?={spelled})", text)]
        if not places:
            return unit
        meant = whole_unit_at(text, places[-1])
        return unit if meant and meant.spelling.startswith(unit.spelling) else meant
    if unit.dimension != "count" or (not unit.indivisible and unit_at(unit.spelling)):
        return unit
    # A question needs a verb, so a noun that closes it is that verb's object.
    is_object = re.search(rf"(?i)how many (?:(?:more|fewer) )?+(?:[a-z]+ ){{1,3}}{spelled}\W*$", text)
    is_noun = PLURAL.fullmatch(unit.spelling) or _SAME_IN_PLURAL.fullmatch(unit.spelling)
    return unit if is_noun and not is_object else None
