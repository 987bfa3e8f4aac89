"""`mathkin train solver`."""

import typer

commands = typer.Typer()
