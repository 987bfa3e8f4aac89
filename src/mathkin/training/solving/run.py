"""Train one solver, and leave it as a model folder that `solve` can use."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from mathkin.errors import InputError
from mathkin.model import files, load_model
from mathkin.solver.network.confidence import Calibration
from mathkin.training import run_folder
from mathkin.training.calibration import NEVER, Outcome, calibrate_cautiously
from mathkin.training.encoders import folder_of
from mathkin.training.export import export
from mathkin.training.loop import processes, report
from mathkin.training.solving import data
from mathkin.training.solving.fitting import fit, start_network
from mathkin.training.solving.settings import PRESETS, SolverSettings
from mathkin.training.solving.states import FrozenStates


@dataclass(frozen=True, slots=True)
class TrainedSolver:
    """How a run went.

    Attributes:
        folder: The model folder.
        rows: What became of the training rows.
        steps: Updates made.
        best_step: The step whose weights were kept.
        dev_problems: How many problems chose that step. With none, it is the last.
        dev: The network's answer and equation accuracy on them.
        threshold: The confidence from which the model answers; None if it could not be trusted to.
        calibration: What that threshold gives on the dev problems, and on mathkin's own worksheets.
    """

    folder: str
    rows: data.RowCount
    steps: int
    best_step: int
    dev_problems: int
    dev: dict[str, float]
    threshold: float | None
    calibration: list[Outcome]


def train_solver(
    train: data.Paths,
    out: str | PathLike[str],
    settings: SolverSettings = PRESETS["fine-tune"],
    *,
    dev: data.Paths = (),
    precision: float = 0.95,
    encoding: str | None = None,
    cache: str | PathLike[str] | None = None,
) -> TrainedSolver | None:
    """Train, export and calibrate a solver. Called again after a kill, it goes on from its last checkpoint.

    Args:
        train: Files of problems with equations or answers, as `read_problems` takes them.
        out: The run's folder, which becomes the model folder.
        settings: By default, fine-tuning of the shipped model.
        dev: Files that choose the checkpoint and the calibration; by default a part of `train`.
        precision: The share of the model's answers that must be right. It is unsure of the rest.
        encoding: That of text files, where the guess at it is wrong.
        cache: A folder in which a frozen encoder's states are kept between runs.

    Returns:
        The result, or None in each process but the main one.

    Raises:
        InputError: A file or a setting cannot be used, or `out` holds something other than this run.
        ModelError: The start cannot be loaded.
    """
    folder, schedule = Path(out), settings.schedule
    if not 0.5 <= precision < 1:
        raise InputError(f"Expected a precision from 0.5 to below 1, got {precision}.")
    run_folder.check_folder(folder, settings.flat(), partly=True)
    rows, dev_rows = (data.read_files(paths, encoding) for paths in (train, dev))
    if not dev:
        rows, dev_rows = ([rows[at] for at in part] for part in data.split_dev(rows, schedule.seed))
        report(f"holding out {len(dev_rows)} rows as dev problems")
    network = start_network(settings)
    cases, count = data.training_cases(rows, network, trained=settings.decoder is None)
    dev_cases = data.held_out_cases("dev", dev_rows, network)
    examples = data.examples_of([*cases, *dev_cases])
    frozen = FrozenStates(network, examples, schedule.bf16, cache) if settings.freeze_encoder else None
    run = fit(network, cases, dev_cases, settings, frozen, folder)
    data.write_unused(folder, [*cases, *dev_cases])
    if not processes().is_main_process:
        return None

    report("exporting")
    start = folder_of(settings.start)
    parent = load_model(start) if start and settings.decoder is None else None
    if not (parent or settings.freeze_encoder):
        network.set_heads(None)  # they were trained on states that the encoder no longer gives
    model = export(network, folder, [case.exercise.stem for case in cases if case.example], parent)
    report("calibrating")
    was = Calibration.load(parent.folder) if parent and (parent.folder / files.CALIBRATION).exists() else None
    calibration, outcomes = calibrate_cautiously(model, [row.exercise for row in dev_rows], precision, was)
    calibration.save(folder)
    threshold = None if calibration.threshold == NEVER else calibration.threshold
    return TrainedSolver(
        str(folder), count, run.step, run.best_step, len(dev_rows), run.best, threshold, outcomes
    )
