import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkin import Exercise
from mathkin.evaluation import evaluate_solving
from mathkin.evaluation.accuracy import Accuracy, Mark, Share
from mathkin.evaluation.keys import key_values

ROWS = [
    {"text": "小明有12本书，又买了5本，现在有多少本？", "answer": "17", "equation": "12+5"},
    {"text": "小明有12本书，借走了5本，还剩多少本？", "answer": "8"},  # a wrong key
    {"text": "Of 40 students, 10 walk to school. What percent walk to school?", "answer": "25"},
    {"text": "汽车3小时行200千米，平均每小时行多少千米？（得数保留一位小数）", "answer": "66.66666667"},
    {"text": "一个正方形的边长是7厘米，求它的周长和面积。", "answer": "49", "parts": ["28", "49"]},
    {"text": "A lesson starts at 8:30 and lasts 45 minutes. What time does it end?", "answer": "9:15"},
    {"text": "每套校服78元，买51套，大约用多少元？", "answer": "3978"},  # right, but withheld
    {"text": "Omar has some marbles and loses 7. How many are left?", "answer": None},
]


def test_counts_best_candidates_and_default_answers_apart(tmp_path):
    path = tmp_path / "problems.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    report = evaluate_solving(path)
    assert (report.problems, report.without_key) == (8, 1)
    assert (report.accuracy, report.coverage, report.precision) == (6 / 8, 6 / 8, 5 / 6)
    assert (report.best.answer, report.best.equation) == (Share.of(6, 8), Share.of(1, 8))
    assert report.best.answer_by_length == {"1-3": Share.of(1, 1), "unknown": Share.of(5, 7)}
    assert sum(report.unlabelled.values()) == 7


@pytest.mark.parametrize(("answer", "keys"), [("479", [479]), ("4786300", [4786300, 4790000])])
def test_a_key_in_tens_of_thousands_is_not_rounded_to_nothing(answer, keys):
    stem = "某市常住人口为4786300人，省略万位后面的尾数约是多少万人？"
    assert key_values(Exercise(stem, answer=answer)) == keys


def test_the_interval_is_wilsons():
    share = Share.of(81, 263)
    assert (share.low, share.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)


@given(st.integers(0, 500), st.integers(0, 500))
def test_an_interval_holds_its_share(right, wrong):
    share = Share.of(right, right + wrong)
    assert 0 <= share.low <= share.share <= share.high <= 1


def test_every_problem_falls_in_one_group_of_lengths():
    accuracy = Accuracy.of([Mark(True, False, length) for length in (1, 3, 5, 7, 9, 11, 23, None)])
    totals = {name: share.total for name, share in accuracy.answer_by_length.items()}
    assert totals == {"1-3": 2, "5": 1, "7": 1, "9": 1, "11+": 2, "unknown": 1}
