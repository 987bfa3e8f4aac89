"""`mathkin train adapt`."""

import typer

commands = typer.Typer()
