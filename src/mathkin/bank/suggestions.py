"""Suggest concepts for the exercises of a bank that have none, from their neighbours'."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from mathkin.bank.bank import Bank
from mathkin.bank.ranker import CLOSE
from mathkin.exercise import Exercise

_VOTERS, _FEWEST_VOTERS, _SEARCHED = 7, 2, 20
_AGREED = 0.6


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Concepts for an exercise that has none.

    Attributes:
        exercise: The exercise.
        concepts: Those that most of its close, tagged neighbours have. Empty where they are few or disagree.
        neighbours: The ids of the neighbours that have one of these concepts.
    """

    exercise: Exercise
    concepts: list[str]
    neighbours: list[str]


def suggest_concepts(bank: Bank) -> Iterator[Suggestion]:
    """Yield a suggestion for each exercise without concepts. The bank is not changed."""
    for exercise in bank:
        if exercise.concepts:
            continue
        matches = bank.similar(exercise, _SEARCHED, min_score=CLOSE)
        voters = [match.exercise for match in matches if match.exercise.concepts][:_VOTERS]
        votes = Counter(concept for voter in voters for concept in dict.fromkeys(voter.concepts))
        needed = max(_FEWEST_VOTERS, _AGREED * len(voters))
        concepts = [concept for concept, count in votes.most_common() if count >= needed]
        yield Suggestion(exercise, concepts, [one.id for one in voters if set(one.concepts) & set(concepts)])
