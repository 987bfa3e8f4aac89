"""The files named on the command line, and what is made from them in the work folder."""

import hashlib
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import mathkin
from mathkin import Exercise


@dataclass(frozen=True)
class Inputs:
    """What every case is given.

    Attributes:
        problem_files: Word problems with their answers.
        exercise_files: The exercises of banks.
        work: Where made files are kept between runs.
        quick: Whether sizes are toys, which only show that every case runs.
        postgresql: The URL of a database that the benchmark may fill.
    """

    problem_files: list[Path]
    exercise_files: list[Path]
    work: Path
    quick: bool = False
    postgresql: str | None = None

    def size(self, full: int, quick: int) -> int:
        """Choose a size by the kind of run."""
        return quick if self.quick else full

    def problems(self) -> list[Exercise]:
        """Read all the problems, in a shuffled order that is the same each time."""
        return _shuffled(self.problem_files)

    def exercises(self) -> list[Exercise]:
        """Read all the exercises, likewise."""
        return _shuffled(self.exercise_files)

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        """Return a file of the work folder, which `make` writes unless an earlier run has."""
        path = self._folder / name
        if not path.exists():
            unfinished = path.with_name(f"unfinished-{name}")
            unfinished.unlink(missing_ok=True)
            make(unfinished)
            unfinished.rename(path)
        return path

    @cached_property
    def _folder(self) -> Path:
        """One for each choice of files, so that what was made from others is never taken for theirs."""
        lists = (self.problem_files, self.exercise_files)
        sources = [[(file.name, file.stat().st_size) for file in files] for files in lists]
        folder = self.work / hashlib.sha256(repr(sources).encode()).hexdigest()[:8]
        folder.mkdir(parents=True, exist_ok=True)
        return folder


def _shuffled(files: list[Path]) -> list[Exercise]:
    exercises = [exercise for file in files for exercise in mathkin.read_exercises(file)]
    random.Random(0).shuffle(exercises)
    return exercises
