"""`mathkin evaluate matcher`, `exercisebert`, `pruning` and `tsne`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mathkin.cli import matcher_options as run
from mathkin.cli.options import Json, ModelFolder, Overwrite
from mathkin.cli.output import show, show_json
from mathkin.cli.solver_options import Out, Steps
from mathkin.cli.tables import show_precision, show_table
from mathkin.extras import needs_extra

if TYPE_CHECKING:
    from mathkin.training.matching.figures import Panel

commands = typer.Typer()


@commands.command()
def matcher(
    files: Annotated[
        list[Path], typer.Argument(help="Exercises with concepts, or those that --pairs names.")
    ],
    pool: Annotated[Path | None, typer.Option(help="More exercises to search among.")] = None,
    pairs: run.Pairs = None,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Measure search against the concepts of files, or a model's pair score against teachers' votes."""
    from mathkin.evaluation import evaluate_search

    if pairs:
        from mathkin.training.matching.scoring import evaluate_votes

        found = evaluate_votes([*files, *filter(None, [pool])], pairs, model)
        if as_json:
            show_json(found)
        else:
            show_precision("Each seed's labelled candidates", found)
        return
    for file in files:
        report = evaluate_search(file, pool=pool, model=model)
        if as_json:
            show_json(report, file=str(file))
        else:
            rows = {"mathkin": report.mathkin, "BM25": report.bm25, "TF-IDF": report.tfidf}
            show_precision(f"{file}: {report.queries} queries among {report.pool} exercises", rows)


@commands.command()
def exercisebert(
    sources: run.Sources,
    out: Out,
    pairs: run.Pairs = None,
    seeds: run.Seeds = None,
    test: run.Test = None,
    preset: run.Presets = run.Preset.SMALL,
    encoder: run.Encoder = None,
    layers: run.Layers = None,
    pretraining_steps: Annotated[int | None, typer.Option(help="Updates in pre-training.")] = None,
    steps: Steps = None,
    folds: run.Folds = None,
    bf16: run.Bf16 = None,
    seed: run.Seed = 0,
    as_json: Json = False,
) -> None:
    """Make the ExerciseBERT paper's table 2: the baselines, then its steps one by one, at an equal budget."""
    with needs_extra("train", "This experiment"):
        from mathkin.training.matching.run import GATE, MAP, PRUNED, Data, compare_steps
        from mathkin.training.matching.settings import PRESETS

    chosen = PRESETS[preset].but(
        encoder=encoder,
        layers=layers,
        seeds=seeds,
        pretraining=PRESETS[preset].pretraining.but(steps=pretraining_steps, bf16=bf16, seed=seed),
        matching=PRESETS[preset].matching.but(steps=steps, folds=folds, bf16=bf16, seed=seed),
    )
    if not (table := compare_steps(Data.read(sources, chosen, pairs or (), test or ()), out, chosen)):
        return
    if as_json:
        show_json(table)
        return
    rows = [["", "P@1", "P@3", "P@5", "Gain in P@5", "P@1 in BM25's five"]]
    for column in table.columns:
        gain = str(column.gain or "")
        rows.append([column.name, *column.precision.cells(), gain, column.among_bm25.cells()[0]])
    show(f"{table.test_seeds} test seeds; precision in %, with 95% intervals\n")
    show_table(list(zip(*rows, strict=True)))
    show("\nA gain is over the column before, or for BERT_Edu over BERT.")
    if table.pruned:
        show(f"+CL pruned {table.pruned} pairs: see {out / PRUNED}")
    if table.weights:
        show(f"Its tasks' last weights were {', '.join(f'{w:.2f}' for w in table.weights)}: see {out / GATE}")
    _show_panels(table.panels, out / MAP)


@commands.command()
def pruning(
    sources: run.Sources,
    out: Out,
    flip: Annotated[float, typer.Option(help="The share of the training labels to flip.")] = 0.15,
    pairs: run.Pairs = None,
    seeds: run.Seeds = None,
    preset: run.Presets = run.Preset.SMALL,
    encoder: run.Encoder = None,
    layers: run.Layers = None,
    steps: Steps = None,
    folds: run.Folds = None,
    bf16: run.Bf16 = None,
    seed: run.Seed = 0,
    as_json: Json = False,
) -> None:
    """Flip some labels at random, and measure how well confident learning finds them."""
    with needs_extra("train", "This experiment"):
        from mathkin.training.matching.run import Data, measure_pruning
        from mathkin.training.matching.settings import PRESETS

    settings = PRESETS[preset].matching.but(steps=steps, folds=folds, bf16=bf16, seed=seed)
    chosen = PRESETS[preset].but(encoder=encoder, layers=layers, seeds=seeds, matching=settings)
    if not (detections := measure_pruning(Data.read(sources, chosen, pairs or ()), out, chosen, flip)):
        return
    if as_json:
        for detection in detections:
            show_json(detection)
        return
    show(f"{detections[0].recall.total} labels flipped; shares in %, with 95% intervals\n")
    header = ["Probabilities from", "Pruned", "Precision", "Recall", "Wrong among the rest"]
    rows = [(d.evidence, d.precision.total, d.precision, d.recall, d.still_wrong) for d in detections]
    show_table([header, *([str(cell) for cell in row] for row in rows)])


@commands.command()
def tsne(
    sources: run.Sources,
    out: Annotated[Path, typer.Option("--out", "-o", help="A .png, .svg or .pdf file to draw in.")],
    model: ModelFolder = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Decides which concepts are drawn.")] = 0,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Map a model's vectors for the exercises of close concepts and of distant ones."""
    with needs_extra("train", "Drawing a map"):
        from mathkin.model import load_model
        from mathkin.training.matching.figures import draw_concepts
        from mathkin.training.matching.sources import read_sources

    panels = draw_concepts(read_sources(sources), load_model(model), out, seed=seed, overwrite=overwrite)
    if not as_json:
        _show_panels(panels, out)
        return
    for panel in panels:
        show_json(panel)


def _show_panels(panels: "list[Panel]", file: Path) -> None:
    for letter, panel in zip("abcd", panels, strict=False):
        show(f"{file} ({letter}): {panel.separation:.0%} separated")
        for number, concept in enumerate(panel.concepts, 1):
            show(f"  C{number}: {concept}")
