"""Make an English unit agree with its number: 1 foot, 10 hours."""

import re

from mathkin.text.units import PLURAL, unit_at

_IRREGULAR = {
    **{"feet": "foot", "people": "person", "children": "child", "men": "man", "women": "woman"},
    **{"mice": "mouse", "geese": "goose", "teeth": "tooth", "pennies": "penny", "centuries": "century"},
}
_PLURAL_OF = {singular: plural for plural, singular in _IRREGULAR.items()}
# The first that matches applies.
_SINGULAR_ENDINGS = [
    (re.compile(f"{ending}$"), replacement)
    for ending, replacement in [
        (r"(^[pt]|cook|mov|brown|smooth|calor|bean|hood|goal|vegg|zomb)ies", r"\1ie"),
        (r"ies", "y"),
        (r"(kni|wi|^li)ves", r"\1fe"),
        (r"(ea|oa|l|ar)ves", r"\1f"),
        (r"(ss|x|[cs]h|bus|potato|tomato|mango|hero|domino|volcano)es", r"\1"),
        (r"(qui)zzes", r"\1z"),
        (r"s", ""),
    ]
]
_WORD = re.compile(r"[A-Za-z][a-z-]{3,}|\b(?:day|cup|ton|lap|men)\b")  # shorter ones are symbols: km, hrs
_BELOW_THE_LINE = re.compile(r"/| (?:per|an?|each|every) |$")
_MAGNITUDE = re.compile(r"thousand|[mb]illion", re.IGNORECASE)
_BELOW_ONE = re.compile(r"-?(?:0\.\d+|(\d+)/(\d+))")


def agreeing(unit: str, number: str) -> str:
    """Return a unit in the singular after 1, and in the plural otherwise. Below 1 either is right."""
    part = _BELOW_ONE.fullmatch(number)
    if _MAGNITUDE.match(unit) or (part and (not part[1] or int(part[1]) < int(part[2]))):
        return unit
    above = _BELOW_THE_LINE.split(unit)[0]
    inflect = _singular if number.removeprefix("-") == "1" else _plural
    return _WORD.sub(lambda word: inflect(word[0]), above) + unit[len(above) :]


def _singular(word: str) -> str:
    if word in _IRREGULAR or not PLURAL.fullmatch(word):
        return _IRREGULAR.get(word, word)
    return next((ending.sub(to, word) for ending, to in _SINGULAR_ENDINGS if ending.search(word)), word)


def _plural(word: str) -> str:
    """Only listed units need this: other nouns are taken for units only in the plural."""
    listed = (form for form in (f"{word}s", f"{word}es") if (unit := unit_at(form)) and unit.spelling == form)
    return _PLURAL_OF.get(word) or next(listed, word)
