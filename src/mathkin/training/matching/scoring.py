"""Rank each seed's candidates by a score (appendices C and D), and the scores that need no training."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from mathkin.evaluation.baselines import LexicalIndex, concept_cosine
from mathkin.evaluation.ranking import Precision
from mathkin.exercise import Exercise
from mathkin.model import Model, ModelSource, load_model
from mathkin.training.matching.pairs import Pair, by_seed
from mathkin.training.matching.sources import Source, read_sources
from mathkin.training.matching.tasks import first_task
from mathkin.training.matching.votes import read_votes


def ranked(pairs: Sequence[Pair], scores: Iterable[float]) -> list[list[Pair]]:
    """Return the pairs of each seed, in the order of the seeds' rows, highest score first."""
    scored = list(zip(pairs, scores, strict=True))
    random.Random(0).shuffle(scored)  # a sheet that was sorted by its votes must not decide ties
    groups = defaultdict(list)
    for pair, _ in sorted(scored, key=lambda one: -one[1]):
        groups[pair.seed].append(pair)
    return [groups[seed] for seed in sorted(groups)]


def hits(pairs: Sequence[Pair], scores: Iterable[float]) -> list[list[bool]]:
    """Return the labels of each seed's candidates, highest score first."""
    return [[pair.similar for pair in group] for group in ranked(pairs, scores)]


def concept_scores(exercises: Sequence[Exercise], pairs: Iterable[Pair]) -> list[float]:
    """Return how far the concepts of each pair overlap."""
    return [
        concept_cosine(exercises[pair.seed].concepts, exercises[pair.candidate].concepts) for pair in pairs
    ]


def baseline_scores(exercises: Sequence[Exercise], pairs: Sequence[Pair]) -> dict[str, list[float]]:
    """Score pairs by BM25, by TF-IDF, and by TF-IDF plus the overlap of concepts, which stands for OVSM."""
    index = LexicalIndex([exercise.stem for exercise in exercises])
    bm25, tfidf = {}, {}
    for seed, group in by_seed(pairs).items():
        scores, cosines = index.bm25_scores(seed), index.cosines(seed)
        for pair in group:
            bm25[pair], tfidf[pair] = float(scores[pair.candidate]), float(cosines[pair.candidate])
    overlaps = concept_scores(exercises, pairs)
    return {
        "BM25": [bm25[pair] for pair in pairs],
        "TF-IDF": [tfidf[pair] for pair in pairs],
        "OVSM": [tfidf[pair] + overlap for pair, overlap in zip(pairs, overlaps, strict=True)],
    }


def compare(exercises: Sequence[Exercise], pairs: Sequence[Pair], model: Model) -> dict[str, Precision]:
    """Measure the baselines, and a model's pair score as it is served, on labelled pairs.

    Raises:
        ModelError: The model has no pair head.
    """
    served = model.pair_scores([(case.first, case.second) for case in first_task(exercises, pairs)])
    scores = baseline_scores(exercises, pairs) | {"pair score": served.tolist()}
    return {name: Precision.of(hits(pairs, each)) for name, each in scores.items()}


def evaluate_votes(
    sources: Sequence[Source], votes: Sequence[Source], model: ModelSource = None
) -> dict[str, Precision]:
    """Do the same on every pair of some labelled sheets, whose exercises are in `sources`."""
    exercises = read_sources(sources)
    return compare(exercises, read_votes(votes, exercises).pairs, load_model(model))
