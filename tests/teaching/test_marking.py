import datetime

import pytest

from mathkin import Bank, Exercise, InputError
from mathkin.teaching import Tally, mark_class


def test_blank_and_unreadable_score_nothing_and_review_is_outside_the_total(mark):
    (sheet,) = mark("Name,Q1,Q2,Q3,Q4\nKey,5,5,5,\nMarks,1,2,4,8\nAnn,5,,(3+,9").sheets
    (ann,) = sheet.students
    assert (ann.score, ann.out_of, ann.at_review) == (1, 7, 8)
    assert ann.tally == Tally(correct=1, blank=1, unreadable=1, review=1)
    assert [answer.score for answer in sheet.answers] == [1, 0, 0, None]
    assert [question.share_right for question in sheet.questions] == [1, 0, 0, None]


def test_equal_wrong_answers_are_counted_together(mark):
    responses = ["3", "3", "0.5", "1/2", "0.50", "50%", "7", "2"]
    (sheet,) = mark("key,response\n" + "\n".join(f"2,{response}" for response in responses)).sheets
    common = [(wrong.response, wrong.count) for wrong in sheet.questions[0].common_wrong]
    assert common == [("0.5", 4), ("3", 2), ("7", 1)]


def test_wrong_answers_in_different_units_stay_apart(mark):
    (sheet,) = mark("key,response\n5 m,6\n5 m,6 m\n5 m,6 cm").sheets
    assert sorted(wrong.count for wrong in sheet.questions[0].common_wrong) in ([1, 2], [1, 1, 1])


def test_a_chinese_sheet_gets_chinese_reasons(mark):
    assert mark("标准答案,学生答案\n5,6").sheets[0].answers[0].reason == "6 不是 5"


def test_the_solver_proposes_a_key_but_marks_nobody(mark):
    marked = mark("""
        姓名,1. 妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？,第2题
        答案,,5
        张三,26元,5
        李四,24,5""")
    (sheet,) = marked.sheets
    assert sheet.questions[0].proposal.key == "26元"
    assert [answer.verdict for answer in sheet.answers] == ["review", "correct"] * 2
    assert ["不一致" in answer.reason for answer in sheet.answers[::2]] == [False, True]
    assert [(student.score, student.out_of) for student in sheet.students] == [(1, 1), (1, 1)]
    assert "without a key" in marked.notes[0]


@pytest.fixture(scope="module")
def bank():
    with Bank(":memory:") as bank:
        bank.add(
            [
                Exercise("Which is prime?", id="primes/1", options=["4", "7", "9"], answer="B"),
                Exercise("Measure the line.", id="m2", answer="5", tolerance="0.2"),
            ]
        )
        yield bank


@pytest.mark.parametrize(
    "text",
    [
        "Name,primes/1,m2 (2 marks)\nAnn,7,5.1",
        "Name,Q1,Q2\nID,primes/1,m2\nAnn,7,5.1",
        "student,id,answer\nAnn,primes/1,7\nAnn,m2,5.1",
    ],
)
def test_a_bank_supplies_keys_options_and_tolerances(mark, bank, text):
    (sheet,) = mark(text, bank=bank).sheets
    assert sheet.tally == Tally(correct=2)
    assert [question.exercise.id for question in sheet.questions] == ["primes/1", "m2"]


@pytest.mark.parametrize(
    ("rows", "used"),
    [
        ("Key,12,9,7", ["1", "2", "3"]),
        ("Key,12,9,8", ["1", "2", "3"]),
        ("Key,12,5,8", ["", "", ""]),
        ("Question,3 × 4,Work out 4 + 6,the subtraction", ["1", "", "3"]),
    ],
)
def test_the_numbers_of_another_test_are_not_the_banks_ids(mark, rows, used):
    with Bank(":memory:") as bank:
        stems = {"Work out 3 × 4": "12", "Work out 4 + 5": "9", "Work out 9 - 2": "7"}
        bank.add(Exercise(stem, id=str(n), answer=stems[stem]) for n, stem in enumerate(stems, 1))
        marked = mark(f"Name,1,2,3\n{rows}\nAnn,12,9,7", bank=bank)
    assert [question.exercise.id for question in marked.sheets[0].questions] == used
    assert any("are other questions" in note for note in marked.notes) == ("" in used)


