from dataclasses import replace

import pytest

from mathkin import Bank, Exercise, InputError
from mathkin.teaching import Overrule, class_practice, parallel_paper, practice, swapped, worked_example

STEMS = {
    "ducks": ("There are 12 ducks on a pond. 5 of them swim away. How many ducks are left?", "7"),
    "copy": ("There are 12 ducks on a pond.  5 of them swim away.  How many ducks are left ?", "7"),
    "reworded": ("A pond has 12 ducks, and 5 ducks swim away. How many ducks are left on the pond?", "7"),
    "variant": ("There are 17 ducks on a pond. 9 of them swim away. How many ducks are left?", "8"),
    "geese": ("There are 20 geese on a lake. 6 of them fly away. How many geese are left?", "14"),
    "geese again": ("There are 25 geese on a lake. 7 of them fly away. How many geese are left?", "18"),
    "frogs": ("There are 15 frogs on a log. 4 of them hop away. How many frogs are left on the log?", "11"),
    "birds": ("There are 30 birds in a tree. 8 of them fly off. How many birds are left in the tree?", "22"),
    "wrong key": ("There are 19 swans on a pond. 3 of them swim away. How many swans are left?", "61"),
    "more": ("There are 13 ducks on a pond. 6 more ducks swim over. How many ducks are there now?", "19"),
    "chinese": ("池塘里有14只鸭子，游走了5只，还剩几只鸭子？", "9只"),
}
FAR = "Prove that the diagonals of a rhombus are perpendicular."


@pytest.fixture(scope="module")
def bank():
    with Bank(":memory:") as bank:
        bank.add(
            Exercise(stem, id=id, answer=key, extra={"grade": 1 + (id == "birds")})
            for id, (stem, key) in STEMS.items()
        )
        choice = "There are 16 ducks on a pond. 2 ducks swim away. How many are left?"
        bank.add([Exercise(choice, id="choice", options=["14", "18"], answer="A")])
        yield bank


def ids(found):
    return [one.exercise.id for one in found]


def test_practice_has_nothing_seen_repeated_or_in_another_language(bank):
    found = practice(bank, [bank.get("ducks")], seen=[STEMS["frogs"][0]], each=20)
    chosen = set(ids(found.items))
    assert chosen.isdisjoint({"ducks", "copy", "reworded", "variant", "frogs", "chinese"})
    assert len(chosen & {"geese", "geese again"}) == 1
    assert found.notes[0].startswith(f"ducks: the bank has only {len(chosen)} close exercises that are new")


def test_an_exercise_whose_key_looks_wrong_is_passed_over_and_named(bank):
    found = practice(bank, [bank.get("ducks")], each=20)
    assert "wrong key" not in ids(found.items)
    assert found.notes[0].endswith("apart from wrong key (the key looks wrong)")


@pytest.fixture(scope="module")
def drills():
    primes = "Which of these is a prime number?"
    with Bank(":memory:") as bank:
        bank.add(
            [
                Exercise("Work out 1/2 + 1/3", id="sum", answer="5/6"),
                Exercise("Work out 3/4 + 1/6", id="second sum", answer="11/12"),
                Exercise("Work out 2/7 + 1/3", id="third sum", answer="13/21"),
                Exercise("Solve 2x + 3 = 11", id="linear", answer="4"),
                Exercise("Solve 5x - 4 = 31", id="second linear", answer="7"),
                Exercise("Solve x^2 - 9 = 0", id="quadratic", answer="3, -3"),
                Exercise(primes, id="primes", options=["9", "15", "17"], answer="C"),
                Exercise(primes, id="shuffled", options=["17", "9", "15"], answer="A"),
                Exercise(primes, id="second primes", options=["21", "23", "25"], answer="B"),
                Exercise(primes, id="wrong primes", options=["27", "29", "33"], answer="A"),
            ]
        )
        yield bank


def test_a_calculation_is_practised_in_other_numbers(drills):
    assert set(ids(practice(drills, [drills.get("sum")]).items)) == {"second sum", "third sum"}


def test_a_linear_equation_is_not_swapped_for_a_quadratic(drills):
    [found] = parallel_paper(drills, [drills.get("linear")])
    assert ids(found.candidates) == ["second linear"]


