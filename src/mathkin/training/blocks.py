"""Eight-bit weights: each run of 64 values in a row of a matrix shares one float16 scale.

ONNX Runtime's `MatMulNBits` multiplies this layout as it stands and scales each token's activations on
their own. Its ordinary dynamic quantisation scales them by the whole batch, which is ten times less
exact on this encoder and would make a result depend on what it is batched with.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad

BLOCK = 64
_ZERO = 128  # MatMulNBits stores unsigned values around this point
_SMALLEST_MATRIX = 50_000  # smaller matrices stay in float32: they cost nothing and are sensitive


def quantize(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Return the matrix in uint8, filled with zeros to whole blocks, and a float16 scale for each block."""
    blocks = pad(matrix.detach(), (0, -matrix.shape[1] % BLOCK)).reshape(len(matrix), -1, BLOCK)
    scales = (blocks.abs().amax(-1) / 127).clamp_min(1e-7).half()
    steps = (blocks / scales[..., None].float()).round().clamp(-127, 127)
    return (steps + _ZERO).to(torch.uint8).flatten(1), scales


def dequantize(blocks: Tensor, scales: Tensor) -> Tensor:
    """Invert `quantize`. Signed blocks are taken to lie around zero already."""
    centred = blocks.float() if blocks.dtype.is_signed else blocks.float() - _ZERO
    return (centred.reshape(*scales.shape, BLOCK) * scales[..., None].float()).flatten(-2)


class _Quantized(nn.Module):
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
        """The whole matrix, for the encoders that read it and do not call its module."""
        return dequantize(self.blocks, self.scales)[:, : self.columns]


class _Embedding(_Quantized):
    def forward(self, ids: Tensor) -> Tensor:
        return dequantize(embedding(ids, self.blocks), embedding(ids, self.scales))[..., : self.columns]


class _Linear(_Quantized):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear.weight)
        self.blocks, self.scales = self.blocks.view(*self.scales.shape, BLOCK), self.scales.float()
        self.bias = linear.bias
        self.attributes = {"K": linear.in_features, "N": linear.out_features}

    def forward(self, x: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::MatMulNBits",
            (x, self.blocks, self.scales, None, None, self.bias),
            # Accuracy level 4 is the int8 kernel.
            self.attributes | {"bits": 8, "block_size": BLOCK, "accuracy_level": 4},
            dtype=x.dtype,
            shape=(*x.shape[:-1], len(self.blocks)),
            version=1,
        )


def quantize_for_export(module: nn.Module) -> None:
    """Replace the large matrices under `module` in place. The result can be exported, but not run."""
    for name, child in module.named_children():
        if isinstance(child, nn.Linear | nn.Embedding) and child.weight.numel() >= _SMALLEST_MATRIX:
            setattr(
                module, name, _Linear(child) if isinstance(child, nn.Linear) else _Embedding(child.weight)
            )
        else:
            quantize_for_export(child)
