"""Cosines between raw vectors."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_SMALL = 10**8  # multiplications, a few milliseconds' worth


def products(rows: Floats, others: Floats) -> Floats:
    """Return the dot product of each row with each of the others.

    A matrix product would wake NumPy's threads, which then spin on the other cores between searches. That
    doubles a search's use of two cores and gains nothing, so only a large product is given to them.
    """
    if rows.size * len(others) > _SMALL:
        return rows @ others.T
    found: Floats = np.vecdot(rows[:, None], np.ascontiguousarray(others))
    return found


def directions(raw: NDArray[np.float16], centre: Floats) -> Floats:
    """Centre raw vectors and scale them to length 1, so that their dot products are cosines."""
    return unit(raw - centre)


def unit(vectors: Floats) -> Floats:
    """Scale vectors to length 1, in place."""
    vectors /= np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return vectors
