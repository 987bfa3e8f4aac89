"""Find the quantities in a problem: which spans are numbers, and what each is worth."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from mathkin.errors import InputError
from mathkin.text.cues import cues, words
from mathkin.text.markup import plain_text
from mathkin.text.numerals import (
    DIGITS,
    EN_DECIMAL,
    EN_FRACTION,
    ZH_DECIMAL,
    ZH_FRACTION,
    ZH_SECTIONS,
    read_numeral,
)
from mathkin.text.units import unit_at

Form = Literal["number", "fraction", "percentage"]

MAX_DIGITS = 30
"""A longer run of digits is a code or a mistake, and is not read."""


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number in a text.

    Attributes:
        value: What it is worth: 八折 is 4/5, and 6万 is 60000.
        text: How it is written.
        start: Where it starts in the plain text, which is the text itself unless that has markup.
        end: Where it ends.
        form: Whether it is written as a plain number, a fraction or a percentage (also 折 and 成).
        magnitude: The part of `value` that a word after digits supplies: 10000 in 6万.
        idiomatic: Whether it is an everyday word rather than a numeral: half, double, a dozen, a lone one.
    """

    value: Fraction
    text: str
    start: int
    end: int
    form: Form = "number"
    magnitude: int = 1
    idiomatic: bool = False


def quantities(text: str) -> list[Quantity]:
    """Return the quantities of a text in order. It may be Chinese or English, with LaTeX or HTML.

    Numerals inside words (三角形, 星期三, H2O) and exponents of units (m³) are not quantities.
    """
    if not isinstance(text, str):
        raise InputError(f"Expected a text, but got {type(text).__name__}.")
    return list(find_quantities(plain_text(text)))


_ZH_DIGIT = "[一二两三四五六七八九]"
_FRACTION = r"[0-9]+/[0-9]+(?!\.?[0-9])"
_NUMERALS = {
    "mixed": rf"[0-9]+(?:又?\({_FRACTION}\)|(?:又| and ){_FRACTION}| [0-9]{{1,2}}/[0-9]{{1,3}}(?!\.?[0-9]))",
    "fraction": rf"\({_FRACTION}\)|{_FRACTION}",
    "spelled_fraction": rf"{ZH_FRACTION}|\b{EN_FRACTION}(?![ -](?:grade|place|floor|year|day|time))",
    "discount": rf"(?:[0-9](?:\.?[0-9])?|(?!两){_ZH_DIGIT}(?:点?{_ZH_DIGIT})?) ?折(?![叠线纸痕])",
    "tenths": rf"(?:[0-9]|{_ZH_DIGIT})成{_ZH_DIGIT}?(?![人年本绩员功品立为])",
    "sections": rf"(?=[0-9]{{1,4}}[百千万亿]{{1,2}}零?[0-9]){ZH_SECTIONS}",
    "grouped": r"[0-9]{1,3}(?: [0-9]{3})+(?![0-9/])(?:\.[0-9]+)?",
    "digits": rf"{DIGITS}|(?<![^ $(=])\.[0-9]+",
    "idiom": "一半|半[价数]|(?<=打)对折|对折(?=[出销优])|半(?=[个天年小圈杯瓶桶箱袋斤])|"
    + words("half(?: a dozen)?|twice|thrice"),
    "one_and_a_half": words("an? (?:minute|hour|day|week|month|year|mile|inch|foot|cup|pound) and a half"),
    "multiple": r"\b(?:doubl|tripl|quadrupl)(?:e[sd]?|ing)\b"
    r"(?!-| (?:bed|room|deck|digit|door|check|jump|line|scoop|cheese|match|tennis))",
    "english": rf"\b{EN_DECIMAL}|\bdozen\b",
    "chinese": ZH_DECIMAL,
}
# How every one of them starts, which lets the scan skip most positions at once.
_START = (
    "[0-9(.零一二两三四五六七八九十百千万半对]"
    r"|\b(?:an?[ -]|do|e[il]|f[io]|hal|ni|on|qu|s[ei]|t(?:w|h[ir]|en|ri)|ze)"
)
_NUMBER = cues(
    f"(?={_START})(?:" + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _NUMERALS.items()) + ")"
)
_IDIOMS = {"half a dozen": Fraction(6), "twice": Fraction(2), "thrice": Fraction(3)}
_MULTIPLES = {"dou": Fraction(2), "tri": Fraction(3), "qua": Fraction(4)}

