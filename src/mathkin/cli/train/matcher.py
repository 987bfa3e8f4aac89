"""`mathkin train pretrain`, `pairs`, `votes` and `matcher`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mathkin.cli import matcher_options as run
from mathkin.cli.options import Json, Overwrite
from mathkin.cli.output import show, show_json
from mathkin.cli.solver_options import Out, Steps
from mathkin.cli.tables import show_precision
from mathkin.extras import needs_extra

if TYPE_CHECKING:
    from mathkin.training.matching.votes import Tally

commands = typer.Typer()


@commands.command()
def pretrain(
    sources: run.Sources,
    out: Out,
    hold_out: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Dev or test exercises, to be kept out with their variants."),
    ] = None,
    preset: run.Presets = run.Preset.DEFAULT,
    encoder: run.Encoder = None,
    layers: run.Layers = None,
    epochs: run.Epochs = None,
    steps: Steps = None,
    batch_size: run.BatchSize = None,
    rate: run.Rate = None,
    max_tokens: run.MaxTokens = None,
    bf16: run.Bf16 = None,
    seed: run.Seed = 0,
    as_json: Json = False,
) -> None:
    """Teach an encoder a bank's language by masking whole words. It needs no labels."""
    with needs_extra("train", "Pre-training"):
        from mathkin.training.matching.settings import PRESETS
        from mathkin.training.pretraining.run import pretrain_encoder

    settings = PRESETS[preset].pretraining.but(
        epochs=epochs,
        steps=steps,
        batch_size=batch_size,
        rate=rate,
        max_tokens=max_tokens,
        bf16=bf16,
        seed=seed,
    )
    chosen = PRESETS[preset].but(encoder=encoder, layers=layers, pretraining=settings)
    if not (result := pretrain_encoder(sources, out, chosen, hold_out=hold_out or ())):
        return None
    if as_json:
        return show_json(result)
    show(f"Pre-trained on {result.exercises} exercises for {result.steps} steps.")
    for name, count in result.held_out.items():
        show(f"Left out {count} that are in {name}, or nearly so.")
    show(
        f"On texts held out, it guesses {result.accuracy:.1%} of the hidden tokens (loss {result.loss:.2f})."
    )
    return show(f"Train on from it with --encoder {result.folder}")


@commands.command()
def pairs(
    sources: run.Sources,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="SHEET", help="A .xlsx, .csv or .tsv file.")],
    seeds: Annotated[int, typer.Option(min=10, help="How many exercises to find candidates for.")] = 100,
    candidates: Annotated[int, typer.Option(help="For each seed.")] = 15,
    teachers: Annotated[int, typer.Option(help="Columns for votes.")] = 3,
    seed: run.Seed = 0,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Write a sheet of pairs of exercises for teachers to label as similar or not."""
    from mathkin.training.matching.sources import read_sources
    from mathkin.training.matching.votes import write_pairs

    count = write_pairs(
        read_sources(sources),
        out,
        seeds=seeds,
        candidates=candidates,
        teachers=teachers,
        seed=seed,
        overwrite=overwrite,
    )
    if as_json:
        return show_json({"file": str(out), "pairs": count})
    return show(
        f"{out}: {count} pairs. Each teacher writes 1 for similar, or 0 for not, in a column of their own."
    )


@commands.command()
def votes(
    sources: run.Sources,
    pairs: Annotated[list[Path], typer.Option(metavar="SHEET", help="A labelled sheet. Repeatable.")],
    as_json: Json = False,
) -> None:
    """Check teachers' labelled sheets, and report how far they agree."""
    from mathkin.training.matching.sources import read_sources
    from mathkin.training.matching.votes import read_votes

    tally = read_votes(pairs, read_sources(sources)).tally
    return show_json(tally) if as_json else _show_tally(tally)


@commands.command()
def matcher(
    sources: run.Sources,
    out: Out,
    pairs: run.Pairs = None,
    seeds: run.Seeds = None,
    test: run.Test = None,
    preset: run.Presets = run.Preset.DEFAULT,
    encoder: run.Encoder = None,
    layers: run.Layers = None,
    multi_task: Annotated[bool, typer.Option(help="Learn from analyses too.")] = True,
    gate: Annotated[bool, typer.Option(help="Have a gate weigh the three tasks.")] = True,
    balance: Annotated[float | None, typer.Option(help="The gate's pull towards equal weights.")] = None,
    prune: Annotated[bool, typer.Option(help="First remove pairs whose labels look wrong.")] = True,
    folds: run.Folds = None,
    epochs: run.Epochs = None,
    steps: Steps = None,
    batch_size: run.BatchSize = None,
    rate: run.Rate = None,
    max_tokens: run.MaxTokens = None,
    bf16: run.Bf16 = None,
    seed: run.Seed = 0,
    as_json: Json = False,
) -> None:
    """Train ExerciseBERT's pair model on teachers' votes or, without any, on shared concepts."""
    with needs_extra("train", "Training"):
        from mathkin.training.matching.run import GATE, PRUNED, Data, train_matcher
        from mathkin.training.matching.settings import PRESETS

    settings = PRESETS[preset].matching.but(
        multi_task=multi_task,
        gate=gate,
        balance=balance,
        prune=prune,
        folds=folds,
        epochs=epochs,
        steps=steps,
        batch_size=batch_size,
        rate=rate,
        max_tokens=max_tokens,
        bf16=bf16,
        seed=seed,
    )
    chosen = PRESETS[preset].but(encoder=encoder, layers=layers, seeds=seeds, matching=settings)
    if not (result := train_matcher(Data.read(sources, chosen, pairs or (), test or ()), out, chosen)):
        return None
    if as_json:
        return show_json(result)
    if result.tally:
        _show_tally(result.tally)
    show(f"Trained on {result.pairs} pairs for {result.steps} steps.")
    if result.pruned:
        show(f"Pruned {result.pruned} more, whose labels look wrong: see {out / PRUNED}")
    if result.weights:
        show(
            f"The tasks' last weights were {', '.join(f'{w:.2f}' for w in result.weights)}: see {out / GATE}"
        )
    show_precision(f"{result.test_seeds} test seeds", result.test)
    if result.test["pair score"].at_1 <= result.test["BM25"].at_1:
        show("On these seeds its first result is right no more often than BM25's: keep the shipped search.")
    return show(
        f"Search with --model {result.folder}, after mathkin reindex with the same. It does not solve."
    )


def _show_tally(tally: "Tally") -> None:
    show(f"By majority, {tally.similar} pairs are similar and {tally.dissimilar} are not.")
    if tally.tied or tally.unvoted:
        show(f"Left out: {tally.tied} tied, {tally.unvoted} without votes.")
    if tally.agreement is not None:
        kappa = "" if tally.kappa is None else f" (Fleiss's kappa {tally.kappa:.2f})"
        show(f"Two teachers agree on {tally.agreement:.1%} of pairs{kappa}.")
