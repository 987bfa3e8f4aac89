"""The decoder with goal selection and feedback (GSF), and its ablations. Equation numbers are the paper's."""

from functools import partial

import torch
from torch import Tensor, nn

from mathkin.model.config import ModelConfig
from mathkin.training.networks.decoder import Decoder, Memory, Score, State, attend


class MultilayerFusion(nn.Module):
    """The multilayer fusion network, MFN(p, g), of equation 4."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.start = nn.Linear(2 * width, width)
        self.supply = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(layers))
        self.scale_gate = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(layers))
        self.layer_norm = nn.ModuleList(nn.LayerNorm(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.0)

    def forward(self, p: Tensor, g: Tensor) -> Tensor:
        """Fuse two tensors of the same shape."""
        both = self.dropout(torch.cat([p, g], -1))
        o = self.start(both).relu()
        for supply, scale_gate, norm in zip(self.supply, self.scale_gate, self.layer_norm, strict=True):
            s = supply(both).relu()
            z = scale_gate(torch.cat([p, norm(o), s], -1)).relu()
            o = o - s * z
        fused: Tensor = self.norm(o)
        return fused


class FeedForwardFusion(nn.Module):
    """The Transformer's feed-forward network in an MFN's place. It has the weights of a two-layer MFN."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Dropout(0.0),
            nn.Linear(2 * width, 4 * width),
            nn.ReLU(),
            nn.Linear(4 * width, width),
            nn.LayerNorm(width),
        )

    def forward(self, p: Tensor, g: Tensor) -> Tensor:
        """Fuse two tensors of the same shape."""
        fused: Tensor = self.layers(torch.cat([p, g], -1))
        return fused


class GsfDecoder(Decoder):
    """Keeps every goal so far, updates them all with each token, and selects the next goal from them."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        width, kind = self.width, config.solver.kind
        fusion = (
            partial(FeedForwardFusion, width)
            if kind == "gsf-no-mfn"
            else partial(MultilayerFusion, width, config.solver.layers)
        )
        self.has_feedback, self.has_selection = kind != "gsf-no-feedback", kind != "gsf-no-selection"
        self.main = nn.Linear(width, width)
        self.main_norm = nn.LayerNorm(width)
        self.solution = nn.Linear(3 * width, width)
        self.solution_norm = nn.LayerNorm(width)
        if self.has_feedback:
            self.gate, self.feedback = Score(width), fusion()
        if self.has_selection:
            self.select, self.subgoal = Score(width), fusion()
        self.context, self.fuse = Score(width), fusion()
        self.predict = Score(width)

    def text_keys(self, text: Tensor) -> Tensor:
        """Return the half of equation 10 that depends on the text alone."""
        keys: Tensor = self.context.key(text)
        return keys

    def first_goal(self, text: Tensor) -> tuple[Tensor, Tensor]:
        """Return q_0 and u_0 of equation 5."""
        return text[:, :1], self.main_norm(self.main(text[:, 0]).relu())

    def step(self, memory: Memory, state: State) -> tuple[Tensor, Tensor, Tensor]:
        """Work equations 6 to 12."""
        goals = state.goals
        written = self.dropout(torch.cat([goals[:, 0], state.prediction, state.token], -1))
        solution = self.solution_norm(self.solution(written).relu())  # (6)
        per_goal = solution[:, None].expand_as(goals)

        if self.has_feedback:  # Every goal adjusts itself to the token just written.
            gates = self.gate(solution, self.gate.key(goals)).sigmoid()[..., None]  # (6)
            goals = goals + gates * (self.feedback(goals, per_goal) - goals)  # (7)

        if self.has_selection:  # The new goal is a weighted sum of the sub-goals of all earlier ones.
            weights = self.select(solution, self.select.key(goals)).softmax(-1)  # (8)
            goal = (weights[:, None] @ self.subgoal(per_goal, goals))[:, 0]  # (9)
            goals = torch.cat([goals, goal[:, None]], 1)
        else:  # No goal but q_0 is ever read again, so no other is kept.
            goal = solution

        prediction = self.fuse(goal, attend(self.context, goal, memory))  # (10), (11)
        scores = self.predict(prediction, memory.token_keys, memory.token_padding)  # (12)
        return scores.log_softmax(-1), goals, prediction
