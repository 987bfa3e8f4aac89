"""Sets of weighted terms, packed for storage and compared many at a time."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mathkin.bank.vectors import products

Terms = NDArray[np.uint32]
"""Terms, by their checksums."""

_ENTRY = np.dtype([("term", "<u4"), ("weight", "<f2")])


def checksum(term: str) -> int:
    """Return what stands for a term in a bag."""
    return zlib.crc32(term.encode())


def pack(terms: Mapping[str, float]) -> bytes:
    """Return a bag: a checksum and a weight for each term."""
    weights = {checksum(term): weight for term, weight in terms.items()}
    return np.array(list(weights.items()), _ENTRY).tobytes()


def common_terms(bags: Sequence[bytes], least: int, most: int) -> Terms:
    """Return, in order, the `most` commonest of the terms that are in at least `least` bags."""
    terms, counts = np.unique(np.frombuffer(b"".join(bags), _ENTRY)["term"], return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:most]
    return np.sort(terms[commonest[counts[commonest] >= least]])


def known_terms(bag: bytes, known: Terms) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Return the places of a bag's terms among the `known`, and their weights in a bag of length 1."""
    entries = np.frombuffer(bag if len(known) else b"", _ENTRY)
    places = np.searchsorted(known, entries["term"])
    found = known.take(places, mode="clip") == entries["term"]
    weights = entries["weight"].astype(np.float32)
    return places[found], weights[found] / np.sqrt(weights @ weights)


class Bags:
    """Several bags, as the rows of a sparse matrix. An empty bag has cosine 0 with any other."""

    def __init__(self, bags: Sequence[bytes]) -> None:
        entries = np.frombuffer(b"".join(bags), _ENTRY)
        self._size = len(bags)
        rows = np.repeat(np.arange(len(bags)), [len(bag) // _ENTRY.itemsize for bag in bags])
        weights = entries["weight"].astype(np.float32)
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        self._rows, self._terms, self._weights = rows, entries["term"], weights

    def cosines(self, rows: list[int]) -> NDArray[np.float32]:
        """Return the cosine of every bag with each of these, as [all, rows]. Its own entry is not defined."""
        asked = np.zeros(self._size, np.bool_)
        asked[rows] = True
        # One sort of whole numbers, each a term above its place, is several times faster than an argsort.
        keys = np.sort(self._terms.astype(np.uint64) << 32 | np.arange(len(self._terms), dtype=np.uint64))
        order, terms = keys.astype(np.uint32), keys >> 32
        owners, group = self._rows[order], np.cumsum(np.diff(terms, prepend=terms[:1]) != 0)
        # Most terms are in one bag only, where they add to no cosine.
        useful = (np.bincount(group) > 1) & (np.bincount(group, asked[owners]) > 0)
        kept = np.flatnonzero(useful[group])
        dense = np.zeros((self._size, np.count_nonzero(useful)), np.float32)
        dense[owners[kept], (np.cumsum(useful) - 1)[group[kept]]] = self._weights[order[kept]]
        return products(dense, dense[rows])
