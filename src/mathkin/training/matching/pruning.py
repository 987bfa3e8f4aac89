"""Confident learning (section 3.4; Northcutt et al., 2021): find the pairs whose labels look wrong."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from cleanlab.filter import find_label_issues
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from mathkin.errors import InputError
from mathkin.training.loop import report
from mathkin.training.matching.fitting import PairModel, Start
from mathkin.training.matching.pairs import Pair, Splits
from mathkin.training.matching.scoring import concept_scores
from mathkin.training.matching.settings import Matching

_Rows = NDArray[np.intp]


class Suspect(NamedTuple):
    """A pair whose label looks wrong, and the out-of-fold probability that it is similar."""

    pair: Pair
    probability: float


@dataclass(frozen=True)
class OutOfFold:
    """What models that never saw a pair's seed make of each training pair.

    Attributes:
        pairs: The training pairs.
        folds: For each model, the pairs that it learnt from and those that it scored.
        logits: Each pair's score.
        overlaps: How far its concepts overlap.
    """

    pairs: list[Pair]
    folds: list[tuple[_Rows, _Rows]]
    logits: NDArray[np.float64]
    overlaps: list[float]

    @classmethod
    def of(cls, start: Start, splits: Splits, settings: Matching, folder: Path) -> Self:
        """Train a model on the first task for each fold, in a folder each.

        Raises:
            InputError: There are too few seeds or labels for so many folds.
        """
        pairs, steps = splits.train, settings.schedule.steps
        folds = _folds(pairs, settings.folds, settings.schedule.seed)
        # Each makes as many passes over its fewer pairs as the final model does over all.
        settings = settings.but(multi_task=False, steps=steps and math.ceil(steps * (1 - 1 / len(folds))))
        logits = np.empty(len(pairs))
        for number, (seen, held) in enumerate(folds, 1):
            report(f"Confident learning: fold {number} of {len(folds)}")
            part = replace(splits, train=[pairs[row] for row in seen], dev=[])
            model = PairModel(start, part, settings).fit(folder / f"fold-{number}")
            logits[held] = model.kept_scores([pairs[row] for row in held])
        return cls(pairs, folds, logits, concept_scores(splits.exercises, pairs))

    def suspects(self, *, scores: bool = True, concepts: bool = True) -> list[Suspect]:
        """Return the pairs that cleanlab would prune, most doubtful first.

        Their probabilities come from a logistic regression, out of fold too, on the evidence named.
        """
        evidence = np.array([self.logits, self.overlaps]).T[:, [scores, concepts]]
        labels = np.array([pair.similar for pair in self.pairs], int)
        both = cross_val_predict(
            LogisticRegression(), evidence, labels, cv=self.folds, method="predict_proba"
        )
        found = find_label_issues(labels, both, return_indices_ranked_by="self_confidence", n_jobs=1)
        return [Suspect(self.pairs[row], float(both[row, 1])) for row in found]


def without(splits: Splits, suspects: Sequence[Suspect]) -> Splits:
    """Return the splits with these pairs pruned from training."""
    pruned = {suspect.pair for suspect in suspects}
    return replace(splits, train=[pair for pair in splits.train if pair not in pruned])


def _folds(pairs: Sequence[Pair], count: int, seed: int) -> list[tuple[_Rows, _Rows]]:
    seeds = [pair.seed for pair in pairs]
    if len(set(seeds)) >= count:
        folds = list(GroupKFold(count, shuffle=True, random_state=seed).split(seeds, groups=seeds))
        if all(len({pairs[row].similar for row in seen}) == 2 for seen, _ in folds):
            return folds
    raise InputError(
        f"Too few seeds have similar and dissimilar pairs for confident learning in {count} folds. "
        "Label more, or pass --no-prune."
    )
