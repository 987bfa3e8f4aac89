"""The nearest vectors, from 8-bit codes in memory: their signs make a shortlist, which the codes order."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mathkin.bank.vectors import Floats

Numbers = NDArray[np.int64]
"""Exercises, by their row numbers in a bank."""

SHORTLIST = 1000
"""How many vectors are compared by more than their signs. Among no more than these, search is exact."""

_RANGE = 6  # Standard deviations of a direction's values that 8 bits span. Few lie beyond.
_BLOCK = 2**16  # Rows whose signs fit in the processor's cache.
_SAMPLED = 2**14


def encode(directions: Floats) -> NDArray[np.int8]:
    """Round vectors of length 1 to 8 bits a value."""
    scale = 127 * directions.shape[-1] ** 0.5 / _RANGE
    codes: NDArray[np.int8] = np.rint(directions * scale).clip(-127, 127).astype(np.int8)
    return codes


class Codes:
    """The codes of a bank's vectors, under increasing row numbers."""

    def __init__(self) -> None:
        self._size = 0
        self._numbers = np.empty(0, np.int64)
        self._codes = np.empty((0, 0), np.int8)
        self._signs = np.empty((0, 0), np.uint64)  # [words, rows], so that NumPy works along whole rows

    @property
    def last_number(self) -> int:
        """The highest row number held, or 0."""
        return int(self._numbers[self._size - 1]) if self._size else 0

    def extend(self, numbers: Sequence[int], codes: NDArray[np.int8], expected: int = 0) -> None:
        """Append codes whose numbers follow those held, with room for `expected` rows in all."""
        signs, start, end = _signs(codes), self._size, self._size + len(numbers)
        if end > len(self._numbers):
            # Room that is never written to takes no memory.
            room = 2 * max(end, expected)
            self._numbers = _grown(self._numbers[:start], (room,))
            self._codes = _grown(self._codes[:start], (room, codes.shape[1]))
            self._signs = _grown(self._signs[:, :start], (signs.shape[1], room))
        self._numbers[start:end], self._codes[start:end], self._signs[:, start:end] = numbers, codes, signs.T
        self._size = end

    def rows(self, numbers: Numbers) -> NDArray[np.intp]:
        """Return where these exercises are held."""
        return np.searchsorted(self._numbers[: self._size], numbers)

    def nearest(self, direction: Floats, count: int, rows: NDArray[np.intp] | None = None) -> list[int]:
        """Return the numbers of the `count` highest cosines, best first, among all rows or these."""
        size, wanted = self._size if rows is None else len(rows), max(SHORTLIST, 4 * count)
        if not size:
            return []
        if size > wanted:
            distances = self._distances(direction)
            rows = _least(distances, wanted) if rows is None else rows[_least(distances[rows], wanted)]
        elif rows is None:
            rows = np.arange(size)
        codes = self._codes[rows].astype(np.float32)
        cosines = np.vecdot(codes, direction) / np.sqrt(np.vecdot(codes, codes))
        numbers: list[int] = self._numbers[rows[np.argsort(-cosines, kind="stable")[:count]]].tolist()
        return numbers

    def _distances(self, direction: Floats) -> NDArray[np.uint16]:
        """Count the signs in which each vector differs from this one."""
        query = _signs(direction[None]).T
        distances = np.empty(self._size, np.uint16)
        for start in range(0, self._size, _BLOCK):
            block = slice(start, min(start + _BLOCK, self._size))
            np.bitwise_count(self._signs[:, block] ^ query).sum(0, np.uint16, distances[block])
        return distances


def _signs(vectors: NDArray[np.int8] | Floats) -> NDArray[np.uint64]:
    bits = np.packbits(vectors > 0, axis=1)
    return np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64)


def _least(distances: NDArray[np.uint16], count: int) -> NDArray[np.intp]:
    """Return, in order, the places of the `count` least distances. Ties go to the earlier."""
    # A sample gives a bound that only a few times `count` are within, which spares sorting the rest.
    step = max(1, len(distances) // _SAMPLED)
    sample = np.sort(distances[::step], kind="stable")
    within = np.flatnonzero(distances <= sample[min(2 * count // step + 8, len(sample) - 1)])
    if len(within) < count:
        within = np.arange(len(distances))
    return np.sort(within[np.argsort(distances[within], kind="stable")[:count]])


def _grown(held: NDArray[np.generic], shape: tuple[int, ...]) -> NDArray:  # type: ignore[type-arg]
    grown = np.empty(shape, held.dtype)
    grown[tuple(map(slice, held.shape))] = held
    return grown
