"""Order matches by a trained pair score, as ExerciseBERT does (appendices C and D)."""

from collections.abc import Sequence

from mathkin.bank.outline import outline
from mathkin.bank.ranker import CLOSE, Scored
from mathkin.exercise import Exercise
from mathkin.model import Model

JUDGED = 20
"""How many of the ranker's best are judged, at least. Each takes a run of the encoder."""


def by_pair_score(
    query: Exercise, found: Sequence[tuple[Exercise, Scored]], model: Model
) -> list[tuple[Exercise, Scored]]:
    """Give each match the pair head's probability as its score, and sort."""
    ours = outline(query)
    chances = model.pair_scores([(ours.text, outline(exercise).text) for exercise, _ in found])
    judged = []
    for (exercise, scored), chance in zip(found, chances.tolist(), strict=True):
        if scored.features.identity == ours.identity:
            chance = 1.0
        elif scored.score < CLOSE:  # A head has met only exercises, and may be sure of any other text.
            chance = min(chance, scored.score)
        judged.append((exercise, scored._replace(score=round(chance, 4))))
    return sorted(judged, key=lambda each: -each[1].score)