def test_a_choice_is_not_swapped_for_its_shuffle_nor_said_to_share_its_steps(drills):
    [found] = parallel_paper(drills, [drills.get("primes")])
    assert ids(found.candidates) == ["second primes"]
    assert "solved by the same steps" not in found.candidates[0].reasons
    assert "could not be compared" in found.note


def test_mistakes_share_a_sheet_without_repeats(bank):
    found = practice(bank, [bank.get("ducks"), bank.get("geese")], each=2, most=3)
    assert [item.mistake for item in found.items] == ["ducks", "ducks", "geese"]
    assert len(set(ids(found.items))) == 3
    assert practice(bank, [bank.get("ducks"), bank.get("geese")], most=1).notes == [
        "geese: the sheet is full"
    ]


def test_practice_keeps_to_a_filter_and_never_fills_a_gap(bank):
    assert ids(practice(bank, [bank.get("frogs")], where={"grade": 2}).items) == ["birds"]
    found = practice(bank, [FAR])
    assert found.items == []
    assert found.notes[0].endswith("the bank has nothing close that is new")


def test_each_student_practises_their_own_mistakes(bank, mark):
    answers = """
        Name,ducks,frogs,Q3
        Key,,,5
        Ann,7,11,5
        Bob,17,,5
        Cy,7,4-Mar,6
        Di,17,11,5
    """
    bob, cy, di = class_practice(bank, mark(answers, bank=bank), each=1)
    assert (bob.student, [item.mistake for item in bob.items]) == ("Bob", ["ducks", "frogs"])
    assert (cy.items, cy.notes) == ([], ["Q3: it has no text to search by"])
    assert "frogs" not in ids(di.items)
    overruled = mark(answers, bank=bank, rulings=[Overrule("ducks", "17", "correct")])
    assert [one.student for one in class_practice(bank, overruled)] == ["Bob", "Cy"]


def test_a_counterpart_has_the_same_kind_and_method(bank):
    [found] = parallel_paper(bank, [bank.get("ducks")], k=20)
    assert ids(found.candidates)[0] == "variant"
    assert set(ids(found.candidates)) <= {"variant", "geese", "geese again", "frogs", "birds"}
    assert found.candidates[0].reasons[0] == "solved by the same steps"


def test_no_swap_can_repeat_an_exercise(bank):
    questions = [bank.get("ducks"), FAR, bank.get("frogs")]
    paper = parallel_paper(bank, questions)
    offered = [id for one in paper for id in ids(one.candidates)]
    assert len(offered) == len(set(offered)) > 2
    assert {"ducks", "frogs"}.isdisjoint(offered)
    assert paper[1].note == "the bank has nothing of this kind and method"
    assert swapped(paper, [1]) == [paper[0].candidates[1], None, paper[2].candidates[0]]
    assert swapped(parallel_paper(bank, questions, k=1)) == swapped(paper)
    for swaps in ([2], [4], [0], [1] * 9):
        with pytest.raises(InputError, match="Cannot swap"):
            swapped(paper, swaps)


def test_a_worked_example_is_another_problem_worked_alike(bank):
    example = worked_example(bank, STEMS["ducks"][0])
    assert (example.match.exercise.id, example.same_method) == ("variant", True)
    assert example.working[0].startswith("17 - 9 = 8")
    assert worked_example(bank, FAR) is None


def test_a_wrong_key_is_no_example():
    with Bank(":memory:") as bank:
        wrong = Exercise(STEMS["variant"][0], id="1", answer="26", analysis="17 + 9 = 26")
        bank.add([wrong])
        assert worked_example(bank, STEMS["ducks"][0]) is None
        bank.add([replace(wrong, answer="8")], replace=True)
        assert worked_example(bank, STEMS["ducks"][0])


@pytest.mark.parametrize(
    "call",
    [
        lambda bank: practice(bank, []),
        lambda bank: practice(bank, FAR),
        lambda bank: practice(bank, [FAR], each=0),
        lambda bank: practice(bank, [FAR], language="fr"),
        lambda bank: class_practice(bank, "class.csv"),
        lambda bank: parallel_paper(bank, [FAR] * 201),
        lambda bank: parallel_paper(bank, [""]),
        lambda bank: worked_example(bank, 5),
    ],
)
def test_bad_arguments_are_refused(bank, call):
    with pytest.raises(InputError):
        call(bank)
