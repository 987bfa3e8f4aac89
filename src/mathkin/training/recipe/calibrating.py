"""Calibrate a model on the recipe's dev sets: the last stage, run again when the text code changes."""

import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from mathkin.errors import InputError
from mathkin.model import load_model
from mathkin.training.calibration import DevSet, Outcome, calibrate
from mathkin.training.recipe.sources import Sources

# The share of its answers that must be right. Some keys of the mixed set are wrong beyond those listed.
_PRECISION = {"problems/dev-math23k": 0.975, "own/dev-worksheets": 0.98}
_USUAL_PRECISION = 0.96
_NUMBER = re.compile(r"-?[0-9.]+(/[0-9]+)?%?")


@dataclass(frozen=True, slots=True)
class Calibrated:
    """The confidence from which a model answers, and how each dev set fares at it."""

    threshold: float
    outcomes: list[Outcome]


def recalibrate(
    data: str | PathLike[str], folder: str | PathLike[str], *, own_data: str | PathLike[str] | None = None
) -> Calibrated:
    """Replace the calibration of a model folder by one fitted on the dev sets of the recipe's data.

    Raises:
        InputError: A data folder is incomplete, or the model's cannot be written.
        ModelError: The folder holds no model that solves.
    """
    return write_calibration(Sources.find(data, own_data), Path(folder))


def write_calibration(sources: Sources, folder: Path) -> Calibrated:
    """Do the same for files already found."""
    model = load_model(folder)
    # The banks are mostly not word problems, and show what the network does out of its depth.
    numeric = {
        name: [exercise for exercise in bank if _NUMBER.fullmatch(exercise.answer)]
        for name, bank in sources.dev("exercises").items()
    }
    dev_sets = [
        DevSet(name, rows, None if name in numeric else _PRECISION.get(name, _USUAL_PRECISION))
        for name, rows in (sources.dev("problems") | numeric | sources.dev("own")).items()
        if rows
    ]
    calibration, outcomes = calibrate(model, dev_sets)
    try:
        calibration.save(folder)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}") from error
    return Calibrated(calibration.threshold, outcomes)
