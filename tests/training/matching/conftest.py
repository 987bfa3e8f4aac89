import random

import pytest

from mathkin import Exercise
from mathkin.formats import write_exercises

# Each concept has letters of its own, so that a toy encoder can tell them apart.
_LETTERS = {
    "sums->adding": "abcde",
    "sums->taking": "fghij",
    "shapes->round": "klmnp",
    "shapes->square": "qrstu",
}


@pytest.fixture(scope="session")
def exercises():
    rng = random.Random(0)

    def words(letters):
        return " ".join("".join(rng.choices(letters, k=4)) for _ in range(5))

    return [
        Exercise(words(letters), id=f"{letters}-{n}", analysis=words(letters), concepts=[concept])
        for concept, letters in _LETTERS.items()
        for n in range(20)
    ]


@pytest.fixture(scope="session")
def bank_file(exercises, tmp_path_factory):
    path = tmp_path_factory.mktemp("bank") / "bank.jsonl"
    write_exercises(exercises, path)
    return path


@pytest.fixture(scope="session")
def encoder(tiny_encoder):
    return tiny_encoder("bert", num_hidden_layers=2)
