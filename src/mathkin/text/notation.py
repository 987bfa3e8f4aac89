"""The vocabulary of linear notation, shared by the markup readers, the grammar and the normal form."""

# Long lists of names read best unquoted.
# ruff: noqa: SIM905

import re

from mathkin.text.language import HAN

BLANK = "____"
ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
RECURRING_DOT = "\u0307"
"""The combining dot over the first and the last digit that recur in a decimal."""

OPEN_FUNCTIONS = frozenset(
    "sin cos tan cot sec csc arcsin arccos arctan arccot sinh cosh tanh log ln lg lim".split()
)
"""Functions whose argument needs no brackets."""

FUNCTIONS = OPEN_FUNCTIONS | frozenset(
    "sqrt cbrt root abs exp min max gcd lcm det arg binom floor ceil vec overline hat tilde dot arc".split()
)

RELATIONS = "=≠<≤>≥≈≡≢≌~∝∈∉∋⊂⊃⊆⊇⊊⊋⊄⊈⊥∥∤→←↔⇒⇐⇔↦∵∴"
SIGNS = "+-±∓"
MULTIPLIERS = "×·÷"
OTHER_OPERATORS = "∪∩∖⊕⊖⊗∘∧∨"

# Longer words are told by their shape; these are too short for that.
_SHORT_WORDS = frozenset(
    """am an as at be by do go he if in is it me my no of on or so to up us we add age all and any
    are but buy can car cup day did end few for get got had has her him his how its let may new nor
    not now odd off old one our out own pay per put row saw say see set she six sum ten the too try
    two use was way who why yes yet you""".split()
)
_WORD_SHAPE = re.compile("[A-Za-z](?=[a-z]{3})[a-z]*")
_VOWEL = re.compile("[aeiouy]")

_GROUPED = re.compile(r"[1-9](?<![\d.^_].)(?<!\d,.)\d{0,2}(?:,\d{3})++(?!,?\d)")
# `12 000` is one number, since no number starts with a zero. `12 345` may be two.
_GROUPED_BY_SPACES = re.compile(
    r"[1-9](?<![\d.^_].)(?<!\d .)\d{0,2}(?=(?: \d{3}){0,3} 0\d\d)(?: \d{3})++(?! ?\d)"
)
_PAIR_START = re.compile(r"(?<!sqrt)[(\[{]-?$")
_KEYBOARD = re.compile(
    r"""<=> | <= | >= | => | -> | \+/- | \.\.\.+ | …[.…]* | ···+
      | ∘(?<=\d.)(?![\d(])
      | !=(?<=[ a-cx-z]..)                    # not the factorial of 5!=120 or n!=120
      | \*\*(?<=[A-Za-z\d)]..)(?=[A-Za-z\d(-])
      | \*(?<![\^_*].)(?!\*)                  # not the star of N^*
      | pi(?<![A-Za-z]..)(?![A-Za-z])
      | //(?<!:..) | x(?<=\d\ .)(?=\ \d) | 又(?<=\d.)(?=\d+/\d)
    """,
    re.VERBOSE,
)
_TIMES_DOT = re.compile(f"·(?<![{HAN}]·)|·(?![{HAN}])")  # not the dot in a foreign name, 约翰·史密斯
_KEYBOARD_SIGNS = {
    "<=>": "⇔", "<=": "≤", ">=": "≥", "=>": "⇒", "->": "→", "+/-": "±", "!=": "≠", "**": "^", "*": "×",
    "pi": "π", "//": "∥", "∘": "°", "x": "×", "又": " ",
}  # fmt: skip


def is_word(letters: str) -> bool:
    """Tell an English word from a run of variables or points, such as `xy`, `abcd` or `ABC`."""
    lower = letters.lower()
    if len(letters) < 4:
        return lower in _SHORT_WORDS and not letters.isupper()
    return bool(_WORD_SHAPE.fullmatch(letters) and _VOWEL.search(lower)) and list(lower) != sorted(set(lower))


def mark_recurring(digits: str) -> str:
    """Put a dot over the first and the last of the digits that recur."""
    return "".join(part + RECURRING_DOT for part in (digits[:1], digits[1:]) if part)


def respell(text: str) -> str:
    """Replace keyboard spellings (`<=`, `*`, `pi`) by their signs, and drop thousands separators."""
    if "," in text:
        text = _GROUPED.sub(_ungroup, text)
    if " 0" in text:
        text = _GROUPED_BY_SPACES.sub(lambda match: match[0].replace(" ", ""), text)
    text = _KEYBOARD.sub(lambda match: _KEYBOARD_SIGNS.get(match[0], "..."), text)
    # For vectors, · and × are different products.
    return _TIMES_DOT.sub("×", text) if "·" in text and "vec(" not in text else text


def _ungroup(match: re.Match[str]) -> str:
    """Drop the commas of `1,200`, but not those of the point `(1,200)` or the interval `[100,200]`."""
    text, (start, end) = match.string, match.span()
    enclosed = text.startswith((")", "]", "}"), end) and _PAIR_START.search(text, max(start - 2, 0), start)
    return match[0] if enclosed and ",0" not in match[0] else match[0].replace(",", "")
