"""A labelled problem as a network is trained and tested on it, read by the solver's own code."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from mathkin.errors import InputError
from mathkin.evaluation.accuracy import Mark
from mathkin.evaluation.equations import read_equation
from mathkin.evaluation.keys import is_key, key_values
from mathkin.evaluation.targets import target_of, token_classes
from mathkin.exercise import Exercise
from mathkin.formats.found import Found
from mathkin.model.config import ModelConfig
from mathkin.model.tokens import Tokenizer
from mathkin.solver.api import stories_of
from mathkin.solver.network.candidates import output_vocabulary
from mathkin.solver.reading.conversion import Converted
from mathkin.solver.reading.item import MAX_PLAIN_CHARACTERS
from mathkin.solver.reading.pi import take_pi
from mathkin.solver.reading.questions import Question
from mathkin.solver.reading.story import Story, story_in_units
from mathkin.text.expression import (
    Branch,
    Expression,
    UndefinedError,
    combine,
    decimal_places,
    from_prefix,
    leaves,
)
from mathkin.text.instructions import read_instructions
from mathkin.text.language import language_of
from mathkin.text.markup import plain_text
from mathkin.text.quantities import quantities

_CONTRADICTS = "equation does not give its answer"


class Example(NamedTuple):
    """What a network is given of a problem. It is all whole numbers, and so can be kept as JSON.

    Attributes:
        ids: The encoder's input.
        positions: Where each quantity stands in it.
        classes: For each quantity, the first output token of its value.
        target: The output tokens in prefix order, without EOS. Empty says that no expression answers it.
    """

    ids: list[int]
    positions: list[int]
    classes: list[int]
    target: list[int]


@dataclass(frozen=True, slots=True)
class Case:
    """One row of a data set.

    Attributes:
        place: Where it is, for a message.
        exercise: The row.
        keys: The values that count as its answer.
        story: It as the solver reads it; None if it cannot be put to the network or has no key to meet.
        example: The same as tokens. Its target is empty where the row has no usable equation.
        length: The tokens of its expression, or of its equation where that cannot be spelled.
        fault: Why it has no example or no target, if so.
    """

    place: str
    exercise: Exercise
    keys: list[Fraction] = field(default_factory=list)
    story: Story | None = None
    example: Example | None = None
    length: int | None = None
    fault: str | None = None

    @property
    def is_labelled(self) -> bool:
        """Whether it can be trained on."""
        return bool(self.example and self.example.target)

    def labelled(self, target: list[int]) -> "Case":
        """Return it with an expression that was found for it."""
        assert self.example
        return replace(self, example=self.example._replace(target=target), length=len(target), fault=None)

    def expression(self, tokens: Sequence[int], config: ModelConfig) -> Expression | None:
        """Return what output tokens spell, or None where they are malformed or have no value."""
        assert self.story
        vocabulary = output_vocabulary(self.story, config)
        try:
            return from_prefix([vocabulary[token] for token in tokens])
        except (UndefinedError, IndexError, ValueError):
            return None

    def is_answer(self, value: Fraction) -> bool:
        """Whether an expression's value gives the key, once it is in the unit asked for."""
        assert self.story
        return is_key(value * self.story.scale, self.keys)

    def mark(self, tokens: Sequence[int], config: ModelConfig) -> Mark:
        """Judge output tokens. Tokens of equal value are the same to the expression."""
        if not self.example:
            return Mark(False, False, self.length)
        written, label = (self.expression(part, config) for part in (tokens, self.example.target))
        same = [*range(config.fixed_tokens), *self.example.classes]
        is_label = bool(label) and [same[t] for t in tokens] == [same[t] for t in self.example.target]
        return Mark(is_label or bool(written and self.is_answer(written.value)), is_label, self.length)