# What may follow a numeral and change its worth.
_PERCENT = cues(r" ?(?:(‰)|%|per ?cent\b)")
_MAGNITUDE = cues(
    r" ?(?:[十百千]?[万亿]+|[百千](?=[元人个只本名棵张辆台件])|(?:hundred|thousand|[mb]illion)\b)"
)
_POWER_OF_TEN = re.compile(r" ?[×x*] ?10\^(?:([0-9]{1,2})|\(?(-[0-9]{1,2})\)?)(?![0-9])")
_AND_A_HALF = re.compile("个半(?![径圆球])")
_BELOW_ZERO = cues(
    r" ?(?:°[CF]?|[a-z]+(?: celsius| fahrenheit)?)? below (?:zero|sea level|the surface|ground)"
)

# What may precede it: a sign, unless an operand precedes that, or the rest of a symbol.
_SIGN_BEFORE = cues(
    r"(?<![0-9a-z)%\]-])-[$£€¥]?$",
    "(?:零下|低于海平面|海平面以下|负) ?$",
    r"\bnegative $|(?:(?<=\b(?:is|to|at|of) )|(?<=\bwas )|(?<=\bfrom ))minus $",
)
_MAY_HOLD_SIGN = re.compile("-|下|面|负|(?i:ve|us) $")
_OPERAND_BEFORE = cues(r"(?:[0-9)%倍数积商差它半方]|\b[b-z]) ?$")
_SYMBOL_BEFORE = re.compile(r"(?:[A-Za-z]\^\(?|_\(?|(?<![0-9a-z])(?!RM|Rs|US|[xX])[A-Za-z]{1,2}|[A-Z])$")
_UNIT_BEFORE_POWER = re.compile(r"[0-9] ?[cdkm]?m$")
_DIMENSIONS_AFTER = re.compile(r"-?D(?: [a-z]{3}|打印|电影|眼镜|模型|图)")
_SIZE_OF_EACH = cues("-", r" ?(?:g|kg|ml|mg|cm|mm|gram|page|piece|pound|dollar) [a-z]+s\b")

# Where numeral words are no quantities.
_ZH_NAMING_BEFORE = re.compile(r"(?:第|星期|礼拜|[几数])$")
_ZH_DAY_OR_YEAR_BEFORE = ("周", "初", "高")
_ZH_NAMING_AFTER = re.compile(
    r'年级|角[形板尺函]|边形|面体|位数|月(?!饼)|元[一二]次|次[函方根]|分之|周年|码头|黄金周|[期假][间期]|[班轮棱字节"]'
)
_ZH_STATED_BEFORE = re.compile(r"(?:[是为加减乘负]|加上|减去|[乘除]以|等于|零下)$")
_ZH_WEAK_UNITS = frozenset("车船队边面下家行处里分时日部")  # 两车相遇, 四面八方, 十分高兴
_EN_PRONOUN_BEFORE = cues(r"\b(?:each|every|the|no|which|that|this|any|[a-z]+(?:st|nd|rd|th|er)) $")
_EN_PRONOUN_AFTER = cues("(?! [a-z])", " (?:of|another|by|is|was|has|had|can|day,|morning|evening)")
_CONTEXT = 16


def find_quantities(plain: str) -> Iterator[Quantity]:
    """Yield the quantities of a text that has no markup."""
    position = 0
    while match := _NUMBER.search(plain, position):
        position = match.end()
        before = plain[max(0, match.start() - _CONTEXT) : match.start()]
        if quantity := _read(match, before):
            quantity = _signed(_extended(quantity, plain), plain, before)
            position = quantity.end
            text = plain[quantity.start : position]
            yield quantity if text == quantity.text else replace(quantity, text=text)


def _read(match: re.Match[str], before: str) -> Quantity | None:
    """Read a numeral without its sign or suffix, or return None where it is no quantity."""
    text, plain = match[0], match.string
    value: Fraction | None
    form: Form = "number"
    idiomatic = False
    if len(text) > MAX_DIGITS and text[-1].isdigit():
        return None
    match match.lastgroup:
        case "mixed" | "fraction":
            *whole, above, below = map(Fraction, re.findall("[0-9]+", text))
            if not below or (whole and above >= below):  # "12 5/4" is two numbers, and 5/0 is none
                return _first_digits(match)
            value, form = sum(whole) + above / below, "fraction"
        case "spelled_fraction":
            value, form = read_numeral(text), "percentage" if text.startswith("百分之") else "fraction"
            idiomatic = text.lower().startswith(("a ", "an "))
            if idiomatic and not re.match(r" (?:of|the|as)\b", plain[match.end() : match.end() + 5]):
                return None  # "a third bag", "a quarter" the coin
        case "discount" | "tenths":
            digits = (read_numeral(character) for character in re.sub("[折成点. ]", "", text))
            value, form = Fraction("0." + "".join(map(str, digits))), "percentage"
        case "grouped" if _SIZE_OF_EACH.match(plain, match.end()):  # "3 500 ml bottles"
            return _first_digits(match)
        case "grouped" | "digits":
            value = None if _is_in_symbol(match, before) else _decimal(text)
        case "sections":
            value = read_numeral(text)
        case "idiom":
            value, idiomatic = _IDIOMS.get(text.lower(), Fraction(1, 2)), True
            form = "fraction" if value < 1 else "number"
        case "one_and_a_half":
            value, form, idiomatic = Fraction(3, 2), "fraction", True
        case "multiple":
            value, idiomatic = _MULTIPLES[text[:3].lower()], True
        case "english":
            value = Fraction(12) if text.lower() == "dozen" else read_numeral(text)
            idiomatic = text.lower() in ("one", "dozen", "a dozen")
            if value == 0 and before.endswith(("below ", "above ")):
                return None
            if value == 1 and (
                _EN_PRONOUN_BEFORE.search(before) or _EN_PRONOUN_AFTER.match(plain, match.end())
            ):
                return None
        case _:
            value, idiomatic = read_numeral(text), text == "一"
            if not _is_chinese_quantity(match, before):
                return None
    return None if value is None else Quantity(value, text, *match.span(), form, idiomatic=idiomatic)


