"""Measure grading: verdicts on labelled pairs, and checks over banks.

python benchmarks/grade.py tests/cases/grade.jsonl --exercises BANK.jsonl.gz ...

Math-Verify is measured on the same pairs, in the same run, where it is installed.
"""

import argparse
import gzip
import importlib.util
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from mathkin.exercise import Exercise
from mathkin.grading import grade
from mathkin.grading.choices import LETTERS
from mathkin.grading.verdicts import Reason

Row = dict[str, Any]


def rows_of(path: Path) -> Iterator[Row]:
    """Yield the objects of a JSON Lines file, which may be gzipped."""
    with (
        gzip.open(path, "rt", encoding="utf-8")
        if path.suffix == ".gz"
        else path.open(encoding="utf-8") as lines
    ):
        yield from map(json.loads, lines)


def report_pairs(name: str, rows: list[Row], judge: Callable[[Row], bool]) -> None:
    """Print how often `judge` accepts exactly the correct responses."""
    accepted = [judge(row) for row in rows]
    wanted = [row["verdict"] == "correct" for row in rows]
    right = sum(a == w for a, w in zip(accepted, wanted, strict=True))
    false_accepts = sum(a and not w for a, w in zip(accepted, wanted, strict=True))
    print(f"{name}: {right}/{len(rows)} right, {false_accepts} wrong accepted")


def compare_with_peer(rows: list[Row]) -> None:
    """Report on mathkin, and on Math-Verify where it is installed."""
    report_pairs(
        "mathkin",
        rows,
        lambda row: grade(row["key"], row["response"], row.get("problem")).verdict == "correct",
    )
    if importlib.util.find_spec("math_verify"):
        from speed.math_verify_peer import accepts

        report_pairs("Math-Verify", rows, lambda row: accepts(row["key"], row["response"]))


def report_bank(path: Path, *, verbose: bool) -> None:
    """Print how many keys grade correct against themselves, and how many wrong options pass for right."""
    rows = [row for row in rows_of(path) if row["answer"].strip()]
    verbatim = set(Reason.VERBATIM.wording.values())
    correct = read = options = accepted = equal = 0
    for row in rows:
        exercise = Exercise(row["stem"], options=row["options"], answer=row["answer"])
        result = grade(exercise, exercise.answer)
        correct += result.verdict == "correct"
        read += result.verdict == "correct" and result.reason not in verbatim
        for right, wrong in wrong_options(exercise):
            options += 1
            with_options = grade(exercise, wrong).verdict == "correct"
            as_text = grade(replace(exercise, options=[], answer=right), wrong).verdict == "correct"
            accepted, equal = accepted + with_options, equal + as_text
            if verbose and (with_options or as_text):
                print(f"  {row['id']}: {wrong!r} passes for {right!r}{' among its options' * with_options}")
    print(
        f"{path.name}: {len(rows)} keys, {correct} correct against themselves, {read} of them read; "
        f"{options} wrong options, {accepted} accepted, {equal} equal to the right option's text alone"
    )


def wrong_options(exercise: Exercise) -> Iterator[tuple[str, str]]:
    """Yield the right option of a single-choice question with each option that differs from it."""
    by_letter = dict(zip(LETTERS, exercise.options, strict=False))
    right = exercise.answer if exercise.answer in exercise.options else by_letter.get(exercise.answer.strip())
    if right is not None:
        yield from ((right, option) for option in exercise.options if option != right)


def main() -> None:
    """Run the benchmark on the files given."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path, nargs="*", help="JSON Lines: key, response, verdict, problem")
    parser.add_argument(
        "--exercises", type=Path, nargs="+", default=[], help="JSON Lines: stem, options, answer"
    )
    parser.add_argument("--verbose", action="store_true", help="list each wrong option that passes")
    arguments = parser.parse_args()
    if arguments.pairs:
        compare_with_peer([row for path in arguments.pairs for row in rows_of(path)])
    for path in arguments.exercises:
        report_bank(path, verbose=arguments.verbose)


if __name__ == "__main__":
    main()