def make_case(row: Found, tokenizer: Tokenizer, config: ModelConfig, *, for_training: bool = False) -> Case:
    """Read a row with `story_of`, and spell its equation for that reading.

    How a test row is read never depends on its label. A training row whose equation cannot be carried over
    to the solver's reading is also tried as it stands.
    """
    exercise = row.exercise
    if max(len(exercise.stem), len(exercise.answer)) > MAX_PLAIN_CHARACTERS:
        return Case(row.place, exercise, fault="too long")
    equation, fault = _checked_equation(exercise)
    length = 2 * len(list(leaves(equation))) - 1 if equation else None
    case = Case(row.place, exercise, key_values(exercise), length=length, fault=fault)
    if not exercise.stem.strip():
        return replace(case, fault="no text")
    if not case.keys or (for_training and fault == _CONTRADICTS):
        return replace(case, fault=fault if case.keys else "no single number as its answer")
    read = _posed(case, story_of(exercise.stem), equation, tokenizer, config)
    if for_training and equation and not read.is_labelled:
        whole = _posed(case, _as_written(exercise.stem), equation, tokenizer, config)
        return whole if whole.is_labelled else read
    return read


def story_of(stem: str) -> Story:
    """Return the one story that `solve` would put to the network, or else the whole text as it stands."""
    stories = stories_of(Exercise(stem))
    return stories[0] if len(stories) == 1 else _as_written(stem)


def example_of(story: Story, tokenizer: Tokenizer, config: ModelConfig) -> Example | None:
    """Return a story's tokens with an empty target, or None where it is past the model's limits."""
    if len(story.givens) > config.max_quantities:
        return None
    ids, positions = tokenizer.problem(story.words, story.slots, config.solver.plain_numbers)
    return (
        Example(ids, positions, token_classes(story, config), [])
        if len(ids) <= config.max_text_tokens
        else None
    )


def _as_written(stem: str) -> Story:
    """Read a whole text as one question, with nothing screened out and no unit converted."""
    plain = plain_text(stem.encode(errors="replace").decode()).replace("**", "^")
    language = language_of(plain)
    text, pi = take_pi(plain, language)
    units = Converted(text, Question("", text), [], None, None, mixed=False)
    return story_in_units(units, language, read_instructions(text), pi, leaves_remainder=False)


def count_faults(cases: Iterable[Case]) -> dict[str, int]:
    """Count the rows that have each fault, the commonest first."""
    return dict(Counter(case.fault for case in cases if case.fault).most_common())


def _posed(
    case: Case, story: Story, equation: Expression | None, tokenizer: Tokenizer, config: ModelConfig
) -> Case:
    example = example_of(story, tokenizer, config)
    if example is None:
        many = len(story.givens) > config.max_quantities
        return replace(case, fault="too many quantities" if many else "too long")
    case = replace(case, story=story, example=example)
    if equation is None:
        return case
    if target := target_of(equation, story, config):
        return case.labelled(target)
    long = (case.length or 0) > config.max_expression_tokens
    return replace(case, fault="equation too long" if long else "equation uses a number that is not stated")


def _checked_equation(exercise: Exercise) -> tuple[Expression | None, str | None]:
    """Return the row's equation if it gives the row's answer, or else why there is none."""
    text = exercise.extra.get("equation")
    if not text:
        return None, "no equation"
    try:
        equation = read_equation(text, [q.value for q in quantities(exercise.stem)] if "=" in text else ())
    except InputError:
        return None, "equation cannot be read"
    keys, readings = key_values(exercise), [equation]
    if isinstance(equation, Branch) and equation.operator == "/":  # 50 ÷ 8 ≈ 7 buses
        readings += [combine(name, equation.left, equation.right) for name in ("ceil_div", "floor_div")]
    for reading in readings:
        if any(_rounds_to(reading.value, key) for key in keys):
            return reading, None
    return None, _CONTRADICTS


def _rounds_to(value: Fraction, key: Fraction) -> bool:
    places = decimal_places(key)
    return abs(value - key) <= max(abs(key), Fraction(1)) / 10_000 or bool(
        places and abs(value - key) * 2 * 10**places <= 1
    )
