r"""Fit the ranker's weights on files labelled with concepts, and show what each signal adds.

    python scripts/fit_ranker.py dev-tal-zh.jsonl.gz dev-conceptmath-en.jsonl.gz --write

Give it development files only, and no file that the model was trained on: its vectors know those by heart,
which would give them too much weight. Such files can follow --check, which reports on them without fitting.
Run it again whenever the model or the normal form changes.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathkin.bank.features import derive, retagged
from mathkin.bank.ranker import WEIGHTS, WEIGHTS_FILE, Ranking, Weights
from mathkin.bank.searching import index_of, rank
from mathkin.evaluation.search import relevant_rows
from mathkin.exercise import Exercise
from mathkin.formats import read_exercises
from mathkin.model import Model, load_model

BANK_SIZE = 2000
DEPTH = 5
GRID = {
    ("meaning", "topic", "neighbours"): list(product((0.2, 0.25, 0.3), (0.3, 0.4, 0.5), (0.5, 0.75, 1.0))),
    ("analysis",): list(product((0.0, 0.25, 0.5))),
    # Concepts predict concepts, so more always scores better here. The cap keeps the stem in charge.
    ("concepts",): list(product((0.0, 0.3))),
}
MEANING_ALONE = Weights(meaning=1, topic=0, neighbours=0, analysis=0, concepts=0)
BANDS = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8, 1.01)


class Query(NamedTuple):
    """A query's signals, and which of its candidates share a concept with it."""

    ranking: Ranking
    hits: NDArray[np.bool_]


def sample(path: Path) -> list[Exercise]:
    """Return a file's labelled exercises, shuffled. A large file gives whole concepts, up to `BANK_SIZE`."""
    by_concept = defaultdict(list)
    for exercise in read_exercises(path):
        if exercise.concepts:
            by_concept[exercise.concepts[0]].append(exercise)
    shuffler, groups = random.Random(0), list(by_concept.values())
    shuffler.shuffle(groups)
    exercises = [exercise for group in groups for exercise in group][:BANK_SIZE]
    shuffler.shuffle(exercises)
    return exercises


def queries_of(exercises: list[Exercise], model: Model) -> list[Query]:
    """Index the exercises as a bank would, and collect the candidates of each that can be a query."""
    # A hit is decided by the finest level of a concept, so the ranker is shown only the levels above it.
    shown = [
        replace(
            exercise, id=str(row), concepts=[c.rpartition("->")[0] for c in exercise.concepts if "->" in c]
        )
        for row, exercise in enumerate(exercises)
    ]
    # Options and concepts would also bring candidates by their keywords, which a stem alone does not.
    stems = derive([Exercise(exercise.stem, id=exercise.id) for exercise in shown], model)
    entries, queries = [], []
    for exercise, stem in zip(shown, stems, strict=True):
        whole = retagged(exercise, stem.features).features
        features = stem.features._replace(analysis=whole.analysis, concepts=whole.concepts)
        entries.append(replace(stem, features=features))
    with index_of(entries, model.centre) as index:
        for row, kin in relevant_rows(exercises, [True] * len(exercises)).items():
            ranking = rank(index, entries[row], model.centre, DEPTH)
            hits = np.array([any(int(each.id) in rows for rows in kin) for each in ranking.candidates])
            queries.append(Query(ranking, hits))
    return queries


def results(queries: Sequence[Query], weights: Weights) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Return the scores of every query's first results, and which of them are hits."""
    scores, hits = [], []
    for query in queries:
        scored = query.ranking.scores(weights)
        best = np.argsort(-scored, kind="stable")[:DEPTH]
        scores.append(scored[best])
        hits.append(query.hits[best])
    return np.concatenate(scores), np.concatenate(hits)


def precisions(banks: Sequence[list[Query]], weights: Weights) -> list[float]:
    """Return each bank's precision at 5, in percent."""
    return [100 * results(queries, weights)[1].mean() for queries in banks]


def fit(banks: Sequence[list[Query]]) -> Weights:
    """Choose the weights for stems first, so that they are chosen on stems alone."""
    weights = MEANING_ALONE
    for names, choices in GRID.items():
        tried = [replace(weights, **dict(zip(names, values, strict=True))) for values in choices]
        weights = max(tried, key=lambda each: sum(precisions(banks, each)))
    return weights


def report(names: list[str], banks: Sequence[list[Query]], weights: Weights) -> None:
    """Print what each signal adds, and how often a score is a hit in each bank."""
    stems = replace(weights, analysis=0, concepts=0)
    steps = {
        "meaning alone": MEANING_ALONE,
        "+ wording": replace(MEANING_ALONE, meaning=weights.meaning / (1 - weights.topic)),
        "+ topic": replace(stems, neighbours=0),
        "+ neighbours": stems,
        "+ analysis": replace(weights, concepts=0),
        "+ concepts": weights,
    }
    print("P@5", *(f"{name} ({len(bank)})" for name, bank in zip(names, banks, strict=True)), sep=" | ")
    for step, each in steps.items():
        print(step, *(f"{precision:.1f}" for precision in precisions(banks, each)), sep=" | ")
    print("Hits among the first five results, by score")
    found = [results(queries, stems) for queries in banks]
    for low, high in pairwise(BANDS):
        bands = [hits[(low <= scores) & (scores < high)] for scores, hits in found]
        print(f"from {low}", *(f"{b.sum() / max(len(b), 1):.0%} of {len(b)}" for b in bands), sep=" | ")


def main() -> None:
    """Report on the package's weights, after fitting and writing new ones if asked."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--check", nargs="+", type=Path, default=[], help="more files to report on")
    parser.add_argument("--model", help="a model folder; by default the shipped one")
    parser.add_argument("--write", action="store_true", help=f"fit anew, and replace {WEIGHTS_FILE.name}")
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    files = arguments.files + arguments.check
    banks = [queries_of(sample(file), model) for file in files]
    weights = fit(banks[: len(arguments.files)]) if arguments.write else WEIGHTS
    print(weights)
    report([file.name.partition(".")[0] for file in files], banks, weights)
    if arguments.write:
        WEIGHTS_FILE.write_text(json.dumps(asdict(weights)) + "\n")


if __name__ == "__main__":
    main()
