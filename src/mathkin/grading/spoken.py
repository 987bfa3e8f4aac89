"""From what a child types to linear notation: markup resolved, and operation words as signs."""

import re
from dataclasses import dataclass

from mathkin.grading.number_words import with_digits
from mathkin.text.language import HAN
from mathkin.text.markup import plain_text
from mathkin.text.notation import mark_recurring, respell

EMPHASIS = "☞"
"""Stands before the part of a response that was in bold or in a box."""


@dataclass(frozen=True, slots=True)
class Hints:
    """How to read what is ambiguous on its own, going by the key and the problem.

    Attributes:
        clock: `4:30`, 四点零五 and "ten to seven" are times of day.
        ratio: "2 to 9" is a ratio, not a range.
        letters: The Latin letters of the key. Where x is none of them, `6x7` is a product.
        several: The answer has several parts, so `120 150` is two numbers.
        weight: Pounds are a weight, so the 10 of "3 pounds 10" is ounces and not pence.
    """

    clock: bool = False
    ratio: bool = False
    letters: frozenset[str] = frozenset()
    several: bool = False
    weight: bool = False


_EMPHASIS = re.compile(r"(?<![\w)])\*\*(?=[^*\s][^*]{0,80}\*\*)|(?:\$+|\\[(\[])? ?\\(?:boxed|fbox)\b")
_OPENS_A_CLAUSE = re.compile(rf"(?:^|[A-Za-z]{{2}} |[{HAN}:：。.] ?)$")
_LINE_BREAK = re.compile(r"(?<![\s:：,，;；=+×÷-])[ \t\r]*\n\s*+(?![=≈＝]|$)")
_MARKDOWN = re.compile(r"^#+ |`([^`]+)`|^(?:\*|__)([^*_]+)(?:\*|__)$")
_MARKUP = re.compile(r"\\begin|<[a-z]|\$\$|\\\[")
# Straight after a digit or a letter, √ is a root that was left unfinished.
_TICK = re.compile(rf"^[✓✔✅☑] ?(?=.)|(?<=.) ?(?:[✓✔✅☑]|\([✓✔√]\))$|(?:(?<=\w) |(?<=[{HAN}。]))√$")


def typed_text(text: str) -> str:
    """Resolve markup, but keep what it says of the answer: line breaks, and the one part in bold or a box."""
    emphases = list(_EMPHASIS.finditer(text)) if "**" in text or "\\" in text else []
    if len(emphases) == 1 and _OPENS_A_CLAUSE.search(text, max(0, (at := emphases[0].start()) - 3), at):
        text = f"{text[:at]} {EMPHASIS} {text[at:]}" if at else text
    if "\n" in text and not _MARKUP.search(text):
        text = _LINE_BREAK.sub("; ", text)
    return plain_text(_MARKDOWN.sub(r"\1\2", text.strip()))


def without_tick(response: str) -> str:
    """Return a response without a check mark at its start or its end."""
    return _TICK.sub("", response)


_VALUE = r"\d+(?:\.\d+)?"
_OPERAND_BEFORE = r"(?:(?<=[\dπ)%])|(?<=[A-Za-z])(?<![A-Za-z]{2}))"
_OPERAND_AFTER = r"(?=[-\dπ(√]|sqrt|[A-Za-z](?![A-Za-z]| [a-z]{3}))"
_SPOKEN_OPERATORS = {
    "+": "plus|add|加|加上",
    "-": "minus|take away|subtract|减|减去",
    "±": "plus or minus",
    "×": "times|multiplied by|乘|乘以",
    "÷": "divided by|除以",
    "/": "over|out of",
    "^": "to the power of",
    ":": "比",
    "=": "equals|is equal to|等于",
    "≈": "约等于",
    "≠": "is not equal to|不等于",
    ">": "is greater than|is more than|greater than|大于",
    "<": "is less than|小于",
    "≥": "is at least|is greater than or equal to|不小于|大于等于|大于或等于",
    "≤": "is at most|is less than or equal to|不大于|小于等于|小于或等于",
}
_SIGN_FOR = {words: sign for sign, spellings in _SPOKEN_OPERATORS.items() for words in spellings.split("|")}
_SPOKEN = "|".join(sorted(_SIGN_FOR, key=len, reverse=True))
# The 比 of 100比80多 compares, and makes no ratio.
_OPERATOR = re.compile(rf"{_OPERAND_BEFORE} ?(?!比[\d./]+[多少大小])({_SPOKEN}) ?{_OPERAND_AFTER}")


