"""Time practice, a parallel paper, variants and a worked example, in Python and through the command line.

    python benchmarks/teaching.py BANK

The questions are spread evenly over the bank, and each student gets one in three wrong.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from mathkin import Bank, Exercise, solve
from mathkin.teaching import class_practice, mark_class, parallel_paper, practice, variants, worked_example

QUESTIONS = 20


def write_class(path: Path, questions: list[Exercise], students: int) -> Path:
    """Write a class's answers to questions of the bank."""
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Name", *(question.id for question in questions)])
        for number in range(students):
            answers = (question.answer if chance.random() < 2 / 3 else "" for question in questions)
            rows.writerow([f"Student {number}", *answers])
    return path


def seconds(work: Callable[[], object]) -> str:
    """Return the processor time of one call, with that of any command that it runs."""
    start = sum(os.times()[:4])
    work()
    return f"{sum(os.times()[:4]) - start:.2f} s"


def main() -> None:
    """Print the time of each task, with the model loaded for Python and from a cold start for a command."""
    name = sys.argv[1]
    with Bank(name, create=False) as bank, tempfile.TemporaryDirectory() as folder:
        paper = list(islice(bank, 0, None, len(bank) // QUESTIONS))[:QUESTIONS]
        ids = [question.id for question in paper]
        small, large = (write_class(Path(folder, f"{size}.csv"), paper, size) for size in (40, 200))
        solve(paper[0]), bank.similar("How many?")
        tasks: dict[str, tuple[Callable[[], object], list[str]]] = {
            "practice, 3 mistakes": (lambda: practice(bank, paper[:3]), [*ids[:3], "--practice"]),
            "practice, 40 students": (
                lambda: class_practice(bank, mark_class(small, bank=bank)),
                ["--class", str(small)],
            ),
            "practice, 200 students": (
                lambda: class_practice(bank, mark_class(large, bank=bank)),
                ["--class", str(large)],
            ),
            "parallel paper, 1 candidate": (lambda: parallel_paper(bank, paper, k=1), [*ids, "--parallel"]),
            "parallel paper, 5 candidates": (lambda: parallel_paper(bank, paper), []),
            "variants": (lambda: [variants(question) for question in paper], [*ids, "--variants"]),
            "worked examples": (lambda: [worked_example(bank, question) for question in paper], []),
        }
        command = [
            sys.executable,
            "-m",
            "mathkin",
            "sheet",
            name,
            "--overwrite",
            "-o",
            f"{folder}/sheet.html",
        ]
        print(f"{len(bank)} exercises, {len(paper)} questions")
        for task, (call, arguments) in tasks.items():
            run = partial(subprocess.run, command + arguments, check=True, capture_output=True)
            print(f"{task}: Python {seconds(call)}" + (f", command {seconds(run)}" if arguments else ""))


if __name__ == "__main__":
    main()
