"""The heads that compare exercises."""

import torch
from torch import Tensor, nn

PAIR_TASKS = ("stem with stem", "analysis with analysis", "stem with analysis")
"""ExerciseBERT's tasks T1 to T3 (section 3.3.1), in the order of the pair head's outputs."""


class SimilarityHeads(nn.Module):
    """ExerciseBERT's pair head, and the projection that the contrastive loss is taken on.

    Search vectors use neither: the mean of the encoder's states finds better neighbours than its projection.
    """

    def __init__(self, width: int, projection_width: int) -> None:
        super().__init__()
        self.projection = nn.Linear(width, projection_width)
        self.pool = nn.Linear(width, width)
        self.tasks = nn.Linear(width, len(PAIR_TASKS))

    def project(self, mean_states: Tensor) -> Tensor:
        """Map the mean states of texts, [B, D], to unit vectors."""
        return nn.functional.normalize(self.projection(mean_states), dim=-1)

    def features(self, states: Tensor) -> Tensor:
        """Map the states of `<s> a </s> b </s>`, [B, L, D], to the pair's feature, [B, D]: the paper's Fe."""
        pooled: Tensor = self.pool(states[:, 0])
        return pooled.tanh()

    def judge(self, states: Tensor) -> Tensor:
        """Map the same states to one logit for each task, [B, 3]."""
        logits: Tensor = self.tasks(self.features(states))
        return logits


class TaskGate(nn.Module):
    """The three-layer network that weighs the tasks for each labelled pair (appendices A.2 and B)."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        tasks = len(PAIR_TASKS)
        last = nn.Linear(hidden, tasks)
        for parameter in last.parameters():  # the weights start equal
            nn.init.zeros_(parameter)
        self.layers = nn.Sequential(
            nn.Linear(tasks * width, hidden), nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU(), last
        )

    def forward(self, features: Tensor) -> Tensor:
        """Map the tasks' features, [B, 3, D], to the logits of their weights, [B, 3] (equations 2 and 3)."""
        logits: Tensor = self.layers(features.flatten(1))
        return logits


def mean_cosine(first: Tensor, in_first: Tensor, second: Tensor, in_second: Tensor) -> Tensor:
    """Return the cosines, [B], of the means of two batches of states, [B, L, D], under their masks."""
    one, other = (first * in_first[..., None]).sum(1), (second * in_second[..., None]).sum(1)
    return torch.cosine_similarity(one.float(), other.float())
