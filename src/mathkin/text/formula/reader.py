"""A precedence-climbing parser for linear notation."""

import re
from functools import lru_cache

from mathkin.text.formula.nodes import (
    Absolute,
    Blank,
    Call,
    Group,
    Interval,
    List,
    Matrix,
    Mixed,
    Node,
    Number,
    Omitted,
    Operation,
    Postfix,
    Power,
    Product,
    Quotient,
    Ratio,
    Relation,
    Root,
    Set,
    Signed,
    Subscript,
    Symbol,
    System,
    Tuple,
    Word,
    walk,
)
from mathkin.text.formula.precedence import LEVELS, Level, level_of
from mathkin.text.formula.tokens import (
    CLOSERS,
    OPENERS,
    POSTFIXES,
    RADICALS,
    FormulaError,
    Kind,
    Token,
    tokenize,
)
from mathkin.text.markup import plain_text
from mathkin.text.notation import OPEN_FUNCTIONS, RECURRING_DOT, respell

MAX_LENGTH = 4000
"""Characters in a formula, markup included."""
MAX_DEPTH = 30
"""Brackets, scripts, signs and fraction bars inside one another."""
MAX_DIGITS = 300
"""Digits in one number."""

_OPENING_BRACE = re.compile(r"(?<![\\>\"])\{")  # less those that LaTeX and MathML print
_BRACKET_FUNCTIONS = {"floor": "⌊⌋", "ceil": "⌈⌉"}


def parse(text: str) -> Node:
    """Read the whole of a text as one formula, in LaTeX, MathML, Unicode or keyboard typing.

    Raises:
        FormulaError: Some part of the text cannot be read, or it exceeds a limit of this module.
    """
    _check_length(text)
    if len(_OPENING_BRACE.findall(text)) > text.count("}"):
        raise FormulaError("a brace is never closed")  # `plain_text` would forgive it.
    return parse_linear(respell(plain_text(text)))


def parse_linear(text: str) -> Node:
    """Do the work of `parse` on a text that `plain_text` and `respell` have seen."""
    _check_length(text)
    if text in LEVELS and text not in ",;":
        return Symbol(text)
    return _Parser(tokenize(text)).formula()


