"""Cosines between raw vectors, and an exact index of them in memory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Numbers = NDArray[np.int64]
"""Exercises, by their row numbers in a bank."""


def directions(raw: NDArray[np.float16], centre: Floats) -> Floats:
    """Centre raw vectors and scale them to length 1, so that their dot products are cosines."""
    return unit(raw - centre)


def unit(vectors: Floats) -> Floats:
    """Scale vectors to length 1, in place."""
    vectors /= np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return vectors


class VectorIndex:
    """Vectors under increasing row numbers, held in blocks so that appending copies little."""

    BLOCK_ROWS = 8192

    def __init__(self, centre: Floats) -> None:
        self._centre = centre
        self._numbers = np.empty(0, np.int64)
        self._blocks: list[Floats] = []

    @property
    def last_number(self) -> int:
        """The highest row number held, or 0."""
        return int(self._numbers[-1]) if len(self._numbers) else 0

    def extend(self, numbers: Sequence[int], raw: NDArray[np.float16]) -> None:
        """Append vectors whose numbers follow those already held."""
        block = directions(raw, self._centre)
        if self._blocks and len(self._blocks[-1]) < self.BLOCK_ROWS:
            block = np.concatenate([self._blocks.pop(), block])
        self._blocks.append(block)
        self._numbers = np.concatenate([self._numbers, numbers])

    def scan(self, raw: NDArray[np.float16]) -> "Scan":
        """Compare a vector with all those held."""
        query = directions(raw, self._centre)
        return Scan(self._numbers, np.concatenate([query[:0], *(block @ query for block in self._blocks)]))


class Scan(NamedTuple):
    """A query's cosine with every exercise."""

    numbers: Numbers
    cosines: Floats

    def nearest(self, count: int, among: Numbers | None = None) -> list[int]:
        """Return the numbers of the `count` highest cosines, best first, of all or of `among`."""
        numbers, cosines = self
        if among is not None:
            numbers, cosines = among, cosines[np.searchsorted(numbers, among)]
        best = np.argpartition(-cosines, count)[:count] if count < len(numbers) else np.arange(len(numbers))
        return [int(number) for number in numbers[best[np.argsort(-cosines[best], kind="stable")]]]
