"""Eight-bit tables: each run of 64 values in a row shares one float16 scale."""

import torch
from torch import Tensor
from torch.nn.functional import pad

BLOCK = 64
_ZERO = 128  # values are stored unsigned, around this point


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
