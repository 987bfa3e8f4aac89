"""`mathkin train recipe`."""

import typer

commands = typer.Typer()
