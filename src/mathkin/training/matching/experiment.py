"""The paper's table 2: the baselines, then ExerciseBERT built up one step at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mathkin.evaluation.ranking import Gain, Precision
from mathkin.training.loop import report
from mathkin.training.matching.fitting import PairModel, SiameseModel, Start
from mathkin.training.matching.pairs import CANDIDATES, Pair, Splits
from mathkin.training.matching.pruning import OutOfFold, Suspect, without
from mathkin.training.matching.scoring import baseline_scores, hits, ranked
from mathkin.training.matching.settings import Preset
from mathkin.training.matching.sources import corpus
from mathkin.training.pretraining.task import pretrain

# What each column is compared with: itself without its own step.
_BEFORE = {
    "SBERT": "BERT",
    "BERT_Edu": "BERT",
    "+Norm": "BERT_Edu",
    "+MTL": "+Norm",
    "+MoE": "+MTL",
    "+CL": "+MoE",
}


@dataclass(frozen=True, slots=True)
class Column:
    """One way of ranking the test seeds' candidates.

    Attributes:
        name: The paper's.
        precision: Among all of a seed's candidates.
        among_bm25: Among the five that BM25 puts first, as when a search's results are put in order.
        before: The column that it adds one step to, if any.
        gain: Over that column.
    """

    name: str
    precision: Precision
    among_bm25: Precision
    before: str | None
    gain: Gain | None


class Experiment:
    """Every model learns from the same pairs for the same number of steps, each in a folder of its own.

    Attributes:
        final: After `columns`, the last step's model: ExerciseBERT.
        suspects: After `columns`, the pairs that it was not trained on.
    """

    final: PairModel
    suspects: list[Suspect]

    def __init__(self, start: Start, splits: Splits, preset: Preset, folder: Path) -> None:
        self.start, self.splits, self.preset, self.folder = start, splits, preset, folder

    def columns(self) -> Iterator[Column]:
        """Yield each column as soon as it is measured."""
        test = self.splits.test
        baselines = baseline_scores(self.splits.exercises, test)
        closest = {pair for group in ranked(test, baselines["BM25"]) for pair in group[: CANDIDATES // 3]}
        found: dict[str, list[list[bool]]] = {}

        def column(name: str, scores: Sequence[float]) -> Column:
            found[name], before = hits(test, scores), _BEFORE.get(name)
            among: dict[Pair, float] = {p: s for p, s in zip(test, scores, strict=True) if p in closest}
            gain = Gain.of(found[name], found[before]) if before else None
            among_bm25 = Precision.of(hits(list(among), among.values()))
            return Column(name, Precision.of(found[name]), among_bm25, before, gain)

        yield column("Chance", [0.0] * len(test))
        for name, scores in baselines.items():
            yield column(name, scores)
        for name, model in self._models():
            report(f"Training {name}")
            self.final = model.fit(self.folder / name.strip("+").lower())
            yield column(name, model.kept_scores(test))

    def _models(self) -> Iterator[tuple[str, PairModel]]:
        splits, public, settings = self.splits, self.start, self.preset.matching
        schedule = settings.schedule
        # In steps, so that the pruned set gets as many as the whole.
        per_epoch = math.ceil(len(splits.train) / schedule.batch_size)
        steps = schedule.steps or schedule.epochs * per_epoch
        settings = settings.but(steps=steps, evaluate_every=schedule.evaluate_every or per_epoch)
        settings = settings.but(normalise=False, multi_task=False, gate=False)
        yield "BERT", PairModel(public, splits, settings)
        yield "SBERT", SiameseModel(public, splits, settings)
        yield "BERT_Edu", PairModel(self._pretrained(public, normalise=False), splits, settings)
        edu = self._pretrained(public, normalise=True)
        for name, step in {"+Norm": "normalise", "+MTL": "multi_task", "+MoE": "gate"}.items():
            settings = settings.but(**{step: True})
            yield name, PairModel(edu, splits, settings)
        self.suspects = OutOfFold.of(edu, splits, settings, self.folder).suspects()
        yield "+CL", PairModel(edu, without(splits, self.suspects), settings)

    def _pretrained(self, public: Start, normalise: bool) -> Start:
        """Pre-train on the form of text that will be fine-tuned on, without the dev and test seeds."""
        form = "normal" if normalise else "written"
        report(f"Pre-training on the {form} form")
        seen = [
            exercise for row, exercise in enumerate(self.splits.exercises) if row not in self.splits.unseen
        ]
        network, folder = public.copy(), self.folder / f"pretraining-{form}"
        pretrain(network, corpus(seen, normalise), folder, self.preset.pretraining, start=public.name)
        return Start(network, f"{public.name}, pre-trained on the {form} form")
