"""The GSF paper's configuration in PyTorch: a base-size encoder, a decoder of width 768 and greedy search.

Its weights are random, so it is made to write as many tokens as mathkin's expression has, and its EOS. It is
given mathkin's tokens, which are fewer than the paper's one for each character, and is not charged for
reading the text or for working out the answer.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from mathkin.model import load_model
from mathkin.model.config import DecoderConfig, ModelConfig
from mathkin.training.networks import JointNetwork
from mathkin.training.networks.decoder import State, embed
from mathkin.training.networks.joint import padded

_BASE = {"hidden_size": 768, "intermediate_size": 3072}
_BATCH = 32


class Problem(NamedTuple):
    """A problem's tokens, where its quantities stand among them, and how many tokens its expression has."""

    ids: list[int]
    positions: list[int]
    written: int


class Paper:
    """The network, and greedy search with it."""

    def __init__(self) -> None:
        shipped = load_model()
        sizes = ModelConfig(
            encoder=shipped.config.encoder | _BASE, width=768, decoder=DecoderConfig(width=768)
        )
        self._network = JointNetwork(sizes, shipped.tokenizer).eval()

    def solve_many(self, problems: Sequence[Problem], batch: int = _BATCH) -> None:
        """Decode in batches of like length, which need next to no padding."""
        by_length = sorted(problems, key=lambda problem: len(problem.ids))
        for start in range(0, len(by_length), batch):
            self.solve(by_length[start : start + batch])

    @torch.inference_mode()
    def solve(self, problems: Sequence[Problem]) -> None:
        """Decode one batch. A problem leaves it as soon as it has ended."""
        problems = sorted(problems, key=lambda problem: -problem.written)
        ids, padding = self._network.pad([problem.ids for problem in problems])
        mask = padding if padding.any() else None
        positions, _ = padded([problem.positions for problem in problems])
        memory, state = self._network.decoder.start(self._network.encode(ids, padding=mask), positions, mask)
        for step in range(problems[0].written + 1):
            live = sum(problem.written >= step for problem in problems)
            if live < len(state.token):
                memory, state = memory.take(slice(live)), State._make(part[:live] for part in state)
            log_probabilities, goals, prediction = self._network.decoder.step(memory, state)
            state = State(goals, prediction, embed(memory, log_probabilities.argmax(-1, keepdim=True))[:, 0])
