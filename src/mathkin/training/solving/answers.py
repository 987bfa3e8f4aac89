"""Find expressions for problems that have an answer and no equation.

An expression can hit the answer by chance, and a wrong label is worse than none. So one is taken only if a
trained network finds it likely, or if it is the only simple way to the answer.
"""

import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

from mathkin.evaluation.cases import Case
from mathkin.model.config import ModelConfig
from mathkin.training.networks import JointNetwork
from mathkin.training.solving.search import beam_search

_BEAM = 16
_LOG_FLOOR = math.log(1e-3)
_MOST_NUMBERS = 4  # five make 27,000 expressions, of which some will hit any tidy answer
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class _Found(NamedTuple):
    value: float
    probe: float  # its value with unrelated numbers put in, which only rearrangements of it share
    tokens: tuple[int, ...]


def label_from_answers(network: JointNetwork, cases: Sequence[Case], *, trained: bool = True) -> list[Case]:
    """Return the cases, with an expression for each unlabelled one where it can be found.

    Args:
        network: Has a decoder.
        cases: Labelled and unusable ones come back as they are.
        trained: Whether the decoder has learnt enough to be asked first.
    """
    config, labelled = network.config, list(cases)
    rows = {row: case.example for row, case in enumerate(cases) if case.example and not case.is_labelled}
    beams = beam_search(network, list(rows.values()), _BEAM, _LOG_FLOOR) if trained else [[] for _ in rows]
    for row, beam in zip(rows, beams, strict=True):
        case = cases[row]
        # A bare number that is the answer says nothing of how it was reached.
        likely = (tokens for _, tokens in beam if len(tokens) > 1 and _gives_answer(case, tokens, config))
        if target := next(likely, None) or only_expression(case, config):
            labelled[row] = case.labelled(list(target))
        else:
            labelled[row] = replace(case, fault=f"{case.fault}, and no expression found from its answer")
    return labelled


def only_expression(case: Case, config: ModelConfig) -> tuple[int, ...] | None:
    """Return what gives a case's answer from its quantities, each used once, if no other does."""
    assert case.story
    givens = case.story.givens
    numbers = {token: float(given.leaf.value) for token, given in enumerate(givens, config.fixed_tokens)}
    quantities, one = tuple(numbers), 1 + len(config.operators) + config.constants.index("1")
    numbers[one] = 1.0
    names = {name: 1 + config.operators.index(name) for name in _OPERATIONS}

    @cache
    def expressions(tokens: tuple[int, ...]) -> list[_Found]:
        if len(tokens) == 1:
            value = numbers[tokens[0]]
            return [_Found(value, 1.0 if tokens[0] == one else math.log(abs(value) + math.e + 0.1), tokens)]
        distinct: dict[float, _Found] = {}
        for left, right in _splits(tokens):
            for a in expressions(left):
                for b in expressions(right):
                    for name, apply in _OPERATIONS.items():
                        if (name != "/" or (b.value and b.probe)) and (value := apply(a.value, b.value)) >= 0:
                            probe = apply(a.probe, b.probe)
                            distinct.setdefault(
                                round(probe, 9), _Found(value, probe, (names[name], *a.tokens, *b.tokens))
                            )
        return list(distinct.values())

    choices = [quantities]
    if any(given.quantity.form != "number" for given in givens):  # a part of a whole brings in 1: 1 - 1/4
        choices.append((*quantities, one))
    elif len(quantities) == 3:  # one may be there only to mislead
        choices += combinations(quantities, 2)
    if not 1 < max(map(len, choices)) <= _MOST_NUMBERS:
        return None
    keys = [float(key / case.story.scale) for key in case.keys]
    hits = {
        round(found.probe, 9): found.tokens
        for tokens in reversed(choices)  # of two rearrangements, the one without 1 is kept
        for found in expressions(tokens)
        if len(tokens) > 1
        and any(math.isclose(found.value, key, rel_tol=1e-4) for key in keys)
        and _gives_answer(case, found.tokens, config)
    }
    return hits.popitem()[1] if len(hits) == 1 else None


def _splits(tokens: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Yield each way to share numbers between two sides; first those that a person writes, left to right."""
    for size in range(len(tokens) - 1, 0, -1):
        for left in combinations(tokens, size):
            yield left, tuple(token for token in tokens if token not in left)


def _gives_answer(case: Case, tokens: Sequence[int], config: ModelConfig) -> bool:
    expression = case.expression(tokens, config)
    return expression is not None and case.is_answer(expression.value)
