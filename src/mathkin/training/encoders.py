"""Load what a run starts from: any Hugging Face encoder, a model folder, or a starting checkpoint."""

import json
from os import PathLike
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging as transformers_logging

from mathkin.errors import ModelError
from mathkin.model import files
from mathkin.model.config import ModelConfig
from mathkin.model.tokens import Tokenizer, markers
from mathkin.training.checkpoint import load_checkpoint
from mathkin.training.export import load_folder
from mathkin.training.networks import JointNetwork

SHIPPED = "shipped"
"""The name of the model that comes with mathkin."""

_LONGEST_TEXT = 256  # vocabularies with a token for each Chinese character need more than the shipped 160


def load_network(source: str | PathLike[str] = SHIPPED) -> JointNetwork:
    """Return a network with its tokenizer, and with whatever decoder and similarity heads the source has.

    Args:
        source: "shipped"; a mathkin model folder; a starting checkpoint (a .safetensors file with its
            tokenizer.json beside it); or the name or folder of a Hugging Face encoder.

    Raises:
        ModelError: There is no such model, or it is not a text encoder.
    """
    if folder := folder_of(source):
        return load_folder(folder)
    if Path(source).suffix == ".safetensors":
        return load_checkpoint(Path(source))
    return _from_hugging_face(str(source))


def folder_of(source: str | PathLike[str]) -> Path | None:
    """Return the mathkin model folder that a source names, if it names one."""
    path = files.SHIPPED if source == SHIPPED else Path(source)
    return path if (path / files.ENCODER).exists() else None


def _from_hugging_face(name: str) -> JointNetwork:
    if (name.startswith(".") or Path(name).is_absolute()) and not Path(name).is_dir():
        raise ModelError(f"Cannot load the encoder {name}: there is no such folder.")
    transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    transformers_logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        encoder, loading = AutoModel.from_pretrained(
            name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
        backend = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    except Exception as error:  # the hub, its HTTP client and transformers each raise their own
        raise ModelError(
            f"Cannot load the encoder {name}: {str(error).strip().splitlines()[0]}\n"
            f'Expected "{SHIPPED}", a model folder, or the name or folder of a Hugging Face encoder.'
        ) from error
    backend.no_padding()
    backend.no_truncation()
    if encoder.config.is_encoder_decoder or len(backend.encode("").ids) != 2:
        raise ModelError(f"{name} is not an encoder like BERT, which marks the start and the end of a text.")
    if missing := [key for key in loading["missing_keys"] if not key.startswith("pooler.")]:
        raise ModelError(f"{name} lacks some of its encoder's weights, such as {min(missing)}.")
    if backend.get_vocab_size() <= len(backend.get_added_tokens_decoder()):
        raise ModelError(f"{name} has no vocabulary: its tokenizer's files are missing.")

    known = backend.get_vocab_size()
    backend.add_special_tokens(markers(ModelConfig.max_quantities))
    _embed_markers(encoder, known, backend.get_vocab_size(), backend.encode("1 2 3 4 5 6 7 8 9").ids[1:-1])
    # RoBERTa counts its positions from two.
    limit = min(_LONGEST_TEXT, getattr(encoder.config, "max_position_embeddings", 512) - 2)
    config = ModelConfig(
        encoder=json.loads(encoder.config.to_json_string()),
        width=encoder.config.hidden_size,
        max_text_tokens=limit,
        max_pair_tokens=limit,
    )
    return JointNetwork(config, Tokenizer(backend), encoder).eval()


@torch.no_grad()
def _embed_markers(encoder: PreTrainedModel, first: int, end: int, digits: list[int]) -> None:
    """Start each new token near the digits, so that the encoder takes it for a number from the first."""
    if end > encoder.config.vocab_size:
        encoder.resize_token_embeddings(end, mean_resizing=False)
    table = encoder.get_input_embeddings().get_parameter("weight")
    noise = torch.randn(end - first, table.shape[1], generator=torch.Generator().manual_seed(0))
    table[first:end] = table[digits].mean(0) + noise * table[digits].std() / 2
