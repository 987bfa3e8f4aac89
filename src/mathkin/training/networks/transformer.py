"""The GSF paper's Transformer baseline: the decoder of Vaswani et al. (2017), with GSF's token scores."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from mathkin.model.config import ModelConfig
from mathkin.training.networks.decoder import Decoder, Memory, Score, State, embed

_HEADS = 12  # or as many of them as divide the width


class _Attention(nn.Module):
    """Multi-head attention, with its residual and norm. Keys and values are projected apart, to be kept."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.heads = math.gcd(width, _HEADS)
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.output = nn.Sequential(nn.Linear(width, width), nn.Dropout(0.0))
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, kept: Tensor, hidden: Tensor | None) -> Tensor:
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for part in (self.query(x), *kept.chunk(2, -1))
        )
        scores = query @ key.transpose(2, 3) / math.sqrt(query.shape[-1])
        weights = (scores if hidden is None else scores.masked_fill(hidden, -torch.inf)).softmax(-1)
        attended: Tensor = self.norm(x + self.output((weights @ value).transpose(1, 2).flatten(2)))
        return attended


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.own, self.text = _Attention(width), _Attention(width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, 4 * width), nn.ReLU(), nn.Linear(4 * width, width), nn.Dropout(0.0)
        )
        self.norm = nn.LayerNorm(width)

    def forward(
        self, x: Tensor, past: Tensor, future: Tensor | None, text: Tensor, padding: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        kept = torch.cat([past, self.own.key_value(x)], 1)
        x = self.text(self.own(x, kept, future), text, padding)
        return self.norm(x + self.feed_forward(x)), kept


class TransformerDecoder(Decoder):
    """Its state's `goals` are every layer's keys and values of the tokens so far, [B, K, layers · 2D]."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.layers = nn.ModuleList(_Layer(self.width) for _ in range(config.solver.layers))
        self.predict = Score(self.width)

    def text_keys(self, text: Tensor) -> Tensor:
        """Return every layer's keys and values of the text."""
        return torch.cat([layer.get_submodule("text.key_value")(text) for layer in self.layers], -1)

    def first_goal(self, text: Tensor) -> tuple[Tensor, Tensor]:
        """Start with nothing kept. No step reads the prediction before it."""
        return text.new_zeros(text.shape[0], 0, 2 * self.width * len(self.layers)), text[:, 0]

    def step(self, memory: Memory, state: State) -> tuple[Tensor, Tensor, Tensor]:
        """Attend from the last token to those before it and to the text."""
        log_probabilities, kept, outputs = self._run(memory, state.goals, state.token[:, None], None)
        return log_probabilities[:, 0], kept, outputs[:, 0]

    def forward(
        self,
        states: Tensor,
        positions: Tensor,
        targets: Tensor,
        padding: Tensor | None = None,
        lengths: Sequence[int] | None = None,
    ) -> Tensor:
        """Work all the steps at once, each hidden from those before it."""
        memory, state = self.start(states, positions, padding)
        tokens = torch.cat([state.token[:, None], embed(memory, targets[:, :-1])], 1)
        future = torch.ones(targets.shape[1], targets.shape[1], dtype=torch.bool, device=targets.device)
        return self._run(memory, state.goals, tokens, future.triu(1))[0]

    def _run(
        self, memory: Memory, past: Tensor, tokens: Tensor, future: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        places = torch.arange(past.shape[1], past.shape[1] + tokens.shape[1], device=tokens.device)
        columns = torch.arange(self.width, device=tokens.device)
        angles = places[:, None] * 1e4 ** (-(columns - columns % 2) / self.width)
        x = self.dropout(tokens + (angles + columns % 2 * (math.pi / 2)).sin())
        padding = None if memory.text_padding is None else memory.text_padding[:, None, None]
        kept = []
        for number, layer in enumerate(self.layers):
            own = slice(2 * self.width * number, 2 * self.width * (number + 1))
            x, keys = layer(x, past[..., own], future, memory.text_keys[..., own], padding)
            kept.append(keys)
        absent = None if memory.token_padding is None else memory.token_padding[:, None]
        return self.predict(x, memory.token_keys[:, None], absent).log_softmax(-1), torch.cat(kept, -1), x
