"""Run the recipe's stages in order. Each leaves a report, and one that has its report is not run again."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import torch

from mathkin.errors import InputError
from mathkin.evaluation.cases import Example
from mathkin.evaluation.search import relevant_rows
from mathkin.exercise import Exercise
from mathkin.formats.writing import write_file
from mathkin.model import files
from mathkin.model.config import DecoderConfig
from mathkin.training import run_folder
from mathkin.training.encoders import load_network
from mathkin.training.export import export
from mathkin.training.leaks import HeldOut
from mathkin.training.loop import Run, processes, report, train
from mathkin.training.matching.losses import start_pair_head
from mathkin.training.matching.sources import corpus
from mathkin.training.matching.stand_in import label_by_concepts
from mathkin.training.matching.tasks import three_tasks
from mathkin.training.networks import JointNetwork
from mathkin.training.pretraining.settings import Pretraining
from mathkin.training.pretraining.task import pretrain, save_encoder
from mathkin.training.recipe import filtering
from mathkin.training.recipe.augmentation import TEMPLATES, Problem, augment, read_case, source_of
from mathkin.training.recipe.calibrating import write_calibration
from mathkin.training.recipe.card import model_card
from mathkin.training.recipe.contrast import Groups, with_narrow_concepts
from mathkin.training.recipe.joint import Dev, JointTask, Similarity
from mathkin.training.recipe.presets import PRESETS, Recipe
from mathkin.training.recipe.sources import Sources
from mathkin.training.recipe.stages import Report, Stages
from mathkin.training.recipe.vocabulary import load_public, trim_vocabulary
from mathkin.training.schedule import Schedule
from mathkin.training.solving.answers import label_from_answers
from mathkin.training.topics.curriculum import train_topics
from mathkin.training.trimming import keep_layers

_CARD = "MODEL_CARD.md"
_LEAKS, _PROBLEMS, _UNLABELLED, _LABELLED = (
    f"{name}.jsonl" for name in ("leaks", "problems", "unlabelled", "labelled")
)
_TRIMMED, _PRETRAINED = "trimmed-encoder", "pretrained-encoder"
_CALCULATOR_NOTE = re.compile(r"<<[^<>]*>>")
_MASK_SHARE, _DROPOUT, _PROJECTION_WIDTH = 0.2, 0.1, 256


@dataclass(frozen=True, slots=True)
class RecipeRun:
    """A run's folder, and the report of each stage that is done, by name."""

    folder: str
    stages: dict[str, Report]


def train_recipe(
    data: str | PathLike[str],
    folder: str | PathLike[str],
    recipe: Recipe = PRESETS["full"],
    *,
    own_data: str | PathLike[str] | None = None,
    data_only: bool = False,
) -> RecipeRun:
    """Make a model folder like the shipped one from a public encoder, or resume doing so.

    Args:
        data: Holds the folders `problems` and `exercises`.
        folder: A new one, or that of the same run. It becomes the model's, with the work under `stages`.
        recipe: The settings.
        own_data: The repository's data folder, if it is not found.
        data_only: Whether to stop before the first stage that trains.

    Raises:
        InputError: The data is incomplete, or the folder holds something else.
        ModelError: The encoder cannot be loaded, or is not of the kind needed.
    """
    if processes().num_processes > 1:
        raise InputError("The recipe runs in one process, on one GPU. Start it without accelerate launch.")
    run = _Run(Path(data), Sources.find(data, own_data), Path(folder), recipe)
    run.prepare()
    if not data_only:
        run.train()
    return RecipeRun(str(folder), run.stages.reports)


