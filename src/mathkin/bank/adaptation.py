"""Search fitted to one bank: a correction to the topic vectors, and a guess at the bank's own concepts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mathkin.bank.bags import Terms, checksum, known_terms
from mathkin.bank.features import Features
from mathkin.bank.layer import Layer, from_bytes, to_bytes
from mathkin.bank.vectors import Floats, directions, products, unit

SHARPNESS = 16
"""A topic vector's cosines with the concepts, times this, are the logits of its having each."""

EVEN = 0.5
"""The cosine of two topic vectors at which a pair is as likely similar as not."""

_BY_CONCEPTS = 0.9  # The concepts' share of an agreement. The rest is what labelled pairs teach too.
_LIKELY, _MOST_LIKELY = 0.1, 3


@dataclass(frozen=True, eq=False)
class Adaptation:
    """What `mathkin train adapt` stores in a bank. It works from stored features, so it applies at once.

    Attributes:
        layer: Its output is added to the model's topic vector.
        concepts: The concepts learnt, in the order of their checksums. None were, if only pairs were given.
        prototypes: The direction of each, [concepts, D].
    """

    layer: Layer
    concepts: NDArray[np.str_]
    prototypes: Floats

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Invert `to_bytes`."""
        arrays = from_bytes(data)
        return cls(Layer.among(arrays), arrays["concepts"], arrays["prototypes"])

    def to_bytes(self) -> bytes:
        """Write it for a store."""
        return to_bytes(self.layer.arrays() | {"concepts": self.concepts, "prototypes": self.prototypes})

    def agreement(self, features: Sequence[Features], centre: Floats) -> Floats:
        """Return how far the bank would file each exercise with the first, from 0 to 1."""
        topics = self._topics(features, centre)
        alike: Floats = 1 / (1 + np.exp(SHARPNESS * (EVEN - topics @ topics[0])))
        if not len(self.concepts):
            return alike
        chances = self._chances(features, topics)
        # Against the likeliest concept, so that a query which is hard to place still has close matches.
        shared = np.minimum(chances @ chances[0] / chances[0].max(), 1)
        alike += _BY_CONCEPTS * (shared - alike)
        return alike

    def likely_concepts(self, query: Features, centre: Floats) -> list[str]:
        """Return the few concepts among whose exercises a query's matches may be."""
        (chances,) = self._chances([query], self._topics([query], centre))
        best = np.argsort(-chances, kind="stable")[:_MOST_LIKELY]
        return [str(self.concepts[index]) for index in best if chances[index] >= _LIKELY]

    def _topics(self, features: Sequence[Features], centre: Floats) -> Floats:
        vectors = directions(np.array([each.vector for each in features]), centre)
        found = self.layer(vectors, [each.wording for each in features])
        if len(features[0].topic):
            found += [each.topic for each in features]
        return unit(found)

    def _chances(self, features: Sequence[Features], topics: Floats) -> Floats:
        """Return each exercise's chance of having each concept. Where it has tags, they are believed."""
        chances: Floats = np.exp(SHARPNESS * products(topics, self.prototypes))
        chances /= chances.sum(axis=1, keepdims=True)
        for row, each in zip(chances, features, strict=True):
            if len(tags := known_terms(each.concepts, self._checksums)[0]):
                row[:] = 0
                row[tags] = 1
        return chances

    @cached_property
    def _checksums(self) -> Terms:
        return np.array([checksum(concept) for concept in self.concepts], np.uint32)


class Remembered:
    """The adaptation that a process last read from a store, so that it is not read for every search."""

    def __init__(self) -> None:
        self._last: tuple[str, Adaptation] | None = None

    def get(self, id: str | None, read: Callable[[], bytes]) -> Adaptation | None:
        """Return the adaptation that a store knows by this id, or None for none."""
        if id is None:
            return None
        if (last := self._last) is None or last[0] != id:
            self._last = last = id, Adaptation.from_bytes(read())
        return last[1]
