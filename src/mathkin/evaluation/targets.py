"""Spell an equation in a model's output tokens, for a problem as the solver has read it.

A label speaks of the numbers as written. The solver has by then converted units and read 15% as 0.15, so the
label is carried over, and kept only if it still comes to the same answer.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations

from mathkin.model.config import ModelConfig
from mathkin.solver.network.answers import is_percentage
from mathkin.solver.network.candidates import output_vocabulary
from mathkin.solver.reading.pi import SCHOOL_PI
from mathkin.solver.reading.story import Story
from mathkin.text.expression import (
    Branch,
    Expression,
    Leaf,
    UndefinedError,
    branches,
    combine,
    constant,
    leaves,
)
from mathkin.text.quantities import find_quantities

_FACTORS = {Fraction(n) ** power for n in (60, 3600, 12, *(10**k for k in range(1, 9))) for power in (1, -1)}
_MOST_FACTORS = 5


def target_of(equation: Expression, story: Story, config: ModelConfig) -> list[int] | None:
    """Return an equation's output tokens in prefix order, without EOS, or None if it cannot be spelled."""
    value = equation.value / story.scale
    # A percentage is written as its ratio, so "× 100" goes where it can.
    wanted = (value / 100, value) if is_percentage(story) else (value,)
    forms = list(_forms(equation, story))
    for form in (form for value in wanted for form in forms if form.value == value):
        tokens = _Speller(story, config).spell(form)
        if tokens and len(tokens) <= config.max_expression_tokens:
            return tokens
    return None


def token_classes(story: Story, config: ModelConfig) -> list[int]:
    """Return, for each quantity, the first output token of its value: a constant, or a quantity."""
    values = [token.value if isinstance(token, Leaf) else None for token in output_vocabulary(story, config)]
    return [values.index(given.leaf.value) for given in story.givens]


def _forms(equation: Expression, story: Story) -> Iterator[Expression]:
    """Yield the equation in the story's own numbers, with each choice of conversions left out."""
    stated = {given.leaf.value for given in story.givens}
    renamed = {given.quantity.value: given.leaf.value for given in story.givens}  # 6万 is worked as 6
    renamed |= {100 * given.leaf.value: given.leaf.value for given in story.givens if given.kind == "pct"}
    for step in story.units.steps:
        written = list(find_quantities(step.sources[0])) if step.sources else []
        if len(written) == 1 and step.value is not None:
            renamed |= dict.fromkeys((written[0].value, written[0].value / written[0].magnitude), step.value)
    renamed = {old: new for old, new in renamed.items() if old not in stated}
    try:
        folded = _folded(equation, story, stated)
    except UndefinedError:
        return
    for names in (renamed, {}) if renamed else ({},):
        factors = [
            side
            for branch in branches(folded)
            for side in {"*": (branch.left, branch.right), "/": (branch.right,)}.get(branch.operator, ())
            if side.value in _FACTORS and isinstance(side, Leaf) and side.value not in {*stated, *names}
        ][:_MOST_FACTORS]
        for count in range(len(factors) + 1):
            for dropped in combinations(factors, count):
                try:
                    yield _rewritten(folded, names, dropped)
                except UndefinedError:
                    continue


def _folded(node: Expression, story: Story, stated: set[Fraction]) -> Expression:
    """Make one number of each part that spells a fraction or a converted amount, and drop "× 1"."""
    if isinstance(node, Leaf):
        return node
    fractions = {given.leaf.value for given in story.givens if given.quantity.form != "number"}
    converted = {step.value for step in story.units.steps} & stated
    numbers = [leaf.value for leaf in leaves(node)]
    if node.value in converted and len(numbers) <= 3 and not set(numbers) <= stated:
        return constant(node.value)
    match node.operator, _folded(node.left, story, stated), _folded(node.right, story, stated):
        case "/", Leaf(above), Leaf(below) if node.value in fractions and not {above, below} <= stated:
            return constant(node.value)
        case "+", Leaf(), Branch("/", Leaf(), Leaf()) if node.value in fractions:  # a mixed number
            return constant(node.value)
        case "/", Branch("*", factor, Leaf(above)), Leaf(below) if (
            below not in stated and above / below in fractions
        ):  # 12*3/4
            return combine("*", factor, constant(above / below))
        case ("*" | "/", other, Leaf(1)) | ("*", Leaf(1), other) if 1 not in stated:
            return other
        case "+", Leaf(first), other if first < 0 and first not in stated:
            return combine("-", other, constant(-first))
        case name, left, right:
            return combine(name, left, right)


def _rewritten(node: Expression, names: Mapping[Fraction, Fraction], dropped: Sequence[Leaf]) -> Expression:
    if isinstance(node, Leaf):
        return constant(names[node.value]) if node.value in names else node
    for side, other in ((node.right, node.left), (node.left, node.right)):
        if any(side is factor for factor in dropped):
            return _rewritten(other, names, dropped)
    return combine(
        node.operator, _rewritten(node.left, names, dropped), _rewritten(node.right, names, dropped)
    )


class _Speller:
    """Finds a token for each number: a quantity not yet used, any quantity, a constant, or a short sum."""

    def __init__(self, story: Story, config: ModelConfig) -> None:
        self._operators = {name: token for token, name in enumerate(config.operators, 1)}
        numbered = list(enumerate(config.constants, 1 + len(config.operators)))
        self._constants = {Fraction(text): token for token, text in numbered}
        if SCHOOL_PI.value in self._constants:
            self._constants[story.pi.value] = self._constants[SCHOOL_PI.value]
        self._is_converted = bool(story.units.steps)
        self._givens: dict[Fraction, list[int]] = {}
        for token, given in enumerate(story.givens, config.fixed_tokens):
            self._givens.setdefault(given.leaf.value, []).append(token)

    def spell(self, node: Expression, parent: str = "") -> list[int] | None:
        if isinstance(node, Branch):
            left, right = self.spell(node.left, node.operator), self.spell(node.right, node.operator)
            known = node.operator in self._operators
            return [self._operators[node.operator], *left, *right] if known and left and right else None
        value = node.value
        # The 1 of "1 - 1/4" is the whole, and not the problem's "1 hour".
        if (tokens := self._givens.get(value)) and not (value == 1 and parent in ("+", "-")):
            tokens.append(tokens.pop(0))
            return tokens[-1:]
        if value in self._constants:
            return [self._constants[value]]
        if self._is_converted:  # "× 100" would only undo the conversion
            return None
        for name, left_value, right_value, needed in (
            ("*", value / 100, 100, value / 100),
            ("/", value * 100, 100, value * 100),
            ("-", 1, 1 - value, 1 - value if 0 < value < 1 else None),
            ("+", 1, value - 1, value - 1 if 1 < value < 2 else None),
        ):
            if value and needed in self._givens:
                return self.spell(combine(name, constant(left_value), constant(right_value)))
        return None
