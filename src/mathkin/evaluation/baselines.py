"""BM25 and TF-IDF cosine, the usual lexical searches, for mathkin's to be compared with."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from mathkin.text.language import HAN

_TOKEN = re.compile(rf"(?P<han>[{HAN}]+)|\\?[a-z]+|\d+(?:\.\d+)?")
_BM25_K1, _BM25_B = 1.5, 0.75


def tokens(stem: str) -> list[str]:
    """Split a stem as written into Chinese bigrams, lower-cased words, numbers and LaTeX commands."""
    found = []
    for match in _TOKEN.finditer(stem.lower()):
        text = match[0]
        found += [text[i : i + 2] for i in range(max(1, len(text) - 1))] if match["han"] else [text]
    return found


class LexicalIndex:
    """A pool of stems, each of which can be searched for among the others."""

    def __init__(self, stems: Sequence[str]) -> None:
        self._size = len(stems)
        vocabulary: dict[str, int] = {}
        entries = [
            (row, vocabulary.setdefault(token, len(vocabulary)), count)
            for row, stem in enumerate(stems)
            for token, count in Counter(tokens(stem)).items()
        ]
        # A sparse matrix of stems by terms, one entry for each term of each stem.
        self._rows, self._terms, counts = np.array(entries, np.int64).reshape(-1, 3).T
        frequency = np.bincount(self._terms)[self._terms]

        length = np.bincount(self._rows, counts)[self._rows] / (max(counts.sum(), 1) / self._size)
        saturation = counts * (_BM25_K1 + 1) / (counts + _BM25_K1 * (1 - _BM25_B + _BM25_B * length))
        self._bm25 = saturation * np.log1p((self._size - frequency + 0.5) / (frequency + 0.5))

        weights = (1 + np.log(counts)) * (1 + np.log((1 + self._size) / (1 + frequency)))
        self._tfidf = weights / np.sqrt(np.bincount(self._rows, weights**2))[self._rows]

    def bm25(self, row: int, k: int) -> list[int]:
        """Return the `k` other rows of highest Okapi BM25 score."""
        return _best(self.bm25_scores(row), row, k)

    def tfidf(self, row: int, k: int) -> list[int]:
        """Return the `k` other rows of highest cosine."""
        return _best(self.cosines(row), row, k)

    def bm25_scores(self, row: int) -> NDArray[np.float64]:
        """Return every row's Okapi BM25 score for this row's distinct terms."""
        return self._scores(row, np.ones_like(self._bm25), self._bm25)

    def cosines(self, row: int) -> NDArray[np.float64]:
        """Return every row's TF-IDF cosine with this one, with logarithmic term counts."""
        return self._scores(row, self._tfidf, self._tfidf)

    def _scores(
        self, row: int, as_query: NDArray[np.float64], as_stem: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        own = self._rows == row
        query = np.zeros(self._terms.max(initial=0) + 1)
        query[self._terms[own]] = as_query[own]
        return np.bincount(self._rows, query[self._terms] * as_stem, self._size).astype(np.float64)


def concept_cosine(first: Collection[str], second: Collection[str]) -> float:
    """Return the cosine of two sets of concepts, which is 0 where either is empty."""
    one, other = set(first), set(second)
    return len(one & other) / math.sqrt(len(one) * len(other) or 1)


def _best(scores: NDArray[np.float64], row: int, k: int) -> list[int]:
    return [int(other) for other in np.argsort(-scores, kind="stable")[: k + 1] if other != row][:k]
