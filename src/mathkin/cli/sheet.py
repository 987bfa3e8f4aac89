"""`mathkin sheet`."""

import typer

commands = typer.Typer()
