"""Results go to stdout, as text or JSON; progress and messages go to stderr."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from operator import length_hint
from typing import TypeVar

import typer

from mathkin.serial import to_json

_Item = TypeVar("_Item")
_LINES_AT_ONCE = 500
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str = "", *, err: bool = False) -> None:
    """Print a line. Users' text must not drive the terminal, so control characters are left out."""
    typer.echo(_CONTROL.sub("", text), err=err)


def show_json(result: object, **more: object) -> None:
    """Print a result as one line of JSON, with its fields named as in Python, after any `more`."""
    typer.echo(to_json(result, **more))


def show_json_lines(results: Iterable[object], **more: object) -> None:
    """Print many results as `show_json` does, without a write for each."""
    lines = (to_json(result, **more) for result in results)
    while some := list(islice(lines, _LINES_AT_ONCE)):
        typer.echo("\n".join(some))


def with_progress(items: Iterable[_Item], description: str, total: int | None = None) -> Iterator[_Item]:
    """Yield the items, counting them on stderr where that is a terminal."""
    total = total or length_hint(items) or None
    with progress_bar(description) as advance:
        for done, item in enumerate(items):
            advance(done, total)
            yield item


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int | None], None]]:
    """Give a function that shows how many of how many are done, on stderr where that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (description, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(description, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
