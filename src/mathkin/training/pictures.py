"""Write a figure to a file."""

import io
from os import PathLike
from pathlib import Path

from matplotlib.figure import Figure

from mathkin.errors import InputError
from mathkin.formats.writing import write_file

_FORMATS = (".png", ".svg", ".pdf")


def save_figure(figure: Figure, path: str | PathLike[str], *, overwrite: bool = False) -> None:
    """Write a PNG, SVG or PDF file, whole or not at all.

    Raises:
        InputError: The name ends otherwise, or the file exists or cannot be written.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in _FORMATS:
        raise InputError(f"{path}: cannot draw in a {suffix or 'nameless'} file; use {', '.join(_FORMATS)}")
    drawn = io.BytesIO()
    figure.savefig(drawn, format=suffix[1:], dpi=110)
    write_file(path, drawn.getvalue(), overwrite=overwrite)
