"""`mathkin remove` and `reindex`."""

from typing import Annotated

import typer

from mathkin.cli.options import Json, ModelFolder
from mathkin.cli.output import show, show_json

_BankFile = Annotated[str, typer.Argument(help="The bank's file or URL.")]


def remove(
    bank: _BankFile,
    ids: Annotated[list[str], typer.Argument(help="The ids of the exercises.")],
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Remove exercises from a bank for good. If one id is unknown, none is removed."""
    from mathkin.bank import Bank

    with Bank(bank, model, create=False) as opened:
        count = opened.remove(ids)
    return show_json({"removed": count}) if as_json else show(f"{opened.path}: {count} removed")


def reindex(bank: _BankFile, model: ModelFolder = None, as_json: Json = False) -> None:
    """Rebuild a bank's vectors and index, as a new model or version calls for."""
    from mathkin.bank import Bank

    with Bank(bank, model, create=False) as opened:
        count = opened.reindex()
    return show_json({"indexed": count}) if as_json else show(f"{opened.path}: {count} exercises indexed")
