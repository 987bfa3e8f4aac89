from fractions import Fraction

import pytest

from mathkin import InputError
from mathkin.teaching import mark_class


def verdicts(marked):
    return [answer.verdict for answer in marked.sheets[0].answers]


def totals(marked):
    return {student.label: (student.score, student.out_of) for student in marked.sheets[0].students}


SAME_CLASS = {
    "row per answer": """
        student,question,response,key,marks
        Ann,Q1,1/2,0.5,2
        Ann,Q2,7,8,1
        Bob,Q1,,0.5,2
        Bob,Q2,8,8,1""",
    "keys and marks stated once": """
        姓名,题号,学生答案,答案,分值
        Ann,1,1/2,0.5,2分
        Ann,2,7,8,1分
        Bob,1,,,
        Bob,2,8,,""",
    "serial ids, titles and a footer": """
        Quiz 3
        Class,4B
        id,Student Name,Question ID,Question,Answer,Correct answer,Points
        1,Ann,a,What is 2 shared among 4?,1/2,0.5,2
        2,Ann,b,What is 3+5?,7,8,1
        3,Bob,a,What is 2 shared among 4?,,0.5,2
        4,Bob,b,What is 3+5?,8,8,1
        Total,,,,,,6""",
    "questions known by their text": """
        姓名 Name,题目,作答,标准答案
        Ann,2个饼平均分给4人，每人几个？（2分）,1/2,0.5
        Ann,3+5=,7,8
        Bob,2个饼平均分给4人，每人几个？（2分）,,0.5
        Bob,3+5=,8,8""",
    "key row on top": """
        Timestamp,Name,Class,Q1 (2 marks),Q2 [1 mark],Total
        ,Answer key,,0.5,8,
        2027-03-01 09:00,Ann,4B,1/2,7,
        2027-03-01 09:02,Bob,4B,,8,""",
    "key and marks at the bottom": """
        三年级测验
        序号,学号,姓名,第1题,第2题,总分
        1,001,Ann,1/2,7,
        2,002,Bob,,8,
        平均分,,,1,0.5,
        答案,,,0.5,8,
        分值,,,2,1,3""",
    "an online form": """
        提交时间,1、你的姓名：,2、2个饼平均分给4人，每人几个？（2分）,3、3+5=
        ,标准答案,0.5,8
        2027/3/1 9:00,Ann,1/2,7
        2027/3/1 9:02,Bob,,8""",
    "key above the header": """
        Key,0.5,8
        Points,2,1
        Name,1,2
        Ann,1/2,7
        Bob,,8""",
    "no heading over the names": """
        ,1,2
        Question,What is 2 shared among 4?,What is 3+5?
        Key,0.5,8
        Marks,2,1
        Ann,1/2,7
        Bob,,8""",
    "questions in the header": """
        Who;1. What is 2 shared among 4? (2 points);What is 3+5?
        Key;0.5;8
        Ann;1/2;7
        Bob;;8""",
}


@pytest.mark.parametrize("layout", SAME_CLASS)
def test_every_layout_of_one_class_gets_the_same_marks(mark, layout):
    marked = mark(SAME_CLASS[layout])
    assert verdicts(marked) == ["correct", "wrong", "blank", "correct"]
    assert totals(marked) == {"Ann": (2, 3), "Bob": (1, 3)}
    assert [question.share_right for question in marked.sheets[0].questions] == [0.5, 0.5]


def test_keys_and_responses_alone_are_marked_without_totals(mark):
    marked = mark("key,response\n5,5\n5,6\n-3,-3.0\n5,5")
    assert verdicts(marked) == ["correct", "wrong", "correct", "correct"]
    assert marked.sheets[0].students == []


@pytest.mark.parametrize(
    "text",
    [
        'Name,"Q1. Write 6/8 in simplest form"\nKey,3/4\nAnn,6/8',
        "Name,Q1\nQuestion,Write 6/8 in simplest form\nKey,3/4\nAnn,6/8",
        "name,question,key,response\nAnn,Write 6/8 in simplest form,3/4,6/8",
    ],
)
def test_the_text_of_a_question_reaches_the_grader(mark, text):
    assert verdicts(mark(text)) == ["wrong"]


def test_students_of_one_name_are_told_apart_by_id_or_row(mark):
    assert totals(mark("姓名,学号,Q1\n答案,,5\n王伟,1,5\n王伟,2,6")) == {
        "王伟 (1)": (1, 1),
        "王伟 (2)": (0, 1),
    }
    marked = mark("Name,Q1\nKey,5\nMark,5\nMark,6")
    assert totals(marked) == {"Mark (row 3)": (1, 1), "Mark (row 4)": (0, 1)}
    assert "Mark" in marked.notes[0]


def test_a_name_that_answers_twice_is_left_for_review(mark):
    marked = mark("student,question,key,response\nAnn,1,5,5\nAnn,1,5,6\nAnn,2,7,7")
    assert verdicts(marked) == ["review", "review", "correct"]
    assert totals(marked) == {"Ann": (1, 1)}
    assert "Ann" in marked.notes[0]


