"""The recipe's input files, whose names say what each is for."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.formats import read_exercises
from mathkin.training.run_folder import digest

_TRAINING = ("train", "answers-only", "unlabelled")
_DEV = "dev"
_HELD_OUT = (_DEV, "test", "unanswerable")
_WRONG_KEYS = "wrong-keys.tsv"
_CLONE = Path(__file__).parents[4]

Files = dict[str, Path]
"""Files by folder and name, without suffixes: "problems/dev-math23k"."""


@dataclass(frozen=True)
class Sources:
    """What the recipe may train on, tune on, and never see.

    Attributes:
        training: Files of problems and of exercises to train on.
        held_out: Every dev and test file.
        unused: Files whose names give them neither part.
        own_data: The repository's data folder.
        wrong_keys: The ids of dev rows whose keys are wrong at source.
    """

    training: Files
    held_out: Files
    unused: list[str]
    own_data: Path
    wrong_keys: frozenset[str]

    @classmethod
    def find(cls, data: str | PathLike[str], own_data: str | PathLike[str] | None = None) -> Self:
        """List the files in `problems` and `exercises` under `data`, and in the repository's data folder.

        Raises:
            InputError: A folder is missing, or lacks its training or dev files.
        """
        if own_data is None:  # an installed copy has no clone around it, but may be run in one
            own_data = _CLONE / "data" if (_CLONE / "data" / _WRONG_KEYS).is_file() else "data"
        data, own_data = Path(data), Path(own_data)
        try:
            wrong_keys = (own_data / _WRONG_KEYS).read_text(encoding="utf-8-sig").splitlines()
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"Cannot read {own_data / _WRONG_KEYS}. Name the data folder of a clone with --own-data."
            ) from error
        public = _files("problems", data / "problems") | _files("exercises", data / "exercises")
        training, held_out = _named(public, _TRAINING), _named(public | _files("own", own_data), _HELD_OUT)
        for start in ("problems/train", "problems/dev", "exercises/train", "exercises/dev"):
            if not any(name.startswith(start) for name in public):
                raise InputError(f"{data} has no {start}*.jsonl or .jsonl.gz file; see docs/recipe.md.")
        unused = [name for name in public if name not in training | held_out]
        return cls(
            training, held_out, unused, own_data, frozenset(line.split("\t")[0] for line in wrong_keys) - {""}
        )

    def digests(self) -> dict[str, str]:
        """Name the content of each file, so that a run is not resumed on other data."""
        try:
            found = {
                name: digest([path.read_bytes()]) for name, path in (self.training | self.held_out).items()
            }
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}") from error
        return found | {_WRONG_KEYS: digest(sorted(self.wrong_keys))}

    def dev(self, folder: str) -> dict[str, list[Exercise]]:
        """Read the dev sets of "problems", "exercises" or "own", less the rows whose keys are wrong."""
        return {
            name: [exercise for exercise in read_exercises(path) if exercise.id not in self.wrong_keys]
            for name, path in self.held_out.items()
            if name.startswith(f"{folder}/{_DEV}")
        }


def _files(label: str, folder: Path) -> Files:
    found: Files = {}
    for path in sorted([*folder.glob("*.jsonl"), *folder.glob("*.jsonl.gz")]):
        name = f"{label}/{path.name.removesuffix('.gz').removesuffix('.jsonl')}"
        if found.setdefault(name, path) != path:
            raise InputError(f"{folder} has both {found[name].name} and {path.name}. Keep one.")
    return found


def _named(files: Files, starts: Iterable[str]) -> Files:
    return {name: path for name, path in files.items() if name.partition("/")[2].startswith(tuple(starts))}
