import random
from dataclasses import replace

import pytest

from mathkin import Exercise, InputError
from mathkin.evaluation.baselines import LexicalIndex
from mathkin.evaluation.ranking import Gain, Precision
from mathkin.training.matching.pairs import Labelled, Pair, by_seed, draw_candidates, split_by_seed
from mathkin.training.matching.scoring import baseline_scores, hits
from mathkin.training.matching.stand_in import label_by_concepts, split_by_concepts


def test_candidates_come_from_bm25_the_concept_and_anywhere_in_the_language(exercises):
    kites = [Exercise(f"{exercises[0].stem} kite {name}") for name in "vwxyz"]
    chinese = [Exercise(f"第{n}个三角形的面积是多少") for n in range(300)]
    bank = [*exercises, *kites, replace(exercises[0], id="copy"), *chinese]
    drawn = draw_candidates(bank, [0], 15, random.Random(0))[0]
    assert len(set(drawn)) == 15
    assert set(drawn) >= set(range(80, 85)) == set(LexicalIndex([e.stem for e in bank]).bm25(0, 6)) - {85}
    assert max(drawn) < 85  # neither the copy nor a Chinese one
    assert 5 <= sum(bank[row].concepts == bank[0].concepts for row in drawn) < 10


def test_a_small_bank_gives_all_its_others(exercises):
    assert sorted(draw_candidates(exercises[:4], [2], 15, random.Random(0))[2]) == [0, 1, 3]


@pytest.mark.parametrize("seed", range(3))
def test_seeds_split_80_10_10_and_no_held_out_seed_is_trained_on(exercises, seed):
    splits = split_by_concepts(exercises, 50, seed)
    train, dev, test = (set(by_seed(pairs)) for pairs in (splits.train, splits.dev, splits.test))
    assert (len(train), len(dev), len(test), len(train | dev | test)) == (40, 5, 5, 50)
    assert not (dev | test) & {pair.candidate for pair in splits.train}
    assert len(splits.train) + splits.dropped == 40 * 15


def test_a_variant_of_a_test_seed_is_not_trained_on(exercises):
    asked = Exercise("A box holds 6 eggs. How many do 4 hold?", concepts=["sums->adding"])
    variant = replace(asked, stem="A box holds 12 eggs. How many do 7 hold?")
    splits = split_by_concepts([*exercises, variant], 81, test=[asked])
    assert {splits.exercises[pair.seed].stem for pair in splits.test} == {asked.stem}
    assert not any("eggs" in splits.exercises[row].stem for pair in splits.train for row in pair[:2])


def test_the_level_that_decides_a_label_is_shown_to_nothing(exercises):
    finest = {exercise.id: exercise.concepts for exercise in exercises}
    shown, pairs = label_by_concepts(exercises, 20)
    assert {concept for exercise in shown for concept in exercise.concepts} == {"sums", "shapes"}
    assert all(
        pair.similar == (finest[shown[pair.seed].id] == finest[shown[pair.candidate].id]) for pair in pairs
    )
    # OVSM sees the broader concept, so it also lifts pairs that are not similar.
    scores = baseline_scores(shown, pairs)
    lifted = [
        pair.similar
        for pair, *both in zip(pairs, scores["OVSM"], scores["TF-IDF"], strict=True)
        if both[0] > both[1]
    ]
    assert set(lifted) == {True, False}

    flat = label_by_concepts([replace(one, concepts=[one.concepts[0][-6:]]) for one in exercises], 20)
    assert not any(exercise.concepts for exercise in flat.exercises)
    assert all(sum(pair.similar for pair in group) >= 5 for group in by_seed(flat.pairs).values())


def test_too_few_labels_are_refused(exercises):
    with pytest.raises(InputError, match="mathkin train pairs"):
        label_by_concepts([replace(exercise, concepts=[]) for exercise in exercises], 20)
    with pytest.raises(InputError, match="at least 10 seeds, got 9"):
        split_by_concepts(exercises, 9)
    with pytest.raises(InputError, match="similar and dissimilar"):
        split_by_seed(Labelled(exercises, [Pair(row, row + 40, True) for row in range(20)]))


def test_precision_is_among_each_seeds_own_candidates():
    pairs = [Pair(0, 1, False), Pair(0, 2, True), Pair(0, 3, True), Pair(4, 5, False), Pair(4, 6, True)]
    found = hits(pairs, [0.5, 0.9, 0.1, 3, 2])
    assert found == [[True, False, True], [False, True]]
    assert Precision.of(found).at_1 == 0.5
    assert Precision.of(found).at_5 == pytest.approx((2 / 3 + 1 / 2) / 2)


def test_the_order_of_a_sheet_does_not_decide_ties():
    pairs = [Pair(seed, other, other < 5) for seed in range(200) for other in range(10)]
    assert Precision.of(hits(pairs, [0] * len(pairs))).at_1 == pytest.approx(0.5, abs=0.1)


def test_intervals_cover_the_truth_and_pairing_narrows_them():
    rng = random.Random(0)
    samples = [Precision.of([[rng.random() < 0.3] * 5 for _ in range(100)]) for _ in range(200)]
    assert 0.91 < sum(abs(one.at_5 - 0.3) <= one.margins[2] for one in samples) / 200 < 0.99
    assert Precision.of([[True]] * 3).margins[0] > 0.3
    before = [[row % 2 == 0] * 4 + [False] for row in range(400)]
    gain = Gain.of([[*row[:4], True] for row in before], before)
    assert gain.at_5 == pytest.approx(0.2)
    assert gain.margin < Precision.of(before).margins[2] / 4
