"""`mathkin evaluate matcher`."""

from pathlib import Path
from typing import Annotated

import typer

from mathkin.cli.options import Json, ModelFolder
from mathkin.cli.output import show, show_json

commands = typer.Typer()


@commands.command()
def matcher(
    files: Annotated[list[Path], typer.Argument(help="Exercises with concepts.")],
    pool: Annotated[Path | None, typer.Option(help="More exercises to search among.")] = None,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Measure search against the concepts of files."""
    from mathkin.evaluation import evaluate_search

    for file in files:
        report = evaluate_search(file, pool=pool, model=model)
        if as_json:
            show_json(report, file=str(file))
            continue
        show(f"{file}: {report.queries} queries among {report.pool} exercises; P@1, P@3, P@5")
        for name, scores in {"mathkin": report.mathkin, "BM25": report.bm25, "TF-IDF": report.tfidf}.items():
            show(f"  {name:8}{scores.at_1:8.1%}{scores.at_3:8.1%}{scores.at_5:8.1%}")
