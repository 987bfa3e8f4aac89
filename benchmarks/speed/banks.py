"""Banks of any size: the real exercises, imported as a user would, and past them, perturbed copies."""

import random
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.speed.inputs import Inputs
from mathkin import Bank, Exercise
from mathkin.bank.features import Entry, stamp
from mathkin.bank.store import Incoming, open_store
from mathkin.bank.vectors import unit
from mathkin.model import load_model

GRADES = 100
"""Each exercise has a `grade` below this, and a `half` of 0 or 1, to filter by."""

_MOST_REAL = 100_000
_STRAY = 0.35  # This much of another exercise's vector leaves a copy a cosine of about 0.94 with its source.
_NUMBER = re.compile(r"(?<![A-Za-z^_{])[0-9]+")
_BATCH = 256


def bank_of(size: int, inputs: Inputs) -> Path:
    """Return a bank of so many exercises, whose ids are q0, q1 and so on, in the system's cache."""
    path = real = _real_bank(min(size, inputs.size(_MOST_REAL, 200)), inputs)
    with Bank(real) as bank:
        if len(bank) < size:
            path = inputs.made(f"bank-{size}.db", lambda new: fill(str(new), real, range(size)))
    with path.open("rb") as file:
        while file.read(2**20):
            pass
    return path


def _real_bank(most: int, inputs: Inputs) -> Path:
    """Return a bank of the files' own exercises, up to so many."""

    def tagged(number: int, exercise: Exercise) -> Exercise:
        return replace(exercise, id=f"q{number}", extra={"grade": number % GRADES, "half": number % 2})

    def make(path: Path) -> None:
        with Bank(path) as bank:
            bank.add(tagged(*each) for each in enumerate(inputs.exercises()[:most]))

    return inputs.made(f"real-{most}.db", make)


def fill(address: str, real: Path, numbers: range) -> None:
    """Store these of a real bank's exercises and their copies, in one add that skips only the encoder."""
    model = load_model()
    with Bank(real) as bank:
        exercises = list(bank)
        entries = bank.entries(exercise.id for exercise in exercises)
    rows = _rows([(exercise, entries[exercise.id]) for exercise in exercises], numbers)
    with closing(open_store(address)) as store, store.writing(stamp(model)) as transaction:
        transaction.put(iter(lambda: list(islice(rows, _BATCH)), []), model.centre, lambda *_: True)


def _rows(real: list[tuple[Exercise, Entry]], numbers: range) -> Iterator[tuple[Incoming, Entry]]:
    """Yield each real row once, and then copies with other numbers and with their vectors moved."""
    chance, centre = random.Random(numbers.start), load_model().centre
    renumbered = partial(_NUMBER.sub, lambda _: str(chance.randint(2, 99)))
    for number in numbers:
        exercise, entry = real[number % len(real)]
        exercise, ours = replace(exercise, id=f"q{number}"), entry.features._replace(id=f"q{number}")
        if number >= len(real):
            other = chance.choice(real)[1].features
            exercise = replace(exercise, stem=renumbered(exercise.stem))
            ours = ours._replace(
                identity=chance.randbytes(16),
                vector=(ours.vector + _STRAY * (other.vector - centre)).astype(ours.vector.dtype),
                topic=unit(ours.topic + np.float32(_STRAY) * other.topic).astype(ours.topic.dtype),
            )
        yield Incoming(number, exercise), replace(entry, features=ours)
