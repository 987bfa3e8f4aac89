"""The GSF paper's recurrent baseline: stacked GRU cells, with attention over the text."""

import torch
from torch import Tensor, nn

from mathkin.model.config import ModelConfig
from mathkin.training.networks.decoder import Decoder, Memory, Score, State, attend


class GruDecoder(Decoder):
    """Its state's `goals` are the layers' hidden vectors side by side, [B, 1, layers · D]."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        width = self.width
        self.cells = nn.ModuleList(
            nn.GRUCell(width if layer else 2 * width, width) for layer in range(config.solver.layers)
        )
        self.context = Score(width)
        self.fuse = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.LayerNorm(width))
        self.predict = Score(width)

    def text_keys(self, text: Tensor) -> Tensor:
        """Project the text as GSF's equation 10 does."""
        keys: Tensor = self.context.key(text)
        return keys

    def first_goal(self, text: Tensor) -> tuple[Tensor, Tensor]:
        """Start every layer from the text's first state."""
        return text[:, :1].repeat(1, 1, len(self.cells)), text[:, 0]

    def step(self, memory: Memory, state: State) -> tuple[Tensor, Tensor, Tensor]:
        """Feed the last token, and the vector that predicted it, through the layers."""
        below, hidden = torch.cat([state.token, state.prediction], -1), []
        for cell, before in zip(self.cells, torch.split(state.goals[:, 0], self.width, -1), strict=True):
            below = cell(self.dropout(below), before)
            hidden.append(below)
        prediction = self.fuse(self.dropout(torch.cat([below, attend(self.context, below, memory)], -1)))
        scores = self.predict(prediction, memory.token_keys, memory.token_padding)
        return scores.log_softmax(-1), torch.cat(hidden, -1)[:, None], prediction
