"""Print tables."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mathkin.cli.output import show

if TYPE_CHECKING:
    from mathkin.evaluation.ranking import Precision


def show_table(rows: Sequence[Sequence[str]]) -> None:
    """Print a header and rows in Markdown, with their columns lined up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for cells in (rows[0], ["-" * width for width in widths], *rows[1:]):
        show("| " + " | ".join(map(str.ljust, cells, widths)) + " |")


def show_precision(title: str, rows: Mapping[str, "Precision"]) -> None:
    """Print the precision of several rankers on the same queries."""
    show(f"{title}; precision in %, with 95% intervals")
    show_table([["", "P@1", "P@3", "P@5"], *([name, *found.cells()] for name, found in rows.items())])
