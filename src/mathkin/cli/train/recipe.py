"""`mathkin train recipe`, and its last stages on their own: `train topics` and `train calibrate`."""

from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from mathkin.cli.options import Json
from mathkin.cli.output import show, show_json
from mathkin.cli.solver_options import Bf16, Out
from mathkin.extras import needs_extra

commands = typer.Typer()

_Data = Annotated[Path, typer.Argument(help="A folder that holds the folders problems and exercises.")]
_OwnData = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The data folder of a clone of mathkin, if it is not found."),
]


class _Preset(StrEnum):
    FULL = "full"
    TOY = "toy"


@commands.command()
def recipe(
    data: _Data,
    out: Out,
    preset: Annotated[
        _Preset, typer.Option(help="full needs a GPU; toy takes minutes on a CPU.")
    ] = _Preset.FULL,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help="Another Hugging Face name or folder, or a local copy.")
    ] = None,
    own_data: _OwnData = None,
    data_only: Annotated[
        bool, typer.Option("--data-only", help="Stop before the stages that train.")
    ] = False,
    bf16: Bf16 = False,
    seed: Annotated[int, typer.Option(min=0, max=10**9, help="Decides every draw.")] = 0,
    as_json: Json = False,
) -> None:
    """Make a model like the shipped one from a public encoder. Run it again to resume."""
    with needs_extra("train", "Training"):
        from mathkin.training.recipe.presets import PRESETS
        from mathkin.training.recipe.run import train_recipe

    usual = PRESETS[preset]
    settings = replace(usual, encoder=encoder or usual.encoder, bf16=bf16 or usual.bf16, seed=seed)
    run = train_recipe(data, out, settings, own_data=own_data, data_only=data_only)
    if as_json:
        show_json(run)
    elif data_only:
        show(f"The data is ready in {out / 'stages'}. Run this again without --data-only to train.")
    else:
        for name, score in run.stages["joint"]["dev"].items():
            show(f"{name}: {score:.1%}")
        _show_calibration(run.stages["calibration"])
        show(f"The model is in {out}, and {out / 'MODEL_CARD.md'} describes it.")


@commands.command()
def topics(
    data: _Data,
    folder: Annotated[Path, typer.Argument(help="The model folder whose topics.npz is replaced.")],
    own_data: _OwnData = None,
    as_json: Json = False,
) -> None:
    """Fit search's topic layer to a model, whose encoder stays as it is."""
    with needs_extra("train", "Fitting topics"):
        from mathkin.training.topics.curriculum import train_topics

    fitted = train_topics(data, folder, own_data=own_data)
    if as_json:
        show_json(fitted)
        return
    for name, stems in fitted.stems.items():
        show(f"{name}: {stems} stems")
    show(f"{fitted.removed} more were left out as dev or test stems. The layer knows {fitted.terms} terms.")


@commands.command()
def calibrate(
    data: _Data,
    folder: Annotated[Path, typer.Argument(help="The model folder whose calibration.json is replaced.")],
    own_data: _OwnData = None,
    as_json: Json = False,
) -> None:
    """Calibrate a model again on the recipe's dev sets, as a change to the text code calls for."""
    with needs_extra("train", "Calibrating"):
        from mathkin.training.recipe.calibrating import recalibrate

    calibrated = recalibrate(data, folder, own_data=own_data)
    if as_json:
        show_json(calibrated)
    else:
        _show_calibration(asdict(calibrated))


def _show_calibration(calibrated: dict[str, Any]) -> None:
    if calibrated["threshold"] > 1:
        show("No confidence gives the precision required, so the model is unsure of every word problem.")
        return
    show(f"It answers from a confidence of {calibrated['threshold']}.")
    for outcome in calibrated["outcomes"]:
        show("{name}: {precision:.1%} right on {coverage:.1%} of {problems} word problems".format(**outcome))
