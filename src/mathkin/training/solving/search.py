"""Decode many problems at once in PyTorch: greedily, as the paper does, or with a beam."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import torch

from mathkin.evaluation.accuracy import Mark
from mathkin.evaluation.cases import Case, Example
from mathkin.solver.network.beam import Prefix
from mathkin.training.networks import JointNetwork
from mathkin.training.networks.decoder import EOS, State, embed
from mathkin.training.solving.states import Encoded, FrozenStates, encode

_Result = TypeVar("_Result")
_ROWS = 256  # hypotheses in a batch


def mark_greedily(
    network: JointNetwork, cases: Sequence[Case], frozen: FrozenStates | None = None
) -> list[Mark]:
    """Judge the network alone on each case, with no rule of the solver's. An unusable case is wrong."""
    written = iter(greedy(network, [case.example for case in cases if case.example], frozen))
    return [case.mark(next(written) if case.example else [], network.config) for case in cases]


def greedy(
    network: JointNetwork, examples: Sequence[Example], frozen: FrozenStates | None = None
) -> list[list[int]]:
    """Return the likeliest token at each step until EOS (equation 13). The result may be malformed."""

    def decode(batch: Encoded) -> list[list[int]]:
        memory, state = network.decoder.start(*batch)
        written: list[list[int]] = [[] for _ in batch.states]
        live = torch.arange(len(written), device=batch.states.device)
        for _ in range(network.config.max_expression_tokens + 1):
            log_probabilities, goals, prediction = network.decoder.step(memory, state)
            tokens = log_probabilities.argmax(-1)
            state = State(goals, prediction, embed(memory, tokens[:, None])[:, 0])
            if not (going := tokens != EOS).all():
                memory, state = memory.take(going), State._make(part[going] for part in state)
                live, tokens = live[going], tokens[going]
            if not len(live):
                break
            for row, token in zip(live.tolist(), tokens.tolist(), strict=True):
                written[row].append(token)
        return written

    return _in_batches(network, examples, frozen, _ROWS, decode)


def beam_search(
    network: JointNetwork, examples: Sequence[Example], width: int, floor: float
) -> list[list[Prefix]]:
    """Return up to `width` well-formed expressions for each problem, of log-probability over `floor`."""
    search = partial(_beams, network, width, floor)
    return _in_batches(network, examples, None, max(1, _ROWS // width), search)


def _beams(network: JointNetwork, width: int, floor: float, batch: Encoded) -> list[list[Prefix]]:
    operators, longest = len(network.config.operators), network.config.max_expression_tokens
    memory, state = network.decoder.start(*batch)
    problems, vocabulary = memory.tokens.shape[:2]
    found: list[list[Prefix]] = [[] for _ in range(problems)]
    # A row for each unfinished hypothesis: its problem, its slot in that problem's beam, the operands that
    # it still needs, its log-probability and its tokens.
    owner = torch.arange(problems, device=batch.states.device)
    slot, needed = torch.zeros_like(owner), torch.ones_like(owner)
    total, written = torch.zeros_like(owner, dtype=torch.float32), owner.new_zeros(problems, 0)
    while len(owner):
        scores, goals, prediction = network.decoder.step(memory.take(owner), state)
        scores[:, EOS] = -torch.inf
        scores[needed + written.shape[1] + 2 > longest, 1 : 1 + operators] = -torch.inf
        grid, rows = (
            scores.new_full((problems, width, vocabulary), -torch.inf),
            owner.new_zeros(problems, width),
        )
        grid[owner, slot], rows[owner, slot] = scores + total[:, None], torch.arange(len(owner)).to(owner)

        best, where = grid.flatten(1).topk(width)
        owner, slot = (best > floor).nonzero().T
        total, chosen = best[owner, slot], where[owner, slot]
        parent, token = rows[owner, chosen // vocabulary], chosen % vocabulary
        needed = needed[parent] + torch.where(token <= operators, 1, -1)
        written = torch.cat([written[parent], token[:, None]], 1)

        complete = (part[needed == 0].tolist() for part in (owner, total, written))
        for problem, score, tokens in zip(*complete, strict=True):
            found[problem].append(Prefix(score, tuple(tokens)))
        live = needed > 0
        owner, slot, needed, total, written = (part[live] for part in (owner, slot, needed, total, written))
        state = State(goals[parent[live]], prediction[parent[live]], memory.tokens[owner, token[live]])
    return [sorted(prefixes, reverse=True)[:width] for prefixes in found]


@torch.no_grad()
def _in_batches(
    network: JointNetwork,
    examples: Sequence[Example],
    frozen: FrozenStates | None,
    size: int,
    decode: Callable[[Encoded], list[_Result]],
) -> list[_Result]:
    """Decode in batches of like length, and return the results in the examples' order."""
    network.eval()
    order = sorted(range(len(examples)), key=lambda row: len(examples[row].ids))
    results: dict[int, _Result] = {}
    for start in range(0, len(order), size):
        rows = order[start : start + size]
        results |= zip(rows, decode(encode(network, [examples[row] for row in rows], frozen)), strict=True)
    return [results[row] for row in range(len(examples))]