@lru_cache(maxsize=1024)
def _decimal(digits: str) -> Fraction:
    return Fraction(digits.replace(",", "").replace(" ", ""))


def _first_digits(match: re.Match[str]) -> Quantity | None:
    digits = re.compile(DIGITS).search(match.string, match.start())
    assert digits is not None
    return Quantity(_decimal(digits[0]), digits[0], *digits.span())


def _is_in_symbol(match: re.Match[str], before: str) -> bool:
    """Tell whether digits belong to a name or a unit: H2O, cm2, a 3D printer."""
    if _SYMBOL_BEFORE.search(before):
        return True
    return match[0] in ("2", "3") and bool(
        _UNIT_BEFORE_POWER.search(before) or _DIMENSIONS_AFTER.match(match.string, match.end())
    )


def _is_chinese_quantity(match: re.Match[str], before: str) -> bool:
    """Numeral characters abound in words, so one counts only before a unit or where a number is stated."""
    text, plain, end = match[0], match.string, match.end()
    if _ZH_NAMING_BEFORE.search(before) or (len(text) <= 2 and _ZH_NAMING_AFTER.match(plain, end)):
        return False
    if len(text) > 1:
        return True
    unit = unit_at(plain, end)
    if before.endswith(_ZH_DAY_OR_YEAR_BEFORE):  # 周三 and 高三, but 树高三米
        return unit is not None and unit.dimension == "length"
    if unit is None:
        return bool(_ZH_STATED_BEFORE.search(before)) and not plain[end : end + 1].isalpha()
    if text == "一":  # an article before a measure word (一本书, 一天), but a number before a measure
        measured = unit.dimension in ("length", "area", "volume", "mass", "money")
        return measured or unit.spelling in ("小时", "分钟", "秒") or bool(_AND_A_HALF.match(plain, end))
    return text != "零" and unit.spelling not in _ZH_WEAK_UNITS


def _extended(quantity: Quantity, plain: str) -> Quantity:
    """Take in what follows a numeral and changes its worth: %, 万, million, ×10^5, 个半."""
    value = quantity.value
    if quantity.form != "percentage" and (percent := _PERCENT.match(plain, quantity.end)):
        return replace(
            quantity,
            value=value / (1000 if percent[1] else 100),
            end=percent.end(),
            form="percentage",
            idiomatic=False,
        )
    if word := _MAGNITUDE.match(plain, quantity.end):
        magnitude = int(read_numeral("1" + word[0]) or 1)
        return replace(
            quantity, value=value * magnitude, end=word.end(), magnitude=magnitude, idiomatic=False
        )
    if power := _POWER_OF_TEN.match(plain, quantity.end):
        return replace(quantity, value=value * Fraction(10) ** int(power[1] or power[2]), end=power.end())
    if half := _AND_A_HALF.match(plain, quantity.end):
        return replace(quantity, value=value + Fraction(1, 2), end=half.end(), idiomatic=False)
    return quantity


def _signed(quantity: Quantity, plain: str, before: str) -> Quantity:
    """Take in a minus sign, unless it stands between two operands as in 9-4 or 3-5."""
    sign = _MAY_HOLD_SIGN.search(before) and _SIGN_BEFORE.search(before)
    if sign and not (sign[0][0] == "-" and _OPERAND_BEFORE.search(before[: sign.start()])):
        return replace(quantity, value=-quantity.value, start=quantity.start - len(sign[0]), idiomatic=False)
    if _BELOW_ZERO.match(plain, quantity.end):
        return replace(quantity, value=-quantity.value)
    return quantity
