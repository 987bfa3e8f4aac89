"""`mathkin evaluate`."""

import typer

from mathkin.cli.evaluate import matcher, solver

app = typer.Typer(no_args_is_help=True, help="Measure solving or search, and run the papers' experiments.")
app.add_typer(solver.commands)
app.add_typer(matcher.commands)
