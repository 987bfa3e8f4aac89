"""Options that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

if TYPE_CHECKING:
    from mathkin.bank import Bank

SAMPLE = ":sample:"

BankName = Annotated[str, typer.Argument(help=f"The bank's file or URL, or {SAMPLE} for the bundled sample.")]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN=VALUE", help="Only this value in a column. Repeat it to allow several."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
ModelFolder = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A model folder to use instead of the shipped one."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]
Encoding = Annotated[str | None, typer.Option(help="The encoding of a text file, if it is guessed wrongly.")]

_OPTION = re.compile(r"--[a-z].*|--?|-k[0-9]*|-o", re.DOTALL)


class TakesText(TyperCommand):
    """A command whose texts may begin with a minus sign, as -3+5 and -cos x do."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:  # noqa: ANN401  # Typer's context is private
        """Hide the sign from the parser behind a space, which the text's readers ignore."""
        hidden = [f" {arg}" if arg.startswith("-") and not _OPTION.fullmatch(arg) else arg for arg in args]
        return super().parse_args(ctx, hidden)


def open_bank(bank: str, model: Path | None) -> "Bank":
    """Open a bank that exists, or the sample."""
    from mathkin.bank import Bank

    return Bank.sample(model) if bank == SAMPLE else Bank(bank, model, create=False)


def columns_of(where: list[str] | None) -> dict[str, list[str]]:
    """Gather the values of `--where` by their column."""
    columns: dict[str, list[str]] = {}
    for condition in where or ():
        column, equals, value = condition.partition("=")
        if not equals:
            raise typer.BadParameter(f"--where takes COLUMN=VALUE, as in grade=5; got {condition!r}")
        columns.setdefault(column, []).append(value)
    return columns
