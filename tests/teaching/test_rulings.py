import pytest

from mathkin import InputError
from mathkin.teaching import NewKey, Overrule, mark_class, write_marked_copy

CLASS = """
    Name,Q1 (2 marks),Q2,Q3
    Key,3/4,12,
    Ann,4-Mar,12,7
    Bob,4-Mar,13,8
    Cy,6/8,13.0,7
    Di,3/4,13,
"""


def verdicts(marked, question):
    return [answer.verdict for answer in marked.sheets[0].answers if answer.question == question]


def test_answers_at_review_are_listed_and_settled_for_everyone(mark):
    [waiting] = mark(CLASS).sheets[0].questions[0].to_review
    assert (waiting.response, waiting.count) == ("4-Mar", 2)
    sheet = mark(CLASS, rulings=[Overrule("Q1", waiting.response, "correct")]).sheets[0]
    assert sheet.questions[0].to_review == []
    assert sheet.questions[0].share_right == 1
    assert [(one.score, one.out_of) for one in sheet.students] == [(3, 3), (2, 3), (2, 3), (2, 3)]
    assert [one.student for one in sheet.answers if one.overruled] == ["Ann", "Bob"]


def test_an_overrule_spares_equal_values_that_were_typed_otherwise(mark):
    marked = mark(CLASS, rulings=[Overrule("Q1", "6/8", "wrong")])
    assert verdicts(marked, "Q1") == ["review", "review", "wrong", "correct"]


def test_a_common_mistake_names_every_typing_to_overrule(mark):
    [mistake] = mark(CLASS).sheets[0].questions[1].common_wrong
    marked = mark(CLASS, rulings=[Overrule("Q2", typing, "correct") for typing in mistake.typings])
    assert verdicts(marked, "Q2") == ["correct"] * 4


def test_a_later_ruling_wins_but_not_over_one_for_a_row(mark):
    rulings = [
        Overrule("Q2", "13", "wrong", row=6),
        Overrule("Q2", "13", "wrong"),
        Overrule("Q2", "13", "correct"),
    ]
    assert verdicts(mark(CLASS, rulings=rulings), "Q2") == ["correct", "correct", "wrong", "wrong"]


def test_a_new_key_marks_its_question_again(mark):
    marked = mark(CLASS, rulings=[NewKey("Q3", "8"), NewKey("Q3", "7"), NewKey("Q2", "13")])
    assert verdicts(marked, "Q3") == ["correct", "wrong", "correct", "blank"]
    assert verdicts(marked, "Q2") == ["wrong", "correct", "correct", "correct"]
    assert "the teacher has set the key of these questions: Q2, Q3" in marked.notes


def test_the_marked_copy_follows(mark):
    copy = write_marked_copy(mark(CLASS, rulings=[Overrule("Q1", "4-Mar", "correct")]))
    ann = copy.read_text(encoding="utf-8-sig").splitlines()[2]
    assert ann.startswith("Ann,4-Mar,12,7,3,3,1,")
    assert "correct,accepted by the teacher" in ann


def test_a_ruling_may_name_one_sheet(xlsx_file):
    rows = [["Name", "Q1"], ["Key", "5"], ["Ann", "6"]]
    marked = mark_class(xlsx_file(A=rows, B=rows), rulings=[Overrule("Q1", "6", "correct", sheet="B")])
    assert [sheet.tally.correct for sheet in marked.sheets] == [0, 1]


@pytest.mark.parametrize(
    ("ruling", "message"),
    [
        (Overrule("Q9", "13", "correct"), "no answer '13' to question 'Q9'"),
        (Overrule("Q2", "13", "correct", row=3), "in row 3"),
        (NewKey("Q1", "5", sheet="B"), "sheet 'B' has no question 'Q1'"),
        (NewKey("Q1", " "), "Expected"),
        (Overrule("Q2", "13", "review"), "Expected"),
        ("Q2", "Expected"),
    ],
)
def test_a_ruling_that_cannot_apply_is_refused(mark, ruling, message):
    with pytest.raises(InputError, match=message):
        mark(CLASS, rulings=[ruling])
