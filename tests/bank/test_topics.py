import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkin.bank import Bank
from mathkin.bank.bags import checksum, pack
from mathkin.bank.layer import Layer, from_bytes, to_bytes
from mathkin.errors import BankError, ModelError
from mathkin.exercise import Exercise
from mathkin.model import load_model
from mathkin.model.files import SHIPPED, TOPICS

STORY = "A drawer has 6 red, 8 blue and 10 black socks. "
PIGEONHOLE = "How many people must be in a room to be sure that two were born in the same month?"
EXERCISES = [
    Exercise(STORY + "What is the least number to take out to be certain of a matching pair?", id="method"),
    Exercise(
        "There are 12 people in a room and 4 were born in the same month. How many were not?", id="story"
    ),
]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


def test_topics_favour_the_method_over_the_story_and_a_model_may_lack_them(folder):
    (folder / TOPICS).unlink()
    leads = []
    for model in (None, folder):
        with Bank(":memory:", model) as bank:
            bank.add(EXERCISES)
            scores = {match.exercise.id: match.score for match in bank.similar(PIGEONHOLE)}
            leads.append(scores["method"] - scores["story"])
    assert leads[0] > leads[1] + 0.05


def test_features_of_two_topic_layers_never_meet(folder, path):
    (folder / TOPICS).unlink()
    with Bank(path) as bank:
        bank.add(EXERCISES)
    with Bank(path, folder) as bank, pytest.raises(BankError, match=r"reindex .* --model "):
        bank.similar(PIGEONHOLE)


@pytest.mark.parametrize("damage", ["cut", "empty", "foreign"])
def test_an_unusable_topic_layer_is_named(folder, damage):
    data = (folder / TOPICS).read_bytes()
    foreign = to_bytes({**from_bytes(data), "model": np.array("another")})
    (folder / TOPICS).write_bytes({"cut": data[:5000], "empty": b"", "foreign": foreign}[damage])
    with pytest.raises(ModelError, match=TOPICS):
        Bank(":memory:", folder).add(EXERCISES)


@given(st.dictionaries(st.sampled_from("abcdef"), st.sampled_from([0.25, 0.5, 1])))
def test_a_layer_is_linear_in_a_bag_of_length_one(bag):
    rng, known = np.random.default_rng(0), sorted("abcd", key=checksum)
    rows, dense, direction = (rng.normal(size=size).astype(np.float32) for size in [(4, 8), (3, 8), (1, 3)])
    layer = Layer.of(np.array([checksum(term) for term in known], np.uint32), rows, dense)
    weights = np.array([bag.get(term, 0) for term in known]) / (np.linalg.norm(list(bag.values())) or 1)
    found = Layer.among(from_bytes(to_bytes(layer.arrays())))(direction, [pack(bag)])
    assert found == pytest.approx(direction @ dense + weights @ rows, abs=0.03)


def test_a_model_may_rank_by_its_pair_head(folder):
    replace(load_model().config, rank_by_pairs=True).save(folder)
    with Bank(":memory:", folder) as bank:
        bank.add([*EXERCISES, Exercise(PIGEONHOLE, id="copy")])
        copy, story, _ = bank.similar(PIGEONHOLE)
        (expected,) = bank.model.pair_scores([(PIGEONHOLE, story.exercise.stem)])
        assert (copy.exercise.id, copy.score) == ("copy", 1)
        assert story.score == pytest.approx(expected, abs=1e-3)
        assert not any(match.close for match in bank.similar("Who wrote Hamlet?"))
        assert bank.similar(PIGEONHOLE, min_score=1) == [copy]


def test_a_column_nested_too_deep_is_skipped(bank):
    deep = []
    for _ in range(5000):
        deep = [deep]
    report = bank.add([Exercise("9+1", extra={"a": deep}), Exercise("9+2", extra={"a": [[1]]})])
    assert (report.added, report.skipped[0].position) == (1, 1)
