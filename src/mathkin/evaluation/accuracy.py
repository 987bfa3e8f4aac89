"""The GSF paper's metrics: answer and equation accuracy, overall and by length, with their intervals."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

LENGTHS = ("1-3", "5", "7", "9", "11+", "unknown")
"""Groups of problems by the tokens of their labelled expression. One with no label is of unknown length."""

_Z = 1.96


@dataclass(frozen=True, slots=True)
class Share:
    """So many right of so many, with the ends of the 95% Wilson interval. Of none, it is from 0 to 1."""

    right: int
    total: int
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, right: int, total: int) -> Self:
        """Work out the share and its interval."""
        if not total:
            return cls(0, 0, 0.0, 0.0, 1.0)
        middle, spread = right + _Z**2 / 2, _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4)
        low, high = ((middle + side * spread) / (total + _Z**2) for side in (-1, 1))
        return cls(
            right, total, right / total, max(0.0, min(low, right / total)), min(1.0, max(high, right / total))
        )

    def __str__(self) -> str:
        return f"{100 * self.share:.1f} ({100 * self.low:.1f}-{100 * self.high:.1f})" if self.total else ""


class Mark(NamedTuple):
    """Whether one problem's answer and expression were right, and its labelled expression's length."""

    answer: bool
    equation: bool
    length: int | None


@dataclass(frozen=True, slots=True)
class Accuracy:
    """A solver's record on a set. Every row counts, so one that could not be tried is wrong.

    Attributes:
        answer: Problems whose value is the key.
        equation: Problems whose expression is the labelled one, token for token.
        answer_by_length: The same for each of `LENGTHS` that the set has.
        equation_by_length: Likewise.
    """

    answer: Share
    equation: Share
    answer_by_length: dict[str, Share]
    equation_by_length: dict[str, Share]

    @classmethod
    def of(cls, marks: Sequence[Mark]) -> Self:
        """Add up the marks of a set."""
        groups = {name: [mark for mark in marks if _group(mark.length) == name] for name in LENGTHS}
        return cls(
            _share(mark.answer for mark in marks),
            _share(mark.equation for mark in marks),
            {name: _share(mark.answer for mark in group) for name, group in groups.items() if group},
            {name: _share(mark.equation for mark in group) for name, group in groups.items() if group},
        )


def _group(length: int | None) -> str:
    return LENGTHS[-1] if length is None else LENGTHS[min(max(length - 3, 0) // 2, 4)]


def _share(flags: Iterable[bool]) -> Share:
    listed = list(flags)
    return Share.of(sum(listed), len(listed))
