"""The encoder's states for a batch of problems: worked out afresh or, by a frozen encoder, once for all."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from mathkin.evaluation.cases import Example
from mathkin.training import run_folder
from mathkin.training.loop import processes, report
from mathkin.training.networks import JointNetwork, padded

_BATCH = 64


class Encoded(NamedTuple):
    """The arguments of `Decoder.start`."""

    states: Tensor
    positions: Tensor
    padding: Tensor


class FrozenStates:
    """Every token's state for a set of problems, in bfloat16 on the network's device.

    Args:
        network: Has the encoder.
        examples: All that will be asked for.
        bf16: Whether to compute in bfloat16 too.
        cache: A folder in which the states are kept, for any later run on the same encoder and problems.
    """

    def __init__(
        self,
        network: JointNetwork,
        examples: Iterable[Example],
        bf16: bool = False,
        cache: str | PathLike[str] | None = None,
    ) -> None:
        texts = sorted({tuple(example.ids) for example in examples}, key=lambda ids: (len(ids), ids))
        self._starts = dict(zip(texts, accumulate(map(len, texts), initial=0), strict=False))
        name = run_folder.digest([run_folder.weights_digest(network.encoder), bf16, *texts])
        folder = Path(cache, name) if cache else None
        if folder and (kept := run_folder.read_checkpoint(folder)):
            self._states = kept[0]["states"].to(network.encoder.device)
            return
        self._states = _encode_all(network.eval(), texts, bf16)
        if folder and processes().is_main_process:
            run_folder.claim_folder(folder, {})
            run_folder.save_checkpoint(folder, {"states": self._states}, {})

    def of(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """Return a batch's states [B, L, D], and True at their padding."""
        starts = torch.tensor([self._starts[tuple(example.ids)] for example in examples])
        lengths = torch.tensor([len(example.ids) for example in examples])
        offsets = torch.arange(int(lengths.max()))
        padding = offsets >= lengths[:, None]
        rows = (starts[:, None] + offsets).masked_fill(padding, 0)
        device = self._states.device
        states = self._states[rows.to(device, non_blocking=True)]
        return states.float(), padding.to(device, non_blocking=True)


def encode(network: JointNetwork, examples: Sequence[Example], frozen: FrozenStates | None = None) -> Encoded:
    """Return a batch as a decoder takes it."""
    if frozen:
        states, padding = frozen.of(examples)
    else:
        ids, padding = network.pad([example.ids for example in examples])
        states = network.encode(ids, padding=padding)
    positions = padded([example.positions for example in examples])[0]
    return Encoded(states, positions.to(states.device, non_blocking=True), padding)


@torch.no_grad()
def _encode_all(network: JointNetwork, texts: list[tuple[int, ...]], bf16: bool) -> Tensor:
    report(f"encoding {len(texts)} problems once")
    device = network.encoder.device
    states, done = (
        torch.empty(sum(map(len, texts)), network.config.width, dtype=torch.bfloat16, device=device),
        0,
    )
    with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
        for start in range(0, len(texts), _BATCH):
            ids, padding = network.pad([list(text) for text in texts[start : start + _BATCH]])
            batch = network.encode(ids, padding=padding)[~padding]
            states[done : done + len(batch)] = batch
            done += len(batch)
    return states
