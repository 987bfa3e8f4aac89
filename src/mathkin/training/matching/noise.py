"""How well confident learning finds labels that were flipped on purpose."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from mathkin.evaluation.accuracy import Share
from mathkin.training.matching.fitting import Start
from mathkin.training.matching.pairs import Splits
from mathkin.training.matching.pruning import OutOfFold
from mathkin.training.matching.settings import Matching

_EVIDENCE = {"pair score and concepts": (True, True), "pair score": (True, False), "concepts": (False, True)}


@dataclass(frozen=True, slots=True)
class Detection:
    """The pairs that would be pruned, against those that were flipped.

    Attributes:
        evidence: What the out-of-fold probabilities came from. Training uses the first.
        precision: The pruned pairs that had been flipped.
        recall: The flipped pairs that were pruned.
        still_wrong: The pairs left that have a flipped label.
    """

    evidence: str
    precision: Share
    recall: Share
    still_wrong: Share


def find_flips(
    start: Start, splits: Splits, settings: Matching, folder: Path, share: float
) -> list[Detection]:
    """Flip a share of the training labels at random, and prune as training does."""
    pairs = list(splits.train)
    rows = random.Random(settings.schedule.seed).sample(range(len(pairs)), round(share * len(pairs)))
    for row in rows:
        pairs[row] = pairs[row]._replace(similar=not pairs[row].similar)
    flipped = {pairs[row] for row in rows}
    judged = OutOfFold.of(start, replace(splits, train=pairs), settings, folder)

    def detection(evidence: str, scores: bool, concepts: bool) -> Detection:
        pruned = {suspect.pair for suspect in judged.suspects(scores=scores, concepts=concepts)}
        found = len(pruned & flipped)
        left = Share.of(len(flipped) - found, len(pairs) - len(pruned))
        return Detection(evidence, Share.of(found, len(pruned)), Share.of(found, len(flipped)), left)

    return [detection(evidence, *used) for evidence, used in _EVIDENCE.items()]
