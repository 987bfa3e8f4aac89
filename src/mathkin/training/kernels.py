"""Stand-ins for a network's layers that export as ONNX Runtime's fastest kernels. They cannot be run.

Its 8-bit matrix product is three times as fast as its float one, but takes one scale for a whole row, so a
few outsize activations would leave the rest almost no levels. Multiplying each run of 32 activations by an
orthogonal Hadamard matrix first spreads those out, and doing the same to the weights leaves the product as it
was (Ashkboos et al., 2024, QuaRot). The result is as exact as with a scale for each 64 values.
"""

import math
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding
from torch.onnx.ops import attention, symbolic
from transformers import AttentionInterface

from mathkin.training.blocks import dequantize, quantize
from mathkin.training.networks import JointNetwork

_RUN = 32
_LEVELS = 127
_ZERO = 128  # activations are stored unsigned, around this point
_SMALLEST_MATRIX = 50_000  # smaller matrices stay in float32: they cost nothing and are sensitive
_PLAIN_ATTENTION = ("bert", "distilbert", "electra", "roberta", "xlm-roberta")  # no window, no position bias


def use_kernels(network: JointNetwork) -> None:
    """Replace a network's attention and its large matrices in place."""
    AttentionInterface.register("onnx", _attend)
    is_plain = network.encoder.config.model_type in _PLAIN_ATTENTION
    network.encoder.set_attn_implementation("onnx" if is_plain else "eager")
    for name, part in network.named_children():
        _replace_matrices(part, _OneProblemLinear if name == "decoder" else _Linear)


def quantize_matrix(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Return a linear layer's [N, K] weight, rotated, as int8 levels [K, N] and a scale for each output."""
    rotated = _rotated(weight.detach(), _hadamard(weight.shape[1]))
    scales = rotated.abs().amax(1).clamp_min(1e-12) / _LEVELS
    return (rotated.T / scales).round().to(torch.int8).contiguous(), scales


def restore_matrix(levels: Tensor, scales: Tensor) -> Tensor:
    """Invert `quantize_matrix`."""
    return _rotated((levels * scales).T, _hadamard(len(levels)))


@cache  # Layers that read the same input then hold the same tensor, and the graph rotates that input once.
def _hadamard(width: int) -> Tensor:
    """Return the rotation for rows of this width. It is its own inverse."""
    matrix = torch.ones(1, 1)
    while len(matrix) < math.gcd(width, _RUN):
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix / math.sqrt(len(matrix))


def _rotated(x: Tensor, rotation: Tensor) -> Tensor:
    """Rotate the last dimension of `x`, and return it as a matrix."""
    return (x.reshape(-1, len(rotation)) @ rotation).reshape(-1, x.shape[-1])


class _Embedding(nn.Module):
    blocks: Tensor
    scales: Tensor

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        blocks, scales = quantize(weight)
        self.register_buffer("blocks", blocks)
        self.register_buffer("scales", scales)
        self.columns = weight.shape[1]

    @property
    def weight(self) -> Tensor:
        """The whole table, for the encoders that read it and do not call its module."""
        return dequantize(self.blocks, self.scales)[:, : self.columns]

    def forward(self, ids: Tensor) -> Tensor:
        return dequantize(embedding(ids, self.blocks), embedding(ids, self.scales))[..., : self.columns]


class _Linear(nn.Module):
    """Scales each token's activations on their own, so that no result depends on what it is batched with."""

    levels: Tensor
    scales: Tensor
    rotation: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        levels, scales = quantize_matrix(linear.weight)
        self.register_buffer("levels", levels)
        self.register_buffer("scales", scales)
        self.register_buffer("rotation", _hadamard(linear.in_features), persistent=False)
        self.bias: Tensor | None = linear.bias

    @property
    def weight(self) -> Tensor:
        """The whole matrix, for the encoders that read it and do not call its module."""
        return restore_matrix(self.levels, self.scales)

    def forward(self, x: Tensor) -> Tensor:
        rows = _rotated(x, self.rotation)
        steps = rows.abs().amax(1) / _LEVELS  # a row of zeros is multiplied by its step of zero again
        rounded = symbolic(
            "com.microsoft::QuantizeLinear",  # ONNX Runtime 1.23 lacks the standard one in this opset
            (rows, steps, torch.full(steps.shape, _ZERO, dtype=torch.uint8)),
            {"axis": 0},
            dtype=torch.uint8,
            shape=rows.shape,
            version=1,
        )
        product = symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (rounded, self.levels, torch.tensor(1.0), self.scales, torch.tensor(_ZERO, dtype=torch.uint8)),
            dtype=x.dtype,
            shape=(rows.shape[0], len(self.scales)),
            version=1,
        )
        y = (product * steps[:, None]).reshape(*x.shape[:-1], len(self.scales))
        return y if self.bias is None else y + self.bias


class _OneProblemLinear(_Linear):
    """Scales all its activations together, in a third of the operations. They come from a single problem."""

    def forward(self, x: Tensor) -> Tensor:
        return symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (_rotated(x, self.rotation).reshape(x.shape), self.levels, self.scales, None, self.bias),
            dtype=x.dtype,
            shape=(*x.shape[:-1], len(self.scales)),
            version=1,
        )


def _replace_matrices(module: nn.Module, linear: type[_Linear]) -> None:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear | nn.Embedding) and child.weight.numel() >= _SMALLEST_MATRIX:
            setattr(module, name, linear(child) if isinstance(child, nn.Linear) else _Embedding(child.weight))
        else:
            _replace_matrices(child, linear)


def _attend(
    _: nn.Module, query: Tensor, key: Tensor, value: Tensor, *__: object, scaling: float, **___: object
) -> tuple[Tensor, None]:
    """Attend without a mask. The kernel splits the heads itself, so the transposes before it cancel out."""
    heads = query.shape[1]
    query, key, value = (part.transpose(1, 2).flatten(2) for part in (query, key, value))
    return attention(query, key, value, q_num_heads=heads, kv_num_heads=heads, scale=scaling)[0], None
