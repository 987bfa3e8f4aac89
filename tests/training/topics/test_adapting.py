import csv
import json
import random
import shutil
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from mathkin.bank import Bank, features, suggest_concepts
from mathkin.cli import app
from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.model import Model
from mathkin.training.topics.adapting import adapt

# This bank files by what a story is about, which the shipped search rightly takes little notice of.
THINGS = ["apples", "stamps", "marbles", "pencils"]
PLACES = ["market", "school", "park", "library", "station", "farm", "beach", "museum"]
STORIES = [
    "At the {1}, 24 {0} are shared equally among 6 children. How many does each child get?",
    "The price of {0} at the {1} falls by 20% from $50. What is the new price?",
    "A bag at the {1} holds 3 red and 5 blue {0}. What is the probability of drawing a red one?",
    "The ratio of old to new {0} at the {1} is 2 to 3, and there are 40 in all. How many are new?",
    "On four days the {1} sold 12, 15, 9 and 20 {0}. Find the mean number sold a day.",
]
WORDS = "red old big quiet busy north sunny windy early late green tall cold warm east new".split()  # noqa: SIM905


def stem(number, thing, place):
    """Adjectives at random keep any two stems from having nearly the same words."""
    words = random.Random(f"{number} {thing} {place}").sample(WORDS, 9)
    return STORIES[number].format(thing, " ".join([*words, place]))


EXERCISES = [
    Exercise(stem(number, thing, place), id=f"{thing} {place} {number}", concepts=[thing])
    for thing in THINGS
    for place in PLACES
    for number in range(len(STORIES))
]
UNTAGGED = Exercise(stem(0, "stamps", "zoo"), id="untagged")
QUERY = stem(1, "marbles", "zoo")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("adapt") / "bank.db"
    with Bank(path) as bank:
        bank.add([*EXERCISES, UNTAGGED, Exercise("What is the capital of France?", id="stray")])
    return path


@pytest.fixture
def path(original, tmp_path):
    return shutil.copy(original, tmp_path)


def test_search_learns_the_concepts_of_a_bank_without_encoding_again(path, monkeypatch):
    with Bank(path) as bank, Bank(path) as reader:
        before = reader.similar(QUERY, 20)
        with monkeypatch.context() as patch:
            patch.delattr(Model, "embed")
            report = adapt(bank)
        assert (report.kept, report.tagged) == (True, 160)
        assert report.after.at_5 > report.before.at_5 + 0.08
        found = [[match.exercise.concepts for match in each] for each in (before, reader.similar(QUERY, 20))]
        assert found[1].count(["marbles"]) >= found[0].count(["marbles"]) + 4
        assert not any(match.close for match in reader.similar("今天天气很好，我们去公园玩"))
        assert {m.exercise.concepts[0] for m in reader.similar(QUERY, concept="apples")} == {"apples"}
        twin = reader.similar(stem(1, "apples", "park").replace("apples", "stamps"))[0]
        assert (twin.exercise.id, twin.close) == ("apples park 1", True)
        assert "this bank would file it elsewhere" in reader.similar(QUERY, 100)[-1].reasons
        suggested = {each.exercise.id: each.concepts for each in suggest_concepts(bank)}
        assert suggested == {"untagged": ["stamps"], "stray": []}
        assert bank.get("untagged") == UNTAGGED
        bank.adapt(None)
        assert reader.similar(QUERY, 20) == before


def test_tags_at_random_teach_nothing_and_change_nothing(path):
    rng = random.Random(0)
    with Bank(path) as bank:
        bank.add((replace(each, concepts=[rng.choice("abcd")]) for each in EXERCISES), replace=True)
        before = bank.similar(QUERY)
        report = adapt(bank)
        assert not report.kept
        assert report.after.at_5 < 0.5  # Higher, and the hidden tags would have leaked.
        assert bank.similar(QUERY) == before


def test_labelled_pairs_alone_are_enough(path, tmp_path):
    rng, votes = random.Random(0), tmp_path / "votes.csv"
    with votes.open("w", newline="") as file:
        csv.writer(file).writerows(
            [("seed id", "candidate id", "teacher")]
            + [
                (seed.id, other.id, int(seed.concepts == other.concepts))
                for seed in EXERCISES
                for other in rng.sample(EXERCISES, 20)
                if other is not seed
            ]
        )
    with Bank(path) as bank:
        bank.add((replace(each, concepts=[]) for each in EXERCISES), replace=True)
        report = adapt(bank, [votes])
        assert (report.tagged, report.kept) == (0, True)
        assert report.gain.at_5 > 0.1


def test_too_few_tags_are_refused():
    with Bank(":memory:") as bank:
        with pytest.raises(InputError, match="too little"):
            adapt(bank)
        bank.add(EXERCISES[:8])
        with pytest.raises(InputError, match="too little"):
            adapt(bank)


def test_the_command_adapts_and_a_reindex_keeps_that_while_it_still_fits(path, monkeypatch, caplog):
    result = CliRunner().invoke(app, ["train", "adapt", str(path), "--json"])
    report, *suggestions = map(json.loads, result.stdout.splitlines())
    assert report["kept"]
    assert [each["concepts"] for each in suggestions] == [["stamps"], []]
    with Bank(path) as bank:
        adapted = bank.similar(QUERY)
        bank.reindex()
        assert bank.similar(QUERY) == adapted
        monkeypatch.setattr(features, "INDEX_VERSION", 0)
        bank.reindex()
        assert "train adapt again" in caplog.text
        assert bank.similar(QUERY) != adapted
