"""The goal-driven tree-structured decoder (GTS) of Xie and Sun (2019), the GSF paper's main baseline.

Its recursion is unrolled over a stack that is a tensor, so that a batch of trees advances a token at a time,
and exports, as the other decoders do.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from mathkin.model.config import ModelConfig
from mathkin.training.networks.decoder import EOS, Decoder, Memory, Score, State, attend

# The last value of a token's embedding says what the token is, and that of a frame what it waits for.
_OPERATOR, _OPERAND = 1.0, 2.0
_LEFT, _RIGHT = 1.0, 2.0


class _Gated(nn.Module):
    """sigmoid(W x) ⊙ tanh(U x), the layer that GTS is built of."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.0)
        self.both = nn.Linear(inputs * width, 2 * width)

    def forward(self, *parts: Tensor) -> Tensor:
        gate, content = self.both(self.dropout(torch.cat(parts, -1))).chunk(2, -1)
        gated: Tensor = gate.sigmoid() * content.tanh()
        return gated


class GtsDecoder(Decoder):
    """Splits a goal at each operator, and tells a right goal about the subtree to its left.

    Its state's `prediction` is the last node's goal and context. Its `goals` are a stack, top first, with a
    frame for each unfinished operator: its embedding, the start of its right goal, and its left subtree.
    """

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        width = self.width
        self.operators, self.depth = len(config.operators), config.max_expression_tokens // 2
        self.context = Score(width, activation=torch.tanh)
        self.predict = Score(width, 2 * width, activation=torch.tanh)
        self.left_start, self.left_goal = _Gated(3, width), _Gated(1, width)
        self.right_start, self.right_goal = _Gated(3, width), _Gated(2, width)
        self.subtree = _Gated(3, width)

    def start(self, states: Tensor, positions: Tensor, padding: Tensor | None = None) -> tuple[Memory, State]:
        """Prepare to decode, and mark each token as an operator or an operand."""
        memory, state = super().start(states, positions, padding)
        index = torch.arange(memory.tokens.shape[1], device=states.device)
        kinds = torch.where(index > self.operators, _OPERAND, _OPERATOR)[:, None]
        tokens = torch.cat([memory.tokens, kinds.expand(states.shape[0], -1, -1)], -1)
        return memory._replace(tokens=tokens), state._replace(token=pad(state.token, (0, 1)))

    def text_keys(self, text: Tensor) -> Tensor:
        """Project the text for the attention of each goal."""
        keys: Tensor = self.context.key(text)
        return keys

    def first_goal(self, text: Tensor) -> tuple[Tensor, Tensor]:
        """Start with one empty frame, and the text's first state as the root goal."""
        return text.new_zeros(text.shape[0], 1, 3 * self.width + 1), pad(text[:, 0], (0, self.width))

    def step(self, memory: Memory, state: State) -> tuple[Tensor, Tensor, Tensor]:
        """Go down to the left after an operator, or up and to the right after an operand."""
        token, kind = state.token[:, :-1], state.token[:, -1:]
        opens, closes = kind == _OPERATOR, kind == _OPERAND
        stack, subtree = self._merge(state.goals, token, closes)

        operator, right, _, waits = torch.split(stack[:, 0], self.width, -1)
        turned = torch.cat([operator, right, subtree, torch.full_like(waits, _RIGHT)], -1)
        stack = torch.cat([torch.where(closes, turned, stack[:, 0])[:, None], stack[:, 1:]], 1)
        frame = torch.cat([token, self.right_start(state.prediction, token), torch.zeros_like(token)], -1)
        pushed = torch.cat([pad(frame, (0, 1), value=_LEFT)[:, None], stack], 1)
        stack = torch.where(opens[..., None], pushed, pad(stack, (0, 0, 0, 1)))

        goal = torch.where(closes, self.right_goal(right, subtree), state.prediction[:, : self.width])
        goal = torch.where(opens, self.left_goal(self.left_start(state.prediction, token)), goal)
        prediction = torch.cat([goal, attend(self.context, goal, memory)], -1)
        scores = self.predict(self.dropout(prediction), memory.token_keys, memory.token_padding)
        # A tree ends exactly when it is complete. Before its first token, EOS says that there is none.
        is_eos = torch.arange(scores.shape[1], device=scores.device) == EOS
        complete = closes & (waits != _LEFT)
        barred = (complete & ~is_eos) | ((opens | closes) & ~complete & is_eos)
        return scores.masked_fill(barred, -torch.inf).log_softmax(-1), stack, prediction

    def _merge(self, stack: Tensor, subtree: Tensor, closes: Tensor) -> tuple[Tensor, Tensor]:
        """Fold a finished subtree into each operator on top of the stack that waits for its right side."""
        for _ in range(self.depth):
            operator, _, left, waits = torch.split(stack[:, 0], self.width, -1)
            merges = closes & (waits == _RIGHT)
            if not torch.compiler.is_exporting() and not merges.any():
                break
            subtree = torch.where(merges, self.subtree(left, subtree, operator), subtree)
            stack = torch.where(merges[..., None], pad(stack, (0, 0, 0, 1))[:, 1:], stack)
        return stack, subtree