class _Run:
    """What stages share is worked out when first needed, so a resumed run repeats only what it must."""

    def __init__(self, data: Path, sources: Sources, folder: Path, recipe: Recipe) -> None:
        self.data, self.sources, self.folder, self.recipe = data, sources, folder, recipe
        self.banks = _dev_banks(sources, recipe.dev_rows)
        settings = asdict(recipe) | sources.digests()
        run_folder.check_folder(folder, settings)
        if not (folder / run_folder.SETTINGS).exists():
            _ = self.public  # a mistyped name must not claim the folder
        self.stages = Stages(folder, settings)

    def prepare(self) -> None:
        self.stages.run("filter", self._filter, _LEAKS)
        self.stages.run("vocabulary", self._vocabulary, _TRIMMED)
        self.stages.run("augmentation", self._augmentation, _PROBLEMS, _UNLABELLED)

    def train(self) -> None:
        if self.recipe.rows is None and processes().device.type == "cpu":
            report(
                "No GPU was found, and on a CPU this takes weeks. A run can be stopped, moved and resumed."
            )
        self.stages.run("pretraining", self._pretraining, _PRETRAINED)
        self.stages.run("first-solver", lambda: _trained(self.first_solver))
        self.stages.run("labels", self._labels, _LABELLED)
        self.stages.run("joint", lambda: self.joint)
        self.stages.run("export", self._export, *(Path("..", name) for name in (*files.GRAPHS, files.CENTRE)))
        self.stages.run("topics", self._topics, Path("..", files.TOPICS))
        self.stages.run("calibration", self._calibration, Path("..", files.CALIBRATION))
        card = model_card(self.recipe, self.stages.reports)
        write_file(self.folder / _CARD, card.encode(), overwrite=True)

    def _filter(self) -> Report:
        leaks = filtering.find_leaks(self.unfiltered, self.held_out_rows, self.held_out)
        self.stages.write(_LEAKS, (leak._asdict() for leak in leaks))
        counts = filtering.count_leaks(self.unfiltered, leaks)
        for name, count in counts.items():
            report(f"{name}: removed {count['removed']} of {count['rows']} rows")
        for name in self.sources.unused:
            report(f"{name}: not used, since it is not named as a training, dev or test file")
        sizes = {name: len(rows) for name, rows in self.held_out_rows.items()}
        return {"files": counts, "held_out": sizes, "unused": self.sources.unused}

    def _vocabulary(self) -> Report:
        return trim_vocabulary(
            self.public, self.texts, self.recipe.vocabulary, self.stages / _TRIMMED
        )._asdict()

    def _augmentation(self) -> Report:
        rows = [row for row in self.kept("problems") if row.answer]
        network = self._network(_TRIMMED)
        problems, unlabelled, dropped = augment(
            rows, self.kept("exercises"), network, self.held_out, self.recipe.seed
        )
        if not any(problem.kind == "given" for problem in problems):
            raise InputError("No training problem has an equation that gives its answer.")
        self.stages.write(_PROBLEMS, (problem._asdict() for problem in problems))
        self.stages.write(
            _UNLABELLED,
            ({"stem": row.stem, "answer": row.answer, "source": source_of(row)} for row in unlabelled),
        )
        return {
            "problems": dict(Counter(problem.kind for problem in problems)),
            "unlabelled": len(unlabelled),
            "dropped": dict(sorted(dropped.items())),
            "sources": dict(Counter(map(source_of, self.kept("problems")))),
        }

    def _pretraining(self) -> Report:
        recipe = self.recipe
        settings = Pretraining(
            schedule=self._seeded(recipe.pretraining, 0),
            rate=recipe.pretraining_rate,
            mask_share=_MASK_SHARE,
            max_tokens=recipe.max_tokens,
        )
        network = load_network(self.stages / _TRIMMED)
        run = pretrain(network, self.texts, self.stages / "pretraining", settings, start=_TRIMMED)
        save_encoder(network, self.stages / _PRETRAINED)
        return _trained(run) | {"texts": len(self.texts)}

    @cached_property
    def first_solver(self) -> Run:
        """Bring `network` to the end of the first solver's run."""
        task = JointTask(self.network, self._problems(_PROBLEMS), None, self.dev, self.recipe)
        return train(task, self._seeded(self.recipe.first_solver, 1), self.stages / "first-solver", {})

    def _labels(self) -> Report:
        _ = self.first_solver
        rows = (
            Exercise(row["stem"], answer=row["answer"], extra={"source": row["source"]})
            for row in self.stages.read(_UNLABELLED)
        )
        cases = label_from_answers(self.network, [read_case(row, self.network) for row in rows])
        found = [Problem.of("from answer", case, self.network.config) for case in cases if case.is_labelled]
        self.stages.write(_LABELLED, (problem._asdict() for problem in found))
        return {"tried": len(cases), "found": len(found)}

    @cached_property
    def joint(self) -> Report:
        """Bring `network` to the end of the joint run."""
        _ = self.first_solver
        network, recipe = self.network, self.recipe
        problems = [*self._problems(_PROBLEMS), *self._problems(_LABELLED)]
        exercises = with_narrow_concepts(self.kept("exercises"))
        pairs = three_tasks(*label_by_concepts(exercises, recipe.pair_seeds, recipe.seed), recipe.seed)
        groups = Groups(exercises, problems, network.config.fixed_tokens)
        torch.manual_seed(recipe.seed)
        network.set_heads(_PROJECTION_WIDTH)
        start_pair_head(network.to(processes().device), pairs)
        task = JointTask(network, problems, Similarity(groups, pairs), self.dev, recipe)
        run = train(task, self._seeded(recipe.joint, 2), self.stages / "joint", {})
        return _trained(run) | {"problems": len(problems), "groups": groups.counts(), "pairs": len(pairs)}

    def _export(self) -> Report:
        _ = self.joint
        # The centre is that of a bank: exercises of all kinds, and a third as many word problems.
        stems = [exercise.stem for exercise in self.kept("exercises")]
        stems += [row.stem for row in filtering.sample(self.written, len(stems) // 3)]
        model = export(self.network, self.folder, stems)
        return {
            "fingerprint": model.fingerprint,
            "layers": self.network.encoder.config.num_hidden_layers,
            "width": model.config.width,
            "parameters": sum(parameter.numel() for parameter in self.network.parameters()),
        }

    def _topics(self) -> Report:
        return asdict(
            train_topics(self.data, self.folder, own_data=self.sources.own_data, most=self.recipe.rows)
        )

    def _calibration(self) -> Report:
        return asdict(write_calibration(self.sources, self.folder))

    @cached_property
    def public(self) -> JointNetwork:
        network = load_public(self.recipe.encoder)
        if self.recipe.layers:
            keep_layers(network, self.recipe.layers)
        return network

    @cached_property
    def unfiltered(self) -> filtering.Rows:
        return filtering.read_rows(self.sources.training, self.recipe.rows, self.recipe.seed)

    @cached_property
    def held_out_rows(self) -> filtering.Rows:
        return filtering.read_rows(self.sources.held_out)

    @cached_property
    def held_out(self) -> HeldOut:
        return filtering.index_held_out(self.held_out_rows)

    def kept(self, folder: str) -> list[Exercise]:
        """Return the rows of "problems" or "exercises" that passed the filter: all that is trained on."""
        rows = filtering.without(self.unfiltered, (filtering.Leak(**row) for row in self.stages.read(_LEAKS)))
        return [row for name in rows if name.startswith(f"{folder}/") for row in rows[name]]

    @cached_property
    def written(self) -> list[Exercise]:
        """The word problems that did not come from a template."""
        return [row for row in self.kept("problems") if source_of(row) != TEMPLATES]

    @cached_property
    def texts(self) -> list[str]:
        """Each question and worked solution once, in normal form."""
        problems = [replace(row, analysis=_CALCULATOR_NOTE.sub("", row.analysis)) for row in self.written]
        return list(dict.fromkeys(corpus(self.kept("exercises") + problems)))

    @cached_property
    def network(self) -> JointNetwork:
        return self._network(_PRETRAINED)

    @cached_property
    def dev(self) -> Dev:
        samples = {
            name: filtering.sample(rows, self.recipe.dev_rows)
            for name, rows in self.sources.dev("problems").items()
        }
        cases = {
            name: [read_case(row, self.network, for_training=False) for row in rows]
            for name, rows in samples.items()
        }
        return Dev(cases, self.banks)

    def _network(self, encoder: str) -> JointNetwork:
        network, limit = load_network(self.stages / encoder), self.recipe.max_tokens
        network.config = replace(network.config, max_text_tokens=limit, max_pair_tokens=limit)
        torch.manual_seed(self.recipe.seed)
        network.set_decoder(DecoderConfig(width=network.config.width))
        network.decoder.set_dropout(_DROPOUT)
        return network

    def _problems(self, name: str) -> Iterator[Problem]:
        return (Problem(**row | {"example": Example(*row["example"])}) for row in self.stages.read(name))

    def _seeded(self, schedule: Schedule, stage: int) -> Schedule:
        """Give each stage its own seed, or the joint run would begin on the first solver's batches."""
        return replace(schedule, seed=3 * self.recipe.seed + stage, bf16=self.recipe.bf16)


def _dev_banks(sources: Sources, most: int | None) -> dict[str, list[Exercise]]:
    """Read the dev banks. One that is cut short keeps whole concepts, or it would have no queries."""
    banks = {
        name: sorted(rows, key=lambda row: row.concepts)[:most]
        for name, rows in sources.dev("exercises").items()
    }
    for name, bank in banks.items():
        if not relevant_rows(bank, [True] * len(bank)):
            raise InputError(
                f"{name}: no exercise shares a concept with five others, so search cannot be scored."
            )
    return banks


def _trained(run: Run) -> Report:
    device = processes().device
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type.upper()
    return {"steps": run.step, "kept_step": run.best_step, "dev": run.best, "device": name}
