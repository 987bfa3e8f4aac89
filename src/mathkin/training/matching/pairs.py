"""Seed exercises, their candidates, and the split of labelled pairs by seed (appendix A.1)."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mathkin.errors import InputError
from mathkin.evaluation.baselines import LexicalIndex
from mathkin.exercise import Exercise
from mathkin.text.language import language_of
from mathkin.training.leaks import HeldOut

CANDIDATES = 15
"""For each seed. The paper has 23,000 pairs from 1,500 seeds."""

_FEWEST_SEEDS = 10


class Pair(NamedTuple):
    """Two rows of a list of exercises, and whether the second is a similar exercise for the first."""

    seed: int
    candidate: int
    similar: bool


class Labelled(NamedTuple):
    """Exercises, and labelled pairs of their rows."""

    exercises: list[Exercise]
    pairs: list[Pair]


@dataclass(frozen=True)
class Splits:
    """Labelled pairs, divided by their seeds.

    Attributes:
        exercises: What the pairs are rows of.
        train: The pairs to learn from.
        dev: Those to choose a checkpoint by.
        test: Those to report on.
        unseen: The dev and test seeds with their copies and variants, none of whose texts may be trained on.
        dropped: How many training pairs went because they have such a row.
    """

    exercises: list[Exercise]
    train: list[Pair]
    dev: list[Pair]
    test: list[Pair]
    unseen: frozenset[int]
    dropped: int


class ByConcept:
    """Finds the rows that share a concept."""

    def __init__(self, concepts: Sequence[Collection[str]]) -> None:
        self._concepts = concepts
        self._rows = defaultdict(set)
        for row, own in enumerate(concepts):
            for concept in own:
                self._rows[concept].add(row)

    def others(self, row: int) -> set[int]:
        """Return the other rows that have any concept of this one."""
        return {other for concept in self._concepts[row] for other in self._rows[concept]} - {row}


def draw_candidates(
    exercises: Sequence[Exercise], seeds: Iterable[int], count: int, rng: random.Random
) -> dict[int, list[int]]:
    """Return `count` rows for each seed, in a random order, or all the others in a smaller bank.

    A third are drawn from the seed's concepts and a third from all the exercises in its language. The rest,
    and any that those lack, are the best by BM25. Copies of one text count once, and the seed's not at all.
    """
    texts = [(exercise.stem, *exercise.options) for exercise in exercises]
    lexical = LexicalIndex([exercise.stem for exercise in exercises])
    by_concept = ByConcept([exercise.concepts for exercise in exercises])
    by_language = ByConcept([[language_of(exercise.stem)] for exercise in exercises])
    third = count // 3

    def draw(seed: int) -> list[int]:
        taken = {texts[seed]: seed}

        def take(rows: Iterable[int], more: int) -> None:
            enough = len(taken) + more
            for row in rows:
                if len(taken) == enough:
                    return
                taken.setdefault(texts[row], row)

        best = (-lexical.bm25_scores(seed)).argsort(kind="stable")
        take(map(int, best), count - 2 * third)
        for others in (by_concept.others(seed), by_language.others(seed)):
            take(rng.sample(sorted(others), min(len(others), 2 * count)), third)
        take(map(int, best), count + 1 - len(taken))
        return rng.sample(list(taken.values())[1:], len(taken) - 1)

    return {seed: draw(seed) for seed in seeds}


def by_seed(pairs: Iterable[Pair]) -> dict[int, list[Pair]]:
    """Group pairs by their seeds, in the order of first appearance."""
    groups = defaultdict(list)
    for pair in pairs:
        groups[pair.seed].append(pair)
    return dict(groups)


def split_by_seed(labelled: Labelled, seed: int = 0, test_seeds: Collection[int] = ()) -> Splits:
    """Divide the seeds 80/10/10 at random, or where the test seeds are given, the others eight to one.

    Raises:
        InputError: There are too few seeds, or the pairs left to train on are all of one label.
    """
    exercises, groups = labelled.exercises, by_seed(labelled.pairs)
    test = [row for row in groups if row in test_seeds]
    rest = sorted(groups.keys() - test)
    if len(rest) < _FEWEST_SEEDS:
        raise InputError(f"Expected labelled pairs for at least {_FEWEST_SEEDS} seeds, got {len(rest)}.")
    random.Random(seed).shuffle(rest)
    if not test:
        tenth = round(len(rest) / 10)
        test, rest = rest[:tenth], rest[tenth:]
    ninth = round(len(rest) / 9)
    dev, rest = rest[:ninth], rest[ninth:]

    held_out = HeldOut({"dev": [exercises[row] for row in dev], "test": [exercises[row] for row in test]})
    unseen = frozenset(row for row, exercise in enumerate(exercises) if held_out.leaked_from(exercise))
    every, dev_pairs, test_pairs = ([p for row in rows for p in groups[row]] for rows in (rest, dev, test))
    train = [pair for pair in every if pair.seed not in unseen and pair.candidate not in unseen]
    similar = sum(pair.similar for pair in train)
    if not 0 < similar < len(train):
        raise InputError(
            f"Training needs similar and dissimilar pairs, and has {similar} and {len(train) - similar}. "
            f"{len(every) - len(train)} more hold a dev or test seed, or a variant of one."
        )
    return Splits(exercises, train, dev_pairs, test_pairs, unseen, len(every) - len(train))
