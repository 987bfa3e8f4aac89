"""Read the equation that a data set or a teacher gives for a word problem.

These are typed as for a calculator, where `a*b/c` is worked from left to right, and so not by the grammar of
written formulas. Python's parser gives the tree; nothing is ever evaluated by Python.
"""

import ast
import re
from collections.abc import Collection
from fractions import Fraction

from mathkin.errors import InputError
from mathkin.text.expression import Expression, Leaf, UndefinedError, combine, constant, leaves, write_number
from mathkin.text.language import HAN
from mathkin.text.markup import plain_text

MAX_CHARACTERS = 400

_SIGNS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", ":": "/", "^": "**"} | dict(zip("[{]}", "(())", strict=True))
)
# A comma ends a step if it follows one result and another is to come, unless it is that of "=1,200".
_STEP_COMMA = re.compile(r"(=(?:[^=,;(]|,[0-9]{3}(?![-+*/×÷0-9]))*+(?:\([^(),]*\))?),(?=[^;]*=)")
_UNIT = re.compile(rf"\([{HAN}/]+\)|\((?:[a-z]{{2,}}|[mg])[23^]*\)$|[{HAN}]+(?:/[{HAN}]+)?|[$¥£€]")
_TIMES = re.compile(r"(?<=[0-9)%]) *x *(?=[0-9(])")
_BRACKETED_FRACTION = re.compile(r"\(\((\d+)\)/\((\d+)\)\)")
_TOKEN = re.compile(
    r"(?P<whole>\d+)(?:\((?P<bracketed>\d+/\d+)\)| +(?P<part>\d+/\d+)(?![\d.]))"
    r"|(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+\.?\d*|\.\d+) *(?P<percent>%?)|(?P<pi>π|\bpi\b)"
    r"|[A-Za-z_]\w*"
)
_IMPLIED_PRODUCT = re.compile(r"(\b_\d++(?! *_)|\)) *(?=[(A-Za-z_])")
_OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.FloorDiv: "floor_div",
}
_FUNCTIONS = ("ceil_div", "floor_div", "mod", "gcd", "lcm")
_INVERSES = {"+": "-", "-": "+", "*": "/", "/": "*"}


def read_equation(text: str, stated: Collection[Fraction] = ()) -> Expression:
    """Return the expression that works a problem out.

    Args:
        text: An expression (`50-3*8`, `x=50-3×8=26（元）`); an equation that has its unknown once
            (`28+x=54`); or steps (`3×8=24; 50-24=26`), which are nested into one expression.
        stated: The problem's own numbers. A step's result that is also one of them is taken for the result
            only the first time that it is used.

    Raises:
        InputError: It is none of these, or has no exact value.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the equation is longer than {MAX_CHARACTERS} characters")
    results: dict[Fraction, Expression] = {}
    last = None
    try:
        for line in text.replace("**", "^").splitlines():
            for step in filter(str.strip, _STEP_COMMA.sub(r"\1;", plain_text(line)).split(";")):
                last = _nested(_Step(step).expression(), results, stated)
                results[last.value] = last
    except UndefinedError:
        raise InputError(f"the equation {text!r:.60} has no exact value") from None
    except (SyntaxError, ValueError, ZeroDivisionError, RecursionError, MemoryError):
        last = None
    if last is None:
        raise InputError(f"cannot read the equation {text!r:.60}")
    return last


def _nested(
    step: Expression, results: dict[Fraction, Expression], stated: Collection[Fraction]
) -> Expression:
    """Put earlier steps in place of their results."""
    if not isinstance(step, Leaf):
        return combine(
            step.operator, _nested(step.left, results, stated), _nested(step.right, results, stated)
        )
    earlier = results.pop(step.value, step) if step.value in stated else results.get(step.value, step)
    if sum(1 for _ in leaves(earlier)) > MAX_CHARACTERS:  # each step can double it
        raise ValueError
    return earlier


class _Step:
    """One line of working. Its numbers are lifted out first, so that Python never reads one inexactly."""

    def __init__(self, text: str) -> None:
        self._numbers: dict[str, Leaf] = {}
        text = _BRACKETED_FRACTION.sub(r"(\1/\2)", _UNIT.sub("", text.strip().rstrip(".。")))
        if any(name in text for name in _FUNCTIONS):  # gcd(12,100) has no thousands
            text = text.replace(",", ", ")
        text = _TOKEN.sub(self._lift, _TIMES.sub("*", text.translate(_SIGNS)))
        self._sides = [_IMPLIED_PRODUCT.sub(r"\1*", side).strip() for side in re.split("[=≈]", text)]

    def expression(self) -> Expression:
        first, *others = (ast.parse(side, mode="eval").body for side in self._sides[:2] if side)
        if not self._is_unknown(first):
            if not others or not self._is_unknown(others[0]):
                return self._tree(first)
            first, others = others[0], [first]
        [other] = others
        return self._isolated(first, self._tree(other))

    def _lift(self, match: re.Match[str]) -> str:
        if match["whole"]:
            value = int(match["whole"]) + Fraction(match["bracketed"] or match["part"])
        elif match["digits"]:
            value = Fraction(match["digits"].replace(",", "")) / (100 if match["percent"] else 1)
        elif match["pi"]:
            value = Fraction("3.14")
        else:
            return match[0] if match[0] in _FUNCTIONS else "x"
        name = f"_{len(self._numbers)}"
        self._numbers[name] = Leaf(value, write_number(value))
        return f" {name} "

    def _is_unknown(self, node: ast.expr) -> bool:
        names = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
        return any(name not in self._numbers and name not in _FUNCTIONS for name in names)

    def _tree(self, node: ast.expr) -> Expression:
        match node:
            case ast.Name(name) if name in self._numbers:
                return self._numbers[name]
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._tree(operand)
            case ast.UnaryOp(ast.USub(), operand):
                inner = self._tree(operand)
                return constant(-inner.value) if isinstance(inner, Leaf) else combine("-", constant(0), inner)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return combine(_OPERATORS[type(sign)], self._tree(left), self._tree(right))
            case ast.Call(ast.Name(name), [left, right], []) if name in _FUNCTIONS:
                return combine(name, self._tree(left), self._tree(right))
        raise ValueError

    def _isolated(self, node: ast.expr, equals: Expression) -> Expression:
        """Undo the operations round the unknown, outermost first."""
        if isinstance(node, ast.Name):
            return equals
        if not isinstance(node, ast.BinOp) or (name := _OPERATORS.get(type(node.op))) not in _INVERSES:
            raise ValueError
        if self._is_unknown(node.left):
            return self._isolated(node.left, combine(_INVERSES[name], equals, self._tree(node.right)))
        known = self._tree(node.left)
        undone = combine(name, known, equals) if name in "-/" else combine(_INVERSES[name], equals, known)
        return self._isolated(node.right, undone)
