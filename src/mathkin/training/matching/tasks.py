"""What each of the three tasks reads of a labelled pair (section 3.3.1)."""

import random
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mathkin.exercise import Exercise
from mathkin.training.matching.pairs import ByConcept, Pair, by_seed
from mathkin.training.matching.sources import Texts, texts_of

_TRIES = 20


class Case(NamedTuple):
    """One input of a task, as its place in `PAIR_TASKS`, with the answer that it is to give."""

    task: int
    first: str
    second: str
    label: bool


Example = list[Case]
"""The cases of one labelled pair. The first is T1's."""


def three_tasks(
    exercises: Sequence[Exercise],
    pairs: Sequence[Pair],
    seed: int = 0,
    *,
    normalise: bool = True,
    unseen: Collection[int] = (),
) -> list[Example]:
    """Return the cases of each pair of exercises A and B.

    T1 compares their questions, and T2 their analyses. T3 asks whether an analysis is that of A's question:
    its own is, and B's is not. But where B is similar its analysis would fit too well, so that of another
    exercise of A's concepts is drawn. A task is left out where an analysis that it needs is missing.

    Args:
        exercises: What the pairs are rows of.
        pairs: With their labels.
        seed: Decides the draws.
        normalise: False for texts as written.
        unseen: Rows that must not be drawn.
    """
    rng, groups = random.Random(seed), by_seed(pairs)
    by_concept = ByConcept([exercise.concepts for exercise in exercises])
    analysed = {row for row, exercise in enumerate(exercises) if exercise.analysis} - set(unseen)

    @cache
    def texts(row: int) -> Texts:
        return texts_of(exercises[row], normalise)

    @lru_cache(maxsize=1)  # a seed's pairs come together
    def strangers(row: int) -> list[int]:
        """List the rows of this one's concepts, or failing those any, that are not known to be similar."""
        allowed = analysed - {row, *(pair.candidate for pair in groups[row] if pair.similar)}
        return sorted(by_concept.others(row) & allowed or allowed)

    def wrong_analysis(pair: Pair) -> str:
        rows = strangers(pair.seed) if pair.similar else [pair.candidate]
        drawn = (texts(row).analysis for row in rng.sample(rows, min(len(rows), _TRIES)))
        return next((text for text in drawn if text and text != texts(pair.seed).analysis), "")

    def cases(pair: Pair) -> Example:
        a, b = texts(pair.seed), texts(pair.candidate)
        found = [Case(0, a.question, b.question, pair.similar)]
        if a.analysis and b.analysis:
            found.append(Case(1, a.analysis, b.analysis, pair.similar))
        if a.analysis and (wrong := wrong_analysis(pair)):
            found += [Case(2, a.question, a.analysis, True), Case(2, a.question, wrong, False)]
        return found

    return list(map(cases, pairs))


def first_task(exercises: Sequence[Exercise], pairs: Sequence[Pair], normalise: bool = True) -> list[Case]:
    """Return T1's case of each pair."""
    rows = {row for pair in pairs for row in (pair.seed, pair.candidate)}
    questions = {row: texts_of(exercises[row], normalise).question for row in rows}
    return [Case(0, questions[pair.seed], questions[pair.candidate], pair.similar) for pair in pairs]
