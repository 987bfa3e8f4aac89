from dataclasses import replace

import pytest

from mathkin import Exercise
from mathkin.bank.outline import outline
from mathkin.training.matching.pairs import Pair
from mathkin.training.matching.tasks import Case, first_task, three_tasks


def worked(name):
    return f"the worked solution of {name}"


def exercise(name, concept):
    return Exercise(f"question {name}", analysis=worked(name), concepts=[concept])


A, B, C, D, E = range(5)
BANK = [exercise(*each) for each in zip("abcde", ["area", "area", "area", "speed", "area"], strict=True)]


def wrong_analyses(bank, pairs, **options):
    return {three_tasks(bank, pairs, seed, **options)[0][-1].second for seed in range(30)}


def test_a_dissimilar_pair_gives_its_own_analysis_as_the_negative():
    assert three_tasks(BANK, [Pair(A, D, False)]) == [
        [
            Case(0, "question a", "question d", False),
            Case(1, worked("a"), worked("d"), False),
            Case(2, "question a", worked("a"), True),
            Case(2, "question a", worked("d"), False),
        ]
    ]


def test_a_similar_pair_draws_its_negative_from_the_same_concept():
    assert three_tasks(BANK[:4], [Pair(A, B, True)]) == [
        [
            Case(0, "question a", "question b", True),
            Case(1, worked("a"), worked("b"), True),
            Case(2, "question a", worked("a"), True),
            Case(2, "question a", worked("c"), False),
        ]
    ]
    assert wrong_analyses(BANK, [Pair(A, B, True)]) == {worked("c"), worked("e")}


def test_a_drawn_negative_is_not_similar_held_out_or_a_copy():
    assert wrong_analyses(BANK, [Pair(A, B, True), Pair(A, C, True)]) == {worked("e")}
    assert wrong_analyses(BANK, [Pair(A, B, True)], unseen={E}) == {worked("c")}
    copied = [*BANK[:E], replace(BANK[E], analysis=worked("a"))]
    assert wrong_analyses(copied, [Pair(A, B, True)]) == {worked("c")}


def test_with_nothing_else_in_its_concept_any_other_analysis_is_the_negative():
    assert wrong_analyses([BANK[A], BANK[B], BANK[D]], [Pair(0, 1, True)]) == {worked("d")}


@pytest.mark.parametrize(
    ("lacking", "similar", "tasks"), [(A, True, [0]), (A, False, [0]), (B, False, [0]), (B, True, [0, 2, 2])]
)
@pytest.mark.parametrize("placeholder", ["", "略"])
def test_a_task_is_left_out_where_its_analysis_is_missing(lacking, similar, tasks, placeholder):
    bank = [replace(one, analysis=placeholder) if row == lacking else one for row, one in enumerate(BANK)]
    assert [case.task for case in three_tasks(bank, [Pair(A, B, similar)])[0]] == tasks


def test_the_first_task_reads_what_a_bank_serves_unless_told_not_to_normalise():
    bank = [Exercise(r"3. Find $\frac{1}{2}$ of 8.", options=["$4$", "$2$"]), BANK[B]]
    assert first_task(bank, [Pair(0, 1, True)])[0].first == outline(bank[0]).text == "Find 1/2 of 8. 4 2"
    written = first_task(bank, [Pair(0, 1, True)], normalise=False)[0].first
    assert written == r"3. Find $\frac{1}{2}$ of 8. $4$ $2$"
