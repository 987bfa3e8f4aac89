"""What `solve` promises for any input."""

import json
import subprocess
import sys
from fractions import Fraction
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathkin import InputError, read_exercises, solve, solve_many
from mathkin.solver import solve_each

ROOT = Path(__file__).parents[2]
CASES = (ROOT / "tests" / "cases" / "solve.jsonl").read_text(encoding="utf-8").splitlines()
SHEET = [exercise.stem for exercise in islice(read_exercises(ROOT / "data" / "dev-worksheets.jsonl"), 200)]


@pytest.mark.parametrize("case", list(map(json.loads, CASES)), ids=lambda case: case["kind"])
def test_worksheet_cases(case):
    solution = solve(case["text"])
    if case["answer"] is None or (case.get("or_unsure") and solution.status != "solved"):
        assert solution.answer is None
    else:
        assert (solution.status, solution.value) == ("solved", Fraction(case["answer"]))
        assert [part.answer for part in solution.parts] == case.get("parts", [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n\t", "empty"),
        ("😀🎉", "no_question"),
        ("小明有5个苹果，又买了3个。", "no_question"),
        ("Omar has some marbles and loses 7. How many are left?", "missing_quantity"),
        ("Find the vertex of the parabola y = x^2 - 4x + 1.", "not_arithmetic"),
        ("证明：三角形的内角和是180度。", "not_arithmetic"),
        ("如图，求阴影部分的面积。", "needs_figure"),
        ('<p>What is the area of this shape? <img src="a.png"></p>', "needs_figure"),
        ("Tom tiene 5 manzanas y compra 3 más. ¿Cuántas tiene?", "other_language"),
        ("りんごが5個あります。3個食べると残りは何個ですか。", "other_language"),
        ("У Маши 5 яблок, она съела 2. Сколько осталось?", "other_language"),
        ("每本书8元，带50元买7本，够不够？", "not_a_number"),
        ("A ship carries 26 sheep and 10 goats. How old is the captain?", "nothing_given"),
        ("Mr. Ortiz bought 8 packs of markers for his 24 students. How much did he spend?", "nothing_given"),
        ("12÷0=", "division_by_zero"),
        ("把12个苹果平均分给0个人，每人几个？", "division_by_zero"),
        (
            "Pupils read " + " and ".join(f"{n} books" for n in range(2, 52)) + ". How many in all?",
            "too_many_quantities",
        ),
        (
            "It was a fine day at the market. " * 30 + "Ann has 3 figs and buys 4. How many has she?",
            "too_long",
        ),
        ("又来了3人，现在有几人？" * 30, "too_long"),
        ("小明有3个苹果。" * 130_000, "too_long"),
    ],
    ids=lambda value: value[:20],
)
def test_unsolvable_with_the_cause(text, cause):
    solution = solve(text)
    assert (solution.status, solution.cause, solution.value) == ("unsolvable", cause, None)
    assert solution.reason


def test_the_reason_is_in_the_problems_language():
    assert solve("小明有5个苹果。").reason == "题目中没有问题。"
    assert solve("Tom has 5 apples.").reason == "The text asks no question."


@pytest.mark.parametrize("argument", [None, 12, b"1+1"])
def test_only_text_is_taken(argument):
    with pytest.raises(InputError):
        solve(argument)


def test_one_text_is_not_a_list_of_problems():
    with pytest.raises(InputError):
        solve_many("1+1=")


def test_a_solution_does_not_depend_on_its_batch():
    assert solve_many(SHEET[:80]) == [solve(text) for text in SHEET[:80]] == solve_many(SHEET[79::-1])[::-1]


def test_a_stream_of_problems_is_solved_as_it_comes():
    numbers = count()
    sums = (f"{number}+1=" for number in numbers)
    assert [solution.value for solution in islice(solve_each(sums), 100)] == list(range(1, 101))
    assert next(numbers) < 200


def test_a_bad_item_among_many_is_refused():
    with pytest.raises(InputError, match="None"):
        solve_many([*SHEET[:20], None, *SHEET[:20]])


NOISE = [
    "0",
    "-",
    "1/0",
    "%",
    "万",
    "π",
    "(1)",
    "(2)",
    "?",
    "。",
    "多少",
    "每",
    "元",
    "小时",
    "____",
    " in ",
    "$",
    "\ud800",
    "8:30",
]


@settings(max_examples=200)
@given(
    st.sampled_from(SHEET),
    st.lists(st.tuples(st.integers(0, 120), st.integers(0, 6), st.sampled_from(NOISE)), max_size=3),
)
def test_a_damaged_problem_gets_a_consistent_result(text, edits):
    for start, length, noise in edits:
        text = text[:start] + noise + text[start + length :]
    solution = solve(text)
    assert (solution.answer is not None) == (solution.status == "solved") == (solution.reason is None)
    assert 0 <= solution.confidence <= 1


def test_serving_needs_no_pytorch_and_grading_no_model():
    script = (
        "import sys, mathkin\n"
        "mathkin.grade('1', '1'); assert 'onnxruntime' not in sys.modules\n"
        "mathkin.solve('Ann has 3 figs and buys 4. How many has she?'); mathkin.Bank(':memory:')\n"
        "assert not {'torch', 'transformers', 'sklearn'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