def test_each_version_of_a_question_keeps_its_own_key(mark):
    marked = mark("student,question,key,response\nAnn,1,5,5\nBob,1,6,6\nCy,1,,5")
    assert verdicts(marked) == ["correct", "correct", "review"]
    assert len({question.label for question in marked.sheets[0].questions}) == 3


def test_a_column_that_is_not_marked_is_named(mark):
    marked = mark("Name,Q1,House,Time\nKey,5,,3:30\nAnn,5,Red,3:30")
    assert totals(marked) == {"Ann": (1, 1)}
    assert marked.notes == ["columns that are not taken for questions: House, Time"]


def test_marks_may_be_halves(mark):
    assert totals(mark("Name;Q1;Q2\nKey;5;6\nMarks;1,5;0.5\nAnn;5;7")) == {"Ann": (Fraction(3, 2), 2)}


def test_each_sheet_is_marked_by_its_own_key(xlsx_file):
    marked = mark_class(
        xlsx_file(
            A=[["Name", "Q1"], ["Key", 5], ["Ann", 5]],
            Memo=[["Bring rulers"]],
            B=[["Name", "Q1"], ["Key", 6], ["Ann", 5]],
        )
    )
    assert [(sheet.name, sheet.students[0].score) for sheet in marked.sheets] == [("A", 1), ("B", 0)]
    assert "Memo" in marked.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,question,answer\nAnn,3+4,7", "could hold the keys or the students' answers"),
        ("question,key\n3+4,7", "no students' answers"),
        ("key,response,作答\n1,2,3", "could each be the response"),
        ("Name,Q1\nAnn,5", "found no keys"),
        ("Name,Q1\nKey,5", "no students' answers below"),
        ("Name,Q1\nKey,5\nAnn,5\nKey,6", "line 4: is a second key row"),
        ("key,response,marks\n5,5,lots", "line 2: expected a question's marks"),
        ("key,response\n5,5\n1200,1,200", "line 3: has 3 cells"),
        ("Name,House\nAnn,Red", "found no answers"),
        ("", "no rows of data"),
    ],
)
def test_an_unclear_sheet_is_refused_with_its_cause(mark, text, message):
    with pytest.raises(InputError, match=message):
        mark(text)


def test_a_name_typed_in_two_ways_is_one_student_and_said_so(mark):
    marked = mark("student,question,key,response\nAnn Lee,1,5,5\nANN LEE.,2,6,6")
    assert totals(marked) == {"Ann Lee": (2, 2)}
    assert "ANN LEE." in marked.notes[0]


def test_a_student_with_no_answers_is_pointed_out(mark):
    marked = mark("Name,Q1\nKey,5\nAnn,5\nBob")
    assert totals(marked) == {"Ann": (1, 1), "Bob": (0, 1)}
    assert marked.notes == ["students with no answer at all are counted as blank: Bob"]


def test_a_surname_is_no_row_label(mark):
    marked = mark("First name,Last name,Q1,Q2\nAnswer,Key,4,5\nAnn,Key,4,5\nTom,Marks,4,6")
    assert totals(marked) == {"Ann Key": (2, 2), "Tom Marks": (1, 2)}


def test_rows_of_marks_and_of_statistics_are_no_students(mark):
    marked = mark("姓名,1,2,3\n答案,4,5,6\n每题分值,2,3,5\n张三,4,5,7\n正确率,,,")
    assert totals(marked) == {"张三": (5, 10)}
    assert "rows that are not students are left unmarked: row 5" in marked.notes


def test_a_missing_row_is_noted(mark):
    marked = mark("name,question,response,key\nAnn,Q1,4,4\nAnn,Q2,5,5\nBob,Q1,4,4")
    assert any("no row" in note and note.endswith("Bob (Q2)") for note in marked.notes)


def test_a_name_is_carried_down_until_a_question_repeats(mark):
    marked = mark("name,question,response,key\nAnn,1,5,5\n,2,6,6\nBob,1,5,\n,2,7,\n,1,5,")
    assert totals(marked) == {"Ann": (2, 2), "Bob": (1, 2), "(row 6)": (1, 1)}


def test_bare_marks_in_headings_are_told_from_parts(mark):
    marked = mark("Name,Q1 [2],Q2 /3,Q3 (4),Q4 (1),Q4 (2)\nKey,1,2,3,4,5\nAnn,1,2,0,4,5")
    assert totals(marked) == {"Ann": (7, 11)}


@pytest.mark.parametrize(
    "text",
    [
        "student,question,key,response,marks\n,,,(cm),-\nAnn,Q1,5,5,2\nBo,Q1,5,4,2\nTotal,,10,9,4",
        "key,response\n,-\n5,5\n5,4\n合计,9",
        "name,Q1\n,-\nkey,5\nAnn,5\nBo,4\nTotal,9",
    ],
)
def test_rows_of_units_and_totals_are_not_marked(mark, text):
    assert [answer.response for answer in mark(text).sheets[0].answers] == ["5", "4"]


@pytest.mark.parametrize("text", ["key,response\ntotal,total", "question,key,response\nTotal,9,9"])
def test_total_may_be_a_key_or_a_question(mark, text):
    assert [answer.verdict for answer in mark(text).sheets[0].answers] == ["correct"]
