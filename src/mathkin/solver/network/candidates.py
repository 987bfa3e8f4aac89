"""Turn the network's expressions into candidate answers, with votes summed by value."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from mathkin.model.config import ModelConfig
from mathkin.solver.causes import Cause
from mathkin.solver.network.beam import Beam
from mathkin.solver.network.dimensions import Dimensions
from mathkin.solver.network.sense import faults, rounded_by_story
from mathkin.solver.reading.pi import SCHOOL_PI
from mathkin.solver.reading.story import Story
from mathkin.text.expression import Branch, Expression, Leaf, UndefinedError, combine, from_prefix

_METRIC_FACTORS = {Fraction(10**power) for power in range(1, 7)}


@dataclass(frozen=True, slots=True)
class Candidate:
    """A value that the network arrives at.

    Attributes:
        expression: The likeliest expression with this value.
        probability: The network's probability of all such expressions together.
        dimensions: The units of the expression's parts.
        faults: Why it makes no sense in the story.
        rounded: Whether its last division was rounded here, and not by the network.
    """

    expression: Expression
    probability: float
    dimensions: Dimensions
    faults: list[Cause]
    rounded: bool


def find_candidates(beam: Beam, story: Story, config: ModelConfig) -> list[Candidate]:
    """Return the distinct values of a beam."""
    votes: dict[Fraction, float] = defaultdict(float)
    likeliest: dict[Fraction, tuple[Expression, bool]] = {}
    for probability, exact in _expressions(beam, story, config):
        expression = rounded_by_story(exact, story)
        votes[expression.value] += probability
        likeliest.setdefault(expression.value, (expression, expression is not exact))
    candidates = []
    for value, (expression, rounded) in likeliest.items():
        dimensions = Dimensions(expression, story)
        found = list(faults(expression, dimensions, story))
        candidates.append(Candidate(expression, votes[value], dimensions, found, rounded))
    return candidates


def output_vocabulary(story: Story, config: ModelConfig) -> list[str | Leaf]:
    """Return what each output token stands for in a story: EOS, an operator's name, or a number."""
    constants = [story.pi if text == SCHOOL_PI.text else _constant(text) for text in config.constants]
    return ["EOS", *config.operators, *constants, *(given.leaf for given in story.givens)]


def _expressions(beam: Beam, story: Story, config: ModelConfig) -> Iterator[tuple[float, Expression]]:
    vocabulary = output_vocabulary(story, config)
    to_scale = "比例尺" in story.text and not story.units.mixed
    for log_probability, tokens in beam.prefixes:
        try:
            expression = from_prefix([vocabulary[token] for token in tokens])
            expression = _without_conversions(expression, story) if to_scale else expression
        except UndefinedError:
            continue
        yield math.exp(log_probability), _as_ratio(expression, story)


@cache
def _constant(text: str) -> Leaf:
    return Leaf(Fraction(text), text)


def _without_conversions(expression: Expression, story: Story) -> Expression:
    """Drop the "÷ 100" that the network writes out of habit for a map's scale, though units are uniform."""
    if isinstance(expression, Leaf):
        return expression
    left, right = (_without_conversions(side, story) for side in (expression.left, expression.right))
    factors = _METRIC_FACTORS - {given.leaf.value for given in story.givens}
    if expression.operator in ("*", "/") and isinstance(right, Leaf) and right.value in factors:
        return left
    return combine(expression.operator, left, right)


def _as_ratio(expression: Expression, story: Story) -> Expression:
    """Drop the final "× 100" of a percentage: its value is the ratio, however it is written."""
    if (
        "percentage" in story.instructions.forms
        and isinstance(expression, Branch)
        and expression.operator == "*"
    ):
        for factor, rest in ((expression.right, expression.left), (expression.left, expression.right)):
            if factor == _constant("100") and isinstance(rest, Branch):
                return rest
    return expression
