"""`mathkin audit`."""

import typer

commands = typer.Typer()
