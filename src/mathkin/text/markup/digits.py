"""Markup whose meaning depends on the digits beside it: an underlined digit, and a raised o for degrees."""

import re

LOW_LINE = "\u0332"
"""Follows each underlined digit, and is drawn beneath it."""

_UNDERLINED = re.compile(
    r"""(?: <u> | <span\ [^<>]{0,200}underline[^<>]{0,200}+> | \\(?:underline|uline)\ ?\{ )
        (?P<digits>\d[\d.,]{0,30}+) (?: </u> | </span> | \} )
      | \\underline\ ?(?P<digit>\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_DIGIT = re.compile(r"\d")
_NUMBER_BEFORE = re.compile(r"\d(?:\.|,|\{,\}|\\,)?$")
_NUMBER_AFTER = re.compile(r"\.?\d|(?:,|\{,\}|\\,)\d{3}")
_RAISED_O = re.compile(r"(?<=\d) ?(?:<sup>[oº]</sup>|\^\{o\})", re.IGNORECASE)


def resolve_digit_marks(text: str) -> str:
    """Keep an underline that marks part of a number, and write a raised o after a number as degrees."""
    if "<" in text or "\\u" in text or "\\U" in text:
        text = _UNDERLINED.sub(_underlined, text)
    return _RAISED_O.sub("°", text) if "<" in text or "^{o" in text or "^{O" in text else text


def _underlined(match: re.Match[str]) -> str:
    text, (start, end) = match.string, match.span()
    if _NUMBER_BEFORE.search(text, max(0, start - 4), start) or _NUMBER_AFTER.match(text, end):
        return _DIGIT.sub(rf"\g<0>{LOW_LINE}", match["digits"] or match["digit"])
    return match[0]