def _rules(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


# These apply in order, once number words are digits.
_WORD_RULES = _rules(
    (r"(?i)\b(ca|wo|ai|is|are|was|were|do|does|did|has|[cw]ould|should|must)nt\b", r"\1n't"),
    (r"(?i)\b(?:the )?square root of |\broot (?=\d)|(?:倍的?)?根号下?", "√"),
    (r"(?i)\b(?:the )?cube root of ", "∛"),
    (r"(?<![A-Za-z])P[iI](?![A-Za-z])|(?<=\d)派", "π"),
    (r"(?i)(?<![\d.] )\bpoint (?=\d+$)", "0."),
    (r"(?i)\b(?:rmb|cny) ?(?=\d)", "¥"),
    (r"\bUS(?=\$)", ""),
    (r"不是([^,。]{1,20}),? ?就是", r"\1或"),
    (r"^(\d*(?:1(?=st)|2(?=nd)|3(?=rd)|[\d/]\d*(?=th)))[a-z]{2}s?$", r"\1"),  # An ordinal on its own.
    (r"(?i)\bplus or minus |正负(?=[\d√])|\bpm×", "±"),
    (r"(?i)\b(?:negative|minus) (?=[\d√])|(?:负的?|零下)(?=[\d√])", "-"),
    (rf"(?i)(?<![\d.])({_VALUE}(?: ?degrees?| ?°[CF]?)?) below (?:0|freezing)\b", r"-\1"),
    (r"(?i)(?<=\d) ?per ?cent\b", "%"),
    (rf"{_OPERAND_BEFORE}(?<!\d m)(?: squared|的平方(?![根米分厘千毫]))", "^2"),
    (rf"{_OPERAND_BEFORE}(?<!\d m)(?: cubed|的立方(?![根米分厘毫]))", "^3"),
    (rf"{_OPERAND_BEFORE}的(-?\d+)次[方幂]", r"^(\1)"),
    (r"(?<![\d.])(\d+)分之([\d√πa-z]+)", r"\2/\1"),
    (r"(?:(?<=%)|(?<=/\d)) of (?=\d)", "×"),
    (r"(?<=\d)又(?=\d+/)", " "),
    (r"(?<![\d.])(\d+)个半", r"\1.5个"),
    (rf"(?:(?<![\d{HAN}])|(?<=[是要用了有为]))半(?=个?小时|[天年米斤吨升])", "0.5"),
    (r"\b([13]/[24])(?: of)? an? (?=[a-z]{3})", r"\1 "),  # "Half an hour".
    (r"(?i)\b(?:an?|1) ([a-z]{3,}) and 1/2", r"1.5 \1"),  # "An hour and a half".
    (r"(?i)(?:^|(?<=takes )|(?<=is ))an (?=hour\b)", "1 "),
    (r"(?i)(?<![a-z])(?:oo|inf|infinity)(?![a-z])|无穷大", "∞"),
    (r"(?i)\b(?:all|any) real(?:s| numbers?)\b|(?:全体|一切|任意)实数", "R"),
    (r"(?<=[)\]]) ?[Uu] ?(?=[(\[])", "∪"),
)
_UNSAID_UNIT = r" \d\d?(?=\.?$|[,;] )"
_POUNDS_AND_OUNCES = re.compile(rf"\d pounds?{_UNSAID_UNIT}")
_ONE_ANSWER_RULES = _rules(
    (rf"\d ?lbs?{_UNSAID_UNIT}", r"\g<0> oz"),
    (rf"\d ?(?:feet|foot|ft){_UNSAID_UNIT}", r"\g<0> in"),
    (r"(?<![\d./])(\d+) and (\d+/\d+)", r"\1 \2"),
    (r"(\d (?:hours?|minutes?|years?|feet|foot|dollars?)),(?= \d+ (?:min|sec|month|inch|cent))", r"\1"),
)
_AMOUNT = rf"-?(?:\d+ \d+/\d+|{_VALUE}(?:/\d+)?|\.\d+)(?: ?(?:thousand|million|billion)\b|[万亿])?"
_SIGN_RULES = _rules(
    (r"(?<![\d%a-z])(?<!\d )—(?=\d)", "-"),
    (r"(?<![\dA-Za-zπ)])(?<![\dA-Za-zπ)] )\+-", "±"),
    (r"^(-?\d+)。(\d+)$", r"\1.\2"),
    (rf"([$¥£€₹]) ?({_AMOUNT})(?: ?(?:dollars?|元))?", r"\2 \1"),  # A currency sign is a unit like any other.
    (r"(?<=\d)[eE]([-+]?\d{1,4})(?![\d.a-zA-Z^])", r"×10^(\1)"),
)

_HAS_WORDS = re.compile(rf"[{HAN}]|[A-Za-z]{{2}}|[)\]] ?[Uu]")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,/^_])(?<!\d )[1-9]\d{0,2}(?: \d{3})+(?![\d/]| \d)")
_SHOUTED = re.compile(r"\b(?:THE|ANSWER|IS|ARE)\b")
_TIMES_LETTER = re.compile(r"(?<=[\d)]) ?[xX] ?(?=[\d(])")
_RANGE_WORD = re.compile(r"(?<=\d) to (?=\d)")
_RECURRING = re.compile(r"(\d\.\d{0,6}?)(\d{1,6}?)\2+\.\.\.(?!\d)|(\d\.\d*)(\d) (?:recurring|repeating)")


def in_notation(text: str, hints: Hints) -> str:
    """Rewrite the result of `typed_text` so that every number and operation in it is in linear notation."""
    text = respell(text.lower() if text.isupper() and _SHOUTED.search(text) else text)
    if not hints.several:
        text = _SPACED_THOUSANDS.sub(lambda match: match[0].replace(" ", ""), text)
    if _HAS_WORDS.search(text):
        # Operators go first, for "5 minus 3", and again last, for "5 times negative 3".
        text = _with_signs(with_digits(text, clock=hints.clock))
        text = _with_signs(_rewritten(text, _WORD_RULES))
        text = text if hints.several else _rewritten(text, _ONE_ANSWER_RULES)
        text = _POUNDS_AND_OUNCES.sub(r"\g<0> oz", text) if hints.weight else text
        text = _RANGE_WORD.sub(":", text) if hints.ratio else text
    text = _rewritten(text, _SIGN_RULES)
    if not hints.letters & {"x", "X"}:
        text = _TIMES_LETTER.sub("×", text)
    return _RECURRING.sub(lambda m: (m[1] or m[3]) + mark_recurring(m[2] or m[4]), text)


def _with_signs(text: str) -> str:
    return _OPERATOR.sub(lambda match: _SIGN_FOR[match[1]], text)


def _rewritten(text: str, rules: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text
