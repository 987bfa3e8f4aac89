"""Measure how many of real exercises' formulas are typeset.

Usage: python benchmarks/sheets.py FILE...

The three formats are written from one reading, so a formula is typeset in all of them or in none.
"""

import random
import sys
from pathlib import Path

from mathkin import Exercise, read_exercises
from mathkin.teaching.printing.reading import formulas, text

SAMPLE = 1500


def count_formulas(exercises: list[Exercise]) -> tuple[int, int]:
    """Return how many formulas there are, less those that are only a number, and how many fail."""
    found: list[bool] = []

    def counted(latex: str) -> object:
        row = formulas.typeset(latex)
        if not latex.strip().replace(".", "").isdecimal():
            found.append(row is None)
        return row

    text.typeset = counted
    for exercise in exercises:
        for part in (exercise.stem, *exercise.options, exercise.answer, exercise.analysis):
            text.read_text(part, exercise.pictures)
    text.typeset = formulas.typeset
    return len(found), sum(found)


def main() -> None:
    """Print each file's share of formulas typeset."""
    chance = random.Random(0)
    for path in map(Path, sys.argv[1:]):
        exercises = list(read_exercises(path))
        sample = chance.sample(exercises, min(SAMPLE, len(exercises)))
        total, failed = count_formulas(sample)
        print(f"{path.name}: {total:,} formulas, {1 - failed / max(total, 1):.2%} typeset")


if __name__ == "__main__":
    main()
