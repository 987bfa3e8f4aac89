"""The pair model's scores, and the three tasks' loss (section 3.3.2)."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mathkin.training.matching.tasks import Case, Example
from mathkin.training.networks import JointNetwork
from mathkin.training.networks.joint import padded
from mathkin.training.networks.similarity import PAIR_TASKS, TaskGate, mean_cosine

_BATCH = 16
_SAMPLE = 256
_STEEPEST = 50.0


class Judged(NamedTuple):
    """For each case, its feature [B, D], the cosine of its halves [B], and its own task's logit [B]."""

    features: Tensor
    cosines: Tensor
    logits: Tensor


def judge(network: JointNetwork, cases: Sequence[Case]) -> Judged:
    """Encode the two texts of each case together, and score them as `Model.pair_scores` does.

    The logit is the head's on the first token, plus a multiple of the cosine of the two halves' mean states.
    With the head alone, thousands of labels go on learning what the cosine gives from the start.
    """
    inputs = [
        network.tokenizer.pair(case.first, case.second, network.config.max_pair_tokens) for case in cases
    ]
    ids, padding = network.pad([pair.ids for pair in inputs])
    segments = padded([pair.segments for pair in inputs])[0].to(ids.device)
    states = network.encode(ids, segments, padding).float()
    # The bias cancels a large multiple of the cosine, which bfloat16 would round too coarsely.
    with torch.autocast(ids.device.type, enabled=False):
        cosines = mean_cosine(states, (segments == 0) & ~padding, states, segments == 1)
        features = network.heads.features(states)
        logits = network.heads.tasks(features)[range(len(cases)), [case.task for case in cases]]
    return Judged(features, cosines, logits + network.config.pair_cosine_weight * cosines)


@torch.no_grad()
def in_batches(score: Callable[[Sequence[Case]], Tensor], cases: Sequence[Case]) -> Tensor:
    """Score any number of cases, those of like length together. The result is in their order, on the host."""
    order = sorted(range(len(cases)), key=lambda at: len(cases[at].first) + len(cases[at].second))
    scores = torch.empty(len(cases))
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        scores[batch] = score([cases[at] for at in batch]).float().cpu()
    return scores


def cosine_line(
    cosines: Callable[[Sequence[Case]], Tensor], cases: Sequence[Case], slope: float | None = None
) -> tuple[float, float]:
    """Return the slope and bias that turn cosines into logits of spread 1 about the labels' log-odds."""
    sample = in_batches(cosines, random.Random(0).sample(cases, min(len(cases), _SAMPLE)))
    slope = slope or round(1 / max(sample.std(correction=0).item(), 1 / _STEEPEST), 1)
    similar = sum(case.label for case in cases)
    return slope, math.log((similar + 1) / (len(cases) - similar + 1)) - slope * sample.mean().item()


def start_pair_head(network: JointNetwork, examples: Iterable[Example]) -> None:
    """Set a new pair head to score by the cosine alone, so that training has only a correction to learn."""
    cases = [case for example in examples for case in example]
    network.eval()
    head, slope = network.heads.tasks, None
    nn.init.zeros_(head.weight)
    for task in sorted({case.task for case in cases}):
        own = [case for case in cases if case.task == task]
        slope, head.bias.data[task] = cosine_line(lambda batch: judge(network, batch).cosines, own, slope)
    network.config = replace(network.config, pair_cosine_weight=slope or 0.0)


class ThreeTaskLoss(nn.Module):
    """Equation 1: each pair's losses on the tasks that it has, under weights that sum to one.

    That sum is least with all the weight on the easiest task. So the gate also pays `balance` times the
    divergence KL(equal weights || its own), which grows without bound as any weight nears zero.

    Args:
        width: The width of the encoder's states.
        gate_width: That of the gate's hidden layers; None for no gate and equal weights.
        balance: Zero leaves the gate as the paper has it.
    """

    def __init__(self, width: int, gate_width: int | None, balance: float = 1.0) -> None:
        super().__init__()
        self.gate = TaskGate(width, gate_width) if gate_width else None
        self.balance = balance

    def forward(self, network: JointNetwork, examples: Sequence[Example]) -> dict[str, Tensor]:
        """Return the "loss", each task's own, and the gate's mean weights on pairs that have all three."""
        # The first task's texts are of like length, and shorter than analyses, so they are padded apart.
        parts = [[example[0] for example in examples], [case for example in examples for case in example[1:]]]
        features, _, logits = map(
            torch.cat, zip(*(judge(network, part) for part in parts if part), strict=True)
        )
        cases = parts[0] + parts[1]
        owners = [*range(len(examples)), *(row for row, example in enumerate(examples) for _ in example[1:])]
        labels = logits.new_tensor([case.label for case in cases])
        each = nn.functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")

        # [pairs, tasks, cases]: averages the cases of one task of one pair, of which T3 has two.
        mean = logits.new_zeros(len(examples), len(PAIR_TASKS), len(cases))
        mean[owners, [case.task for case in cases], range(len(cases))] = 1
        present = mean.any(2)
        mean = nn.functional.normalize(mean, p=1, dim=2)
        losses = (mean * each).sum(2)
        # Detached, or the encoder would learn to steer the gate away from the tasks that it finds hard.
        scores = self.gate(mean @ features.detach()).float() if self.gate else torch.zeros_like(losses)
        log_weights = scores.masked_fill(~present, -math.inf).log_softmax(1)
        weights, counts = log_weights.exp(), present.sum(1)
        divergence = -log_weights.masked_fill(~present, 0).sum(1) / counts - counts.log()

        figures = {"loss": ((weights * losses).sum(1) + self.balance * divergence).mean()}
        whole = present.all(1)
        for task in range(len(PAIR_TASKS)):
            if present[:, task].any():
                figures[f"loss_t{task + 1}"] = losses[present[:, task], task].mean()
            if self.gate and whole.any():
                figures[f"weight_t{task + 1}"] = weights[whole, task].mean()
        return figures
