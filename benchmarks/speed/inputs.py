"""The files named on the command line, and what is made from them in the work folder."""

import hashlib
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import mathkin
from mathkin import Exercise

WARM_UP = "妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？"
"""A problem that is in no file, to load the model with before the clock starts."""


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

    def problem_file(self, count: int) -> Path:
        """Return a file of so many problems, which repeat if there are too few."""
        return self._file(f"problems-{count}.jsonl", self.problems, count)

    def exercise_file(self, count: int) -> Path:
        """Return a file of so many exercises, likewise."""
        return self._file(f"exercises-{count}.jsonl", self.exercises, count)

    def problem_bank(self, count: int) -> Path:
        """Return a bank of so many problems."""

        def fill(path: Path) -> None:
            with mathkin.Bank(path) as bank:
                bank.add(mathkin.read_exercises(self.problem_file(count)))

        return self.made(f"problems-{count}.db", fill)

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        """Return a file of the work folder, which `make` writes unless an earlier run has."""
        path = self._folder / name
        if not path.exists():
            unfinished = path.with_name(f"unfinished-{name}")
            unfinished.unlink(missing_ok=True)
            make(unfinished)
            unfinished.rename(path)
        return path

    def _file(self, name: str, source: Callable[[], list[Exercise]], count: int) -> Path:
        def write(path: Path) -> None:
            numbered = enumerate(islice(cycle(source()), count))
            mathkin.write_exercises((replace(one, id=f"q{number}") for number, one in numbered), path)

        return self.made(name, write)

    @cached_property
    def _folder(self) -> Path:
        """One for each choice of files, so that what was made from others is never taken for theirs."""
        lists = (self.problem_files, self.exercise_files)
        sources = [[(file.name, file.stat().st_size) for file in files] for files in lists]
        folder = self.work / hashlib.sha256(repr(sources).encode()).hexdigest()[:8]
        folder.mkdir(parents=True, exist_ok=True)
        return folder


def stems_in(file: Path) -> list[str]:
    """Read the stems of a file."""
    return [exercise.stem for exercise in mathkin.read_exercises(file)]


@contextmanager
def scratch(name: str) -> Iterator[Path]:
    """Lend a path in an empty folder, for a case's output."""
    with TemporaryDirectory() as folder:
        yield Path(folder, name)


def _shuffled(files: list[Path]) -> list[Exercise]:
    exercises = [exercise for file in files for exercise in mathkin.read_exercises(file)]
    random.Random(0).shuffle(exercises)
    return exercises
