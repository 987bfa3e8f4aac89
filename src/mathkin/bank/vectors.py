"""Cosines between raw vectors."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def directions(raw: NDArray[np.float16], centre: Floats) -> Floats:
    """Centre raw vectors and scale them to length 1, so that their dot products are cosines."""
    return unit(raw - centre)


def unit(vectors: Floats) -> Floats:
    """Scale vectors to length 1, in place."""
    vectors /= np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return vectors
