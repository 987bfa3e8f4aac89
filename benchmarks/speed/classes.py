"""Made-up students' answers to real questions."""

import csv
import random
import re
from pathlib import Path

import mathkin
from benchmarks.speed.inputs import Inputs
from mathkin import Exercise
from mathkin.text.language import language_of

QUESTIONS = 20

_RIGHT = 0.7
_PHRASES = {"zh": ["{}", "答：{}。", "是{}"], "en": ["{}", "It is {}.", "= {}"]}


def response_to(question: Exercise, chance: random.Random) -> str:
    """Return the key seven times in ten, or else one of 30 wrong answers, phrased in one of three ways."""
    answer, slip = question.answer, chance.randint(1, 30)
    if chance.random() >= _RIGHT:
        answer = re.sub("[0-9]+", lambda number: str(int(number[0]) + slip), answer, count=1)
    return chance.choice(_PHRASES[language_of(question.stem)]).format(answer)


def _write_class(path: Path, questions: list[Exercise], students: int) -> None:
    """Write a table with the questions' texts and keys, and a row for each student."""
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Name", *(f"Q{number + 1}" for number in range(len(questions)))])
        rows.writerow(["Problem", *(question.stem for question in questions)])
        rows.writerow(["Key", *(question.answer for question in questions)])
        for number in range(students):
            rows.writerow([f"Student {number}", *(response_to(question, chance) for question in questions)])


def class_file(inputs: Inputs, students: int) -> Path:
    """Return a class's answers to a paper of word problems."""

    def write(path: Path) -> None:
        _write_class(path, list(mathkin.read_exercises(inputs.problem_file(QUESTIONS))), students)

    return inputs.made(f"class-{students}.csv", write)
