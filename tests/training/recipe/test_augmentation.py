import random
from fractions import Fraction

import pytest

from mathkin import Exercise
from mathkin.model import load_model
from mathkin.training.leaks import HeldOut
from mathkin.training.recipe.augmentation import augment, read_case
from mathkin.training.recipe.reversing import reversed_problems
from mathkin.training.recipe.steps import step_problems

MODEL = load_model()  # has the tokenizer and the configuration, which is all that these read of a network
APPLES = "妈妈买了{}千克苹果，每千克{}元，付了{}元，应找回多少元？"
READING = Exercise(
    "Jo's book has 210 pages. Now she is at page 90, and an hour ago she was at page 65. "
    "For how many more hours will she read?",
    answer="4.8",
    analysis="She reads 90-65=<<90-65=25>>25 pages in an hour.\n"
    "So she needs to read 210-90=<<210-90=120>>120 more pages.\n"
    "She will need 120/25=<<120/25=4.8>>4.8 hours.",
    extra={"equation": "(210-90)/(90-65)"},
)


def problem(stem, equation, answer):
    return Exercise(stem, answer=str(answer), extra={"equation": equation})


def reversals(*row):
    case = read_case(problem(*row), MODEL)
    assert case.is_labelled
    return {new.stem: new for new in reversed_problems(case, MODEL.config)}


def test_a_reversal_states_the_answer_and_asks_for_each_quantity():
    found = reversals(APPLES.format(3, 8, 50), "50-3*8", 26)
    assert {stem: new.answer for stem, new in found.items()} == {
        "妈妈买了若干千克苹果,每千克8元,付了50元,应找回26元。妈妈买了多少千克苹果?": "3",
        "妈妈买了3千克苹果,付了50元,应找回26元。每千克多少元?": "8",
        "妈妈买了3千克苹果,每千克8元,应找回26元。付了多少元?": "50",
    }


def test_a_ratio_is_asked_for_and_stated_in_its_own_form():
    assert "一本书有120页,看了30页。看了全书的百分之几?" in reversals(
        "一本书有120页，看了全书的25%，看了多少页？", "120*25%", 30
    )
    assert "男生有20人,男生是女生的4/5。女生有多少人?" in reversals(
        "男生有20人，女生有25人，男生是女生的几分之几？", "20/25", "4/5"
    )


@pytest.mark.parametrize(
    "row",
    [
        ("有50个苹果，每箱装8个，至少需要多少个箱子？", "ceil_div(50,8)", 7),
        ("有48个苹果，每箱装8个，至少需要多少个箱子？", "48/8", 6),  # 41 apples need as many
        ("一根绳子长10米，平均分成3段，每段长多少米？", "10/3", "10/3"),
        ("小明有6本书，小红有6本书，一共有多少本书？", "6+6", 12),
        ("Ann has 17 beads and buys 25 more. How many beads has she now?", "17+25", 42),
    ],
)
def test_what_would_be_vague_or_unnatural_is_not_reversed(row):
    assert not reversals(*row)


def test_a_clause_without_a_subject_is_not_made_the_question():
    found = reversals("桃树有300棵，是苹果树的3/4，苹果树有多少棵？", "300/(3/4)", 400)
    assert list(found) == ["桃树有若干棵,是苹果树的3/4,苹果树有400棵。桃树有多少棵?"]


def test_every_reversal_is_spelled_in_its_own_quantities_and_gives_its_answer():
    rng, count = random.Random(0), 0
    for _ in range(40):
        a, b, c = rng.sample(range(13, 90), 3)
        equation, answer = rng.choice(
            [(f"{a * b + c}-{a}*{b}", c), (f"({a * b + c}-{a})/{b}", Fraction(a * b + c - a, b))]
        )
        for new in reversals(APPLES.format(a, b, a * b + c), equation, answer).values():
            case = read_case(new, MODEL)
            assert case.expression(case.example.target, MODEL.config).value == Fraction(new.answer)
            assert sorted(case.example.target)[-3:] == [44, 45, 46]
            count += 1
    assert count > 40


def test_each_step_is_asked_from_the_story_and_from_the_earlier_results():
    story = READING.stem.partition("For how")[0]
    steps = {new.stem.removeprefix(story): read_case(new, MODEL) for new in step_problems(READING)}
    assert {stem: (case.exercise.answer, len(case.example.target)) for stem, case in steps.items()} == {
        "She reads how many pages in an hour?": ("25", 3),
        "She needs to read how many more pages?": ("120", 3),
        "She will need how many hours?": ("4.8", 7),
        "She reads 25 pages in an hour. She needs to read 120 more pages. She will need how many hours?": (
            "4.8",
            3,
        ),
    }


@pytest.mark.parametrize(
    ("stem", "analysis"),
    [
        ("Al has 8 cups. How many are left after he sells 3?", "He keeps 8-3=<<8-3=5>>5 cups."),
        ("Al has 8 cups and sells 4. How many are left?", "He keeps 8-4=<<8-4=4>>4 cups."),
        ("Al has 8 cups and 3 mugs. How many in all?", "That is 8+3=<<8+3=11>>11 things."),
        ("Al has 8 cups, Bo twice that. How many?", "Bo has 8*2=16.\nThey have 8+16=<<8+16=24>>24 cups."),
    ],
)
def test_a_step_that_cannot_stand_alone_is_not_asked(stem, analysis):
    assert not list(step_problems(Exercise(stem, analysis=analysis)))


def test_how_things_stand_midway_is_not_asked_as_if_it_were_the_end():
    books = Exercise(
        "Lois has 40 books. She gives 9 away, and then buys 3. How many has she now?",
        analysis="Lois has 40-9=<<40-9=31>>31 books.\nThen she has 31+3=<<31+3=34>>34 books.",
    )
    assert [new.answer for new in step_problems(books)] == ["34"]


def test_augmenting_makes_every_kind_and_nothing_that_is_held_out():
    rows = [problem(APPLES.format(3, 8, paid), f"{paid}-3*8", paid - 24) for paid in range(61, 91)]
    unlabelled, unkeyed = Exercise(APPLES.format(2, 7, 20), answer="6"), Exercise("Why?", answer="Because")
    algebra = [Exercise(f"已知椭圆的焦距为{2 * n}，短轴长为6，求它的离心率。") for n in range(2, 12)]
    held_out = HeldOut({"dev": [Exercise("妈妈买了4千克苹果，付了20元，应找回8元。每千克多少元？")]})
    made = augment([*rows, READING, unlabelled, unkeyed], algebra, MODEL, held_out, seed=0)

    assert {one.kind for one in made.problems} == {"given", "reversed", "step", "spoiled", "algebra"}
    assert all(bool(one.example.target) == (one.kind not in ("spoiled", "algebra")) for one in made.problems)
    assert made.unlabelled == [unlabelled]
    assert made.dropped["given: no single number as its answer"] == 1
    assert made.dropped["reversed: a dev or test text"] >= 30
    assert not any(held_out.leaked_from(Exercise(one.stem)) for one in made.problems if one.kind != "given")
