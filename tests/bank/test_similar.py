from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkin.bank import CLOSE
from mathkin.bank.bags import Bags, pack
from mathkin.errors import InputError
from mathkin.exercise import Exercise

CHANGE = "妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？"


def test_the_sample_is_complete(sample):
    exercises = list(sample)
    assert Counter(exercise.id[:2] for exercise in exercises) == {"zh": 100, "en": 100}
    assert all(exercise.answer and exercise.analysis and exercise.concepts for exercise in exercises)
    assert {exercise.extra["grade"] for exercise in exercises} == set(range(1, 10))


@pytest.mark.parametrize(
    ("query", "concept"),
    [
        (CHANGE, "购物与找零"),
        ("一条裤子原价200元，打六折后卖多少元？", "折扣"),
        (r"解方程 $y^{2}+3y-10=0$", "一元二次方程"),
        ("Lily buys 5 pens at $2 each and pays with $20. What is her change?", "Shopping and change"),
        ("A plane flies 1500 km in 3 hours. How fast is it going?", "Speed, distance and time"),
    ],
)
def test_finds_exercises_of_the_same_kind(sample, query, concept):
    matches = sample.similar(query)
    scores = [match.score for match in matches]
    assert matches[0].exercise.concepts == [concept]
    assert len(scores) == 5
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] <= scores[0] < 1


def test_a_bank_of_three_ranks_like_a_large_one(sample, bank):
    everything = sample.similar(CHANGE, k=200)
    three = [everything[0], everything[10], everything[100]]
    bank.add(match.exercise for match in reversed(three))
    matches = bank.similar(CHANGE)
    assert [match.exercise for match in matches] == [match.exercise for match in three]
    assert [match.score for match in matches] == pytest.approx([match.score for match in three], abs=0.15)
    assert [matches[0].close, matches[2].close] == [True, False]


def test_more_copies_of_an_exercise_move_no_score(sample, bank):
    near = [match.exercise for match in sample.similar(CHANGE, k=8)]
    bank.add(near)
    before = {match.exercise.id: match.score for match in bank.similar(CHANGE, k=20)}
    bank.add(replace(near[3], id=f"copy {n}") for n in range(10))
    after = {match.exercise.id: match.score for match in bank.similar(CHANGE, k=20)}
    assert {id: after[id] for id in before} == pytest.approx(before, abs=1e-3)


def test_asking_for_more_keeps_the_first_results(sample):
    assert sample.similar(CHANGE, k=40)[:5] == sample.similar(CHANGE)


@pytest.mark.parametrize("query", ["今天天气很好，我们去公园玩", "What is the capital of France?"])
def test_nothing_is_close_to_a_text_from_elsewhere(sample, query):
    assert not any(match.close for match in sample.similar(query))
    assert sample.similar(query, min_score=CLOSE) == []


@pytest.mark.parametrize("query", ["The weather is nice today", "I like to read books"])
def test_nor_is_anything_in_the_other_language(sample, query):
    assert sample.similar(query, language="zh", min_score=CLOSE) == []


def test_an_analysis_and_a_concept_each_raise_a_match(bank):
    analysis = "Multiply the price by the count, and take the product from what was paid."
    stem = "Pens cost 3 dollars each. What is left of 20 dollars after buying 4?"
    bank.add(
        [
            Exercise(stem, id="a bare"),
            Exercise(stem, id="analysis", analysis=analysis),
            Exercise(stem, id="concept", concepts=["change"]),
        ]
    )
    query = Exercise("Find the change from $50 for 6 books at $7.", analysis=analysis, concepts=["change"])
    by_id = {match.exercise.id: match for match in bank.similar(query)}
    assert by_id["a bare"].score < min(by_id["analysis"].score, by_id["concept"].score)
    assert "the worked solutions are alike" in by_id["analysis"].reasons


def test_a_formula_of_the_same_shape_wins_and_is_named(bank):
    bank.add(map(Exercise, ["解不等式 |x-3|<5", "解方程 3/x=2/(x-1)", "求 t 的值：t^2+7t-8=0"]))
    best = bank.similar("解方程 x^2+3x-10=0")[0]
    assert "式子结构相同：t^2+7t-8=0" in best.reasons


@pytest.mark.parametrize(
    ("query", "language", "concept"),
    [
        ("Lily buys 5 pens at $2 each and pays with $20. What is her change?", "zh", "购物与找零"),
        ("一辆汽车3小时行驶180千米，它的速度是多少？", "en", "Speed, distance and time"),
    ],
)
def test_finds_close_exercises_in_the_other_language(sample, query, language, concept):
    matches = sample.similar(query, language=language)
    assert (matches[0].exercise.concepts, matches[0].close) == ([concept], True)
    assert [match.exercise.id[:2] for match in matches] == [language] * 5


def test_varied_results_reach_past_a_crowd_of_variants(sample, bank):
    others = [match.exercise for match in sample.similar(CHANGE, k=8, varied=True)]
    bank.add([*others, *(Exercise(CHANGE.replace("50", str(n))) for n in range(30, 130))])
    assert "similar" not in {match.relation for match in bank.similar(CHANGE)}
    varied = bank.similar(CHANGE, varied=True)
    assert [match.relation for match in varied] == ["similar"] * 5
    assert len(bank.similar(CHANGE, k=50, varied=True)) == 8


def test_varied_results_hold_one_of_two_copies(sample):
    query = "小刚买了2支笔，每支4元，付了10元，应找回多少元？"
    copies = {"zh-017", "zh-020"}
    assert len(copies & {match.exercise.id for match in sample.similar(query)}) == 2
    assert len(copies & {match.exercise.id for match in sample.similar(query, varied=True)}) == 1