def test_a_note_names_its_sheet_only_among_several(xlsx_file):
    rows = [["Name", "Q1"], ["Key", 5], ["Ann", 5], ["Bob"]]
    [note] = mark_class(xlsx_file(A=rows)).notes
    assert mark_class(xlsx_file(A=rows, B=rows)).notes == [f"Sheet A: {note}", f"Sheet B: {note}"]


def test_disagreements_with_the_bank_are_reported(mark, bank):
    marked = mark("Name,m2,m3\nKey,9,\nAnn,9,1", bank=bank)
    assert [answer.verdict for answer in marked.sheets[0].answers] == ["correct", "review"]
    assert "the bank has no exercise with these ids: m3" in marked.notes
    assert any("differs from the bank's" in note for note in marked.notes)


@pytest.mark.parametrize(
    ("problem", "key", "response", "verdict"),
    [
        ("", "1/2", datetime.date(2027, 1, 2), "review"),
        ("", datetime.date(2027, 1, 2), "0.5", "review"),
        ("", "3:4", datetime.time(3, 4), "correct"),
        ("", "#NAME?", "#NAME?", "review"),
        ("", datetime.time(3, 4), "6:8", "review"),
        ("", "25:4", datetime.timedelta(hours=25, minutes=4), "review"),
        ("", "1:100", 160 / 1440, "review"),
        ("", "2 1/3", 7 / 3, "review"),
        ("", "1-x", "#NAME?", "review"),
        ("Write 1/2 as a percentage.", "50%", 0.5, "review"),
        ("Write 1/2 as a percentage.", "50%", (0.5, "0%"), "correct"),
        ("Write 1/2 as a percentage.", (0.5, "0%"), (0.2, "0%"), "wrong"),
        ("Write 7/3 as a mixed number.", "2 1/3", (7 / 3, "# ?/?"), "correct"),
        ("Round 2.499 to two decimal places.", "2.50", (2.5, "0.00"), "correct"),
        ("", "2.46", (2.41, "0.0"), "wrong"),
        ("", "3:30", datetime.time(3, 45), "wrong"),
        ("", "1/2", 0.25, "wrong"),
    ],
)
def test_cells_that_a_spreadsheet_changes(xlsx_file, problem, key, response, verdict):
    path = xlsx_file(Sheet=[["problem", "key", "response"], [problem, key, response]])
    assert mark_class(path).sheets[0].answers[0].verdict == verdict


@pytest.mark.parametrize("response", ["2-Jan", "1月2日", "Jan-50", "2027/1/2", "1/2/2027"])
def test_a_date_saved_into_a_csv_is_left_for_review(mark, response):
    assert mark(f"key,response\n1/2,{response}").sheets[0].tally == Tally(review=1)


def test_a_date_that_was_asked_for_is_marked(mark):
    (sheet,) = mark(
        "题目,标准答案,作答\n3月1日过4天是几月几日？,3月5日,3月5日\n3月1日过4天是几月几日？,3月5日,3月6日"
    ).sheets
    assert sheet.tally == Tally(correct=1, wrong=1)


def test_not_knowing_is_no_common_wrong_answer(mark):
    (question,) = mark("姓名,第1题\n答案,对\n甲,×\n乙,不会\n丙,错").sheets[0].questions
    assert [answer.count for answer in question.common_wrong] == [2]


def test_a_bank_without_the_ids_is_named_as_the_fault(mark, bank):
    with pytest.raises(InputError, match="it has none of k1, k2"):
        mark("Name,k1,k2\nAnn,1,2", bank=bank)
