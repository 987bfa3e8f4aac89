"""What a model folder says about itself."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from mathkin.errors import ModelError
from mathkin.model.files import CONFIG

FORMAT = 1

DECODERS = ("gsf", "gts", "gru", "transformer", "gsf-no-feedback", "gsf-no-selection", "gsf-no-mfn")
"""The GSF decoder, its paper's three baselines, and its three ablations."""
_OPERATORS = "+ - * / ^ ceil_div floor_div mod gcd lcm"
_CONSTANTS = (
    "1 2 3 4 5 6 7 8 9 10 12 16 20 24 25 30 31 52 60 90 100 180 360 365 1000 3600 10000 1000000 "
    "3.14 0.5 0.25 0.1 0.01"
)


def read_json(path: Path) -> Any:  # noqa: ANN401
    """Read one JSON file of a model folder."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"{path.parent} is not a complete model folder: cannot read {path.name}.") from error


@dataclass(frozen=True, kw_only=True)
class DecoderConfig:
    """How a model writes expressions.

    Attributes:
        kind: One of `DECODERS`.
        width: The width of its hidden states.
        layers: The depth of GSF's fusion networks, or the layers of a GRU or Transformer. GTS has none.
        plain_numbers: Whether every quantity is the same token, the paper's NUM, and not a kind and a rank.
        beam: How many expressions are searched side by side. One is greedy search.
    """

    kind: str = "gsf"
    width: int
    layers: int = 2
    plain_numbers: bool = False
    beam: int = 5


@dataclass(frozen=True, kw_only=True)
class ModelConfig:
    """A model's parts, output vocabulary and limits.

    Output token 0 is EOS. The operators follow, then the constants, then the problem's quantities.

    Attributes:
        encoder: The encoder's Hugging Face configuration, with its `model_type`.
        width: The width of the encoder's states, and so of a search vector.
        decoder: None for a model that does not solve.
        projection_width: The width of the contrastive projection; None for a model without similarity heads.
        rank_by_pairs: Whether a search is to order its candidates by the pair head.
        pair_cosine_weight: What the cosine of the two texts' mean states adds to that head's logit.
        operators: Names of operators, as `mathkin.text.expression` knows them.
        constants: Numbers that an expression may use although the problem does not state them.
        max_text_tokens: The longest input that the model was trained on.
        max_pair_tokens: The same for two texts together.
        max_quantities: The most quantities that it can tell apart.
        max_expression_tokens: The longest expression that it can write.
        fingerprint: A hash of the encoder and tokenizer, which banks stamp on their vectors.
    """

    encoder: dict[str, Any]
    width: int
    decoder: DecoderConfig | None = None
    projection_width: int | None = None
    rank_by_pairs: bool = False
    pair_cosine_weight: float = 0.0
    operators: list[str] = field(default_factory=_OPERATORS.split)
    constants: list[str] = field(default_factory=_CONSTANTS.split)
    max_text_tokens: int = 160
    max_pair_tokens: int = 256
    max_quantities: int = 12
    max_expression_tokens: int = 23
    fingerprint: str = ""

    @property
    def fixed_tokens(self) -> int:
        """How many output tokens all problems share."""
        return 1 + len(self.operators) + len(self.constants)

    @property
    def solver(self) -> DecoderConfig:
        """The decoder's settings, or a `ModelError` where there is no decoder."""
        if self.decoder is None:
            raise ModelError("This model has no decoder, so it cannot solve; mathkin train solver adds one.")
        return self.decoder

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read a folder's configuration."""
        fields = read_json(folder / CONFIG)
        if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
            raise ModelError(f"{folder} is not a mathkin model of format {FORMAT}.")
        try:
            decoder = fields.pop("decoder", None)
            return cls(**fields, decoder=None if decoder is None else DecoderConfig(**decoder))
        except TypeError as error:
            raise ModelError(f"{folder / CONFIG} is damaged: {error}.") from error

    def save(self, folder: Path) -> None:
        """Write the configuration into a folder."""
        (folder / CONFIG).write_text(json.dumps({"format": FORMAT} | asdict(self), indent=1) + "\n")
