"""How long a run trains, on what batches, and at what share of its learning rates."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, Literal

from mathkin.errors import InputError

_POOL = 50  # batches whose rows are sorted together: enough to make them even, few enough to keep them mixed
_SMALL_GAIN = 0.1


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The settings of a run that do not depend on its task.

    Attributes:
        epochs: Passes over the training rows.
        steps: Updates to make, however many passes that takes. Given, it stands in for `epochs`.
        batch_size: Rows in one update, over all processes together.
        warmup: The share of the run over which the learning rates rise from zero.
        decay: How they fall. "halving" is the GSF paper's rule: they are halved after each epoch that
            lowers the loss by less than a tenth of what is left.
        weight_decay: AdamW's, on matrices only.
        clip: The largest norm of a gradient, or None for no limit.
        average: The decay of a moving average of the weights, which is then what is scored and kept.
        bf16: Whether to compute in bfloat16 where that is safe. The weights stay float32.
        evaluate_every: Steps between scorings on dev data; by default an epoch's.
        seed: Decides the order of the rows and every draw in a step.
    """

    epochs: int = 1
    steps: int | None = None
    batch_size: int = 32
    warmup: float = 0.05
    decay: Literal["linear", "cosine", "constant", "halving"] = "linear"
    weight_decay: float = 0.01
    clip: float | None = 1.0
    average: float | None = None
    bf16: bool = False
    evaluate_every: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("epochs", "steps", "batch_size", "evaluate_every"):
            if (count := getattr(self, name)) is not None and count < 1:
                raise InputError(f"Expected {name.replace('_', ' ')} to be at least 1, got {count}.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"Expected a seed from 0 to {2**32 - 1}, got {self.seed}.")

    def rate(self, step: int, total: int, epoch_losses: Sequence[float]) -> float:
        """Return the share of the learning rates for a step, counted from zero, given past epochs' losses."""
        rise = math.ceil(self.warmup * total)
        if step < rise:
            return (step + 1) / rise
        done = (step - rise) / (total - rise)
        match self.decay:
            case "linear":
                return 1 - done
            case "cosine":
                return (1 + math.cos(math.pi * done)) / 2
            case "halving":
                return 0.5 ** sum(old - new < _SMALL_GAIN * new for old, new in pairwise(epoch_losses))
        return 1.0

    def batches(self, epoch: int, rows: int, sizes: Sequence[Any] | None) -> list[list[int]]:
        """Return an epoch's batches. Given a size for each row, rows of like size share a batch."""
        rng = random.Random(f"{self.seed} epoch {epoch}")
        order = rng.sample(range(rows), rows)
        if sizes is not None:
            pool = _POOL * self.batch_size
            pools = (sorted(order[at : at + pool], key=sizes.__getitem__) for at in range(0, rows, pool))
            order = list(chain.from_iterable(pools))
        batches = [order[at : at + self.batch_size] for at in range(0, rows, self.batch_size)]
        rng.shuffle(batches)
        return batches
