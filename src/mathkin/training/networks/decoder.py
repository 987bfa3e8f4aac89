"""What all decoders share: their inputs, their output vocabulary and the form of a step.

Equation numbers are the GSF paper's. Shapes: B problems, L text tokens, N quantities, V output tokens (the
fixed ones, then the N quantities), T expression tokens, K steps so far, D the decoder's width.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mathkin.model.config import ModelConfig

EOS = 0


class Memory(NamedTuple):
    """What a decoder computes once for a problem. A batch of one serves any number of hypotheses."""

    text: Tensor  # h of equation 2, [B, L, D]
    text_keys: Tensor  # the part of the attention over the text that depends on h alone
    tokens: Tensor  # e(y) of equation 3, [B, V, D]
    token_keys: Tensor  # the half of equation 12 that depends on e(y) alone
    text_padding: Tensor | None = None  # [B, L]
    token_padding: Tensor | None = None  # [B, V]

    def take(self, rows: Tensor | slice) -> "Memory":
        """Return the memory of some of the problems."""
        return Memory._make(None if part is None else part[rows] for part in self)


class State(NamedTuple):
    """What one decoding step hands to the next. The names are GSF's; each baseline says what it keeps."""

    goals: Tensor  # q_0 … q_k, [B, K, D]
    prediction: Tensor  # u_k, [B, D]
    token: Tensor  # e(y_k), [B, D]


class Score(nn.Module):
    """vᵀ ReLU(W [query, item]), as in equations 6, 8, 10 and 12.

    W is kept as its two halves, so that items which never change are projected once (`key`).
    """

    def __init__(
        self, width: int, query_width: int | None = None, activation: Callable[[Tensor], Tensor] = torch.relu
    ) -> None:
        super().__init__()
        self.query = nn.Linear(query_width or width, width, bias=False)
        self.key = nn.Linear(width, width)
        self.v = nn.Parameter(torch.randn(width) / width**0.5)
        self.activation = activation

    def forward(self, query: Tensor, keys: Tensor, padding: Tensor | None = None) -> Tensor:
        """Score [B, items, D] projected items against a [B, D] query; padding scores minus infinity."""
        hidden = self.activation(self.query(query).unsqueeze(-2) + keys)
        # ONNX Runtime multiplies a matrix by one vector slowly, so there it is a product and a sum.
        scores = (hidden * self.v).sum(-1) if torch.compiler.is_exporting() else (hidden @ self.v).float()
        return scores if padding is None else scores.masked_fill(padding, -torch.inf)


class Decoder(nn.Module, ABC):
    """Writes an expression in prefix order from an encoder's states, one `step` a token."""

    predict: Score
    compiled = False
    """Whether training fuses each step into few kernels. On a GPU, launching them is most of its time."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.width = config.solver.width
        self.input = nn.Linear(config.width, self.width)
        self.input_norm = nn.LayerNorm(self.width)
        self.tokens = nn.Parameter(torch.randn(config.fixed_tokens, self.width))
        self.sos = nn.Parameter(torch.randn(self.width))
        self.dropout = nn.Dropout(0.0)

    def set_dropout(self, rate: float) -> None:
        """Set the rate of dropout in training, which starts at none."""
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate

    def initialise_as_paper(self) -> None:
        """Draw every parameter from N(0, (0.5 / √d)²), but for the layer norms, which would pass nothing."""
        for module in self.modules():
            if not isinstance(module, nn.LayerNorm):
                for parameter in module.parameters(recurse=False):
                    nn.init.normal_(parameter, std=0.5 / self.width**0.5)

    def start(self, states: Tensor, positions: Tensor, padding: Tensor | None = None) -> tuple[Memory, State]:
        """Prepare to decode.

        Args:
            states: The encoder's output, [B, L, its width].
            positions: Where each quantity stands in the text, [B, N]. In a padded batch, 0 is padding.
            padding: True at the padding of the text, [B, L]; None where the batch has none.
        """
        text = self.input_norm(self.input(self.dropout(states)))  # (2)
        batch = text.shape[0]
        quantities = text.gather(1, positions[..., None].expand(-1, -1, self.width))
        tokens = torch.cat([self.tokens.expand(batch, -1, -1), quantities], 1)  # (3)
        absent = None if padding is None else nn.functional.pad(positions == 0, (len(self.tokens), 0))
        memory = Memory(text, self.text_keys(text), tokens, self.predict.key(tokens), padding, absent)
        return memory, State(*self.first_goal(text), self.sos.expand(batch, -1))

    @abstractmethod
    def text_keys(self, text: Tensor) -> Tensor:
        """Project the text for the attention over it."""

    @abstractmethod
    def first_goal(self, text: Tensor) -> tuple[Tensor, Tensor]:
        """Return the first state's goals and prediction."""

    @abstractmethod
    def step(self, memory: Memory, state: State) -> tuple[Tensor, Tensor, Tensor]:
        """Return the next token's log-probabilities [B, V], and the next state's goals and prediction."""

    def forward(
        self,
        states: Tensor,
        positions: Tensor,
        targets: Tensor,
        padding: Tensor | None = None,
        lengths: Sequence[int] | None = None,
    ) -> Tensor:
        """Return log-probabilities [B, T, V] with `targets` [B, T] fed back, for the loss of equation 14.

        Given the targets' `lengths`, longest first, a row is worked no further than its end; what is
        returned for it past that means nothing. The lengths are on the host, so no step waits for a GPU.
        """
        memory, state = self.start(states, positions, padding)
        written = embed(memory, targets).unbind(1)
        step = torch.compile(self.step, dynamic=True) if self.compiled else self.step
        steps = []
        for at, token in enumerate(written):
            live = len(targets) if lengths is None else sum(length > at for length in lengths)
            if live < len(state.token):
                memory, state = memory.take(slice(live)), State._make(part[:live] for part in state)
            log_probabilities, goals, prediction = step(memory, state)
            state = State(goals, prediction, token[:live])
            steps.append(log_probabilities)
        return nn.utils.rnn.pad_sequence(steps)


def embed(memory: Memory, tokens: Tensor) -> Tensor:
    """Return e(y) [B, T, D] for output tokens [B, T]."""
    return memory.tokens.gather(1, tokens[..., None].expand(-1, -1, memory.tokens.shape[-1]))


def attend(score: Score, goal: Tensor, memory: Memory) -> Tensor:
    """Return the context vector of equation 10: the text, summarised for a goal."""
    attention: Tensor = score(goal, memory.text_keys, memory.text_padding).softmax(-1)
    return (attention[:, None] @ memory.text)[:, 0]
