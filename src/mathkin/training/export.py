"""Write a network as a model folder, and read it back from the folder's graphs."""

import copy
import hashlib
import json
import logging
import random
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import numpy_helper
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from onnxscript import optimizer
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from mathkin.errors import ModelError
from mathkin.model import Model, files, load_model
from mathkin.model.config import ModelConfig
from mathkin.model.folder import forget_models
from mathkin.model.tokens import Tokenizer
from mathkin.text.normal import normalize
from mathkin.training.blocks import dequantize
from mathkin.training.kernels import restore_matrix, use_kernels
from mathkin.training.networks import JointNetwork
from mathkin.training.networks.decoder import Memory, State

_OPSET = 23
_CENTRE_SAMPLE = 1300


class _Signature(NamedTuple):
    """A graph. A name in a shape is a free dimension; an input whose shape ends in one holds indices."""

    function: Callable[..., Tensor | Sequence[Tensor]]
    inputs: Mapping[str, Sequence[int | str]]
    outputs: list[str]


class _Graph(nn.Module):
    """One function of the network as a module, so that weights keep their names in every graph."""

    def __init__(self, network: JointNetwork, function: Callable[..., Tensor | Sequence[Tensor]]) -> None:
        super().__init__()
        self.network = network
        self.function = function

    def forward(self, *inputs: Tensor) -> Tensor | Sequence[Tensor]:
        return self.function(self.network, *inputs)


def _start(network: JointNetwork, states: Tensor, positions: Tensor) -> Sequence[Tensor]:
    memory, state = network.decoder.start(states, positions)
    return memory.text, memory.text_keys, memory.tokens, memory.token_keys, *state


def _step(network: JointNetwork, *inputs: Tensor) -> Sequence[Tensor]:
    text, text_keys, token_keys, *state = inputs
    # A step reads the tokens' keys only; the caller looks up their embeddings.
    return network.decoder.step(Memory(text, text_keys, torch.empty(0), token_keys), State(*state))


def _heads(network: JointNetwork, states: Tensor) -> Sequence[Tensor]:
    return network.heads.judge(states), network.heads.project(states.mean(1))