@pytest.mark.parametrize(
    ("id", "found", "relation", "reason"),
    [
        ("zh-017", "zh-020", "duplicate", "同一道题"),
        ("zh-049", "zh-052", "duplicate", "同一道题"),
        ("en-037", "en-040", "duplicate", "the same exercise"),
        ("en-089", "en-092", "duplicate", "the same exercise"),
        ("zh-061", "zh-064", "variant", "只有数字不同：450 → 600、八折 → 七折"),
        ("en-001", "en-004", "variant", "only the numbers differ: 12 → 17, 5 → 9"),
    ],
)
def test_retypings_and_variants(sample, id, found, relation, reason):
    matches = sample.similar(sample.get(id))
    assert (matches[0].exercise.id, matches[0].relation, matches[0].reasons) == (found, relation, [reason])
    assert {match.relation for match in matches[1:]} == {"similar"}
    assert id not in [match.exercise.id for match in matches]


def test_reasons_are_in_the_language_of_the_query(sample):
    chinese = sample.similar(Exercise(CHANGE, concepts=["购物与找零"]))[0].reasons
    assert chinese[:2] == ["题意相近", "知识点相同：购物与找零"]
    assert "应找回多少元" in chinese[2]
    assert "probability" in sample.similar("What is the probability of two tails?")[0].reasons[1]


PICK = Exercise("Which is x + 2 in the figure?", id="a", options=["3", "4"], pictures={"a.png": b"1"})


@pytest.mark.parametrize(
    ("change", "relation"),
    [
        ({"answer": "B", "pictures": {"b.png": b"1"}}, "duplicate"),
        ({"options": ["3", "5"]}, "variant"),
        ({"options": ["3", "none"]}, "similar"),
        ({"options": []}, "similar"),
        ({"pictures": {"a.png": b"2"}}, "similar"),
        ({"stem": "Which is x - 2 in the figure?"}, "similar"),
    ],
)
def test_options_pictures_and_signs_tell_exercises_apart(bank, change, relation):
    bank.add([PICK])
    assert bank.similar(replace(PICK, id="b", **change))[0].relation == relation


def test_a_numbered_picture_is_not_a_changed_number(bank):
    bank.add([Exercise('Find 3x. <img src="1.png">')])
    assert bank.similar('Find 3x. <img src="2.png">')[0].relation == "similar"
    assert bank.similar('Find 4x. <img src="1.png">')[0].relation == "variant"


def test_a_text_is_compared_with_stems_and_says_so(bank):
    bank.add([PICK])
    (match,) = bank.similar(PICK.stem)
    assert (match.relation, match.score) == ("duplicate", 1)
    assert "not compared" in match.reasons[1]


def test_a_duplicate_is_first_among_hundreds_with_its_stem(bank):
    bank.add(Exercise("哪个对？", id=str(n), options=[str(n), "0"]) for n in range(300))
    for number in ("7", "150", "299"):
        assert bank.similar(Exercise("哪个对？", options=[number, "0"]))[0].exercise.id == number


def test_the_end_of_a_long_stem_is_matched_by_its_words(bank):
    passage = "阅读材料。" * 40
    endings = [f"第{n}组的人数是多少？" for n in range(80)]
    endings[40] = "求梯形的面积。"
    bank.add(Exercise(passage + ending, id=str(n)) for n, ending in enumerate(endings))
    assert bank.similar(passage + "梯形有多大？")[0].exercise.id == "40"


@pytest.mark.parametrize(
    "query", ["", " \n", "🍎🍎", "？？", "1+" * 500_000, None, 7], ids=lambda q: str(q)[:4]
)
def test_an_unusable_query_is_refused(sample, query):
    with pytest.raises(InputError):
        sample.similar(query)


@pytest.mark.parametrize("k", [0, -1, 1001, 2.0, "3", True, None])
def test_a_bad_k_is_refused(sample, k):
    with pytest.raises(InputError, match="k must be"):
        sample.similar(CHANGE, k)


@pytest.mark.parametrize(
    "query", ['" OR NEAR(a b) AND *', "x'); DROP TABLE forms; --", "words: ^NOT ²² \0 İ", "5"]
)
def test_search_syntax_in_a_query_is_only_text(sample, query):
    assert len(sample.similar(query)) == 5


@given(st.lists(st.dictionaries(st.sampled_from("abcdef"), st.sampled_from([0.25, 0.5, 1])), min_size=2))
def test_bags_give_the_cosines_of_their_terms(bags):
    dense = np.array([[bag.get(term, 0) for term in "abcdef"] for bag in bags], float)
    dense /= np.maximum(np.linalg.norm(dense, axis=1, keepdims=True), 1e-9)
    cosines = Bags([pack(bag) for bag in bags]).cosines([0])
    assert cosines[1:, 0] == pytest.approx(dense[1:] @ dense[0], abs=1e-5)


def test_an_exponent_is_no_numerator(bank):
    bank.add([Exercise("求椭圆x^2/25+y^2/9=1的离心率"), Exercise("求椭圆x^2+y^2/9=1的离心率")])
    variant, other = bank.similar("求椭圆x^2/16+y^2/7=1的离心率")
    assert (variant.reasons, other.relation) == (["只有数字不同：16 → 25、7 → 9"], "similar")


def test_shared_phrases_are_found_in_any_order_and_listed_once(bank):
    bank.add([Exercise("已知面积是6，求三角形的周长。")])
    (match,) = bank.similar("三角形的周长是9，三角形的面积最大是多少？")
    assert match.reasons[-1] == "相同的词语：三角形的周长、面积"
