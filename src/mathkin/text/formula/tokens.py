"""Linear notation, cut into tokens."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from mathkin.errors import InputError
from mathkin.text.formula.precedence import LEVELS
from mathkin.text.language import HAN
from mathkin.text.notation import (
    FUNCTIONS,
    MULTIPLIERS,
    OTHER_OPERATORS,
    RECURRING_DOT,
    RELATIONS,
    SIGNS,
    is_word,
)


class FormulaError(InputError):
    """A text is not one whole formula, or is too large to be read."""


class Kind(Enum):
    """What a token can do in a formula."""

    NUMBER = auto()
    MIXED = auto()
    SYMBOL = auto()
    WORD = auto()
    FUNCTION = auto()
    BLANK = auto()
    SIGN = auto()
    """An operator, a bracket or punctuation."""
    END = auto()


class Token(NamedTuple):
    """A token, and whether white space came before it."""

    kind: Kind
    text: str
    spaced: bool = False


OPENERS = {"(": ")]", "[": "])", "{": "}", "⌊": "⌋", "⌈": "⌉", "⟨": "⟩"}
"""Each opening bracket, and the brackets that may close it."""
CLOSERS = frozenset("".join(OPENERS.values()))
POSTFIXES = frozenset("%‰°!'")
RADICALS = {"√": "", "∛": "3", "∜": "4"}

_SIGNS = frozenset(RELATIONS + SIGNS + MULTIPLIERS + OTHER_OPERATORS + "^_/|:;,").union(
    OPENERS, CLOSERS, POSTFIXES, RADICALS
)
_NUMBER = rf"(?:\d+\.|\.)(?:\d{RECURRING_DOT}?)+|\d+"
_TOKEN = re.compile(
    rf"""(?P<space>\ ?)(?:
        (?P<MIXED>(?<![\^_/])(?<![\^_]-)\d++\ \d++/\d++(?![\^_]|\.\d))
      | (?P<NUMBER>{_NUMBER})
      | (?P<SYMBOL>(?<=[\^_])(?<!__)[A-Za-z]|\.\.\.)
      | (?P<letters>[A-Za-z]+)(?P<digits>{_NUMBER})?
      | (?P<WORD>[{HAN}]+)
      | (?P<BLANK>__+|□(?![A-Z]{{4}}))
      | (?P<other>.))""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_SPACE_AND_OPERAND = re.compile(r" [\w(]")
# `sinx`, `absinC` and `sinxcosx` hold functions, but `using`, `cost` and `basin` do not.
_GLUED_NAME = re.compile("((?:arc)?(?:sin|cos|tan)|cot|log|ln|lg|sqrt)")
_GLUED = re.compile(
    rf"(?:[a-ekmnrtxyA-Z]|ab|ac|bc|xy)??(?:{_GLUED_NAME.pattern}(?:[abnxyz]|[A-Z]{{1,3}})??)+"
)


def tokenize(text: str) -> list[Token]:
    """Cut a text that `respell` has seen, and whose white space is single spaces, into tokens."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        if kind == "digits" or (kind == "letters" and len(match[kind]) > 1):
            _add_letters(tokens, match)
        else:
            tokens.append(_token("SYMBOL" if kind == "letters" else kind, match[kind], match["space"]))
    tokens.append(Token(Kind.END, ""))
    return tokens


@lru_cache(maxsize=1024)
def _token(kind: str, text: str, space: str) -> Token:
    if kind != "other":
        return Token(Kind[kind], text, bool(space))
    if (character := text.replace("、", ",")) in _SIGNS:
        return Token(Kind.SIGN, character, bool(space))
    if character in '.。"\\' or not character.isprintable():
        raise FormulaError(f"{character!r} has no place in a formula")
    return Token(Kind.SYMBOL, character, bool(space))


def _add_letters(tokens: list[Token], match: re.Match[str]) -> None:
    letters, digits, spaced = match["letters"], match["digits"], bool(match["space"])
    # Two letters are a word only where a space sets them off: `3 or 4`, but not `ax + by` or `u+at`.
    in_prose = (spaced and bool(tokens) and tokens[-1].text not in LEVELS) or _SPACE_AND_OPERAND.match(
        match.string, match.end()
    )
    glued = len(letters) > 2 and letters not in FUNCTIONS and _GLUED.fullmatch(letters)
    for part in filter(None, _GLUED_NAME.split(letters)) if glued else [letters]:
        if part in FUNCTIONS:
            tokens.append(Token(Kind.FUNCTION, part, spaced))
        elif part == "mod":
            tokens.append(Token(Kind.SIGN, part, spaced))
        elif (len(part) > 2 or in_prose) and is_word(part):
            tokens.append(Token(Kind.WORD, part, spaced))
        else:
            tokens += [Token(Kind.SYMBOL, letter, spaced and not at) for at, letter in enumerate(part)]
        spaced = False
    if digits and tokens[-1].kind in (Kind.SYMBOL, Kind.WORD):
        tokens[-1] = tokens[-1]._replace(text=tokens[-1].text + digits)
    elif digits:
        tokens.append(Token(Kind.NUMBER, digits))
