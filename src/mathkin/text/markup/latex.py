"""LaTeX, in any delimiters or none, rewritten in linear notation."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import ClassVar

from mathkin.text.markup import commands
from mathkin.text.markup.delimiters import BEGIN, END, mark_formulas
from mathkin.text.markup.pieces import Name, Prose, Script, fraction, join, script
from mathkin.text.notation import BLANK, ORDINAL_ENDINGS, RECURRING_DOT, RELATIONS, is_word, mark_recurring

# Deeper nesting is copied as it stands, which bounds both the recursion and the copying.
_MAX_DEPTH = 40

_HAS_LATEX = re.compile(rf"\\|{BEGIN}|\^\{{|_\{{|\{{,\}}")
_SPECIAL = rf"\{{}}^_&~{BEGIN}{END}"
_TOKEN = re.compile(rf"[^{re.escape(_SPECIAL)}]+|\\(?:[A-Za-z]+|.)|__+|.", re.DOTALL)
_INFIX = re.compile(r"\\(?:over|choose)(?![A-Za-z])")
_SLANTED_FRACTION = re.compile(r"\^\{(\d+)\}/_\{(\d+)\}")
_SPACES = re.compile(r"\s*")
_OPTION = re.compile(r"\s*\[((?:\{[^{}]{0,200}+\}|[^\[\]]){0,200}+)\]")
_ENVIRONMENT = re.compile(r"\s*\{([A-Za-z]+)\*?\}")
_THREE_DIGITS = re.compile(r"\d{3}(?!\d)")
_NUMBER = re.compile(r"\s*(\d+(?:\.\d+)?)")
_DECIMAL_SO_FAR = re.compile(rf"\d\.[\d{RECURRING_DOT}]*$")
_RANGE = re.compile(rf"(?<=[\d%])~{BEGIN}?\d|(?<=[\d%]{END})~{BEGIN}?\d")
# Outside a formula, braces are a set unless they carry a script, a command, a separator or nothing.
_BARE_GROUP = re.compile(
    r"\{{0,8}+[^{}]{0,80}+\}{1,8}[\^_]\{|\{{0,8}\\[A-Za-z][^,]{0,80}?\}|,?\}|[^{}]{0,80}?" + _INFIX.pattern
)
_LETTER_FOLLOWS = re.compile(r" [A-Za-z](?![A-Za-z])| \\")
_ROUND_BRACKETS = re.compile(r"\(((?:[^()]|\([^()]{0,200}+\)){1,200}+)\)")
_ROW_GAP = re.compile(r"\[[\d.]+[a-z]{2}\]")
_COMMA_AT_RELATION = re.compile(f"(?:, )?([{RELATIONS}])(?:, )?")
_CIRCLED = {str(number): chr(ord("①") + number - 1) for number in range(1, 21)}
_NEXT_CELL, _NEXT_ROW = "\x04", "\x05"


def latex_to_linear(text: str) -> str:
    """Resolve delimiters, commands, groups and environments. An unknown command is kept as a word."""
    if "$" in text or "\\" in text:
        text = mark_formulas(text)
    if not _HAS_LATEX.search(text):
        return text
    if _INFIX.search(text):  # These divide their group, and a formula is a group too.
        text = text.replace(BEGIN, BEGIN + "{").replace(END, "}" + END)
    return _Reader(_SLANTED_FRACTION.sub(r"\\frac{\1}{\2}", text)).read()


class _Reader:
    """One pass over a text. Each method appends what it reads to a list of pieces."""

    def __init__(self, text: str, *, math: bool = False, depth: int = 0) -> None:
        self._text = text
        self._position = 0
        self._math = math
        self._depth = depth
        self._in_table = False
        self._open_braces: list[bool] = []

    def read(self) -> str:
        return join(self._sequence(until=""))

    def _sequence(self, until: str) -> list[str]:
        """Read up to a closing token. One that is missing is supplied at the end of the formula."""
        pieces: list[str] = []
        in_formula, literal_braces, split = self._math, 0, None
        self._depth += 1
        while match := _TOKEN.match(self._text, self._position):
            token = match[0]
            if token == END and in_formula and until:
                break
            self._position = match.end()
            if token[0] not in _SPECIAL:
                pieces.append(_without_spaces(token) if self._math else Prose(token))
            elif token in (BEGIN, END):
                self._math = token == BEGIN
            elif token == "}" and literal_braces:
                literal_braces -= 1
                pieces.append(token)
            elif token == until:
                break
            elif token == "{" and (self._depth > _MAX_DEPTH or not self._opens_group()):
                literal_braces += 1
                pieces.append(token)
            elif token in (r"\over", r"\choose") and until:
                split = len(pieces), token
            else:
                self._token(token, pieces)
        self._depth -= 1
        if split:
            top, bottom = join(pieces[: split[0]]), join(pieces[split[0] :])
            return [fraction(top, bottom) if split[1] == r"\over" else Name(f"binom({top}, {bottom})")]
        return pieces

    def _opens_group(self) -> bool:
        return self._math or bool(_BARE_GROUP.match(self._text, self._position))

    def _token(self, token: str, pieces: list[str]) -> None:
        first = token[0]
        if first == "\\" and len(token) > 1:
            self._command(token[1:], pieces)
        elif first == "{":
            self._group(pieces)
        elif token in ("^", "_"):
            self._script(token, pieces)
        elif first == "~":
            pieces.append("~" if _RANGE.match(self._text, self._position - 1) else " ")
        elif first == "&" and self._in_table:
            pieces.append(_NEXT_CELL)
        elif not self._math:
            pieces.append(Prose(token))
        elif first not in "&}":
            pieces.append(_without_spaces(token))

    def _group(self, pieces: list[str]) -> None:
        group = self._sequence(until="}")
        if group and isinstance(group[-1], Script) and self._text.startswith(group[-1][0], self._position):
            group = ["(", *group, ")"]  # {x^2}^3 is not the tower x^2^3
        pieces += group

    def _peek(self) -> str:
        """Skip white space, and return the next character."""
        self._take(_SPACES)
        return self._text[self._position : self._position + 1]

    def _take(self, pattern: re.Pattern[str]) -> str:
        """Pass over a pattern if it comes next, and return its last group."""
        match = pattern.match(self._text, self._position)
        if not match:
            return ""
        self._position = match.end()
        return match[pattern.groups]

    def _argument_pieces(self, *, math: bool) -> list[str]:
        """Read a group, a command or a single character."""
        first = self._peek()
        if first in ("", "}", BEGIN, END) or self._depth > _MAX_DEPTH:
            return []
        outer, self._math = self._math, math
        pieces: list[str] = []
        if first == "{":
            self._position += 1
            pieces = self._sequence(until="}")
        else:
            token = self._take(_TOKEN) if first == "\\" else first
            self._position += first != "\\"
            self._depth += 1
            self._token(token, pieces)
            self._depth -= 1
        self._math = outer
        return pieces

    def _argument(self) -> str:
        return join(self._argument_pieces(math=True))

    def _script(self, mark: str, pieces: list[str]) -> None:
        following = self._peek() if self._math else self._text[self._position : self._position + 1]
        # Keyboard typing (x^12 outside a formula, 10^-3 or 2^(n+1) anywhere) is linear already.
        if self._depth <= _MAX_DEPTH and (following in ("{", "\\") or (self._math and following.isalnum())):
            pieces.append(script(mark, self._argument()))
        else:
            pieces.append(mark)

    def _command(self, name: str, pieces: list[str]) -> None:
        if name in ("\\", "cr") and self._in_table:
            self._take(_ROW_GAP)
            pieces.append(_NEXT_ROW)
        elif name in commands.SYMBOLS:
            symbol = commands.SYMBOLS[name]
            pieces.append(symbol)
            if name.isalpha() and symbol.isalpha() and _LETTER_FOLLOWS.match(self._text, self._position):
                self._peek()  # In 2\pi r the space only ends the command.
        elif name in self._READERS and self._depth <= _MAX_DEPTH:
            self._READERS[name](self, name, pieces)
        elif name in commands.NAMES:
            pieces.append(Name(name))
        elif known := known_prefix(name):
            self._position -= len(name) - len(known)
            self._command(known, pieces)
        elif name.isalpha() and name.isascii():
            pieces.append(" " + name[1:] if is_line_break(name) else Name(name))
            while self._text.startswith("{", self._position) and self._depth <= _MAX_DEPTH:
                pieces.append(f"({self._argument()})")
        elif name not in "()[]":
            pieces.append(name)

    def _fraction(self, _: str, pieces: list[str]) -> None:
        pieces.append(fraction(self._argument(), self._argument()))

    def _binomial(self, _: str, pieces: list[str]) -> None:
        pieces.append(Name(f"binom({self._argument()}, {self._argument()})"))

    def _root(self, _: str, pieces: list[str]) -> None:
        option = self._take(_OPTION)
        index = _Reader(option, math=True, depth=self._depth + 1).read() if option else ""
        if self._peek() == "(":
            radicand = self._take(_ROUND_BRACKETS)
            radicand = _Reader(radicand, math=True, depth=self._depth + 1).read()
        else:
            radicand = (not self._math and self._take(_NUMBER)) or self._argument()
        pieces.append(
            Name(f"root({radicand}, {index})" if index else f"sqrt({radicand})" if radicand else "√")
        )

    def _style(self, name: str, pieces: list[str]) -> None:
        math = name in commands.MATH_STYLES or (self._math and name not in commands.TEXT_STYLES)
        content = self._argument_pieces(math=math)
        if name in commands.FRAMES and not "".join(content).strip():
            content = [BLANK]
        elif len(content) == 1 and content[0] in commands.NAMES:
            content = [Name(content[0])]
        pieces += content

    def _operator_name(self, _: str, pieces: list[str]) -> None:
        pieces.append(Name(self._argument()))

    def _layout(self, name: str, pieces: list[str]) -> None:
        self._position += self._text.startswith("*", self._position)
        self._take(_OPTION)
        for _ in range(2 if name == "rule" else commands.DROPPED_ARGUMENTS[name]):
            self._argument()
        if name in ("textcolor", "multicolumn", "multirow"):
            pieces += self._argument_pieces(math=self._math)
        pieces.append(BLANK if name == "rule" else " " if name.endswith(("space", "phantom")) else "")

    def _thin_space(self, _: str, pieces: list[str]) -> None:
        if pieces and pieces[-1][-1:].isdigit() and self._peek().isdigit():
            pieces.append("," if _THREE_DIGITS.match(self._text, self._position) else " ")
        elif not self._math:
            pieces.append(" ")

    def _accent(self, name: str, pieces: list[str]) -> None:
        _add_accent(commands.ACCENTS[name], self._argument(), pieces)

    def _stack(self, name: str, pieces: list[str]) -> None:
        label, base = self._argument(), self._argument()
        if name != "underset" and label in commands.ACCENT_MARKS:
            _add_accent(commands.ACCENT_MARKS[label], base, pieces)
        else:
            pieces += [base, script("_" if name == "underset" else "^", label)]

    def _text_script(self, name: str, pieces: list[str]) -> None:
        body = self._argument()
        pieces.append(body if body in ORDINAL_ENDINGS else script("_" if "sub" in name else "^", body))

    def _bracketed(self, name: str, pieces: list[str]) -> None:
        pieces.append(f"({'mod ' * (name == 'pmod')}{self._argument()})")

    def _modulo(self, _: str, pieces: list[str]) -> None:
        pieces.append(" mod ")

    def _backslash(self, _: str, pieces: list[str]) -> None:
        # Converters that escape a formula as if it were text make `\textbackslash\%` of `\%`.
        if not self._text.startswith((r"\%", r"\$", r"\{", r"\}"), self._position):
            pieces.append("∖")

    def _negation(self, _: str, pieces: list[str]) -> None:
        relation = self._argument()
        pieces.append(commands.NEGATIONS.get(relation, "¬" + relation))

    def _circled(self, _: str, pieces: list[str]) -> None:
        body = self._argument()
        pieces.append(_CIRCLED.get(body, f"({body})"))

    def _sized_bracket(self, name: str, pieces: list[str]) -> None:
        invisible = self._peek() == "."
        self._position += invisible
        if name == "left":
            self._open_braces.append(self._text.startswith((r"\{", r"\lbrace"), self._position))
        elif self._open_braces and self._open_braces.pop() and invisible:
            pieces.append("}")  # A system of equations has only its left brace.

    def _environment(self, _: str, pieces: list[str]) -> None:
        name = self._take(_ENVIRONMENT)
        if name in ("array", "tabular", "alignat"):
            self._take(_OPTION)
            self._argument()
        outer = self._math, self._in_table
        self._math, self._in_table = name not in commands.TEXT_ENVIRONMENTS, True
        body = join(self._sequence(until=r"\end"))
        self._take(_ENVIRONMENT)
        self._math, self._in_table = outer
        opening, closing = commands.ENVIRONMENT_BRACKETS.get(name, ("", "") if self._math else (" ", " "))
        pieces.append(opening + _table(body, name) + closing)

    def _stray_end(self, _: str, pieces: list[str]) -> None:
        self._take(_ENVIRONMENT)
        pieces.append(" ")

    _READERS: ClassVar[dict[str, Callable[["_Reader", str, list[str]], None]]] = {
        **dict.fromkeys(("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"), _fraction),
        **dict.fromkeys(("binom", "dbinom", "tbinom"), _binomial),
        **dict.fromkeys(commands.TEXT_STYLES | commands.MATH_STYLES | commands.FRAMES, _style),
        **dict.fromkeys((*commands.DROPPED_ARGUMENTS, "rule"), _layout),
        **dict.fromkeys((",", ":", ";", "thinspace"), _thin_space),
        **dict.fromkeys(commands.ACCENTS, _accent),
        **dict.fromkeys(("overset", "stackrel", "underset"), _stack),
        **dict.fromkeys(("textsuperscript", "textsubscript"), _text_script),
        **dict.fromkeys(("pmod", "tag", "underbrace", "overbrace"), _bracketed),
        **dict.fromkeys(("mod", "bmod"), _modulo),
        **dict.fromkeys(("left", "right"), _sized_bracket),
        "sqrt": _root,
        "operatorname": _operator_name,
        "not": _negation,
        "textbackslash": _backslash,
        "textcircled": _circled,
        "begin": _environment,
        "end": _stray_end,
    }


def _without_spaces(text: str) -> str:
    """Drop spaces, as TeX does in a formula, except those that part two numbers or set off a word."""
    if len(words := text.split()) == 1:
        return words[0]
    parts = words[:1]
    for left, right in pairwise(words):
        numbers = right[0].isdigit() and (left[-1].isdigit() or left[-1] == ",")
        if numbers or (left[-1].isalnum() and right[0].isalnum() and (is_word(left) or is_word(right))):
            parts.append(" ")
        parts.append(right)
    return "".join(parts)


def known_prefix(name: str) -> str:
    r"""Find the command in `\angleABC` or `\thereforex`, whose space was lost."""
    for length in range(min(len(name) - 1, _LONGEST_COMMAND), 1, -1):
        known, rest = name[:length], name[length:]
        if known in _KNOWN and (len(rest) <= 2 or (len(rest) <= 6 and rest.isupper()) or rest in _KNOWN):
            return known
    return ""


def is_line_break(name: str) -> bool:
    r"""Tell whether an unknown command is a `\n` that was never decoded, and the word after it."""
    return name[0] == "n" and (len(name) <= 2 or name[1].isupper() or is_word(name[1:]))


def _add_accent(accent: str, base: str, pieces: list[str]) -> None:
    recurs = accent in ("dot", "overline") and base.isdigit() and _DECIMAL_SO_FAR.search("".join(pieces[-8:]))
    if recurs:
        pieces.append(mark_recurring(base))
    else:
        pieces.append(Name(f"{accent}({base})"))


def _table(body: str, environment: str) -> str:
    """Part cells by commas and rows by semicolons, except where the layout only aligns a long equation."""
    separator = " | " if environment == "tabular" else "" if "align" in environment else ", "
    parts: list[str] = []
    for row in body.split(_NEXT_ROW):
        cells = [cell.strip(" ,") for cell in row.split(_NEXT_CELL)]
        line = separator.join(cells if environment == "tabular" else filter(None, cells))
        if line := _COMMA_AT_RELATION.sub(r"\1", line).strip(" ,;."):
            parts += ["; " if parts and line[0] not in RELATIONS else "", line]
    return "".join(parts)


_KNOWN = commands.SYMBOLS.keys() | commands.NAMES | _Reader._READERS.keys()
_LONGEST_COMMAND = max(map(len, _KNOWN))
