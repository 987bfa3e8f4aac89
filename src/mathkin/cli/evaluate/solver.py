"""`mathkin evaluate solver`."""

from pathlib import Path
from typing import Annotated

import typer

from mathkin.cli.options import Json, ModelFolder
from mathkin.cli.output import show, show_json

commands = typer.Typer()


@commands.command()
def solver(
    files: Annotated[list[Path], typer.Argument(help="Problems with an answer.")],
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Measure solving against the keys of files."""
    from mathkin.evaluation import evaluate_solving

    for file in files:
        report = evaluate_solving(file, model=model)
        if as_json:
            show_json(report, file=str(file))
            continue
        right = "" if report.precision is None else f", of which {report.precision:.1%} right"
        show(f"{file}: {report.problems} problems")
        if report.without_key:
            show(f"  {report.without_key} have no key, so any answer to them counts as wrong")
        show(f"  best candidate right on {report.accuracy:.1%}; answered {report.coverage:.1%}{right}")
