"""The working of a solved word problem as a tree, and its method: that tree without its numbers."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from mathkin.exercise import Exercise
from mathkin.solver import Solution
from mathkin.solver.reading.pi import SCHOOL_PI
from mathkin.teaching.keys import key_number, reaches_key
from mathkin.text.expression import Branch, Expression, Leaf, UndefinedError, branches, combine, leaves
from mathkin.text.quantities import find_quantities, quantities

Method = tuple[object, ...]

_TOKEN = re.compile(r" (?:[-+×÷]|mod) |, |gcd\(|lcm\(|[()⌈⌉⌊⌋^π]|-?[0-9](?:[0-9./%]|[, ](?=[0-9]))*|.")
_LEVELS = ({" + ": "+", " - ": "-"}, {" × ": "*", " ÷ ": "/", " mod ": "mod"}, {"^": "^"})
_ROUNDINGS = {"⌈": "ceil_div", "⌊": "floor_div"}
_SUM, _PRODUCT = ("+", "-"), ("*", "/")
_TELLING_SIGNS = {"calculation": "-+×÷/^√.%", "equation": "/^√"}
_STORY_METHODS = ("network", "levels")
_MIXED_METHODS = ("property", "rule")  # Each is a name for many ways of working.
_MOST_ORDERS = 120
_ROUNDING = Fraction(1, 50)
_PI, _ONE = SCHOOL_PI.value, Leaf(Fraction(1), "1")


class _UnreadError(Exception):
    pass


def tree_of(solution: Solution) -> Expression | None:
    """Read back the expression of a word problem's best candidate. Exact methods have none."""
    if solution.method not in _STORY_METHODS or not solution.expression:
        return None
    tokens = _TOKEN.findall(solution.expression)[::-1]
    try:
        tree = _read(tokens)
    except (_UnreadError, ArithmeticError):
        return None
    return None if tokens else tree


def _read(tokens: list[str], level: int = 0) -> Expression:
    """Take an expression off the end of a reversed list of tokens."""
    if level == len(_LEVELS):
        return _read_operand(tokens)
    tree = _read(tokens, level + 1)
    while tokens and tokens[-1] in _LEVELS[level]:
        tree = combine(_LEVELS[level][tokens.pop()], tree, _read(tokens, level + 1))
    return tree


def _read_operand(tokens: list[str]) -> Expression:
    token = tokens.pop() if tokens else ""
    if token == "π":
        return Leaf(_PI, token)
    if number := next(find_quantities(token), None):
        return Leaf(number.value, token)
    if not token.endswith(("(", *_ROUNDINGS)):
        raise _UnreadError
    inner = _read(tokens)
    if token in ("gcd(", "lcm("):
        del tokens[-1:]
        inner = combine(token[:-1], inner, _read(tokens))
    elif token in _ROUNDINGS:
        divides = isinstance(inner, Branch) and inner.operator == "/"
        sides = (inner.left, inner.right) if divides and isinstance(inner, Branch) else (inner, _ONE)
        inner = combine(_ROUNDINGS[token], *sides)
    del tokens[-1:]
    return inner


def method_of(exercise: Exercise, solution: Solution) -> Method | None:
    """Return what two problems share if they are worked alike, or None where the working is not known.

    The key vouches for a working that the solver is unsure of, and discredits one that it is sure of.
    """
    reached = reaches_key(solution, exercise)
    if reached is False or not (reached or solution.status == "solved"):
        return None
    parts = solution.parts or [solution]
    if any(part.method in _MIXED_METHODS for part in parts):
        return None
    return tuple(_shape(tree) if (tree := tree_of(part)) else _exact_method(part) for part in parts)


def is_drill(solution: Solution) -> bool:
    """Tell whether a problem has no story, as a calculation or an equation has none."""
    return solution.status == "solved" and solution.method not in _STORY_METHODS


def could_follow(other: Exercise, problem: Exercise, solution: Solution) -> bool:
    """Say, without solving it, whether a problem's working could lead from another's numbers to its key.

    Most near matches fail this, and it costs a small part of what the network does. In doubt it says yes.
    """
    tree, key = tree_of(solution), key_number(other)
    if tree is None or key is None or len(solution.steps) != len(list(branches(tree))):  # It converts units.
        return True
    stated = {number.value / number.magnitude for number in quantities(problem.stem)}
    slots = list(stated.intersection(leaf.value for leaf in leaves(tree)))
    numbers = [number.value / number.magnitude for number in quantities(other.stem)]
    if math.perm(len(numbers), len(slots)) > _MOST_ORDERS or _is_ambiguous(tree, stated):
        return True
    wanted = key.value / key.magnitude
    for order in set(permutations(numbers, len(slots))):
        with suppress(UndefinedError):
            value = _with_values(tree, dict(zip(slots, order, strict=True))).value
            if any(abs(value * scale - wanted) <= wanted * _ROUNDING for scale in (1, 100)):
                return True
    return False


def _is_ambiguous(tree: Expression, stated: set[Fraction]) -> bool:
    """Tell whether a 1 or a 2 is both stated and used twice, so that one use may be a constant."""
    used = [leaf.value for leaf in leaves(tree)]
    return any(used.count(small) > 1 for small in stated if small in (1, 2))


def _with_values(tree: Expression, values: dict[Fraction, Fraction]) -> Expression:
    if isinstance(tree, Leaf):
        return Leaf(values.get(tree.value, tree.value), "")
    return combine(tree.operator, _with_values(tree.left, values), _with_values(tree.right, values))


def _exact_method(solution: Solution) -> tuple[str | None, frozenset[str]]:
    """Tell calculations apart by their signs, and a quadratic equation from a linear one."""
    signs = frozenset(_TELLING_SIGNS.get(solution.method or "", ""))
    return solution.method, signs.intersection(solution.expression or "")


def _shape(tree: Expression) -> str:
    """Write a tree so that the order of terms and of factors makes no difference."""
    if isinstance(tree, Leaf):
        return "π" if tree.value == _PI else "share" if tree.text.endswith("%") or "/" in tree.text else "n"
    for chain in (_SUM, _PRODUCT):
        if tree.operator in chain:
            return f"({' '.join(sorted(_links(tree, chain, inverted=False)))})"
    return f"{tree.operator}({_shape(tree.left)} {_shape(tree.right)})"


def _links(tree: Expression, chain: tuple[str, str], *, inverted: bool) -> Iterator[str]:
    """Yield the terms of a sum, or the factors of a product, each with its sign."""
    if isinstance(tree, Branch) and tree.operator in chain:
        yield from _links(tree.left, chain, inverted=inverted)
        yield from _links(tree.right, chain, inverted=inverted != (tree.operator == chain[1]))
    else:
        yield chain[inverted] + _shape(tree)
