"""From banks and votes to a model folder that ranks by the pair score, or to the paper's experiments."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from mathkin.errors import InputError
from mathkin.evaluation.ranking import Precision
from mathkin.exercise import Exercise
from mathkin.formats.writing import Sheet, write_tables
from mathkin.model import Model
from mathkin.training.export import export
from mathkin.training.loop import processes, report
from mathkin.training.matching.experiment import Column, Experiment
from mathkin.training.matching.figures import Panel, draw_concepts, draw_gate
from mathkin.training.matching.fitting import PairModel, Start
from mathkin.training.matching.noise import Detection, find_flips
from mathkin.training.matching.pairs import Labelled, Splits, by_seed, split_by_seed
from mathkin.training.matching.pruning import OutOfFold, Suspect, without
from mathkin.training.matching.scoring import compare
from mathkin.training.matching.settings import Preset
from mathkin.training.matching.sources import Source, read_sources
from mathkin.training.matching.stand_in import split_by_concepts
from mathkin.training.matching.votes import Tally, pair_cells, pair_header, read_votes
from mathkin.training.run_folder import check_folder, claim_folder, digest, weights_digest

PRUNED, GATE, MAP = "pruned.csv", "gate.png", "concepts.png"


@dataclass(frozen=True)
class Data:
    """Labelled pairs, ready to train on.

    Attributes:
        bank: The exercises as they were read.
        splits: The pairs.
        tally: How teachers voted; None where concepts stand in for them.
    """

    bank: list[Exercise]
    splits: Splits
    tally: Tally | None

    @classmethod
    def read(
        cls,
        sources: Sequence[Source],
        preset: Preset,
        votes: Sequence[Path] = (),
        test: Sequence[Source] = (),
    ) -> Self:
        """Read a bank, and label pairs by teachers' votes or, without any, by concepts.

        Args:
            sources: Banks or files.
            preset: Says how many seeds concepts are to label, and decides the draws.
            votes: Labelled sheets.
            test: For labels from concepts, files of exercises that are to be the test seeds.

        Raises:
            InputError: A file cannot be read, or there are too few labels.
        """
        if votes and test:
            raise InputError("Voted pairs are split by their seeds, so they take no file of test seeds.")
        bank, seed = read_sources(sources), preset.matching.schedule.seed
        if votes:
            read = read_votes(votes, bank)
            data = cls(bank, split_by_seed(Labelled(bank, read.pairs), seed), read.tally)
        else:
            report("With no votes given, exercises that share a concept count as similar.")
            data = cls(bank, split_by_concepts(bank, preset.seeds, seed, test=read_sources(test)), None)
        splits = data.splits
        for name, pairs in {"train": splits.train, "dev": splits.dev, "test": splits.test}.items():
            similar = sum(pair.similar for pair in pairs)
            report(f"{name}: {len(by_seed(pairs))} seeds, {len(pairs)} pairs, {similar} similar")
        report(f"left out of training for holding a dev or test seed, or a variant: {splits.dropped} pairs")
        return data


@dataclass(frozen=True, slots=True)
class TrainedMatcher:
    """How a run went.

    Attributes:
        folder: The model folder.
        tally: How teachers voted, if they did.
        pairs: How many were trained on.
        pruned: How many more confident learning removed.
        steps: Updates made.
        weights: The gate's mean weights of the three tasks at the end; none without a gate or analyses.
        test_seeds: How many seeds `test` is measured on.
        test: The precision of the baselines and of the exported model.
    """

    folder: str
    tally: Tally | None
    pairs: int
    pruned: int
    steps: int
    weights: list[float]
    test_seeds: int
    test: dict[str, Precision]


@dataclass(frozen=True, slots=True)
class Table:
    """The paper's table 2. Of its last model: how many pairs were pruned, its gate's weights, its map."""

    test_seeds: int
    columns: list[Column]
    pruned: int
    weights: list[float]
    panels: list[Panel]


def train_matcher(data: Data, out: Path, preset: Preset) -> TrainedMatcher | None:
    """Prune, train and export a matcher. Called again after a kill, it goes on from its last checkpoint.

    Returns:
        The result, or None in each process but the main one.

    Raises:
        InputError: A setting cannot be used, or `out` holds something other than this run.
        ModelError: The encoder cannot be loaded.
    """
    settings, splits = preset.matching, data.splits
    start = _begin(data, out, preset, {"run": "matcher"})
    suspects = OutOfFold.of(start, splits, settings, out).suspects() if settings.prune else []
    report("Training the matcher")
    model = PairModel(start, without(splits, suspects), settings).fit(out / "matcher")
    if not processes().is_main_process:
        return None
    test = compare(splits.exercises, splits.test, _write(model, suspects, out))
    seeds = len(by_seed(splits.test))
    return TrainedMatcher(
        str(out), data.tally, len(model), len(suspects), model.run.step, _weights(model), seeds, test
    )


def compare_steps(data: Data, out: Path, preset: Preset) -> Table | None:
    """Make table 2, and leave its last model in `out`. It resumes, returns and raises as training does."""
    pretraining = {f"pretraining {name}": value for name, value in preset.pretraining.flat().items()}
    experiment = Experiment(
        _begin(data, out, preset, {"run": "table"} | pretraining), data.splits, preset, out
    )
    columns = list(experiment.columns())
    if not processes().is_main_process:
        return None
    model, panels = _write(experiment.final, experiment.suspects, out), []
    try:
        panels = draw_concepts(
            data.bank, model, out / MAP, seed=preset.matching.schedule.seed, overwrite=True
        )
    except InputError as error:  # a bank with votes need have no concepts
        report(str(error))
    seeds = len(by_seed(data.splits.test))
    return Table(seeds, columns, len(experiment.suspects), _weights(experiment.final), panels)


def measure_pruning(data: Data, out: Path, preset: Preset, share: float = 0.15) -> list[Detection] | None:
    """Flip a share of the labels and look for them. It resumes, returns and raises as training does."""
    if not 0 < share < 0.5:
        raise InputError(f"Expected a share of labels to flip between 0 and 0.5, got {share}.")
    start = _begin(data, out, preset, {"run": "pruning", "flipped": share})
    detections = find_flips(start, data.splits, preset.matching, out, share)
    return detections if processes().is_main_process else None


def _begin(data: Data, out: Path, preset: Preset, more: dict[str, object]) -> Start:
    """Load the encoder, and make `out` the folder of this run, each of whose stages has one inside it."""
    splits = data.splits
    named = more | preset.matching.flat() | {"encoder": preset.encoder, "layers": preset.layers}
    texts = [(one.stem, one.options, one.analysis, one.concepts) for one in splits.exercises]
    named["data"] = digest([*texts, splits.train, splits.dev])
    check_folder(out, named, partly=True)
    start = Start.of(preset)
    named["start_weights"] = weights_digest(start.network.encoder)
    check_folder(out, named)
    processes().wait_for_everyone()
    if processes().is_main_process:
        claim_folder(out, named)
    processes().wait_for_everyone()
    return start


def _write(model: PairModel, suspects: Sequence[Suspect], out: Path) -> Model:
    """Export a model, with the pairs that were pruned and the course of its gate."""
    exercises = model.splits.exercises
    # A resumed run finds the same pairs, and someone may have written in the list since.
    if suspects and not (out / PRUNED).exists():
        rows = [
            pair_cells(
                exercises[pair.seed], exercises[pair.candidate], [str(int(pair.similar)), f"{chance:.3f}"]
            )
            for pair, chance in suspects
        ]
        write_tables(out / PRUNED, [Sheet("pruned", [pair_header(["label", "chance of similar"]), *rows])])
    if _weights(model):
        draw_gate(model.run.metrics, out / GATE)
    report("Exporting")
    return export(model.network, out, [exercise.stem for exercise in exercises])


def _weights(model: PairModel) -> list[float]:
    last = next((line for line in reversed(model.run.metrics) if "weight_t1" in line), {})
    return [weight for name, weight in sorted(last.items()) if name.startswith("weight_")]
