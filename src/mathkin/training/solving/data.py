"""Read the files of a run, say what could not be used, and split what is left."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from mathkin.errors import InputError
from mathkin.evaluation.cases import Case, Example, count_faults, make_case
from mathkin.evaluation.problems import read_problems
from mathkin.formats.found import Found
from mathkin.serial import to_json
from mathkin.training.loop import processes, report
from mathkin.training.networks import JointNetwork
from mathkin.training.solving.answers import label_from_answers

Paths = Sequence[str | PathLike[str]]

UNUSED = "unused.jsonl"
_FEWEST_TO_SPLIT, _DEV_SHARE, _MOST_DEV = 100, 0.1, 1000


@dataclass(frozen=True, slots=True)
class RowCount:
    """What became of the training rows.

    Attributes:
        rows: How many there were.
        from_equations: Those labelled by their own equation.
        from_answers: Those for which an expression was found from the answer.
        unused: The others, by cause.
    """

    rows: int
    from_equations: int
    from_answers: int
    unused: dict[str, int]


def read_files(paths: Paths, encoding: str | None) -> list[Found]:
    """Return the problems of several files, one after another."""
    if isinstance(paths, str | PathLike):
        raise InputError(f"Expected a list of files, got {paths!r:.60}")
    return [row for path in paths for row in read_problems(path, encoding=encoding)]


def training_cases(
    rows: Sequence[Found], network: JointNetwork, trained: bool
) -> tuple[list[Case], RowCount]:
    """Read training rows, find what expressions can be found, and say how it went.

    Raises:
        InputError: No row can be trained on.
    """
    report(f"reading {len(rows)} training rows")
    read = [make_case(row, network.tokenizer, network.config, for_training=True) for row in rows]
    cases = label_from_answers(network, read, trained=trained)
    own, usable = (sum(case.is_labelled for case in each) for each in (read, cases))
    count = RowCount(len(rows), own, usable - own, count_faults(cases))
    report(f"{own} have a usable equation; an expression was found from the answer for {usable - own} more")
    report_faults("not trained on", cases)
    if not usable:
        raise InputError(
            "No row can be trained on. Each needs a question, and "
            "a column named equation (算式) or answer (答案)."
        )
    return cases, count


def held_out_cases(name: str, rows: Sequence[Found], network: JointNetwork) -> list[Case]:
    """Read dev or test rows, and say which will count as wrong whatever the network writes."""
    cases = [make_case(row, network.tokenizer, network.config) for row in rows]
    report_faults(f"{name}: counted as wrong", [case for case in cases if not case.example])
    report_faults(f"{name}: judged by answer alone", [case for case in cases if case.example])
    return cases


def report_faults(heading: str, cases: Sequence[Case]) -> None:
    """Show how many rows have each fault, and the first of them."""
    for fault, count in count_faults(cases).items():
        first = next(case.place for case in cases if case.fault == fault)
        report(f"{heading}: {count}, {fault} (first: {first})")


def write_unused(folder: Path, cases: Sequence[Case]) -> None:
    """List every row that has a fault in the run's folder."""
    rows = (
        {"place": case.place, "cause": case.fault, "stem": case.exercise.stem} for case in cases if case.fault
    )
    if processes().is_main_process:
        text = "".join(to_json(row) + "\n" for row in rows)
        (folder / UNUSED).write_text(text, encoding="utf-8", errors="backslashreplace")


def examples_of(cases: Sequence[Case], *, labelled: bool = False) -> list[Example]:
    """Return the examples of the cases that have one, or of those that can be trained on."""
    return [case.example for case in cases if case.example and (case.is_labelled or not labelled)]


def split_dev(rows: Sequence[Found], seed: int) -> tuple[list[int], list[int]]:
    """Return the numbers of the rows to train on and of a tenth held out, or of none from a small sheet.

    Problems that differ only in their numbers stay on one side, or the dev rows would flatter the model.
    """
    kinds: dict[str, list[int]] = {}
    for number, row in enumerate(rows):
        kinds.setdefault("".join(filter(str.isalpha, row.exercise.stem)), []).append(number)
    dev: list[int] = []
    if len(rows) >= _FEWEST_TO_SPLIT:
        for kind in random.Random(seed).sample(list(kinds.values()), len(kinds)):
            if len(dev) + len(kind) <= min(_MOST_DEV, len(rows) * _DEV_SHARE):
                dev += kind
    return sorted(set(range(len(rows))) - set(dev)), sorted(dev)


def split_folds(rows: Sequence[Found], folds: int, seed: int) -> list[list[int]]:
    """Return the numbers of each fold's rows: by a `fold` column that names that many, or else at random."""
    if not 2 <= folds <= len(rows):
        raise InputError(f"Expected from 2 to {len(rows)} folds, got {folds}.")
    named: dict[str, list[int]] = {}
    for number, row in enumerate(rows):
        named.setdefault(str(row.exercise.extra.get("fold", "")), []).append(number)
    if len(named) == folds and "" not in named:
        return [named[name] for name in sorted(named)]
    order = random.Random(seed).sample(range(len(rows)), len(rows))
    return [sorted(order[fold::folds]) for fold in range(folds)]
