"""The one linear spelling of a tree."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import assert_never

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
)
from mathkin.text.formula.precedence import LEVELS, Level, level_of
from mathkin.text.notation import BLANK, mark_recurring

# Units and words read better without brackets: km/h, kg/cm^2, cats/dog.
_NUMBER_START = re.compile(r"\.?\d")
_LETTERS = re.compile(r"[A-Za-z]+(?:\^\d)?")


def write(node: Node) -> str:
    """Write a tree in linear notation, with the brackets that `parse` needs to read it back."""
    match node:
        case Number():
            return node.digits + mark_recurring(node.repeating) if node.repeating else node.digits
        case Symbol():
            return node.name
        case Operation(operands, operators) | Relation(operands, operators):
            return _chain(operands, operators)
        case Product(factors):
            return _product(factors)
        case Quotient(numerator, denominator):
            return _quotient(numerator, denominator)
        case Power(base, exponent):
            return f"{_tight(base, Level.ATOM)}^{_script(exponent)}"
        case Subscript(base, index):
            return f"{_tight(base, Level.ATOM)}_{_script(index)}"
        case Group(body, brackets):
            return brackets[0] + write(body) + brackets[1]
        case Signed(sign, operand):
            return sign + _tight(operand, Level.SIGNED)
        case Root(radicand, index):
            return f"sqrt({write(radicand)})" if index is None else f"root({_items((radicand, index))})"
        case Call(name, arguments, base, power):
            scripts = (f"_{_script(base)}" if base else "") + (f"^{_script(power)}" if power else "")
            return f"{name}{scripts}({_items(arguments)})"
        case Mixed(whole, numerator, denominator):
            return f"{write(whole)} {write(numerator)}/{write(denominator)}"
        case Postfix(operand, mark):
            return (
                write(operand) if isinstance(operand, Mixed | Postfix) else _tight(operand, Level.ATOM)
            ) + mark
        case Absolute(operand):
            return f"|{write(operand)}|"
        case Ratio(terms):
            return _chain(terms, ":" * (len(terms) - 1))
        case Interval(low, high, low_closed, high_closed):
            return "(["[low_closed] + _items((low, high)) + ")]"[high_closed]
        case Tuple(items):
            return f"({_items(items)})"
        case Set(items):
            return f"{{{_items(items)}}}"
        case System(rows):
            return f"{{{'; '.join(map(write, rows))}}}"
        case Matrix(rows):
            return f"[{'; '.join(map(_items, rows))}]"
        case List(items, separator):
            return f"{separator} ".join(_tight(item, LEVELS[separator] + 1) for item in items)
        case Word(text):
            return text
        case Blank():
            return BLANK
        case Omitted():
            return ""
    assert_never(node)


def _tight(node: Node, level: int) -> str:
    """Write a node, in brackets unless it binds at least as tightly as `level`."""
    return write(node) if level_of(node) >= level else f"({write(node)})"


def _items(items: Iterable[Node]) -> str:
    return ", ".join(_tight(item, Level.RELATION) for item in items)


def _chain(operands: Sequence[Node], operators: Sequence[str]) -> str:
    level = LEVELS[operators[0]] + 1
    parts = [_tight(operands[0], level)]
    for operator, operand in zip(operators, operands[1:], strict=True):
        parts += [" mod " if operator == "mod" else operator, _tight(operand, level)]
    return "".join(parts).lstrip()


def _script(node: Node) -> str:
    letter = isinstance(node, Symbol) and len(node.name) == 1 and node.name not in LEVELS
    return write(node) if letter or isinstance(node, Number) else f"({write(node)})"


def _quotient(numerator: Node, denominator: Node) -> str:
    below = write(denominator)
    if level_of(denominator) < Level.POWER and not _LETTERS.fullmatch(below):
        below = f"({below})"
    return f"{_tight(numerator, Level.PRODUCT)}/{below}"


def _product(factors: Sequence[Node]) -> str:
    parts = [_factor(factors[0], factors[1])]
    for (before, factor), after in zip(pairwise(factors), [*factors[2:], None], strict=True):
        text = _factor(factor, after) if isinstance(before, Word) else _tight(factor, Level.POWER)
        if isinstance(before, Number) and _NUMBER_START.match(text):
            text = f"({text})"
        parts.append(" " + text if _would_fuse(before, parts[-1][-1], text, factor) else text)
    return "".join(parts)


def _factor(factor: Node, after: Node | None) -> str:
    """Write a factor that nothing precedes but a word. A fraction among words needs no brackets: 3/4米."""
    if isinstance(factor, Quotient | Mixed) and isinstance(after, Word):
        return write(factor)
    return _tight(factor, Level.POWER)


def _would_fuse(before: Node, last: str, text: str, factor: Node) -> bool:
    if last == "_" == text[0]:
        return True
    if not (last.isascii() and last.isalnum() and text[0].isascii() and text[0].isalnum()):
        return False
    while isinstance(factor, Power | Subscript | Postfix):
        factor = factor.operand if isinstance(factor, Postfix) else factor.base
    named = isinstance(factor, Call | Root) and last.isalpha()
    return named or text[0].isdigit() or isinstance(before, Word) or isinstance(factor, Word)
