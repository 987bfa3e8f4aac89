"""A formula typed on one line (`3/4`, `x^2`, `sqrt(2)`), written as LaTeX by way of the formula grammar."""

import re

from mathkin.text.formula import (
    Absolute,
    Call,
    FormulaError,
    Group,
    Interval,
    List,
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
    Signed,
    Subscript,
    Symbol,
    Tuple,
    parse,
)
from mathkin.text.formula.precedence import LEVELS, Level, level_of
from mathkin.text.notation import OPEN_FUNCTIONS

_UNIT = r"(?<![A-Za-z])(?:[kcdm]m|[km]g|m[lL]|ft|in|yd|mi|hr|min|sec)(?![A-Za-z])"
# Stacking any of these would settle what the author left open, or make a fraction of what is none.
_LEFT_AS_TYPED = re.compile(
    rf"""/[^-+×÷*=<>≤≥,:()/]*/                          # 12/3/4, and a date
       | /[ ]?[\d.]+[A-Za-zπ(√%°] | /[ ]?[A-Za-zπ][A-Za-z\d(]  # 1/2x, 3/4km
       | [A-Za-z]\d | √[\d.]*[A-Za-z(]\w                  # x2, √3xy
       | (?<![\d.])0\d | (?<!\d)(?:19|20)\d\d/\d\d(?!\d)  # 03/04, 2023/24
       | \d,\d{{3}}                                      # The grammar drops thousands separators.
       | ^[A-Za-z]+/[A-Za-z]+$ | {_UNIT} | \dm\^ | ^m\^[23]$ | m/[sh]
       | // | \.\. | ·""",
    re.VERBOSE,
)


def keyboard_to_latex(typed: str) -> str | None:
    """Return LaTeX that says just what was typed, or None where the text is best left as it is."""
    if _LEFT_AS_TYPED.search(typed):
        return None
    try:
        return _latex(parse(typed))
    except FormulaError:
        return None


def _latex(node: Node) -> str:
    match node:
        case Number(digits, ""):
            return digits
        case Symbol(name):
            return name + " "
        case Omitted():
            return ""
        case Mixed(whole, top, bottom):
            return _latex(whole) + _latex(Quotient(top, bottom))
        case Quotient(top, bottom):
            return rf"\frac{{{_latex(top)}}}{{{_latex(bottom)}}}"
        case Power(base, exponent):
            return f"{_enclosed(base, Level.ATOM)}^{{{_latex(exponent)}}}"
        case Subscript(base, index):
            return f"{_enclosed(base, Level.ATOM)}_{{{_latex(index)}}}"
        case Root(body, index):
            return rf"\sqrt{f'[{_latex(index)}]' if index else ''}{{{_latex(body)}}}"
        case Signed(sign, operand):
            return sign + _enclosed(operand, Level.SIGNED + 1)
        case Operation(operands, operators) | Relation(operands, operators):
            return _chain(operands, operators)
        case Ratio(terms):
            return _chain(terms, (":",) * (len(terms) - 1))
        case Product((first, *rest)):
            # A fraction after a number keeps its brackets, or it would become a mixed number.
            return _enclosed(first, Level.QUOTIENT) + "".join(map(_later_factor, rest))
        case Postfix(operand, mark):
            return _enclosed(operand, Level.ATOM) + mark
        case Group(body, "()" | "[]" as brackets):
            return _between(brackets, body)
        case Absolute(body):
            return _between("||", body)
        case Tuple(items):
            return _between("()", *items)
        case Interval(low, high, low_closed, high_closed):
            return _between("(["[low_closed] + ")]"[high_closed], low, high)
        case List(items, ","):
            return ",".join(map(_latex, items))
        case Call(name, arguments, base, power) if name in OPEN_FUNCTIONS:
            scripts = (f"_{{{_latex(base)}}}" if base else "") + (f"^{{{_latex(power)}}}" if power else "")
            return f"\\{name}{scripts}{_between('()', *arguments)}"
    raise FormulaError("it is left as it was typed")


def _between(brackets: str, *items: Node) -> str:
    return rf"\left{brackets[0]}{','.join(map(_latex, items))}\right{brackets[1]}"


def _enclosed(node: Node, level: int) -> str:
    return _latex(node) if level_of(node) >= level else _between("()", node)


def _later_factor(node: Node) -> str:
    latex = _enclosed(node, Level.POWER)
    return _between("()", node) if latex[:1] in "0123456789." else latex


def _chain(operands: tuple[Node, ...], operators: tuple[str, ...]) -> str:
    level = LEVELS[operators[0]] + 1
    parts = [_enclosed(operands[0], level)]
    for operator, operand in zip(operators, operands[1:], strict=True):
        # In 2×(-3/4) the brackets are the author's, although a fraction does not need them.
        signed = isinstance(operand, Signed) and level > Level.SUM
        parts += [
            r"\bmod " if operator == "mod" else operator,
            _enclosed(operand, Level.ATOM if signed else level),
        ]
    return "".join(parts)
