"""A linear layer over what a bank stores for a stem: its vector and its wording. It needs no encoder."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mathkin.bank.bags import Terms, known_terms
from mathkin.bank.vectors import Floats, products

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, slots=True, eq=False)
class Layer:
    """Maps a stem to D values.

    Attributes:
        terms: The checksums of the terms that it knows, in order.
        steps: Each term's row [terms, D], in steps of its scale.
        scales: Those scales.
        dense: The matrix for the stem's vector, [width, D].
    """

    terms: Terms
    steps: NDArray[np.int8]
    scales: Floats
    dense: Floats

    @classmethod
    def of(cls, terms: Terms, rows: Floats, dense: Floats) -> Self:
        """Round trained rows to 8 bits."""
        scales = np.maximum(np.abs(rows).max(axis=1) / 127, 1e-12)
        return cls(terms, np.rint(rows / scales[:, None]).astype(np.int8), scales, dense)

    @classmethod
    def among(cls, arrays: Arrays) -> Self:
        """Invert `arrays`."""
        return cls(*(arrays[field.name] for field in fields(cls)))

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return the layer by the names of its parts, for `to_bytes`."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __call__(self, directions: Floats, wordings: Sequence[bytes]) -> Floats:
        """Return a row for each stem, from its centred vector of length 1 and its bag of terms."""
        result = products(directions, self.dense.T)
        for row, bag in zip(result, wordings, strict=True):
            found, weights = known_terms(bag, self.terms)
            row += (weights * self.scales[found]) @ self.steps[found].astype(np.float32)
        return result


def to_bytes(arrays: Arrays) -> bytes:
    """Write arrays in NumPy's npz format."""
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


def from_bytes(data: bytes) -> Arrays:
    """Invert `to_bytes`.

    Raises:
        ValueError: The data is damaged.
    """
    try:
        return dict(np.load(io.BytesIO(data), allow_pickle=False))
    except (EOFError, zipfile.BadZipFile) as error:
        raise ValueError(error) from error
