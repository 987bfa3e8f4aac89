"""Measure `audit` on a file of exercises with 5% of its keys corrupted, and on the file as it is.

    python benchmarks/audit.py FILE [--rounds 20] [--wrong-keys data/wrong-keys.tsv] [--list]

Each round corrupts other keys, in equal shares of the kinds below. A flagged key counts as a hit if it was
corrupted, or is listed as wrong at source.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from unittest import mock

from mathkin import Bank, Exercise, Solution, grade, quantities, read_exercises, solve_many
from mathkin.teaching import audit
from mathkin.text.expression import write_number

SHARE = 0.05

Corruption = Callable[[Exercise, list[Exercise], random.Random], str | None]


def _value(exercise: Exercise) -> Fraction | None:
    found = quantities(exercise.answer)
    return found[0].value if len(found) == 1 and found[0].form == "number" else None


def mistyped_digit(exercise: Exercise, _: list[Exercise], chance: random.Random) -> str | None:
    """Put another digit in the place of one."""
    digits = list(re.finditer("[0-9]", exercise.answer))
    if not digits:
        return None
    at = chance.choice(digits).start()
    return exercise.answer[:at] + chance.choice("123456789") + exercise.answer[at + 1 :]


def swapped_digits(exercise: Exercise, _: list[Exercise], chance: random.Random) -> str | None:
    """Type two digits in the wrong order."""
    key, pairs = exercise.answer, list(re.finditer("(?=[0-9][1-9])", exercise.answer))
    if not pairs:
        return None
    at = chance.choice(pairs).start()
    return key[:at] + key[at + 1] + key[at] + key[at + 2 :]


def misplaced_point(exercise: Exercise, _: list[Exercise], chance: random.Random) -> str | None:
    """Make the key ten times too large or too small."""
    value = _value(exercise)
    return None if value is None else write_number(value * Fraction(10) ** chance.choice([-1, 1]))


def arithmetic_slip(exercise: Exercise, _: list[Exercise], chance: random.Random) -> str | None:
    """Miscount by 1 or 2, or lose a carry."""
    value, slip = _value(exercise), chance.choice([-10, -2, -1, 1, 2, 10])
    return write_number(value + slip) if value is not None and value + slip > 0 else None


def wrong_working(exercise: Exercise, _: list[Exercise], chance: random.Random) -> str | None:
    """Give what one operation makes of two of the problem's numbers, as when stopping a step early."""
    numbers = [found.value for found in quantities(exercise.stem) if found.value > 0]
    if len(numbers) < 2 or _value(exercise) is None:
        return None
    a, b = sorted(chance.sample(numbers, 2), reverse=True)
    written = write_number(chance.choice([a + b, a - b, a * b, a / b]))
    return None if "/" in written or written == "0" else written


def another_row(_: Exercise, others: list[Exercise], chance: random.Random) -> str | None:
    """Take another exercise's key, as when a column slips."""
    return chance.choice(others).answer


KINDS: list[Corruption] = [
    mistyped_digit,
    swapped_digits,
    misplaced_point,
    arithmetic_slip,
    wrong_working,
    another_row,
]


def corrupted(exercises: list[Exercise], seed: int) -> dict[str, tuple[str, Exercise]]:
    """Return the kind of corruption and the corrupted exercise, by id."""
    chance, spoilt = random.Random(seed), {}
    keyed = [exercise for exercise in exercises if exercise.answer]
    for exercise in chance.sample(keyed, round(SHARE * len(keyed))):
        for kind in chance.choices(KINDS, k=50):
            key = kind(exercise, keyed, chance)
            if key and grade(exercise, key).verdict != "correct":
                spoilt[exercise.id] = kind.__name__, replace(exercise, answer=key)
                break
    return spoilt


def main() -> None:
    """Print the false alarms on the file as it is, then recall and precision."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--wrong-keys", type=Path, help="Ids of keys that are wrong at source, a line each.")
    parser.add_argument("--list", action="store_true", help="Show what is flagged in the file as it is.")
    arguments = parser.parse_args()
    lines = arguments.wrong_keys.read_text(encoding="utf-8").splitlines() if arguments.wrong_keys else []
    wrong_at_source = {line.split("\t")[0] for line in lines}
    solutions: dict[tuple[str, ...], Solution] = {}

    def solved_once(problems: Iterable[Exercise], **_: object) -> list[Solution]:
        """Spare later rounds the solving, which never sees a key."""
        listed = [((each.stem, *each.options), each) for each in problems]
        new = {text: each for text, each in listed if text not in solutions}
        solutions.update(zip(new, solve_many(new.values()), strict=True))
        return [solutions[text] for text, _ in listed]

    with Bank(":memory:") as bank, mock.patch("mathkin.teaching.auditing.solve_each", solved_once):
        bank.add(read_exercises(arguments.file))
        exercises, findings = list(bank), audit(bank)
        print(f"As it is: {len(findings)} of {len(exercises)} flagged")
        for found in findings if arguments.list else ():
            print(f"{found.exercise.id}\t{found.suspicion:.2f}\t{found.reason}\t{found.exercise.stem}")
        planted, caught, scores = Counter[str](), Counter[str](), []
        for seed in range(arguments.rounds):
            spoilt = corrupted(exercises, seed)
            bank.add((exercise for _, exercise in spoilt.values()), replace=True)
            flagged = {found.exercise.id for found in audit(bank)}
            bank.add((exercise for exercise in exercises if exercise.id in spoilt), replace=True)
            planted.update(kind for kind, _ in spoilt.values())
            caught.update(kind for id, (kind, _) in spoilt.items() if id in flagged)
            hits = flagged & spoilt.keys()
            precisions = (len(right) / len(flagged) for right in (hits, hits | (flagged & wrong_at_source)))
            scores.append((len(hits) / len(spoilt), *precisions))
    names = ("found", "flagged that are corrupted", "flagged that are corrupted or wrong at source")
    for name, values in zip(names, zip(*scores, strict=True), strict=False):
        print(f"{name}: mean {sum(values) / len(values):.1%}, from {min(values):.0%} to {max(values):.0%}")
    for kind, count in planted.items():
        print(f"  {kind}: {caught[kind]} of {count} found")


if __name__ == "__main__":
    main()
