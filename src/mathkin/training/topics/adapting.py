"""Fit search to one bank, from its concepts and labelled pairs, and keep the result only if it is better."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil
from os import PathLike
from typing import NamedTuple

import numpy as np

from mathkin.bank import Bank
from mathkin.bank.adaptation import SHARPNESS, Adaptation
from mathkin.bank.features import Entry, retagged
from mathkin.bank.ranker import Ranking
from mathkin.bank.searching import index_of, rank
from mathkin.bank.store import Index
from mathkin.bank.vectors import Floats, directions
from mathkin.errors import InputError
from mathkin.evaluation.ranking import DEPTHS, Gain, Hits, Precision
from mathkin.exercise import Exercise
from mathkin.training.loop import report
from mathkin.training.matching.pairs import ByConcept, Pair, by_seed
from mathkin.training.matching.votes import read_votes
from mathkin.training.schedule import Schedule
from mathkin.training.topics.task import Fitting, Stems, Taxonomy, fit_layer

MOST_EXERCISES = 50_000
"""How many of a larger bank's tagged exercises are learnt from, which bounds the time."""

_MOST_QUERIES, _FEWEST_QUERIES = 1000, 10
_HELD_OUT, _DEPTH = 0.2, DEPTHS[-1]
_BATCH, _EPOCHS, _FEWEST_STEPS = 256, 10, 100


@dataclass(frozen=True, slots=True)
class AdaptReport:
    """How search did on held-out exercises, whose concepts and pairs were hidden.

    Attributes:
        tagged: How many exercises with concepts there were to learn from.
        pairs: How many labelled pairs.
        queries: How many of those held out were searched for.
        before: Precision without any adaptation.
        after: Precision with one fitted to the other exercises.
        gain: The difference at 5.
        kept: Whether the gain is beyond its margin, so that one fitted to all of them is now in the bank.
    """

    tagged: int
    pairs: int
    queries: int
    before: Precision
    after: Precision
    gain: Gain
    kept: bool


def adapt(bank: Bank, votes: Sequence[str | PathLike[str]] = (), *, seed: int = 0) -> AdaptReport:
    """Fit search to a bank. The bank can be searched meanwhile, and is unchanged unless the result is kept.

    Args:
        bank: Its exercises' concepts are learnt.
        votes: Sheets of labelled pairs of its exercises, as `write_pairs` makes them.
        seed: Decides which exercises are held out.

    Raises:
        InputError: There is too little to learn from, or a sheet cannot be used.
        BankError: The bank cannot be written, or needs `reindex`.
    """
    if bank.model.config.rank_by_pairs:
        raise InputError(f"{bank.model.folder} ranks by its pair head, which mathkin train matcher trains.")
    rng = random.Random(seed)
    exercises = [exercise for exercise in bank if votes or exercise.concepts]
    lesson = _Lesson.of(bank, exercises, read_votes(votes, exercises).pairs if votes else [], rng)
    hidden, queries = lesson.hold_out(rng)
    report(f"Fitting, with {len(hidden)} of {len(lesson.entries)} exercises held out")
    practice = lesson.without(hidden)
    before, after = practice.hits(queries, [None, practice.fit(seed)])
    gain = Gain.of(after, before)
    if kept := gain.at_5 > gain.margin:
        report("Fitting again, on all of them")
        bank.adapt(lesson.fit(seed))
    tagged = sum(bool(exercise.concepts) for exercise in lesson.exercises)
    precisions = Precision.of(before), Precision.of(after)
    return AdaptReport(tagged, len(lesson.pairs), len(queries), *precisions, gain, kept)


class _Query(NamedTuple):
    """A held-out row, and the rows that are right for it. A seed is searched for among its pairs alone."""

    row: int
    right: set[int]
    among: Sequence[int] = ()


