"""What new numbers must keep of the old for the story to make sense.

Nothing here understands the story. It keeps whatever held before: what was whole stays whole, what was
larger stays larger, and what added up still does. Much of that held by chance, and keeping it costs little.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import chain, combinations, permutations
from typing import NamedTuple

from mathkin.solver import Solution
from mathkin.solver.reading.pi import SCHOOL_PI
from mathkin.teaching.varying.template import Template
from mathkin.text.cues import cues, words
from mathkin.text.expression import (
    Branch,
    Expression,
    Leaf,
    branches,
    combine,
    constant,
    decimal_places,
    leaves,
)
from mathkin.text.instructions import read_instructions
from mathkin.text.units import Unit, unit_at

_DRIFT = Fraction(8, 5)  # A step may grow or shrink by this factor,
_SMALL_DRIFT = 3  # or a whole number by this much.
_EASY_DENOMINATOR = 20
_LARGEST_FRACTION = 10  # 4/3 tonnes is an answer; 1400/3 kilograms is an accident.
_HEIGHT = cues("身高|比.{1,6}[高矮]", words("tall|taller|shorter|heights?"))
_HUMAN_METRES, _HEIGHT_DRIFT = (1, Fraction(9, 4)), Fraction(1, 20)
# Sizes that mean something in a unit, by its base and its size in that: full marks, the hours of a day.
_BOUNDS = {
    ("point", 1): (100,),
    ("degree", 1): (90, 180, 360),
    ("s", 60): (60, 100),  # 分 is also a mark.
    ("s", 3600): (12, 24),
    ("s", 86400): (7, 31),
    ("month", 1): (12,),
    ("month", 12): (6, 18, 100),
}


class Rule(NamedTuple):
    """An expression in the problem's numbers, and a test of its new value."""

    tree: Expression
    holds: Callable[[Fraction], bool]


class _Term(NamedTuple):
    tree: Expression
    unit: Unit | None


def rules_for(template: Template, solution: Solution) -> list[Rule]:
    """Return the rules for a problem, those that most often fail first."""
    units = {step.value: unit_at(step.unit) for step in solution.steps if step.unit}
    stated = list({(leaf.value, one.unit): _Term(leaf, one.unit) for one, leaf in template.numbers}.values())
    steps = [_Term(step, units.get(step.value)) for step in branches(template.tree)]
    used = {leaf.value for leaf in leaves(template.tree)}
    return [
        *_tidiness(template, solution),
        *_heights(template, steps),
        *_whole_parts(stated, steps),
        *_order(stated + steps, used),
        *_sums(stated),
        *_said_twice(stated + steps, used),
    ]


def _tidiness(template: Template, solution: Solution) -> Iterator[Rule]:
    """Keep each step as easy a number as it was, and of about its size."""
    root = template.tree
    for step in branches(root):
        if step is not root:
            yield _as_tidy(step)
        elif not read_instructions(template.plain).rounding:
            yield from _tidy_answer(root, solution)
        yield _of_its_size(step)
        if step.operator in ("ceil_div", "floor_div"):
            yield _same_sign(combine("mod", step.left, step.right))
        if step.operator == "/" and Fraction(3, 4) < step.value < 1:  # A pass rate of 96% stays high.
            yield _of_its_size(combine("-", constant(1), step), drift=_DRIFT**2)
    yield from (_as_tidy(leaf) for number, leaf in template.numbers if leaf.value != number.value)


def _tidy_answer(root: Expression, solution: Solution) -> Iterator[Rule]:
    """Make an answer come out even where the old one did not, since no rounding is asked for."""
    places, is_exact = decimal_places(root.value), "≈" not in solution.steps[-1].text
    if (solution.answer or "").endswith("%"):
        yield _within_places(root, max(places or 0, 2) if is_exact else 3)
    elif not is_exact or (places is None and root.value > _LARGEST_FRACTION):
        yield _within_places(root, 2)
    else:
        yield _as_tidy(root)
    if is_exact and solution.value and solution.value != root.value:  # It is asked for in another unit.
        yield _as_tidy(combine("*", root, constant(solution.value / root.value)))


def _as_tidy(tree: Expression) -> Rule:
    old, places = tree.value, decimal_places(tree.value)
    texts = [leaf.text for leaf in leaves(tree) if leaf.value != 1]
    if places is not None and isinstance(tree, Branch) and _multiplies_pi(tree):
        return _within_places(tree, max(places, 2))
    if places == 0:
        return _within_places(tree, 0)
    in_fractions = any("/" in leaf.text or leaf.value == 1 for leaf in leaves(tree))
    if places is None or (in_fractions and not any("." in text or "%" in text for text in texts)):
        largest = max(2 * old.denominator, _EASY_DENOMINATOR)
        return Rule(tree, lambda new: 1 < new.denominator <= largest)
    return _within_places(tree, max(places, 2) if all("%" in text for text in texts) else places)


def _within_places(tree: Expression, places: int) -> Rule:
    return Rule(tree, lambda new: 10**places % new.denominator == 0)


