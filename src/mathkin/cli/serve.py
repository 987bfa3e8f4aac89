"""`mathkin serve`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from mathkin.cli.options import SAMPLE, Json, ModelFolder
from mathkin.cli.output import show, show_json
from mathkin.errors import InputError

commands = typer.Typer()


@commands.command()
def serve(
    bank: Annotated[
        str | None,
        typer.Argument(
            envvar="MATHKIN_BANK",
            help="A file or URL; the first import creates the bank. By default, the sample.",
        ),
    ] = None,
    host: Annotated[str, typer.Option(help="The address. Any but loopback requires a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes any that is free.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="MATHKIN_TOKEN", help="Require this token. Off loopback, one is made if need be."
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page, when run from a terminal.")] = True,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Serve the teacher's page and the HTTP API."""
    import threading
    import webbrowser

    from mathkin.bank import Bank
    from mathkin.bank.address import MEMORY, is_url
    from mathkin.web import create_app
    from mathkin.web.server import listening, sample_copy, token_for

    address = None if bank in (SAMPLE, MEMORY) else bank
    is_shared = address is not None and is_url(address)
    required = token_for(host, token, is_shared=is_shared)
    # Or else only the first import would tell.
    if address and not is_shared and not Path(address).absolute().parent.is_dir():
        raise InputError(f"{address}: there is no folder {Path(address).parent} to keep the bank in")
    with (
        listening(host, port) as listener,
        sample_copy(model) if address is None else Bank(address, model) as opened,
        suppress(KeyboardInterrupt),
    ):
        if next(iter(opened), None):
            opened.search(k=1)  # A bank that needs reindexing says so now, while the terminal is watched.
        app = create_app(opened, model=model, token=required, is_temporary=address is None)
        kept = None if address is None else opened.path
        # A token that was given is not repeated where a log would keep it.
        told = required if token is None or sys.stdout.isatty() else None
        # A browser sends no fragment, so the token stays out of every log on the way.
        link = listener.url + (f"#token={quote(told, safe='')}" if told else "")
        if as_json:
            show_json({"url": listener.url, "token": told, "bank": kept})
        else:
            show(link)
        show(_about(kept, is_shared), err=True)
        show("Keep this window open while you use the page. Ctrl+C stops it.", err=True)
        if browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        listener.run(app)


def _about(bank: str | None, is_shared: bool) -> str:
    if bank is None:
        return (
            "This is the sample bank: whatever you add to it is LOST when the server stops.\n"
            "To keep your work, name a bank: mathkin serve my-bank.db"
        )
    if is_shared:
        return f"Your work is kept in {bank}"
    path = Path(bank).absolute()
    return f"Your work is kept in {path}" + ("." if path.exists() else ", a new bank.")
