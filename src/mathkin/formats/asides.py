"""Rows of a sheet that are about its other rows: totals at the foot, and units under the header."""

import re
from collections.abc import Sequence

_TOTAL = re.compile(
    r"(?:[合总總小共] *[计計]|(?:grand |sub)?totals?)[:： ]*(?:\d+ ?(?:道?[题題]|[道分]|questions|marks)?)?",
    re.IGNORECASE,
)
_UNITS_LABEL = re.compile(r"(?:units?|[单單]位)?[:：]?", re.IGNORECASE)
# A capital in brackets is the letter of an option.
_UNIT = re.compile(r"[-–—]*|[(\[（](?![A-J].$)[^\d()\[\]（）]{1,12}[)\]）]")


def is_total(cell: str) -> bool:
    """Tell whether a cell is only the label of a row of totals."""
    return bool(_TOTAL.fullmatch(cell))


def is_units_row(cells: Sequence[str]) -> bool:
    """Tell whether the row under a header holds nothing but dashes and units in brackets."""
    return bool(_UNITS_LABEL.fullmatch(cells[0])) and all(map(_UNIT.fullmatch, cells[1:]))
