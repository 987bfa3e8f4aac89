"""The `mathkin` command. Each subcommand makes one call of the Python API and shows its result.

Commands import what they call inside their bodies, so that `--help` and `grade` start quickly.
"""

import io
import logging
import sys
from typing import Annotated

import typer

from mathkin.cli import audit, bank, evaluate, files, grade, normalize, search, serve, sheet, solve, train
from mathkin.cli.options import TakesText
from mathkin.errors import MathkinError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
app.command(cls=TakesText)(solve.solve)
app.command(cls=TakesText)(grade.grade)
app.command(cls=TakesText)(normalize.normalize)
app.command()(files.add)
app.command()(files.export)
app.command(cls=TakesText)(search.similar)
app.command(cls=TakesText)(search.search)
app.command()(search.duplicates)
app.command()(bank.remove)
app.command()(bank.reindex)
for module in (audit, sheet, serve):
    app.add_typer(module.commands)
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="evaluate")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"mathkin {version('mathkin')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Solve, grade and find similar school mathematics exercises, in Chinese and English, offline."""


def main() -> None:
    """Run the command line. An error of ours ends it with one line on stderr and status 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise refuse Chinese
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    try:
        app()
    except MathkinError as error:
        sys.exit(f"mathkin: {error}")
