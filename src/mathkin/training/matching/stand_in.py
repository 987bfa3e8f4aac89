"""Labels for a bank that no teacher has judged: two exercises are similar if they share a concept.

Whatever decides a label must not also be an input. So the finest level of each concept decides, and is then
taken off: "Geometry->Triangles->Area" is seen as "Geometry->Triangles", and a flat concept not at all.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

from mathkin.errors import InputError
from mathkin.evaluation.search import relevant_rows
from mathkin.exercise import LEVELS, Exercise
from mathkin.training.matching.pairs import CANDIDATES, Labelled, Pair, Splits, draw_candidates, split_by_seed


def label_by_concepts(
    exercises: Sequence[Exercise], seeds: int, seed: int = 0, *, test: Sequence[Exercise] = ()
) -> Labelled:
    """Draw seeds and candidates among the exercises that have concepts, and label them by those.

    A seed has at least five others of its concepts. Exercises without concepts come last, in no pair.

    Args:
        exercises: The bank.
        seeds: How many to draw, if it has so many.
        seed: Decides the draws.
        test: Further seeds, which join the bank.

    Raises:
        InputError: No exercise can be a seed.
    """
    return _label(exercises, seeds, seed, test)[0]


def split_by_concepts(
    exercises: Sequence[Exercise], seeds: int, seed: int = 0, *, test: Sequence[Exercise] = ()
) -> Splits:
    """Do the same and split the pairs by seed. Any exercises of `test` are the test seeds."""
    labelled, test_seeds = _label(exercises, seeds, seed, test)
    return split_by_seed(labelled, seed, test_seeds)


def _label(
    exercises: Sequence[Exercise], seeds: int, seed: int, test: Sequence[Exercise]
) -> tuple[Labelled, set[int]]:
    rng = random.Random(seed)
    rows = [(exercise, False) for exercise in exercises if exercise.concepts]
    rows += [(exercise, True) for exercise in test if exercise.concepts]
    # Files are often in concept order, which would decide every tie in the right answer's favour.
    rng.shuffle(rows)
    tagged = [exercise for exercise, _ in rows]
    kin = relevant_rows(tagged, [True] * len(tagged))
    own, test_seeds = [row for row in kin if not rows[row][1]], [row for row in kin if rows[row][1]]
    if not own or (test and not test_seeds):
        raise InputError(
            f"No {'test exercise' if own else 'exercise'} shares a concept with five others, so concepts "
            "cannot label pairs. Have teachers label some: see mathkin train pairs."
        )
    # A flat concept is hidden from models, but is the only one that candidates can be drawn within.
    broad = [replace(one, concepts=[_broader(name) or name for name in one.concepts]) for one in tagged]
    drawn = draw_candidates(broad, own[: max(seeds, 0)] + test_seeds, CANDIDATES, rng)
    pairs = [
        Pair(row, other, any(other in group for group in kin[row])) for row in drawn for other in drawn[row]
    ]
    shown = [replace(one, concepts=list(filter(None, map(_broader, one.concepts)))) for one in tagged]
    untagged = [exercise for exercise in exercises if not exercise.concepts]
    return Labelled(shown + untagged, pairs), set(test_seeds)


def _broader(concept: str) -> str:
    return concept.rpartition(LEVELS)[0].strip()
