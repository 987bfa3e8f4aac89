"""One way to space and punctuate linear text.

A space is dropped wherever people differ about it, and kept where it parts words or bears on the value:
`2 1/2` is not `21/2`, and `a/b c` is not `a/bc`.
"""

import re

from mathkin.text.language import HAN
from mathkin.text.notation import BLANK, MULTIPLIERS, OTHER_OPERATORS, RELATIONS, SIGNS, is_word

_OPERATORS = (
    re.escape(RELATIONS + SIGNS + MULTIPLIERS + OTHER_OPERATORS + "/^※") + "■-➿"
)  # with ★, ♠ and the like
_CHINESE = HAN + "【】《》「」"
_UNITS = "mm|cm|dm|km|mg|kg|ml|mL|min|sec|hr|ft|yd|mi|lbs?|oz|mph|am|pm"

_BOX = re.compile(r"□(?![A-Z]{4})")
_DELTA_FOR_TRIANGLE = re.compile(r"Δ(?= ?[A-Z](?:_?\d)?[A-Z])")
_NEEDLESS_SPACE = re.compile(
    rf"""\ (?: (?=[{_CHINESE}{_OPERATORS}|)\]}}⌋⌉,;:?!%‰°]|\.(?!\d))(?![-+±|][^ ])
             | (?<=[{_CHINESE}{_OPERATORS}(\[{{⌊⌈∠△⊙√]\ ) | (?<=[$£¥€)①-⑳]\ )(?=\d)
             | (?<=[{HAN}][,;:?!.]\ ) | (?:(?<=\.\.\.\ )|(?<=\|\ ))(?![A-Za-z]{{2}})
             | (?<=°\ )(?=[CF]\b|\d) | (?<=[α-ω\d]\ )(?=[α-ω∠√])
        )""",
    re.VERBOSE,
)
# These spaces go unless they follow a word: `x -1` and `f (x)`, but `is -1` and `Solve (x+1)`.
_SPACE_AFTER_OPERAND = re.compile(r" (?=[-+±|(\[])")
# These go unless a word follows: `5 cm`, `2 x`, `π r` and `(1) x`, but `5 apples` and `5 a day`.
_SPACE_BEFORE_LETTER = re.compile(
    rf" (?<=[\d)α-ω] )(?=(?:{_UNITS}|[b-zJ-Z]|[B-H](?!\. .)|[aAI](?= ?[{_OPERATORS}_)]|$))(?![A-Za-z']))"
)
_LAST_LETTERS = re.compile(r"[A-Za-z]+$")
_IN_DENOMINATOR = re.compile(r"(?:(?<!\d)/|/(?!\d+$))(?:[\w^.]+|\([^()]*\))$", re.ASCII)
_CONDITION = re.compile(rf" \([^()]{{0,40}}[{RELATIONS}]")
_SEPARATOR = re.compile(rf"[,;](?<![{_CHINESE}].)(?=[^ {_CHINESE}\"'])")
_COLON = re.compile(r": ?")
_SENTENCE_END = re.compile(
    r"[.?!](?:(?<=[a-z\d)\]⌋⌉%°_].)(?=[A-Z][a-z])|(?<=\d\.)(?=\()|(?<=\b[A-H]\.)(?=[\d(a-z-]))"
)


def unify_spacing(text: str) -> str:
    """Give punctuation, blanks and the spaces around them one form. White space must be single spaces."""
    if not text.isascii():
        text = text.replace("。", ". ").replace("、", ", ")
        text = _DELTA_FOR_TRIANGLE.sub("△", text)
        text = " ".join(_BOX.sub(f" {BLANK} ", text).split())
    if BLANK in text:
        text = " ".join(text.replace(BLANK, f" {BLANK} ").split())
    text = _SEPARATOR.sub(_spaced, _SENTENCE_END.sub(_spaced, text))
    text = _NEEDLESS_SPACE.sub("", text)
    text = _SPACE_AFTER_OPERAND.sub(_space_after_operand, text)
    text = _SPACE_BEFORE_LETTER.sub(lambda match: " " * _ends_denominator(match), text)
    return _COLON.sub(_colon, text).strip() if ":" in text else text


def _spaced(match: re.Match[str]) -> str:
    return match[0] + " "


def _before(pattern: re.Pattern[str], match: re.Match[str]) -> str:
    found = pattern.search(match.string, max(match.start() - 24, 0), match.start())
    return found[0] if found else ""


def _ends_denominator(match: re.Match[str]) -> bool:
    return bool(_before(_IN_DENOMINATOR, match))


def _follows_word(match: re.Match[str]) -> bool:
    if not match.string[match.start() - 1].isalpha():
        return False
    letters = _before(_LAST_LETTERS, match)
    return is_word(letters) or letters == "mod"


def _space_after_operand(match: re.Match[str]) -> str:
    before, after = match.string[match.start() - 1], match.string[match.end()]
    factor = after in "([" and not _CONDITION.match(match.string, match.start())
    return " " * (before in ",;.?" or _follows_word(match) or (factor and _ends_denominator(match)))


def _colon(match: re.Match[str]) -> str:
    after = match.string[match.end() : match.end() + 1]
    return ": " if _follows_word(match) and after != "/" and after.isascii() else ":"
