"""`mathkin train solver`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mathkin.cli import solver_options as run
from mathkin.cli.options import Encoding, Json
from mathkin.cli.output import show, show_json
from mathkin.errors import InputError
from mathkin.extras import needs_extra

if TYPE_CHECKING:
    from mathkin.training.solving.run import TrainedSolver

commands = typer.Typer()


@commands.command()
def solver(
    files: run.Problems,
    out: run.Out,
    dev: run.Dev = None,
    model: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A model folder to fine-tune instead of the shipped one."),
    ] = None,
    encoder: run.Encoder = None,
    decoder: Annotated[str | None, typer.Option(help=f"A new decoder: {run.DECODER_NAMES}.")] = None,
    layers: Annotated[int | None, typer.Option(help="The new decoder's layers; by default 2.")] = None,
    width: run.Width = None,
    preset: Annotated[run.Preset | None, typer.Option(help="The settings that other options change.")] = None,
    epochs: run.Epochs = None,
    steps: run.Steps = None,
    batch_size: run.BatchSize = None,
    encoder_rate: run.EncoderRate = None,
    decoder_rate: run.DecoderRate = None,
    dropout: run.Dropout = None,
    precision: Annotated[float, typer.Option(help="The share of its answers that must be right.")] = 0.95,
    freeze_encoder: run.Freeze = False,
    cache: run.Cache = None,
    bf16: run.Bf16 = False,
    compiled: run.Compile = False,
    seed: run.Seed = 0,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Fine-tune the shipped solver on your problems or, given an encoder or a decoder, train a new one."""
    with needs_extra("train", "Training"):
        from mathkin.model import load_model
        from mathkin.training.solving.run import train_solver
        from mathkin.training.solving.settings import PRESETS

    if model and encoder:
        raise InputError(
            "Name either a model to fine-tune (--model) or an encoder to start from (--encoder)."
        )
    shapes_decoder = (decoder, layers, width) != (None, None, None)
    if preset is run.Preset.FINE_TUNE and shapes_decoder:
        raise InputError(
            "Fine-tuning keeps the model's decoder, so it takes no --decoder, --layers or --width."
        )
    preset = preset or (run.Preset.STANDARD if encoder or shapes_decoder else run.Preset.FINE_TUNE)
    settings = PRESETS[preset].but(
        start=str(load_model(model).folder) if model else encoder,
        decoder=decoder,
        layers=layers,
        width=width,
        epochs=epochs,
        steps=steps,
        batch_size=batch_size,
        encoder_rate=encoder_rate,
        decoder_rate=decoder_rate,
        dropout=dropout,
        freeze_encoder=freeze_encoder,
        bf16=bf16,
        compiled=compiled,
        seed=seed,
    )
    result = train_solver(
        files, out, settings, dev=dev or (), precision=precision, encoding=encoding, cache=cache
    )
    if result and as_json:
        show_json(result)
    elif result:
        _show(result, precision)


def _show(result: "TrainedSolver", precision: float) -> None:
    rows = result.rows
    show(
        f"Trained on {rows.from_equations + rows.from_answers} of {rows.rows} rows, for {result.steps} steps."
    )
    if rows.unused:
        show(f"The others are listed in {Path(result.folder, 'unused.jsonl')}.")
    if result.dev:
        show(
            f"Kept step {result.best_step}: answer accuracy {result.dev['answer']:.1%}, equation accuracy "
            f"{result.dev['equation']:.1%} on {result.dev_problems} dev problems."
        )
    if result.threshold is None:
        show(f"No confidence was shown to be {precision:.0%} right, so it will say that it is unsure.")
    else:
        show(f"It answers from a confidence of {result.threshold}:")
        for outcome in (outcome for outcome in result.calibration if outcome.problems):
            right = f", {outcome.precision:.1%} of them rightly" if outcome.coverage else ""
            show(f"  {outcome.name}: {outcome.coverage:.1%} of {outcome.problems} word problems{right}")
    show(f"Use it with --model {result.folder}")
