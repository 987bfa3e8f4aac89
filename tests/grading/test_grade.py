import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.grading import grade
from mathkin.grading.verdicts import Reason

CHOICE = Exercise(
    "下列最大的数是（ ）", options=["$$\\frac{1}{2}$$", "$$0.75$$", "$$0.6$$", "无法确定"], answer="B"
)


@pytest.mark.parametrize(
    ("response", "verdict"),
    [
        *[(text, "correct") for text in ("B", "选b", "0.75", "3/4", "B. 0.75", "答：是0.75。")],
        *[(text, "wrong") for text in ("A", "E", "0.5", "0.7", "无法确定", "A. 1/2", "AB")],
        ("B. 0.6", "review"),
        ("@@", "unreadable"),
    ],
)
def test_a_choice_is_its_letter_or_its_text(response, verdict):
    assert grade(CHOICE, response).verdict == verdict


@pytest.mark.parametrize(
    ("options", "answer", "response", "verdict"),
    [
        (["Yes", "No"], "No", "B", "correct"),
        (["Yes", "No"], "No", "yes", "wrong"),
        (["B", "A"], "A", "A", "correct"),
        (["6/8", "3/4"], "B", "6/8", "wrong"),
        (["6/8", "3/4"], "B", "0.75", "review"),
        (["5", "5", "6"], "A", "B", "correct"),
        (["b", "a"], "A", "b", "correct"),
        (["1", "2", "3"], "AC", "c, a", "correct"),
        (["1", "2", "3"], "AC", "1", "wrong"),
        (["1", "2"], "D", "A", "review"),
    ],
)
def test_options_that_could_be_confused(options, answer, response, verdict):
    assert grade(Exercise("Which?", options=options, answer=answer), response).verdict == verdict


@pytest.mark.parametrize(
    ("key", "tolerance", "response", "verdict"),
    [
        ("3.14", "0.01", "3.15", "correct"),
        ("3.14", "0.01", "3.1501", "wrong"),
        ("3.14", "±0.01", "π", "correct"),
        ("-200", "2%", "-196", "correct"),
        ("-200", "2%", "-195", "wrong"),
        ("2 m", "0.05", "204 cm", "correct"),
        ("2 m", "0.05", "2.04 cm", "wrong"),
        ("25%", "0.5", "25.4%", "correct"),
        ("25%", "0.5", "26%", "wrong"),
        ("5", "a bit", "5", "correct"),
        ("5", "a bit", "5.1", "review"),
    ],
)
def test_tolerance(key, tolerance, response, verdict):
    assert grade(Exercise("", answer=key, tolerance=tolerance), response).verdict == verdict


def test_an_exercise_supplies_the_problem():
    exercise = Exercise("跑3圈是多少米？", answer="1200")
    assert grade(exercise, "1200千米").verdict == "wrong"
    assert grade("1200", "1200千米", exercise).verdict == "wrong"
    assert grade(exercise, "1200千米", "跑3圈是多少千米？").verdict == "correct"


@pytest.mark.parametrize(
    ("key", "response", "problem", "reason"),
    [
        ("5 m", "5 cm", None, "right number, wrong unit: 5 cm is not 5 m"),
        ("5米", "5厘米", None, "数对，单位错：5厘米 不是 5米"),
        ("5", "5厘米", "How many metres is it?", "right number, wrong unit: 5厘米 is not 5 metres"),
        ("9", "36÷4", "计算：36÷4", "36÷4 只是照抄了题目"),
        ("3; 5", "3; 6", None, "6 is not 5"),
    ],
)
def test_the_reason_is_in_the_language_of_the_problem(key, response, problem, reason):
    assert grade(key, response, problem).reason == reason


def test_the_language_of_the_reason_can_be_chosen():
    assert grade("5", "6", language="zh").reason == "6 不是 5"
    assert grade("5", "6", "二加三是多少？", language="en").reason == "6 is not 5"
    with pytest.raises(InputError, match="language"):
        grade("5", "6", language="fr")


def test_no_two_reasons_are_aliases():
    assert len(Reason) == len(Reason.__members__)


@pytest.mark.parametrize(
    ("key", "response", "verdict"),
    [
        ("21", "9^" * 25 + "9", "wrong"),
        ("21", "9^" * 500 + "9", "unreadable"),
        ("21", "(" * 900 + "21" + ")" * 900, "unreadable"),
        ("21", "(" * 10_000 + "21" + ")" * 10_000, "unreadable"),
        ("21", "21 " * 400_000, "unreadable"),
        ("21", "9" * 1500, "unreadable"),
        ("21", "x^(9^9^9)", "review"),
        ("21 " * 400_000, "21", "review"),
    ],
    ids=range(8),
)
def test_work_is_bounded(key, response, verdict):
    assert grade(key, response).verdict == verdict


@pytest.mark.parametrize("arguments", [(5, "5"), ("5", None), ("5", "5", 3)])
def test_other_types_are_refused(arguments):
    with pytest.raises(InputError, match="must be a text"):
        grade(*arguments)


def test_threads_agree_with_one_thread():
    pairs = [(f"ln({n * n})+sin x", f"sin x+2ln({n + n % 2})") for n in range(2, 82)]
    with ThreadPoolExecutor(8) as pool:
        verdicts = list(pool.map(lambda pair: grade(*pair).verdict, pairs))
    assert verdicts == ["correct", "wrong"] * 40


def test_grading_loads_nothing_heavy():
    script = "import sys, mathkin.grading as g; g.grade('1/2米', '50厘米'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "sympy", "mpmath", "onnxruntime", "mathkin.model"} & set(loaded.split())


@pytest.mark.parametrize(
    ("response", "verdict"),
    [("2.4", "correct"), ("7.1", "correct"), ("7.3", "wrong"), ("9.4", "correct"), ("4", "wrong")],
)
def test_further_accepted_answers_keep_their_tolerances(response, verdict):
    key = Exercise("Name one.", answer="2", tolerance="0.5", extra={"also accepted": ["7 ± 0.1", "9"]})
    assert grade(key, response).verdict == verdict


@pytest.mark.parametrize("response", ["32 tenths", "double 32", "32的倒数"])
def test_an_undecided_reason_quotes_the_whole_response(response):
    assert response in grade("32", response).reason


@pytest.mark.parametrize(
    ("key", "response", "reason"),
    [
        ("$68", "$65", "$65 is not $68"),
        ("-£3.50", "£4", "£4 is not -£3.50"),
        ("$2 million", "$3 million", "$3 million is not $2 million"),
        ("$3", "$3 or $4", "more than one answer is given: $3 or $4"),
    ],
)
def test_a_reason_puts_a_currency_sign_before_its_amount(key, response, reason):
    assert grade(key, response).reason == reason
