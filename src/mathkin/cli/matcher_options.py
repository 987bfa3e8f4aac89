"""The options that training a matcher and its experiments share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Preset(StrEnum):
    """The names of `mathkin.training.matching.settings.PRESETS`."""

    DEFAULT = "default"
    PAPER = "paper"
    SMALL = "small"


Sources = Annotated[list[str], typer.Argument(metavar="BANK...", help="Banks, or files of exercises.")]
Presets = Annotated[Preset, typer.Option(help="The encoder and settings that other options change.")]
Encoder = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        "--model",
        metavar="NAME",
        help='A Hugging Face name or folder, a model folder, or "shipped".',
    ),
]
Layers = Annotated[int | None, typer.Option(help="Keep only so many of the encoder's lowest layers.")]
Pairs = Annotated[
    list[Path] | None, typer.Option(metavar="SHEET", help="Teachers' votes on pairs. Repeatable.")
]
Seeds = Annotated[
    int | None, typer.Option(min=1, help="How many seeds to draw where concepts are the labels.")
]
Test = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Exercises with concepts, to be the test seeds in place of a tenth."),
]
Epochs = Annotated[int | None, typer.Option(help="Passes over the training data.")]
BatchSize = Annotated[int | None, typer.Option(help="Texts or labelled pairs in an update.")]
Rate = Annotated[float | None, typer.Option(help="The encoder's learning rate.")]
MaxTokens = Annotated[int | None, typer.Option(help="The most tokens in one input.")]
Folds = Annotated[int | None, typer.Option(help="Models that give confident learning its probabilities.")]
Bf16 = Annotated[
    bool | None, typer.Option(help="Compute in bfloat16, which is faster on hardware that has it.")
]
Seed = Annotated[int, typer.Option(help="Decides every random draw.")]
