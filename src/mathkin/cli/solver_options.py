"""The options of a solver's run, which `train solver` and `evaluate decoders` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Preset(StrEnum):
    """The names of `mathkin.training.solving.settings.PRESETS`."""

    STANDARD = "standard"
    FINE_TUNE = "fine-tune"
    PAPER = "paper"


Problems = Annotated[list[Path], typer.Argument(help="Problems with equations, or with answers alone.")]
Out = Annotated[
    Path, typer.Option("--out", "-o", metavar="DIR", help="A new folder, or that of a run to resume.")
]
Dev = Annotated[
    list[Path] | None,
    typer.Option(help="Problems that choose the checkpoint; by default a tenth is held out."),
]
Encoder = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help='A Hugging Face name or folder, a model folder, a starting checkpoint, or "shipped".',
    ),
]
Width = Annotated[int | None, typer.Option(help="The decoder's width; by default the encoder's.")]
Epochs = Annotated[int | None, typer.Option(help="Passes over the problems.")]
Steps = Annotated[int | None, typer.Option(help="Updates to make, in place of --epochs.")]
BatchSize = Annotated[int | None, typer.Option(help="Problems in an update, over all processes.")]
EncoderRate = Annotated[float | None, typer.Option(help="The encoder's learning rate.")]
DecoderRate = Annotated[float | None, typer.Option(help="The decoder's learning rate.")]
Dropout = Annotated[float | None, typer.Option(help="The decoder's dropout.")]
Seed = Annotated[int, typer.Option(help="Decides the new weights, the order of problems and the splits.")]
Freeze = Annotated[
    bool, typer.Option("--freeze-encoder", help="Encode each problem once, and train the decoder alone.")
]
Cache = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep a frozen encoder's states between runs.")
]
Bf16 = Annotated[bool, typer.Option("--bf16", help="Compute in bfloat16, where the hardware has it.")]
Compile = Annotated[bool, typer.Option("--compile", help="Fuse the decoder's step with torch.compile.")]

DECODER_NAMES = "gsf, gts, gru, transformer, gsf-no-feedback, gsf-no-selection or gsf-no-mfn"