def export(network: JointNetwork, folder: Path, stems: Sequence[str], parent: Model | None = None) -> Model:
    """Write `network` into `folder` as 8-bit graphs, in place of any model there, and return it as served.

    The graphs take no padding: a batch is texts of one length, or the hypotheses of one problem. A model
    with a decoder must then be calibrated before it solves.

    Args:
        network: Any encoder, with or without a decoder and similarity heads.
        folder: Where to write.
        stems: Training texts as written. The mean vector of a sample of them is the model's centre.
        parent: The model that it was fine-tuned from, whose centre is kept, moved as far as that mean has.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for name in (files.CONFIG, *files.GRAPHS, files.REST, files.CALIBRATION, files.TOPICS):
        (folder / name).unlink(missing_ok=True)
    network = copy.deepcopy(network).cpu().eval()
    signatures = _signatures(network)
    use_kernels(network)
    with _quietly():
        for name, (function, inputs, outputs) in signatures.items():
            _write(_Graph(network, function), inputs, outputs, folder / name)
    # The optimiser keeps one of several equal tensors, such as new layer norms, and drops a bias of zeros.
    stored = _stored(folder)
    if rest := {name: tensor.clone() for name, tensor in network.state_dict().items() if name not in stored}:
        save_file(rest, folder / files.REST)
    network.tokenizer.backend.save(str(folder / files.TOKENIZER))
    digest = hashlib.sha256((folder / files.ENCODER).read_bytes() + (folder / files.TOKENIZER).read_bytes())
    replace(network.config, fingerprint=digest.hexdigest()[:16]).save(folder)

    forget_models()
    model = load_model(folder)
    sample = stems if len(stems) <= _CENTRE_SAMPLE else random.Random(0).sample(stems, _CENTRE_SAMPLE)
    texts = [normalize(stem) for stem in sample]
    centre = model.embed(texts).mean(0)
    if parent:
        centre += parent.centre - parent.embed(texts).mean(0)
    (folder / files.CENTRE).write_text(json.dumps([round(value, 5) for value in centre.tolist()]) + "\n")
    return model


def _signatures(network: JointNetwork) -> dict[str, _Signature]:
    width, texts = network.config.width, ("batch", "length")
    graphs = {files.ENCODER: _Signature(JointNetwork.encode, {"ids": texts, "segments": texts}, ["states"])}
    if network.config.decoder:
        graphs[files.DECODER_START] = _Signature(
            _start,
            {"states": (1, "length", width), "positions": (1, "quantities")},
            ["text", "text_keys", "tokens", "token_keys", *State._fields],
        )
        memory, state = network.decoder.start(torch.zeros(1, 1, width), torch.zeros(1, 1, dtype=torch.long))
        graphs[files.DECODER_STEP] = _Signature(
            _step,
            {
                "text": (1, "length", memory.text.shape[-1]),
                "text_keys": (1, "length", memory.text_keys.shape[-1]),
                "token_keys": (1, "tokens", memory.token_keys.shape[-1]),
                "goals": ("hypotheses", "goals", state.goals.shape[-1]),
                "prediction": ("hypotheses", state.prediction.shape[-1]),
                "token": ("hypotheses", state.token.shape[-1]),
            },
            ["log_probabilities", "next_goals", "next_prediction"],
        )
    if network.config.projection_width:
        graphs[files.HEADS] = _Signature(_heads, {"states": (*texts, width)}, ["task_logits", "projection"])
    return graphs


@contextmanager
def _quietly() -> Iterator[None]:
    """Silence the exporter's remarks about its own workings, which a user can do nothing about."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def _write(graph: _Graph, inputs: Mapping[str, Sequence[int | str]], outputs: list[str], path: Path) -> None:
    free = sorted({size for shape in inputs.values() for size in shape if isinstance(size, str)})
    # Distinct sizes above one keep the tracer from taking two dimensions for the same.
    examples = [
        torch.zeros(
            [free.index(size) + 3 if isinstance(size, str) else size for size in shape],
            dtype=torch.long if isinstance(shape[-1], str) else torch.float32,
        )
        for shape in inputs.values()
    ]
    dynamic = tuple(
        {i: size for i, size in enumerate(shape) if isinstance(size, str)} for shape in inputs.values()
    )
    program = torch.onnx.export(
        graph.eval(),
        tuple(examples),
        input_names=list(inputs),
        output_names=outputs,
        dynamic_shapes=(dynamic,),
        opset_version=_OPSET,
        optimize=False,
        verbose=False,
    )
    assert program is not None
    # Constant folding stops short of the weights, which `load_folder` finds again by name.
    optimizer.optimize(program.model, input_size_limit=16, output_size_limit=16)
    ClearMetadataAndDocStringPass()(program.model)  # stack traces name the exporting machine's paths
    program.save(path, external_data=False)


def _stored(folder: Path) -> dict[str, Tensor]:
    """Return the tensors in a folder, by their names in the network."""
    stored = load_file(folder / files.REST) if (folder / files.REST).exists() else {}
    for graph in filter(Path.exists, (folder / name for name in files.GRAPHS)):
        for tensor in onnx.load(graph).graph.initializer:
            stored[tensor.name.removeprefix("network.")] = torch.tensor(numpy_helper.to_array(tensor))
    return stored


def load_folder(folder: Path) -> JointNetwork:
    """Rebuild the PyTorch network from the weights inside a model folder's graphs.

    Raises:
        ModelError: The folder is damaged or incomplete.
    """
    network = JointNetwork(ModelConfig.load(folder), Tokenizer.load(folder / files.TOKENIZER))
    try:
        stored, weights = _stored(folder), network.state_dict()
        for name, fresh in weights.items():
            module = name.removesuffix(".weight")
            if (levels := stored.get(f"{module}.levels")) is not None:
                weights[name] = restore_matrix(levels, stored[f"{module}.scales"])
            elif (blocks := stored.get(f"{module}.blocks")) is not None:
                weights[name] = dequantize(blocks, stored[f"{module}.scales"])[:, : fresh.shape[1]]
            else:
                weights[name] = stored[name]
        network.load_state_dict(weights)
    except (OSError, DecodeError, SafetensorError, KeyError, RuntimeError) as error:
        raise ModelError(
            f"{folder} is not a complete model folder: weights are missing or damaged."
        ) from error
    return network.eval()
