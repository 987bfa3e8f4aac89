"""Read the starting checkpoints: the one that the shipped model was exported from, and its encoder."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from mathkin.errors import ModelError
from mathkin.model.config import DecoderConfig, ModelConfig
from mathkin.model.files import TOKENIZER
from mathkin.model.tokens import Tokenizer
from mathkin.training.blocks import dequantize
from mathkin.training.networks import JointNetwork
from mathkin.training.networks.similarity import PAIR_TASKS

_WIDTH = 384
_ENCODER = {
    "model_type": "bert",
    "vocab_size": 19968,
    "hidden_size": _WIDTH,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "intermediate_size": 1536,
    "pad_token_id": 1,
}
_RENAMED = {
    "embeddings": "encoder.embeddings",
    "encoder": "encoder.encoder",
    "gsf": "decoder",
    "embed": "heads.projection",
    "pair": "heads",
}


def load_checkpoint(path: Path) -> JointNetwork:
    """Load a safetensors file in which each int8 matrix `W` has float16 block scales in `W.scale`.

    It holds the whole network or the encoder alone, and has its tokenizer.json beside it.

    Raises:
        ModelError: It is not such a file.
    """
    tokenizer = Tokenizer.load(path.with_name(TOKENIZER))
    try:
        weights = _weights(load_file(path))
        network = JointNetwork(ModelConfig(encoder=_ENCODER, width=_WIDTH), tokenizer)
        if "decoder.tokens" in weights:
            _split_heads(weights)
            network.set_decoder(DecoderConfig(width=_WIDTH))
            network.set_heads(len(weights["heads.projection.bias"]))
        network.load_state_dict(weights)
    except (OSError, SafetensorError, KeyError, RuntimeError) as error:
        raise ModelError(
            f"{path} is not one of mathkin's starting checkpoints; for any other model, name its folder."
        ) from error
    return network.eval()


def _weights(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    weights = {}
    for name, tensor in stored.items():
        if name.endswith(".scale"):
            continue
        if (scales := stored.get(f"{name}.scale")) is not None:
            tensor = dequantize(tensor, scales)
        group, _, rest = name.partition(".")
        weights[f"{_RENAMED[group]}.{rest}"] = tensor
    return weights


def _split_heads(weights: dict[str, Tensor]) -> None:
    """Cut the checkpoint's joined matrices into the parts that the network keeps."""
    tokens = weights["decoder.tokens"]
    weights["decoder.tokens"], weights["decoder.sos"] = tokens[:-1], tokens[-1]
    for score in ("decoder.gate", "decoder.select", "decoder.context", "decoder.predict"):
        halves = weights.pop(f"{score}.weight").chunk(2, dim=1)
        weights[f"{score}.query.weight"], weights[f"{score}.key.weight"] = halves
        weights[f"{score}.key.bias"] = weights.pop(f"{score}.bias")
    for name in ("heads.tasks.weight", "heads.tasks.bias"):
        weights[name] = weights[name][: len(PAIR_TASKS)]  # the other outputs were never trained