def _check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"a formula may have {MAX_LENGTH} characters, and this one has {len(text)}")


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._index = 0
        self._next = tokens[0]
        self._depth = 0
        self._in_bars = False

    def formula(self) -> Node:
        node = self._chain(Level.ROWS)
        if self._next.kind is not Kind.END:
            raise self._unexpected()
        return node

    def _take(self) -> Token:
        token = self._next
        if token.kind is Kind.END:
            raise self._unexpected()
        self._index += 1
        self._next = self._tokens[self._index]
        return token

    def _accept(self, text: str) -> bool:
        return self._next.text == text and bool(self._take())

    def _unexpected(self) -> FormulaError:
        ended = self._next.kind is Kind.END
        return FormulaError("the formula ends too soon" if ended else f"unexpected {self._next.text!r}")

    def _descend(self) -> None:
        """Count one level of nesting. `_term` gives back all that were counted while it ran."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise FormulaError(f"a formula may be nested {MAX_DEPTH} deep")

    def _level(self) -> int:
        """Return the precedence of the next token, or 0 if it is no operator."""
        return 0 if self._in_bars and self._next.text == "|" else LEVELS.get(self._next.text, 0)

    def _chain(self, loosest: int) -> Node:
        """Read terms joined by operators that bind at least as tightly as `loosest`."""
        text = self._next.text
        headless = text == "mod" or (loosest <= Level.RELATION == self._level() and text != "|")
        node = Omitted() if headless else self._term()
        while (level := self._level()) >= loosest:
            operands, operators = [node], []
            while self._level() == level:
                operators.append(self._take().text)
                tailless = level == Level.RELATION and self._at_end_of_item() and operators[-1] != "|"
                operands.append(Omitted() if tailless else self._chain(level + 1))
            node = _joined(level, tuple(operands), tuple(operators))
        if isinstance(node, Relation) and node.operands == (Omitted(), Omitted()):
            return Symbol(node.operators[0])
        return node

    def _at_end_of_item(self) -> bool:
        return self._next.kind is Kind.END or self._next.text in CLOSERS or self._next.text in (",", ";")

    def _term(self) -> Node:
        """Read signs, then factors that stand side by side or are parted by slashes."""
        depth = self._depth
        self._descend()
        if self._level() == Level.SUM:
            node: Node = Signed(self._take().text, self._term())
        else:
            factors = [self._factor()]
            while True:
                if self._accept("/"):
                    self._descend()
                    numerator = _product(factors)
                    factors = [Quotient(_bare(numerator), _bare(self._denominator(numerator)))]
                elif self._factor_follows(factors[-1]):
                    factors.append(self._factor())
                else:
                    break
            node = _product(factors)
        self._depth = depth
        return node

    def _denominator(self, numerator: Node) -> Node:
        """Read what a slash divides by, as people mean it: `-b/2a` divides by 2a, but `1/2x` is half of x."""
        if self._level() == Level.SUM:
            self._descend()
            return Signed(self._take().text, self._denominator(numerator))
        factors = [self._factor()]
        if not (
            isinstance(factors[0], Number) and self._factor_follows(factors[0]) and _is_constant(numerator)
        ):
            while self._factor_follows(factors[-1]) and not self._ends_denominator():
                factors.append(self._factor())
        return _product(factors)

    def _ends_denominator(self) -> bool:
        if self._next.spaced or self._next.kind in (Kind.WORD, Kind.BLANK):
            return True
        # The bracket of y=1/x(x>0) holds a condition, not a factor.
        inside = self._same_bracket(self._index + 1) if self._next.text == "(" else []
        return any(LEVELS.get(text) == Level.RELATION and text != "|" for text in inside)

    def _same_bracket(self, start: int) -> list[str]:
        """List the tokens from `start` to the end of its bracket, leaving out those in inner brackets."""
        texts, depth = [], 0
        for _, text, _ in self._tokens[start:]:
            depth += (text in OPENERS) - (text in CLOSERS)
            if depth < 0:
                break
            if not depth:
                texts.append(text)
        return texts

    def _operand_follows(self) -> bool:
        kind, text, _ = self._next
        if kind is Kind.SIGN:
            if text == "|":  # It opens an absolute value if the bars pair up, and else means "such that".
                return not self._in_bars and self._same_bracket(self._index).count("|") % 2 == 0
            return text in OPENERS or text in RADICALS
        return kind is not Kind.END

    def _factor_follows(self, previous: Node) -> bool:
        kind, text, spaced = self._next
        if kind not in (Kind.NUMBER, Kind.MIXED):
            return self._operand_follows()
        # `2 3`, `1/2 3` and `1.2.3` are not products, but `2^3 5` is.
        before = self._tokens[self._index - 1].text
        scripted = spaced and isinstance(previous, Power | Subscript)
        return scripted or not (before[-1].isdecimal() or (text[0] == "." and before != ")"))

    def _factor(self) -> Node:
        """Read an atom with its scripts and postfix marks."""
        depth = self._depth
        node = self._atom()
        while (mark := self._next.text) in POSTFIXES or mark in ("^", "_"):
            self._descend()
            self._take()
            if mark in POSTFIXES:
                node = Postfix(_base(node), mark)
            elif mark == "^":
                node = Power(_base(node), self._script(tower=True))
            elif isinstance(node, Power):  # x^2_1 is x_1^2
                node = Power(Subscript(node.base, self._script()), node.exponent)
            else:
                node = Subscript(_base(node), self._script())
        self._depth = depth
        return node

    def _script(self, *, tower: bool = False) -> Node:
        self._descend()
        if self._next.text == "(" and self._tokens[self._index + 1].text in LEVELS:
            sign, closer = self._tokens[self._index + 1 : self._index + 3]
            if closer.text == ")":  # R^(+)
                for _ in range(3):
                    self._take()
                return Symbol(sign.text)
        if self._level() == Level.SUM:
            sign = self._take()
            return (
                Signed(sign.text, self._script(tower=tower)) if self._operand_follows() else Symbol(sign.text)
            )
        node = self._atom()
        if tower and self._accept("^"):
            return Power(_base(node), self._script(tower=True))
        return _bare(node)

    def _atom(self) -> Node:
        kind, text, _ = self._next
        if kind is Kind.SIGN and not (text in OPENERS or text in RADICALS or text in "|°"):
            raise self._unexpected()
        self._take()
        match kind:
            case Kind.NUMBER:
                return _number(text)
            case Kind.MIXED:
                return Mixed(*map(_number, re.findall(r"\d+", text)))
            case Kind.WORD:
                return Word(text)
            case Kind.BLANK:
                return Blank()
            case Kind.FUNCTION:
                return self._call(text)
        if text in RADICALS:
            return Root(self._radicand(), Number(RADICALS[text]) if RADICALS[text] else None)
        if text == "|":
            return Absolute(self._enclosed("|")[0])
        return self._brackets(text) if text in OPENERS else Symbol(text)

    def _radicand(self) -> Node:
        self._descend()
        if self._level() == Level.SUM:
            return Signed(self._take().text, self._radicand())
        return _bare(self._atom() if self._next.text == "(" else self._factor())

    def _enclosed(self, closers: str) -> tuple[Node, str]:
        outer, self._in_bars = self._in_bars, closers == "|"
        body = self._chain(Level.ROWS)
        self._in_bars = outer
        if self._next.text not in closers:
            raise self._unexpected()
        return body, self._take().text

    def _brackets(self, opener: str) -> Node:
        if opener == "{" and self._accept("}"):
            return Set(())
        body, closer = self._enclosed(OPENERS[opener])
        brackets, items = opener + closer, _items(body)
        if isinstance(body, List) and body.separator == ";" and brackets in ("{}", "()", "[]"):
            return System(body.items) if opener == "{" else Matrix(tuple(map(_items, body.items)))
        if opener == "{":
            return Set(items)
        if brackets == "()":
            return (
                Tuple(items)
                if len(items) > 1
                else body
                if isinstance(body, Quotient | Mixed | Matrix)
                else Group(body)
            )
        if opener in "([" and len(items) == 2:
            return Interval(items[0], items[1], opener == "[", closer == "]")
        if brackets in ("(]", "[)"):
            raise FormulaError(f"{opener!r} is closed by {closer!r}")
        return Matrix((items,)) if opener == "[" and len(items) > 2 else Group(body, brackets)

    def _call(self, name: str) -> Node:
        self._descend()
        if name == "sqrt" and self._operand_follows():
            return Root(self._radicand())
        base = self._script() if self._accept("_") else None
        power = self._script() if self._accept("^") else None
        if self._accept("("):
            arguments = tuple(map(_bare, _items(self._enclosed(")")[0])))
        elif (name in OPEN_FUNCTIONS or name == "det") and (argument := self._open_argument()):
            arguments = (argument,)
        else:  # The "min" of `5 min`.
            word = Subscript(Word(name), base) if base else Word(name)
            return Power(word, power) if power else word
        if base is None and power is None:
            match name, arguments:
                case "root", (radicand, index):
                    return Root(radicand, None if index == Number("2") else index)
                case "cbrt", (radicand,):
                    return Root(radicand, Number("3"))
                case "abs", (operand,):
                    return Absolute(operand)
                case (("floor" | "ceil"), (body,)):
                    return Group(body, _BRACKET_FUNCTIONS[name])
        return Call(name, arguments, base, power)

    def _open_argument(self) -> Node | None:
        """Read the `2x` of `sin 2x cos x`, which ends at the next function, bracket or word."""
        if self._next.kind is Kind.WORD or not self._operand_follows():
            return None
        factors = [self._factor()]
        while self._next.kind is Kind.SYMBOL or (
            self._next.kind is Kind.NUMBER and factors[-1] == Symbol("∠")
        ):
            factors.append(self._factor())
        return _product(factors)


@lru_cache(maxsize=1024)
def _number(text: str) -> Number:
    if len(text) > MAX_DIGITS:
        raise FormulaError(f"a number may have {MAX_DIGITS} digits")
    head, dot, tail = text.partition(RECURRING_DOT)
    if not dot:
        return Number(text)
    if tail and not tail.endswith(RECURRING_DOT):
        raise FormulaError(f"digits follow the recurring part of {text}")
    return Number(head[:-1] if head[0] != "." else "0" + head[:-1], head[-1] + tail.replace(dot, ""))


def _joined(level: int, operands: tuple[Node, ...], operators: tuple[str, ...]) -> Node:
    if level <= Level.ITEMS:
        return List(operands, operators[0])
    if level == Level.RATIO:
        return Ratio(operands)
    return Relation(operands, operators) if level == Level.RELATION else Operation(operands, operators)


def _product(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Product(tuple(factors))


def _items(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, List) and node.separator == "," else (node,)


def _bare(node: Node) -> Node:
    """Drop round brackets where the place in the tree already groups."""
    while isinstance(node, Group) and node.brackets == "()":
        node = node.body
    return node


def _base(node: Node) -> Node:
    """Drop the brackets of `(x+1)^2`, which are forced, but not those of `f(x)^2`."""
    if isinstance(node, Group) and node.brackets == "()" and level_of(node.body) < Level.ATOM:
        return node.body
    return node


def _is_constant(node: Node) -> bool:
    return not any(
        isinstance(part, Symbol) and part.name.isalpha() and part.name != "π" for part in walk(node)
    )
