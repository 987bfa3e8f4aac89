from dataclasses import replace

import pytest

from mathkin import Bank, Exercise
from mathkin.model import load_model
from mathkin.teaching import audit

APPLES = "妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？"
DUCKS = "There are 37 ducks on a pond. 12 of them swim away. How many ducks are left on the pond?"
RIDDLE = "Name the shape that has four equal sides and no right angle."


def audited(*exercises, **options):
    with Bank(":memory:") as bank:
        bank.add(replace(exercise, id=str(number)) for number, exercise in enumerate(exercises))
        return audit(bank, **options)


def test_a_wrong_key_comes_with_the_working():
    [finding] = audited(Exercise(DUCKS, answer="25"), Exercise(APPLES, answer="62元"))
    assert (finding.exercise.id, finding.kind, finding.proposed) == ("1", "solver", "26元")
    assert finding.working == ["8 × 3 = 24（元）", "50 - 24 = 26（元）"]
    assert finding.reason == "解得 26元，而答案是 62元"
    assert audited(finding.exercise, language="en")[0].reason == "the solver gets 26元, not 62元"


def test_right_keys_in_any_notation_pass():
    assert not audited(
        Exercise(APPLES, answer="答：应找回26元。"),
        Exercise(DUCKS),
        Exercise("What is 20 divided by 3?", answer="6.7"),
        Exercise("Find the quotient and remainder when 25 is divided by 3.", answer="[8, 1]"),
        Exercise("园林队种了250棵树苗，成活了235棵，这批树苗的成活率是多少？", answer="94"),
        Exercise("每个盒子装6个月饼，7个盒子一共装多少个月饼？", answer="42个"),
        Exercise(r"计算：$\frac{1}{2}+\frac{1}{4}$", options=["$0.5$", r"$\frac{3}{4}$"], answer="B"),
        Exercise("What is 6 × 7? A. 36 B. 42 C. 48", answer="B"),
        Exercise("Which is a half?", options=["0.5", "0.2"], answer="1/2"),
    )


def test_a_wrong_letter_and_a_wrong_unit_are_found():
    found = audited(
        Exercise("What is 6 × 7?", options=["36", "42", "48"], answer="C"),
        Exercise("A rope is 9 m long. 4 m is cut off. How many metres are left?", answer="5 cm"),
    )
    assert sorted(finding.proposed for finding in found) == ["5 metres", "B"]
    assert "the solver gets B (42), not C (48)" in [finding.reason for finding in found]


@pytest.mark.parametrize(
    "exercise",
    [
        Exercise(RIDDLE, options=["kite", "rhombus"], answer="D"),
        Exercise("Which is the largest?", options=["3", "4"], answer="9"),
        Exercise("Which is the largest? A. 3 B. 4 C. 5", answer="E"),
    ],
)
def test_a_key_that_is_not_among_the_options(exercise):
    [finding] = audited(exercise)
    assert finding.kind == "options"


def test_the_odd_key_among_duplicates_is_most_suspect():
    keys = ["rhombus", "kite", "rhombus", ""]
    found = audited(*(Exercise(RIDDLE, answer=key) for key in keys))
    assert [finding.exercise.answer for finding in found] == ["kite", "rhombus", "rhombus"]
    assert (found[0].kind, found[0].proposed) == ("duplicate", "rhombus")
    assert {copy.id for copy in found[0].duplicates} == {"0", "2"}


def test_the_solver_settles_a_dispute_between_duplicates():
    [finding] = audited(Exercise(DUCKS, answer="49"), Exercise(DUCKS, answer="25"))
    assert (finding.exercise.answer, finding.duplicates[0].answer) == ("49", "25")


def test_a_key_is_compared_with_only_so_many_of_its_copies():
    found = audited(*(Exercise(RIDDLE, answer=key) for key in ["rhombus"] * 60 + ["kite"]))
    assert [(one.exercise.answer, one.proposed, len(one.duplicates)) for one in found] == [
        ("kite", "rhombus", 40)
    ]


def test_a_model_that_only_searches_leaves_solving_to_the_shipped_one(tmp_path):
    replace(load_model().config, decoder=None).save(tmp_path)
    [finding] = audited(Exercise(APPLES, answer="62元"), model=tmp_path)
    assert finding.proposed == "26元"


def test_a_worked_solution_takes_sides():
    def suspicion(analysis):
        return sum(found.suspicion for found in audited(Exercise(APPLES, answer="74", analysis=analysis)))

    assert suspicion("24+50=74") < suspicion("") < suspicion("50-24=26")


def test_progress_is_reported():
    calls = []
    audited(Exercise(DUCKS, answer="25"), Exercise(RIDDLE), progress=lambda *done: calls.append(done))
    assert calls == [(2, 2)]
