"""What decides a solver's run, and the three usual choices of it."""

from dataclasses import dataclass, field

from mathkin.errors import InputError
from mathkin.model.config import DECODERS
from mathkin.training.adjustable import Adjustable
from mathkin.training.schedule import Schedule

_WIDEST, _DEEPEST = 4096, 24


@dataclass(frozen=True, kw_only=True)
class SolverSettings(Adjustable):
    """The settings of a run. The defaults train a new decoder, and with it the encoder.

    Attributes:
        start: What to start from, as `load_network` takes it.
        decoder: The kind of a new decoder; None goes on training the one that `start` has.
        layers: Its layers.
        width: Its width; by default the encoder's.
        plain_numbers: Whether every quantity is one and the same token, the paper's NUM.
        beam: The width of the served model's search. Experiments always search greedily.
        paper_initialisation: Whether its weights are drawn as in the paper, and not as in PyTorch.
        any_equal_token: Whether any token of a label's value is right, and not only the label's own.
        dropout: The decoder's. The encoder keeps its own.
        encoder_rate: The encoder's learning rate.
        decoder_rate: The decoder's.
        freeze_encoder: Whether to encode each problem once, and train the decoder alone on those states.
        compiled: Whether to fuse the decoder's step into few kernels with `torch.compile`.
        schedule: The budget, the batches and the seed.
    """

    start: str = "shipped"
    decoder: str | None = "gsf"
    layers: int = 2
    width: int | None = None
    plain_numbers: bool = False
    beam: int = 5
    paper_initialisation: bool = False
    any_equal_token: bool = True
    dropout: float = 0.1
    encoder_rate: float = 1e-4
    decoder_rate: float = 1e-3
    freeze_encoder: bool = False
    compiled: bool = False
    schedule: Schedule = field(default_factory=lambda: Schedule(epochs=20, batch_size=64))

    def __post_init__(self) -> None:
        if self.decoder is not None and self.decoder not in DECODERS:
            raise InputError(f"Expected a decoder among {', '.join(DECODERS)}; got {self.decoder!r}.")
        if not 1 <= self.layers <= _DEEPEST:
            raise InputError(f"Expected from 1 to {_DEEPEST} layers, got {self.layers}.")
        if self.width is not None and not 1 < self.width <= _WIDEST:
            raise InputError(f"Expected a width from 2 to {_WIDEST}, got {self.width}.")
        if not 0 <= self.dropout < 1:
            raise InputError(f"Expected a dropout from 0 to below 1, got {self.dropout}.")
        for rate in (self.encoder_rate, self.decoder_rate):
            if not 0 < rate <= 1:
                raise InputError(f"Expected a learning rate above 0 and at most 1, got {rate}.")


PRESETS = {
    "standard": SolverSettings(),
    "fine-tune": SolverSettings(
        decoder=None,
        encoder_rate=2e-5,
        decoder_rate=1e-4,
        schedule=Schedule(epochs=5, batch_size=16, warmup=0.1),
    ),
    "paper": SolverSettings(
        start="hfl/chinese-electra-180g-base-discriminator",
        width=768,
        plain_numbers=True,
        beam=1,
        paper_initialisation=True,
        any_equal_token=False,
        dropout=0.0,
        encoder_rate=2e-5,
        decoder_rate=1e-3,
        schedule=Schedule(epochs=80, batch_size=32, warmup=0.0, decay="halving", clip=None),
    ),
}
"""A new decoder with mathkin's settings; more training for a model that solves already; section 5.2's."""
