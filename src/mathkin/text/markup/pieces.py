"""Pieces of a linear formula, joined with just the brackets and spaces that keep its meaning."""

import re

from mathkin.text.language import HAN
from mathkin.text.notation import MULTIPLIERS, OTHER_OPERATORS, RECURRING_DOT, RELATIONS, SIGNS

_NUMBER = rf"\d[\d.{RECURRING_DOT}]*+(?:,\d{{3}})*+"
_LETTER = "A-Za-zα-ωΑ-Ω"
_ATOM = re.compile(rf"{_NUMBER}|[{_LETTER}□○△★*∞?]|____")
_ONE_FACTOR = re.compile(rf"{_NUMBER}|[{_LETTER}{HAN}□○△★?]++|____|sqrt\([^()]*+\)")
_NUMERIC_FRACTION = re.compile(r"[\d.,]+/[\d.,]+")
_WHOLE_FRACTION = re.compile(r"\d+/\d+")
_UNIT_OR_WORD = re.compile(rf"[{HAN}]|[A-Za-z]{{2}}|[ghmstL]")  # and not the x of (2/3)x
_ENDS_IN_WHOLE_NUMBER = re.compile(r"(?<![\d.^_/A-Za-z])\d++ ?$")
_ENDS_IN_SEPARATOR = re.compile(r"\d[.,]$")
_APART = rf'\s{HAN}{re.escape(RELATIONS + SIGNS + MULTIPLIERS + OTHER_OPERATORS)}*,;:.?…。、"“”【】「」①-⑳—'
_STANDS_APART_BEFORE = re.compile(rf"(?:^|[{_APART}(\[{{⌊⌈$]|(?<![^\s{HAN},;:.。])\(\d\))$")
_BINDS_AFTER = re.compile(rf"[^{_APART})\]}}⌋⌉]")


class Stacked(str):
    """A fraction, which needs brackets wherever a neighbour would join its numerator or denominator."""


class Script(str):
    """A superscript or subscript, with its `^` or `_`."""


class Name(str):
    """A function's name, or a whole call, which must not fuse with the letters around it."""


class Prose(str):
    """Text outside any formula."""


_PLAIN = {str, Prose}


def fraction(numerator: str, denominator: str) -> Stacked:
    """Write a fraction on one line."""
    return Stacked(f"{_enclose(numerator, _ONE_FACTOR)}/{_enclose(denominator, _ONE_FACTOR)}")


def script(mark: str, body: str) -> str:
    """Write a superscript or subscript on one line. Degrees and primes are no powers."""
    if mark == "^" and body in ("∘", "°", "∘C", "°C"):
        return "°" + body[1:]
    if not body or (mark == "^" and not body.strip("'")):
        return body
    return Script(mark + _enclose(body, _ATOM))


def join(pieces: list[str]) -> str:
    """Put pieces together, and trim the result."""
    if _PLAIN.issuperset(map(type, pieces)):
        return "".join(pieces).strip()
    pieces = [piece for piece in pieces if piece]
    parts = pieces.copy()
    for index, piece in enumerate(pieces):
        if type(piece) in _PLAIN:
            continue
        after = pieces[index + 1] if index + 1 < len(pieces) else ""
        last = parts[index - 1][-1] if index else ""
        if isinstance(piece, Stacked):
            parts[index] = _place_fraction(piece, "".join(parts[max(index - 4, 0) : index])[-24:], after)
        elif isinstance(piece, Script):
            if after[:1].isdigit() and piece[-1] != ")" and not isinstance(after, Stacked):
                parts[index] += " "
        else:
            spaced = piece[-1].isalpha() and after[:1].isalnum() and not isinstance(after, Stacked)
            parts[index] = " " * (last.isascii() and last.isalpha()) + piece + " " * spaced
    return "".join(parts).strip()


def _place_fraction(piece: Stacked, before: str, after: str) -> str:
    if _WHOLE_FRACTION.fullmatch(piece) and _ENDS_IN_WHOLE_NUMBER.search(before):
        if not (isinstance(after, Script) or after[:1].isdigit()):
            return " " + piece
    elif _STANDS_APART_BEFORE.search(before[-4:]):
        unit = isinstance(after, Prose) and _UNIT_OR_WORD.match(after) and _NUMERIC_FRACTION.fullmatch(piece)
        if unit or not _BINDS_AFTER.match(after):
            return " " * bool(_ENDS_IN_SEPARATOR.search(before)) + piece
    return f"({piece})"


def _enclose(body: str, bare: re.Pattern[str]) -> str:
    return body if bare.fullmatch(body) or _is_enclosed(body) else f"({body})"


def _is_enclosed(body: str) -> bool:
    if not (body.startswith("(") and body.endswith(")")):
        return False
    depth = 0
    for character in body[:-1]:
        depth += (character == "(") - (character == ")")
        if not depth:
            return False
    return depth == 1
