"""The settings of a matcher's training, and the presets of both stages."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

from mathkin.errors import InputError
from mathkin.training.adjustable import Adjustable
from mathkin.training.pretraining.settings import FEWEST_TOKENS, Pretraining
from mathkin.training.schedule import Schedule


@dataclass(frozen=True, kw_only=True)
class Matching(Adjustable):
    """How a pair model is trained. The four switches are the steps of the paper's table 2.

    Attributes:
        schedule: For how long, and in what batches of labelled pairs.
        rate: The encoder's learning rate.
        embedding_rate: That of its token embeddings, where it differs.
        head_rate: That of the pair head.
        gate_rate: That of the gate.
        max_tokens: The most that are read of two texts together.
        dropout: The encoder's.
        normalise: Whether texts are in normal form. Only then can a bank use the model.
        multi_task: Whether analyses are learnt from too.
        gate: Whether a gate weighs the tasks, or they count equally.
        prune: Whether confident learning first removes the pairs whose labels look wrong.
        gate_width: The width of the gate's hidden layers.
        balance: How strongly the gate is held towards equal weights.
        folds: How many models give the out-of-fold probabilities for pruning.
    """

    schedule: Schedule = field(default_factory=lambda: Schedule(batch_size=16, warmup=0.1))
    rate: float = 5e-5
    embedding_rate: float | None = None
    head_rate: float = 1e-3
    gate_rate: float = 1e-4
    max_tokens: int = 128
    dropout: float = 0.1
    normalise: bool = True
    multi_task: bool = True
    gate: bool = True
    prune: bool = True
    gate_width: int = 768
    balance: float = 1.0
    folds: int = 3

    def __post_init__(self) -> None:
        if self.max_tokens < FEWEST_TOKENS:
            raise InputError(f"Expected at least {FEWEST_TOKENS} tokens a pair, got {self.max_tokens}.")
        if self.folds < 2:
            raise InputError(f"Expected at least 2 folds, got {self.folds}.")
        if not 0 <= self.balance < math.inf:
            raise InputError(f"Expected a balance of zero or more, got {self.balance}.")


@dataclass(frozen=True, kw_only=True)
class Preset:
    """Where training starts, and the settings of its two stages.

    Attributes:
        encoder: What `load_network` loads.
        layers: How many of its lowest layers are kept, if not all.
        seeds: How many seeds are drawn where concepts give the labels.
        pretraining: The first stage.
        matching: The second.
    """

    encoder: str = "shipped"
    layers: int | None = None
    seeds: int = 300
    pretraining: Pretraining = field(default_factory=Pretraining)
    matching: Matching = field(default_factory=Matching)

    def but(self, **changes: Any) -> Self:  # noqa: ANN401
        """Return this preset with some fields changed. None changes nothing."""
        return replace(self, **{name: value for name, value in changes.items() if value is not None})


PRESETS = {
    "default": Preset(),
    # Appendix A. What it leaves open is BERT-base's.
    "paper": Preset(
        encoder="google-bert/bert-base-chinese",
        seeds=1500,
        pretraining=Pretraining(
            schedule=Schedule(steps=200_000, warmup=3000 / 200_000, batch_size=256), max_tokens=256
        ),
        matching=Matching(
            schedule=Schedule(epochs=3, batch_size=32, warmup=0.1),
            rate=2e-5,
            head_rate=2e-5,
            gate_rate=2e-5,
            max_tokens=256,
            folds=5,
        ),
    ),
    # Table 2 in an hour on one core. One pass needs no dropout, and meets most tokens only a few times.
    "small": Preset(
        encoder="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        layers=2,
        seeds=1000,
        pretraining=Pretraining(
            schedule=Schedule(steps=700, batch_size=32, bf16=True),
            rate=5e-4,
            embedding_rate=2e-3,
            max_tokens=96,
            dropout=0.0,
        ),
        matching=Matching(
            schedule=Schedule(batch_size=16, warmup=0.1, bf16=True),
            rate=3e-4,
            embedding_rate=4e-3,
            max_tokens=96,
            dropout=0.0,
            folds=2,
        ),
    ),
}
