"""The settings of pre-training."""

from dataclasses import dataclass, field

from mathkin.errors import InputError
from mathkin.training.adjustable import Adjustable
from mathkin.training.schedule import Schedule

FEWEST_TOKENS = 16


@dataclass(frozen=True, kw_only=True)
class Pretraining(Adjustable):
    """How an encoder is pre-trained.

    Attributes:
        schedule: For how long, and in what batches of texts.
        rate: The learning rate.
        embedding_rate: That of the token embeddings, where it differs.
        mask_share: The share of a text's tokens that are to be predicted.
        max_tokens: A longer text is cut.
        dropout: The encoder's.
    """

    schedule: Schedule = field(default_factory=lambda: Schedule(epochs=3))
    rate: float = 1e-4
    embedding_rate: float | None = None
    mask_share: float = 0.15
    max_tokens: int = 128
    dropout: float = 0.1

    def __post_init__(self) -> None:
        if not 0 < self.mask_share < 1:
            raise InputError(f"Expected a share to mask between 0 and 1, got {self.mask_share}.")
        if self.max_tokens < FEWEST_TOKENS:
            raise InputError(f"Expected at least {FEWEST_TOKENS} tokens a text, got {self.max_tokens}.")