@dataclass(frozen=True)
class _Lesson:
    """The exercises that have concepts or are in a pair, what the bank derived from them, and the pairs."""

    exercises: list[Exercise]
    entries: list[Entry]
    pairs: list[Pair]
    centre: Floats

    @classmethod
    def of(cls, bank: Bank, exercises: list[Exercise], pairs: list[Pair], rng: random.Random) -> "_Lesson":
        paired = {row for pair in pairs for row in (pair.seed, pair.candidate)}
        tagged = [row for row, exercise in enumerate(exercises) if exercise.concepts]
        rows = sorted(paired.union(rng.sample(tagged, min(len(tagged), MOST_EXERCISES))))
        rng.shuffle(rows)  # A bank in concept order would decide ties.
        entries = bank.entries(exercises[row].id for row in rows)
        if len(entries) < len(rows):
            raise InputError(f"{bank.path}: exercises were removed while it was being read; try again")
        places = {row: place for place, row in enumerate(rows)}
        return cls(
            [exercises[row] for row in rows],
            list(entries.values()),
            [Pair(places[pair.seed], places[pair.candidate], pair.similar) for pair in pairs],
            bank.model.centre,
        )

    def hold_out(self, rng: random.Random) -> tuple[set[int], list[_Query]]:
        """Return a fifth of the rows, and the queries that they make.

        Copies and variants are held out together, or the answers would have been learnt.
        """
        families = list(dict.fromkeys(entry.features.family for entry in self.entries))
        chosen = set(rng.sample(families, ceil(_HELD_OUT * len(families))))
        hidden = [row for row, entry in enumerate(self.entries) if entry.features.family in chosen]
        queries = list(islice(self._queries(hidden), _MOST_QUERIES))
        if len(queries) < _FEWEST_QUERIES:
            raise InputError(
                f"There is too little to learn from. Adapting needs about {_FEWEST_QUERIES / _HELD_OUT:.0f} "
                f"exercises that each share a concept with {_DEPTH} others, or as many labelled seeds"
            )
        return set(hidden), queries

    def _queries(self, rows: list[int]) -> Iterator[_Query]:
        kin, voted = ByConcept([exercise.concepts for exercise in self.exercises]), by_seed(self.pairs)
        for row in rows:
            if pairs := voted.get(row):  # Teachers' votes outrank tags.
                similar = {pair.candidate for pair in pairs if pair.similar}
                yield _Query(row, similar, [pair.candidate for pair in pairs])
            elif len(others := kin.others(row)) >= _DEPTH:
                yield _Query(row, others)

    def without(self, hidden: set[int]) -> "_Lesson":
        """Return the lesson with no trace of these rows' concepts or pairs."""
        exercises, entries = list(self.exercises), list(self.entries)
        for row in hidden:
            exercises[row] = replace(exercises[row], concepts=[])
            entries[row] = retagged(exercises[row], entries[row].features)
        pairs = [pair for pair in self.pairs if hidden.isdisjoint((pair.seed, pair.candidate))]
        return _Lesson(exercises, entries, pairs, self.centre)

    def fit(self, seed: int) -> Adaptation:
        features = [entry.features for entry in self.entries]
        start = np.array([each.topic for each in features], np.float32)
        vectors = directions(np.array([each.vector for each in features]), self.centre)
        stems = Stems(vectors, [each.wording for each in features], start if start.size else None)
        steps = max(_FEWEST_STEPS, _EPOCHS * (len(features) + len(self.pairs)) // _BATCH)
        schedule = Schedule(steps=steps, batch_size=_BATCH, clip=None, evaluate_every=steps, seed=seed)
        fitting = Fitting(
            schedule=schedule,
            rate=0.01,
            sharpness=SHARPNESS,
            most_terms=20_000,
            least_stems=2,
            least_members=2,
        )
        # A seed and its similar exercises are also told apart from all other such groups.
        groups: list[list[str]] = [[] for _ in features]
        for pair in self.pairs:
            for row in (pair.seed, pair.candidate) if pair.similar else ():
                groups[row].append(str(pair.seed))
        taxonomies = [Taxonomy([exercise.concepts for exercise in self.exercises]), Taxonomy(groups)]
        layer, [(names, prototypes), _] = fit_layer(stems, taxonomies, self.pairs, fitting)
        return Adaptation(layer, np.array(names, np.str_), prototypes)

    def hits(self, queries: Sequence[_Query], adaptations: Sequence[Adaptation | None]) -> list[Hits]:
        """Put the queries to a copy of these rows in memory, under each adaptation in turn."""
        results = list[Hits]()
        with index_of(self.entries, self.centre) as index:
            for adaptation in adaptations:
                index.adapt(adaptation)
                results.append([self._hits(query, index) for query in queries])
        return results

    def _hits(self, query: _Query, index: Index) -> list[bool]:
        entry = self.entries[query.row]
        if query.among:
            candidates = [self.entries[row].features for row in query.among]
            ranking = Ranking(entry.features, candidates, self.centre, index.adaptation())
        else:
            ranking = rank(index, entry, self.centre, _DEPTH)
        right = {self.exercises[row].id for row in query.right}
        return [scored.features.id in right for scored in ranking.best(_DEPTH)]
