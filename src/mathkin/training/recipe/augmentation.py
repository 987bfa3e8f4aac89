"""Turn the training files into the solver's examples, and make more from them."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from mathkin.evaluation.cases import Case, Example, example_of, make_case
from mathkin.exercise import Exercise
from mathkin.formats.found import Found
from mathkin.model.config import ModelConfig
from mathkin.solver.api import stories_of
from mathkin.text.expression import write
from mathkin.text.markup import plain_text
from mathkin.training.leaks import HeldOut
from mathkin.training.networks import JointNetwork
from mathkin.training.recipe.reversing import reversed_problems
from mathkin.training.recipe.steps import step_problems
from mathkin.training.spoiling import spoil

TEMPLATES = "synth"
"""The source of problems that were filled in from templates, and so have few different wordings."""

_MOST_REVERSALS = 3
_SPOILED_SHARE = 0.12
_ALGEBRA_SHARE = 0.35
_ALGEBRA = re.compile(
    r"\b[xyn]\^|\b[fg]\(x\)|\b(?:sin|cos|tan|log|ln)\b|椭圆|双曲线|抛物线|证明|\b[Pp]rove\b"
)


class Problem(NamedTuple):
    """One thing that the solver is trained on.

    Attributes:
        kind: "given", "reversed", "step", "spoiled", "algebra" or "from answer".
        source: The data set that it, or the problem that it was made from, belongs to.
        stem: Its text.
        answer: Its key, which is empty where no expression answers it.
        expression: What its target spells, for a reader.
        example: Its tokens.
    """

    kind: str
    source: str
    stem: str
    answer: str
    expression: str
    example: Example

    @classmethod
    def of(cls, kind: str, case: Case, config: ModelConfig) -> Self:
        """Describe a case that has an example."""
        assert case.example
        row, expression = case.exercise, case.expression(case.example.target, config)
        return cls(
            kind, source_of(row), row.stem, row.answer, write(expression) if expression else "", case.example
        )


class Augmented(NamedTuple):
    """The problems to train on, the rows to label from their answers, and counts of the rest by cause."""

    problems: list[Problem]
    unlabelled: list[Exercise]
    dropped: Counter[str]


def source_of(exercise: Exercise) -> str:
    """Return the data set that a row names as its own."""
    return str(exercise.extra.get("source") or "unnamed")


def read_case(exercise: Exercise, network: JointNetwork, *, for_training: bool = True) -> Case:
    """Read a row as the solver would."""
    return make_case(
        Found(exercise.id, exercise), network.tokenizer, network.config, for_training=for_training
    )


def augment(
    rows: Sequence[Exercise],
    exercises: Iterable[Exercise],
    network: JointNetwork,
    held_out: HeldOut,
    seed: int,
) -> Augmented:
    """Read word problems, and add their reversals, their steps, spoiled copies, and algebra to refuse.

    A new problem is kept only if its equation gives its answer, and if it is no dev or test text, which the
    reversal of a training problem may well be.

    Args:
        rows: The word problems.
        exercises: Exercises of all kinds, from which the algebra is drawn.
        network: Has the tokenizer and the limits.
        held_out: The dev and test texts.
        seed: Decides the draws.
    """
    rng = random.Random(seed)
    result = Augmented([], [], Counter())
    made: list[tuple[str, Exercise]] = []
    for row in rows:
        case = read_case(row, network)
        if case.is_labelled:
            result.problems.append(Problem.of("given", case, network.config))
            for kind, new in _made_from(case, network.config, rng):
                made.append((kind, replace(new, extra=new.extra | {"source": source_of(row)})))
        elif case.example:
            result.unlabelled.append(row)
        else:
            result.dropped[f"given: {case.fault}"] += 1
    for exercise in exercises:
        if rng.random() < _ALGEBRA_SHARE and _ALGEBRA.search(plain_text(exercise.stem)):
            made.append(("algebra", Exercise(exercise.stem)))

    for kind, new in made:
        case = read_case(new, network) if new.answer else _refused(new, network)
        if fault := case.fault or (held_out.leaked_from(new) and "a dev or test text"):
            result.dropped[f"{kind}: {fault}"] += 1
        else:
            result.problems.append(Problem.of(kind, case, network.config))
    return result


def _made_from(case: Case, config: ModelConfig, rng: random.Random) -> Iterator[tuple[str, Exercise]]:
    row = case.exercise
    if source_of(row) != TEMPLATES:
        reversals = list(reversed_problems(case, config))
        for new in rng.sample(reversals, min(len(reversals), _MOST_REVERSALS)):
            yield "reversed", new
    for new in step_problems(row):
        yield "step", new
    if rng.random() < _SPOILED_SHARE and (spoiled := spoil(row.stem, row.extra["equation"], rng)):
        yield "spoiled", Exercise(spoiled)


def _refused(exercise: Exercise, network: JointNetwork) -> Case:
    """Label a text "no expression", unless the solver's rules would never put it to the network."""
    stories = stories_of(exercise)
    if len(stories) != 1:
        return Case("", exercise, fault="settled without the network")
    example = example_of(stories[0], network.tokenizer, network.config)
    return Case("", exercise, story=stories[0], example=example, fault=None if example else "too long")