def _multiplies_pi(tree: Expression) -> bool:
    if isinstance(tree, Leaf):
        return tree.value == SCHOOL_PI.value
    return _multiplies_pi(tree.left) or (tree.operator != "/" and _multiplies_pi(tree.right))


def _of_its_size(tree: Expression, drift: Fraction = _DRIFT) -> Rule:
    old = tree.value
    slack = _SMALL_DRIFT if old.denominator == 1 else 0
    low, high = min(old / drift, old - slack), max(old * drift, old + slack)
    return Rule(tree, lambda new: new > 0 and low <= new <= high)


def _heights(template: Template, steps: list[_Term]) -> Iterator[Rule]:
    """Keep a person's height, stated or worked out, within a twentieth of what it was."""
    if not _HEIGHT.search(template.plain):
        return
    stated = [(leaf, number.value, number.unit) for number, leaf in template.numbers]
    for tree, value, unit in stated + [(tree, tree.value, unit) for tree, unit in steps]:
        if unit and unit.base == "m" and _HUMAN_METRES[0] <= value * unit.factor <= _HUMAN_METRES[1]:
            yield Rule(
                combine("/", tree, constant(tree.value)), lambda ratio: abs(ratio - 1) <= _HEIGHT_DRIFT
            )


def _whole_parts(stated: list[_Term], steps: list[_Term]) -> Iterator[Rule]:
    """Keep whole the parts that the working passes over, as 30 × (1/5 + 1/3) does 6 and 10."""
    shares = [term.tree for term in stated if isinstance(term.tree, Leaf) and _is_share(term.tree)]
    divisors = [step.right for step, _ in steps if isinstance(step, Branch) and step.operator == "/"]
    for whole, unit in stated + steps:
        if whole.value.denominator == 1 and (unit is None or unit.dimension == "count"):
            is_part = isinstance(whole, Branch) and whole.operator == "*"
            taken = {leaf.value for leaf in leaves(whole)} if is_part else ()
            parts = [combine("*", whole, share) for share in shares if share.value not in taken]
            if isinstance(whole, Leaf):
                parts += [combine("/", whole, by) for by in divisors if by.value > 1]
            yield from (_as_tidy(part) for part in parts if part.value.denominator == 1 and part.value > 1)


def _is_share(leaf: Leaf) -> bool:
    return leaf.value.denominator > 1 and (leaf.value < 1 or leaf.text.endswith("%"))


def _order(terms: list[_Term], used: set[Fraction]) -> Iterator[Rule]:
    """Keep a part below its whole, a share below 1, and a mark within 100."""
    for tree, unit in terms:
        bounds = _BOUNDS.get((unit.base, int(unit.factor)), ()) if unit else ()
        for bound in (1, *bounds):
            if tree.value != bound or bound == 1:
                yield _same_sign(combine("-", tree, constant(bound)))
            else:
                yield Rule(tree, Fraction(bound).__ge__)
    for one, other in combinations(terms, 2):
        # Two results that are equal are so by chance, unless the text states one without need.
        by_chance = one.tree.value == other.tree.value and (
            one.tree.value in used or isinstance(one.tree, Branch)
        )
        if _comparable(one, other) and not by_chance:
            yield _same_sign(combine("-", one.tree, other.tree))


def _sums(stated: list[_Term]) -> Iterator[Rule]:
    """Keep two parts within a third amount, or two sides of a triangle longer than the third."""
    for three in combinations(sorted(stated, key=lambda term: term.tree.value), 3):
        if all(_comparable(*pair) for pair in combinations(three, 2)):
            small, middle, large = (term.tree for term in three)
            yield _same_sign(combine("-", combine("+", small, middle), large))


def _said_twice(terms: list[_Term], used: set[Fraction]) -> Iterator[Rule]:
    """Keep true a number that the working does not need: the 40 pupils beside 18 boys and 22 girls."""
    trees = list({tree.value: tree for tree, _ in terms if tree.value != 1}.values())
    for idle in (tree for tree in trees if isinstance(tree, Leaf) and tree.value not in used):
        others = [tree for tree in trees if tree is not idle]
        for group in chain(combinations(others, 2), combinations(others, 3)):
            *parts, whole = sorted([idle, *group], key=lambda tree: tree.value)
            if sum(part.value for part in parts) == whole.value:
                yield _same_sign(combine("-", reduce(partial(combine, "+"), parts), whole))
        for pair in combinations(others, 2):
            for a, b, product in permutations([idle, *pair]):
                if a.value * b.value == product.value:
                    yield _same_sign(combine("-", combine("*", a, b), product))


def _comparable(one: _Term, other: _Term) -> bool:
    """Tell whether two amounts may be of one thing. Counts may be, whatever their measure words."""
    if one.unit is None or other.unit is None:
        return all(unit is None or unit.dimension == "count" for unit in (one.unit, other.unit)) or any(
            isinstance(term.tree, Branch) and term.unit is None for term in (one, other)
        )
    return one.unit.dimension == other.unit.dimension


def _same_sign(tree: Expression) -> Rule:
    old = tree.value
    return Rule(tree, lambda new: (new > 0, new < 0) == (old > 0, old < 0))
