"""Where LaTeX formulas begin and end, and which dollar signs are money."""

import re

from mathkin.text.language import HAN
from mathkin.text.notation import is_word

# Control characters, which `unify_characters` has removed from the text.
BEGIN, END = "\x02", "\x03"

_DELIMITER = re.compile(r"\\.|\$", re.DOTALL)
_CLOSERS = {r"\(": r"\)", r"\[": r"\]"}
_DOLLAR = re.compile(r"\$(?<!\\.)")
_LATEX = re.compile(r"\\[A-Za-z]|[\^{]")
_AMOUNT = re.compile(r" ?\.?\d")
_SPACED_LETTERS = re.compile(r"(?<= )[A-Za-z]{2,}")
_HAN = re.compile(f"[{HAN}]")
_PUNCTUATION_AT_EDGE = re.compile(rf"[,.](?:(?<=\d{END}.)(?={BEGIN}?\d)|(?<=\d.)(?={BEGIN}\d))")


def mark_formulas(text: str) -> str:
    r"""Put `BEGIN` and `END` in place of `$…$`, `$$…$$`, `\(…\)` and `\[…\]`. Lone delimiters stay."""
    parts: list[str] = []
    done = position = 0
    last = {closer: text.rfind(closer) for closer in (r"\)", r"\]", "$$")}
    dollars = text.count("$") - text.count(r"\$")
    while opener := _DELIMITER.search(text, position):
        start, position = opener.span()
        end = -1
        closer = _CLOSERS.get(opener[0], "$$" if text.startswith("$$", start) else opener[0])
        body = start + len(closer)
        if closer == "$":
            if (dollar := _DOLLAR.search(text, body)) and _is_formula(text, body, dollar.start(), dollars):
                end = dollar.start()
        elif opener[0] in (r"\(", r"\[", "$") and last[closer] >= body:
            end = _find_closer(text, closer, body)
        if end < 0:
            dollars -= opener[0] == "$"
            continue
        formula = text[body:end]
        if (len(formula) - len(formula.rstrip("\\"))) % 2:
            formula = formula[:-1]  # A `\ ` that lost its space would escape the `END`.
        parts += [text[done:start], BEGIN, _DOLLAR.sub("", formula) if "$" in formula else formula, END]
        done = position = end + len(closer)
        dollars -= text.count("$", start, done) - formula.count(r"\$")
    if not parts:
        return text
    # The list `$120$,$150$` and the numbered question `1.$3+4$` must not gain a number they lack.
    return _PUNCTUATION_AT_EDGE.sub(r"\g<0> ", "".join(parts) + text[done:])


def _find_closer(text: str, closer: str, body: int) -> int:
    if closer != "$$":
        return text.find(closer, body)
    if text.startswith("$", body) and not text.startswith("$$", body):
        return -1  # In `$$$5$$` the first sign is money.
    end = text.find(closer, body)
    return end + 1 if text.startswith(r"\$$$", end - 1) else end


def _is_formula(text: str, start: int, end: int, dollars_left: int) -> bool:
    """Tell the formula of `$2x$ and` from the prose between two prices in `$20 and $30`."""
    body = text[start:end]
    after = text[end + 1 : end + 2]
    if not body:
        return False
    if _LATEX.search(body):
        return not (_AMOUNT.match(body) and body[-1] == " " and after.isalnum() and dollars_left % 2)
    prose = any(map(is_word, _SPACED_LETTERS.findall(body)))
    if not _AMOUNT.match(body):
        if text[start - 2 : start - 1].isdigit() and body[-1].isdigit() and (prose or _HAN.search(body)):
            return False  # 25$ and 30$
        return not (prose and (after.isdigit() or body[0] in " ,.?" or body[-1] == " "))
    if after.isdigit() or (prose and not body[-1].isalnum()) or (body[-1] == " " and after.isalnum()):
        return False
    return not (dollars_left % 2 and (prose or _HAN.search(body)))
