"""Precision at 1, 3 and 5 of rankings, with how far chance could have moved it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Self

DEPTHS = (1, 3, 5)
_Z = 1.96

Hits = Sequence[Sequence[bool]]
"""For each query, whether each of its results is right, best first."""


@dataclass(frozen=True, slots=True)
class Precision:
    """The mean share, from 0 to 1, of right results among each query's first 1, 3 and 5.

    Attributes:
        margins: For each of the three, half the width of its 95% interval over queries.
    """

    at_1: float
    at_3: float
    at_5: float
    margins: tuple[float, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, hits: Hits) -> Self:
        """Add up the rankings of some queries."""
        by_depth = [shares(hits, depth) for depth in DEPTHS]
        at_1, at_3, at_5 = map(fmean, by_depth)
        return cls(at_1, at_3, at_5, tuple(margin(values, (0, 0, 1, 1)) for values in by_depth))

    def cells(self) -> list[str]:
        """Write the three in percent, each with its margin."""
        values = zip((self.at_1, self.at_3, self.at_5), self.margins, strict=True)
        return [f"{100 * value:.1f} ± {100 * spread:.1f}" for value, spread in values]


@dataclass(frozen=True, slots=True)
class Gain:
    """How much higher one ranker's precision at 5 is than another's on the same queries, with its margin."""

    at_5: float
    margin: float

    @classmethod
    def of(cls, after: Hits, before: Hits) -> Self:
        """Compare query by query, which leaves out how hard each is."""
        changes = [new - old for new, old in zip(shares(after, 5), shares(before, 5), strict=True)]
        return cls(fmean(changes), margin(changes, (-1, 1)))

    def __str__(self) -> str:
        return f"{100 * self.at_5:+.1f} ± {100 * self.margin:.1f}"


def shares(hits: Hits, depth: int) -> list[float]:
    """Return each query's precision at a depth, or among all its results if it has fewer."""
    return [fmean(row[:depth]) for row in hits]


def margin(values: Sequence[float], extremes: Sequence[float]) -> float:
    """Return half the width of a mean's 95% interval.

    As in Agresti and Coull's interval, a few extreme values are added, or a handful of equal ones would
    seem to leave no doubt.
    """
    padded = [*values, *extremes]
    return _Z * stdev(padded) / math.sqrt(len(padded))
