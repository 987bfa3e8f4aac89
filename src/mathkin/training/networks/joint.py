"""The whole network."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedModel

from mathkin.model.config import DecoderConfig, ModelConfig
from mathkin.model.tokens import Tokenizer
from mathkin.training.networks.decoder import Decoder
from mathkin.training.networks.gru import GruDecoder
from mathkin.training.networks.gsf import GsfDecoder
from mathkin.training.networks.gts import GtsDecoder
from mathkin.training.networks.similarity import SimilarityHeads
from mathkin.training.networks.transformer import TransformerDecoder

_BASELINES: dict[str, type[Decoder]] = {
    "gts": GtsDecoder,
    "gru": GruDecoder,
    "transformer": TransformerDecoder,
}


class JointNetwork(nn.Module):
    """An encoder with its tokenizer, and those of a decoder and the similarity heads that `config` names.

    Args:
        config: Its parts and their sizes.
        tokenizer: The encoder's.
        encoder: A trained encoder of `config`'s sizes; by default a new one.
    """

    decoder: Decoder
    heads: SimilarityHeads

    def __init__(
        self, config: ModelConfig, tokenizer: Tokenizer, encoder: PreTrainedModel | None = None
    ) -> None:
        super().__init__()
        self.config, self.tokenizer = config, tokenizer
        self.encoder = encoder or AutoModel.from_config(AutoConfig.for_model(**config.encoder))  # type: ignore[no-untyped-call]
        if hasattr(self.encoder, "pooler"):
            self.encoder.register_module("pooler", None)
        self.set_decoder(config.decoder)
        self.set_heads(config.projection_width)

    def set_decoder(self, decoder: DecoderConfig | None) -> None:
        """Put a new, untrained decoder in place of any that there is, or with None remove it."""
        self.config = replace(self.config, decoder=decoder)
        built = _BASELINES.get(decoder.kind, GsfDecoder)(self.config) if decoder else None
        self.register_module("decoder", built)

    def set_heads(self, projection_width: int | None) -> None:
        """Put new, untrained similarity heads in place of any that there are, or with None remove them."""
        self.config = replace(self.config, projection_width=projection_width)
        heads = SimilarityHeads(self.config.width, projection_width) if projection_width else None
        self.register_module("heads", heads)

    def encode(self, ids: Tensor, segments: Tensor | None = None, padding: Tensor | None = None) -> Tensor:
        """Return the last layer's states [B, L, D] (equation 1). `segments` is 1 on the second of a pair."""
        inputs = {"attention_mask": None if padding is None else ~padding}
        if getattr(self.encoder.config, "type_vocab_size", 0) > 1:  # RoBERTa and DistilBERT have no segments
            inputs["token_type_ids"] = segments
        states: Tensor = self.encoder(ids, **inputs).last_hidden_state
        return states

    def pad(self, rows: list[list[int]]) -> tuple[Tensor, Tensor]:
        """Return texts' ids as one tensor [B, L] on the network's device, and True at its padding."""
        ids, padding = padded(rows, self.encoder.config.pad_token_id or 0)
        device = self.encoder.device
        return ids.to(device, non_blocking=True), padding.to(device, non_blocking=True)


def padded(rows: list[list[int]], fill: int = 0) -> tuple[Tensor, Tensor]:
    """Return rows of several lengths as one tensor, and True where it was filled."""
    width = max(map(len, rows))
    values = torch.tensor([row + [fill] * (width - len(row)) for row in rows], dtype=torch.long)
    return values, torch.arange(width) >= torch.tensor([len(row) for row in rows])[:, None]
