"""One spelling for each character: full-width forms, look-alikes, scripts and traditional Chinese."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from mathkin.text.language import HAN

# NFKC leaves these apart. Each key lists the look-alikes of its value.
_LOOK_ALIKES = {
    "−‐‑‒–﹣➖": "-", "➕": "+", "✕✖⨯╳": "×", "➗": "÷", "∕⁄": "/", "∗": "*", "⋅∙•・･": "·", "∶︰": ":",
    "∣": "|", "≦⩽": "≤", "≧⩾": "≥", "≅": "≌", "≒": "≈", "⟂": "⊥", "∆": "△", "⋯": "…", "º˚": "°",
    "‘’′ʹ´": "'", "″": "''", "“”": '"', "◻☐⬜": "□", "◯": "○",
    "▁": "_", "〈〈": "⟨", "〉〉": "⟩", "⟹": "⇒", "⟺": "⇔",
    # Written as LaTeX, so that the LaTeX reader takes them literally.
    "＄﹩": r"\$", "｛﹛": r"\{", "｝﹜": r"\}", "＆": r"\&", "～〜∼∽": r"\sim{}", "＼": "∖",
}  # fmt: skip
# Text copied from a PDF has radicals in place of characters. NFKC knows only the traditional ones.
_RADICALS = dict(
    zip(
        "⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰⻳",
        "民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙龟",
        strict=True,
    )
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵃᵇᶜᵈᵉᵏᵐᵖʳᵗˣʸᶻ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₖₘₙₚₜᵢⱼ"
_SCRIPT = re.compile(f"([{_SUPERSCRIPTS}]+)|([{_SUBSCRIPTS}]+)|[¼½¾⅐-⅞]")
_ANY_SCRIPT = re.compile(f"[{_SUPERSCRIPTS}{_SUBSCRIPTS}¼½¾⅐-⅞]")
# Folding would make a list look like one number (120，150), and a thin space is a thousands separator.
_LIST_COMMA = re.compile(r"，(?<=[0-9]{2}，)(?=[1-9][0-9]{2}(?![0-9]))")
_THIN_SPACE = re.compile(r"[\u2009\u202f](?<=[0-9].)(?=[0-9]{3}(?![0-9]))")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_HAN = re.compile(f"[{HAN}]")
# GB 2312 has these for the sake of names, but in an exercise they are traditional.
_TRADITIONAL_IN_GB2312 = "後於麽"


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        self[code] = folded = self._fold(chr(code))
        return folded

    def _fold(self, character: str) -> str:
        category = unicodedata.category(character)
        if character.isspace():
            return " "
        if category in ("Cc", "Cf", "Cs") or "\ufe00" <= character <= "\ufe0f":
            return ""
        if category == "Nd":
            return str(unicodedata.digit(character))
        kind, *codes = unicodedata.decomposition(character).split() or [""]
        if kind in ("<super>", "<sub>", "<fraction>", "<circle>") or character == "…":
            return character  # NFKC would make 32 of 3², and 1 of ①
        if not kind.startswith("<"):
            return unicodedata.normalize("NFC", character)
        # One level at a time, so that ㎡ keeps its power.
        folded = "".join(self[int(code, 16)] for code in codes)
        return folded + " " if "⒈" <= character <= "⒛" else folded


_FOLDING = _Folding(
    {ord(character): usual for group, usual in (_LOOK_ALIKES | _RADICALS).items() for character in group}
)


def unify_characters(text: str) -> str:
    """Give each character its usual form, and write scripts and vulgar fractions as LaTeX."""
    if text.isascii():
        return text if text.isprintable() else _CONTROL.sub("", text)
    text = _THIN_SPACE.sub(",", _LIST_COMMA.sub(", ", text)).translate(_FOLDING)
    return _simplified(_SCRIPT.sub(_script_to_latex, text) if _ANY_SCRIPT.search(text) else text)


def _script_to_latex(match: re.Match[str]) -> str:
    body = unicodedata.normalize("NFKC", match[0]).replace("−", "-")
    opening = "^" if match[1] else "_" if match[2] else r"\frac"
    return opening + "{" + body.replace("⁄", "}{") + "}"


def _simplified(text: str) -> str:
    """Convert only a text that is plainly traditional: OpenCC would also alter simplified ones (哪吒)."""
    if text.encode("gb2312", "replace").count(b"?") == text.count("?"):
        suspects = "".join(character for character in _TRADITIONAL_IN_GB2312 if character in text)
    else:
        suspects = "".join(filter(_may_be_traditional, _HAN.findall(text)))
    return _converter()(text) if suspects and _converter()(suspects) != suspects else text


def _may_be_traditional(character: str) -> bool:
    return character in _TRADITIONAL_IN_GB2312 or not character.encode("gb2312", "ignore")


@cache
def _converter() -> Callable[[str], str]:
    import opencc  # Few texts need it, and every command would pay for the import.

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert
