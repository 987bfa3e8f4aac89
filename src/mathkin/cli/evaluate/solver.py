"""`mathkin evaluate solver`, `decoders` and `heatmaps`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mathkin.cli import solver_options as run
from mathkin.cli.options import Encoding, Json, ModelFolder, Overwrite, TakesText
from mathkin.cli.output import show, show_json
from mathkin.cli.tables import show_table
from mathkin.extras import needs_extra

if TYPE_CHECKING:
    from mathkin.evaluation.accuracy import Accuracy

commands = typer.Typer()


@commands.command()
def solver(
    files: Annotated[list[Path], typer.Argument(help="Problems with an answer or an equation.")],
    model: ModelFolder = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Measure solving against the keys and equations of files."""
    from mathkin.evaluation import evaluate_solving

    for file in files:
        report = evaluate_solving(file, model=model, encoding=encoding)
        if as_json:
            show_json(report, file=str(file))
            continue
        right = "" if report.precision is None else f", of which right: {report.answers}"
        show(f"{file}: {report.problems} problems; shares are in %, with 95% intervals")
        if report.without_key:
            show(f"  {report.without_key} have no key, so any answer to them counts as wrong")
        show(f"  best candidate right: {report.best.answer}; answered: {100 * report.coverage:.1f}{right}")
        if sum(report.unlabelled.values()) < report.problems:
            for cause, count in report.unlabelled.items():
                show(f"  {count} count as wrong by equation: {cause}")
            _show_tables(str(file), {"best candidate": report.best})


@commands.command()
def decoders(
    files: run.Problems,
    out: run.Out,
    dev: run.Dev = None,
    test: Annotated[list[Path] | None, typer.Option(help="Problems to report on.")] = None,
    folds: Annotated[int | None, typer.Option(help="Cross-validate, in place of --test.")] = None,
    training_fit: Annotated[
        bool, typer.Option("--training-fit", help="Report on the training rows too.")
    ] = False,
    encoder: run.Encoder = None,
    decoder: Annotated[
        list[str] | None, typer.Option(help=f"{run.DECODER_NAMES}. Repeat it; by default all.")
    ] = None,
    layers: Annotated[list[int] | None, typer.Option(help="Repeat it for a sweep; by default 2.")] = None,
    width: run.Width = None,
    preset: Annotated[
        run.Preset, typer.Option(help="The settings that other options change.")
    ] = run.Preset.STANDARD,
    epochs: run.Epochs = None,
    steps: run.Steps = None,
    batch_size: run.BatchSize = None,
    encoder_rate: run.EncoderRate = None,
    decoder_rate: run.DecoderRate = None,
    dropout: run.Dropout = None,
    freeze_encoder: run.Freeze = False,
    cache: run.Cache = None,
    bf16: run.Bf16 = False,
    compiled: run.Compile = False,
    seed: run.Seed = 0,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Compare decoders as the GSF paper does: trained on one encoder, with the same data and budget."""
    with needs_extra("train", "Comparing decoders"):
        from mathkin.model.config import DECODERS
        from mathkin.training.loop import processes
        from mathkin.training.solving.comparison import compare_decoders
        from mathkin.training.solving.settings import PRESETS

    settings = PRESETS[preset].but(
        start=encoder,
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
    results = compare_decoders(
        files,
        out,
        settings,
        decoders=decoder or DECODERS,
        layers=layers or (settings.layers,),
        dev=dev or (),
        tests=test or (),
        folds=folds,
        training_fit=training_fit,
        encoding=encoding,
        cache=cache,
    )
    if not processes().is_main_process:
        return
    if as_json:
        for result in results:
            show_json(result)
        return
    for name in results[0].sets:
        _show_tables(name, {f"{row.name} ({row.parameters / 1e6:.2f}M)": row.sets[name] for row in results})


@commands.command(cls=TakesText)
def heatmaps(
    text: Annotated[str, typer.Argument(help="A word problem.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="A .png, .svg or .pdf file to draw in.")
    ] = None,
    overwrite: Overwrite = False,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Show a GSF decoder's feedback gates and selection weights as it solves a problem."""
    with needs_extra("train", "Drawing heatmaps"):
        from mathkin.training.solving.heatmaps import draw, trace

    traced = trace(text, model=model)
    if out:
        draw(traced, out, overwrite=overwrite)
    if as_json:
        show_json(traced)
        return
    show(traced.expression or "no expression")
    show("This is the decoder's guess, unchecked. For an answer, use mathkin solve.", err=True)
    for title, rows in {"feedback gates": traced.gates, "selection weights": traced.weights}.items():
        if rows and not out:
            show(f"\n{title}, after each token")
            for token, row in zip(traced.tokens, rows, strict=False):
                show(f"{token:>10} " + " ".join(f"{value:.2f}" for value in row))


def _show_tables(name: str, rows: Mapping[str, "Accuracy"]) -> None:
    """Print Markdown tables: of answer accuracy, and of equation accuracy."""
    first = next(iter(rows.values()))
    totals = {"all": first.answer} | first.answer_by_length
    for metric in ("answer", "equation"):
        table = [["", *(f"{length} (n={share.total})" for length, share in totals.items())]]
        for label, accuracy in rows.items():
            shares = getattr(accuracy, metric), *getattr(accuracy, f"{metric}_by_length").values()
            table.append([label, *map(str, shares)])
        show(f"\n{name}: {metric} accuracy in % (95% interval), by the expression's length\n")
        show_table(table)
