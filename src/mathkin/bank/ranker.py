"""Score and order candidates. It knows nothing of where they are stored."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mathkin.bank.adaptation import Adaptation
from mathkin.bank.bags import Bags
from mathkin.bank.features import Features
from mathkin.bank.vectors import Floats, directions, products

CLOSE = 0.4
"""The score from which a match is close. A search whose best is below it has found nothing close."""

NEIGHBOURHOOD = 60
"""How many of a query's nearest vectors are compared with one another. More gain little on the dev sets."""

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_NEIGHBOURS = 7
_FILED_APART = 0.05  # What is left of a score's odds where an adaptation is sure that two are unlike.
_SAME_WORDS = (0.6, 0.9)  # From the first cosine in wording to the second, it has less and less say.
_VARIETY = 0.5  # How much of its likeness to an earlier result counts against a candidate.


@dataclass(frozen=True, slots=True)
class Weights:
    """How much each signal counts, from 0 to 1. `scripts/fit_ranker.py` fits them.

    Attributes:
        meaning: The vectors' share of two stems' likeness.
        topic: The topic vectors' share. Their wording has the rest.
        neighbours: For having the same nearest exercises in the bank.
        analysis: For worked solutions that read alike.
        concepts: For the same concepts.
    """

    meaning: float
    topic: float
    neighbours: float
    analysis: float
    concepts: float


WEIGHTS = Weights(**json.loads(WEIGHTS_FILE.read_bytes()))


class Scored(NamedTuple):
    """A candidate, with its score and the signals that its reasons speak of."""

    features: Features
    score: float
    meaning: float
    analysis: float
    filed_apart: bool


class _Cosines(NamedTuple):
    """Of every row with some rows. `topic` is None where the model has no topic layer."""

    meaning: Floats
    topic: Floats | None
    wording: Floats

    def blend(self, weights: Weights) -> Floats:
        likeness: Floats = (1 - weights.meaning - weights.topic) * self.wording
        likeness += weights.meaning * self.meaning
        if self.topic is None:
            likeness /= 1 - weights.topic
        else:
            likeness += weights.topic * self.topic
        return np.clip(likeness, 0, 1)


