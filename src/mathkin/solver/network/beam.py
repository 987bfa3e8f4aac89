"""Beam search that can only write well-formed prefix expressions."""

import math
from typing import NamedTuple

import numpy as np

from mathkin.model import Model
from mathkin.model.folder import Decoding
from mathkin.model.tokens import ProblemTokens

# Most problems have one likely expression. Dropping hypotheses that trail the leader by this factor
# lets them decode at the cost of a greedy search.
_LOG_FLOOR = math.log(5e-3)
_REFUSAL = 0.98  # the probability of "no expression" from which any expression is mere noise
_EOS = 0


class Prefix(NamedTuple):
    """Output tokens in prefix order, and their joint log-probability."""

    log_probability: float
    tokens: tuple[int, ...]


class Beam(NamedTuple):
    """Complete expressions, likeliest first, and the probability that no expression answers the text.

    Where that is all but certain, none is searched for.
    """

    prefixes: list[Prefix]
    no_expression: float


def search(model: Model, problem: ProblemTokens) -> Beam:
    """Decode one problem. Nothing here is shared with other problems, so no batch can change the result."""
    operators, width = len(model.config.operators), model.config.solver.beam
    decoding = Decoding(model, problem)
    scores = decoding.predict()
    no_expression = math.exp(scores[0, _EOS])
    if no_expression > _REFUSAL:
        return Beam([], no_expression)
    live = [(Prefix(0.0, ()), 1)]  # each with the number of operands that it still needs
    complete: list[Prefix] = []
    while True:
        # An expression ends when it needs no operand, so EOS is never chosen.
        scores[:, _EOS] = -np.inf
        for row, (prefix, needed) in enumerate(live):
            scores[row] += prefix.log_probability
            if len(prefix.tokens) + needed + 2 > model.config.max_expression_tokens:
                scores[row, 1 : 1 + operators] = -np.inf
        flat = scores.ravel()
        best = np.argsort(-flat, kind="stable")[:width].tolist()
        floor = max([float(flat[best[0]]), *(prefix.log_probability for prefix in complete)]) + _LOG_FLOOR
        rows, extended = [], []
        for index in best:
            if flat[index] < floor:
                break
            row, token = divmod(index, scores.shape[1])
            prefix = Prefix(float(flat[index]), (*live[row][0].tokens, token))
            if needed := live[row][1] + (1 if token <= operators else -1):
                rows.append(row)
                extended.append((prefix, needed))
            else:
                complete.append(prefix)
        if not extended:
            return Beam(sorted(complete, reverse=True), no_expression)
        live = extended
        decoding.extend(rows, [prefix.tokens[-1] for prefix, _ in live])
        scores = decoding.predict()
