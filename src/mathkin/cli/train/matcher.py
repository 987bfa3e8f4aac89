"""`mathkin train matcher`."""

import typer

commands = typer.Typer()