class Ranking:
    """The signals between a query and its candidates. Row 0 of every array is the query.

    Args:
        query: What is searched for.
        candidates: Nearest vector first, as a store returns them.
        centre: The model's mean vector.
        adaptation: What search was fitted to this bank with, if it was.
        translate: Whether the other language was asked for. Wording cannot match there, so meaning stands in.
    """

    def __init__(
        self,
        query: Features,
        candidates: Sequence[Features],
        centre: Floats,
        adaptation: Adaptation | None = None,
        *,
        translate: bool = False,
    ) -> None:
        self.candidates = candidates
        self._all = [query, *candidates]
        self._directions = directions(np.array([each.vector for each in self._all]), centre)
        self._bags = Bags([each.wording for each in self._all])
        self._topics = np.array([each.topic for each in self._all], np.float32)
        # A family speaks once, and not for its own members: copies of one exercise are no further evidence.
        _, firsts, families = np.unique(
            [each.family.hex() for each in self._all], return_index=True, return_inverse=True
        )
        neighbours = sorted(int(row) for row in firsts if row <= NEIGHBOURHOOD)
        self._strangers = families[:, None] != families[neighbours]
        self._cosines = meaning, _, wording = self._compare(neighbours)
        self._agreement = np.ones(len(self._all), np.float32)
        if adaptation:
            # The query in other numbers, or in nearly its own words, is a match however it is tagged.
            kin = np.maximum(families == families[0], np.interp(wording[:, 0], _SAME_WORDS, (0, 1)))
            self._agreement[:] = np.maximum(adaptation.agreement(self._all, centre), kin)
        if translate:
            # Squared, a cosine in meaning is about as low between strangers as one in wording.
            wording[:, 0], wording[0] = (np.maximum(each, 0) ** 2 for each in (meaning[:, 0], meaning[0]))
        self._analysis = _with_first([each.analysis for each in self._all])
        self._concepts = _with_first([each.concepts for each in self._all])

    def scores(self, weights: Weights = WEIGHTS) -> Floats:
        """Return the candidates' scores, from 0 to 1.

        The likeness of the stems is the base. Each further signal closes a part of what is left to 1, so an
        exercise without an analysis, concepts or neighbours is scored on the same scale as one with them.
        """
        likeness = self._cosines.blend(weights)
        doubt = 1 - likeness[:, 0]
        doubt *= 1 - weights.neighbours * _shared_neighbours(likeness * self._strangers)
        doubt *= 1 - weights.analysis * self._analysis
        doubt *= 1 - weights.concepts * self._concepts
        # An adaptation files any text somewhere, so it may lower a score but never make a far exercise close.
        belief = (1 - doubt) * (_FILED_APART + (1 - _FILED_APART) * self._agreement)
        return (belief / (belief + doubt))[1:]

    def best(self, k: int, *, min_score: float = 0, varied: bool = False) -> list[Scored]:
        """Return the best `k` candidates, best first."""
        query = self._all[0]
        scores = [1.0] + [round(float(score), 4) for score in self.scores()]
        for row, each in enumerate(self._all):
            if each.identity == query.identity:
                scores[row] = 1.0

        def order(row: int) -> tuple[float, bool, str]:
            # Many choice questions share one stem, so a true duplicate has to win that tie.
            return -scores[row], self._all[row].identity != query.identity, self._all[row].id

        rows = sorted((row for row in range(1, len(scores)) if scores[row] >= min_score), key=order)
        rows = sorted(self._spread(rows, scores, k), key=order) if varied else rows[:k]
        meaning, analysis, apart = self._cosines.meaning[:, 0], self._analysis, self._agreement < 0.25
        return [
            Scored(self._all[row], scores[row], float(meaning[row]), float(analysis[row]), bool(apart[row]))
            for row in rows
        ]

    def _spread(self, rows: list[int], scores: list[float], k: int) -> list[int]:
        """Choose by maximal marginal relevance: one row of a family at most, and none of the query's."""
        firsts = {self._all[row].family: row for row in reversed(rows)}
        left = [row for row in rows if firsts[self._all[row].family] == row]
        left = [row for row in left if self._all[row].family != self._all[0].family]
        if len(left) <= k:
            return left
        # The rows beyond these would hardly be chosen, and comparing is quadratic.
        left = left[: k + NEIGHBOURHOOD]
        likeness = self._compare(left).blend(WEIGHTS)[left]
        merit, repetition = np.array([scores[row] for row in left]), np.zeros(len(left))
        chosen = []
        for _ in range(k):
            best = int(np.argmax(merit - _VARIETY * repetition))
            chosen.append(left[best])
            merit[best], repetition = -np.inf, np.maximum(repetition, likeness[best])
        return chosen

    def _compare(self, rows: list[int]) -> _Cosines:
        topic = products(self._topics, self._topics[rows]) if self._topics.size else None
        return _Cosines(products(self._directions, self._directions[rows]), topic, self._bags.cosines(rows))


def _with_first(bags: list[bytes]) -> Floats:
    """Return each bag's cosine with the first, which for a query that is only a text is empty."""
    return Bags(bags).cosines([0])[:, 0] if bags[0] else np.zeros(len(bags), np.float32)


def _shared_neighbours(likeness: Floats) -> Floats:
    """Return how far each row's nearest exercises are also the query's, from 0 to 1.

    A shared neighbour counts for the weaker of its two links, so a query that is like nothing in the bank
    gains little from landing beside a tight cluster.
    """
    nearest = np.argsort(-likeness, axis=1, kind="stable")[:, :_NEIGHBOURS]
    links = np.zeros_like(likeness)
    np.put_along_axis(links, nearest, np.take_along_axis(likeness, nearest, axis=1), axis=1)
    shared: Floats = np.minimum(links, links[0]).sum(axis=1) / _NEIGHBOURS
    return shared
