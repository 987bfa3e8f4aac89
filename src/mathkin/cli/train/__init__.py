"""`mathkin train`."""

import typer

from mathkin.cli.train import adapt, matcher, recipe, solver

app = typer.Typer(no_args_is_help=True, help="Train solvers and matchers, or fit search to a bank.")
for module in (solver, matcher, adapt, recipe):
    app.add_typer(module.commands)
