import re
from fractions import Fraction

import pytest

from mathkin import Exercise, InputError, grade, quantities
from mathkin.exercise import ALSO_ACCEPTED
from mathkin.teaching import variants
from mathkin.teaching.varying.refusals import Refusal, refusal_of

BUSES = "46名同学去划船，每条船最多坐6人，至少要租几条船？"


def numbers(text):
    return [quantity.value for quantity in quantities(text)]


def whole(*values):
    return all(value.denominator == 1 and value > 1 for value in values)


# Each problem with its key, the key of any variant, and what else must hold of its numbers.
@pytest.mark.parametrize(
    ("stem", "key", "answer", "holds"),
    [
        (BUSES, "8条", lambda a, b: -(-a // b), lambda a, b: a % b),
        (
            "妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？",
            "26元",
            lambda a, b, paid: paid - a * b,
            lambda a, b, paid: paid == 50 > a * b,
        ),
        (
            "A baker puts 288 rolls equally into 8 baskets. How many rolls are in each basket?",
            "36",
            lambda a, b: a / b,
            lambda a, b: whole(a / b),
        ),
        (
            r"一本书有180页，第一天看了全书的$\frac{1}{5}$，第二天看了全书的$\frac{1}{3}$，两天一共看了多少页？",
            "96页",
            lambda pages, a, b, _: pages * (a + b),
            lambda pages, a, b, _: a + b < 1 and whole(pages * a, pages * b),
        ),
        (
            "A jacket costs $80. In a sale it is 25% off. What is the sale price?",
            "$60",
            lambda price, off: price * (1 - off),
            lambda price, off: off < 1,
        ),
        (
            "一根绳子长4米，剪去75厘米，还剩多少厘米？",
            "325厘米",
            lambda metres, cut: 100 * metres - cut,
            whole,
        ),
        (
            "合唱队有40人，其中男生16人，女生24人，女生比男生多多少人？",
            "8人",
            lambda _, boys, girls: girls - boys,
            lambda pupils, boys, girls: boys + girls == pupils,
        ),
        (
            "一个水龙头每天漏水24升，一年按365天计算，一年漏水多少升？",
            "8760升",
            lambda litres, days: litres * days,
            lambda _, days: days == 365,
        ),
        (
            "2019年3月12日，同学们上午植树48棵，下午植树35棵，一共植树多少棵？",
            "83棵",
            lambda *found: sum(found[3:]),
            lambda *found: found[:3] == (2019, 3, 12),
        ),
        (
            "A spider has 8 legs. How many legs do 13 spiders have?",
            "104",
            lambda legs, spiders: legs * spiders,
            lambda legs, _: legs == 8,
        ),
        (
            "Tim sleeps 6 hours a day for 5 days a week and 10 hours a day for the other 2. "
            "How much total sleep does he get?",
            "50",
            lambda a, days, b, rest: a * days + b * rest,
            lambda a, days, b, rest: days + rest == 7,
        ),
        (
            "小明在3次测验中得了88分、92分、96分，平均每次得多少分？",
            "92分",
            lambda tests, *marks: sum(marks) / tests,
            lambda tests, *marks: tests == 3 and max(marks) <= 100,
        ),
    ],
)
def test_variants_keep_the_sense_and_have_the_right_key(stem, key, answer, holds):
    found = variants(Exercise(stem, id="q", answer=key), 4).exercises
    assert len(found) > 1
    assert len({key, *(one.answer for one in found)}) == len({one.id for one in found}) + 1
    for variant in found:
        assert re.sub("[0-9.]+", "", variant.stem) == re.sub("[0-9.]+", "", stem)
        assert holds(*numbers(variant.stem))
        assert numbers(variant.answer) == [answer(*numbers(variant.stem))]
        assert re.sub("[0-9.]+", "", variant.answer) == re.sub("[0-9.]+", "", key)


def test_a_repeated_number_changes_everywhere():
    stem = "Ronald must cook 115 burgers. He has cooked 40. How many more must he cook to finish all 115?"
    [variant] = variants(Exercise(stem, answer="75")).exercises
    first, _, last = numbers(variant.stem)
    assert first == last != 115


def test_articles_still_fit():
    stem = "A 12-ounce box of cereal costs $4.20. What is the price in dollars per ounce?"
    found = variants(Exercise(stem, answer="0.35"), 10).exercises
    assert found
    assert {8, 11, 18}.isdisjoint(numbers(variant.stem)[0] for variant in found)


def test_nothing_stale_is_carried_over():
    original = Exercise(
        "<p>There are <b>37</b> ducks on a pond. 12 swim away. How many ducks are left?</p>",
        id="q1",
        options=["25", "49"],
        answer="A",
        analysis="37 - 12 = 25",
        concepts=["subtraction"],
        extra={ALSO_ACCEPTED: ["25"], "equation": "37-12"},
    )
    [variant] = variants(original).exercises
    a, b = numbers(variant.stem)
    assert variant.stem.startswith(f"<p>There are <b>{a}</b>")
    assert (variant.options, variant.answer, variant.concepts) == ([], str(a - b), ["subtraction"])
    assert variant.analysis.startswith(f"{a} - {b} = {a - b}")
    assert variant.extra == {"variant of": "q1"}
    assert grade(variant, "25").verdict == "wrong"


def test_options_in_the_stem_go_and_its_number_and_marks_stay():
    stem = "12. 公交车上原有32人，下车12人，车上还有（  ）人。 A. 20  B. 44  C. 30"
    [variant] = variants(Exercise(stem, answer="A")).exercises
    found = re.fullmatch(r"12\. 公交车上原有(\d+)人，下车(\d+)人，车上还有（  ）人。", variant.stem)
    assert Fraction(variant.answer) == int(found[1]) - int(found[2])


def test_a_seed_fixes_the_numbers():
    exercise = Exercise(BUSES, answer="8")
    assert variants(exercise, 2) == variants(exercise, 2) != variants(exercise, 2, seed=1)


@pytest.mark.parametrize(
    ("exercise", "cause"),
    [
        (Exercise(BUSES), "no_key"),
        (Exercise(BUSES, answer="7"), "other_key"),
        (Exercise(BUSES, answer="8", pictures={"a.png": b""}), "picture"),
        (Exercise("Prove that 17 is prime.", answer="See the text"), "not_solved"),
        (Exercise("2x+3=11", answer="4"), "not_a_word_problem"),
        (Exercise("长江长6300千米，黄河长5464千米，长江比黄河长多少千米？", answer="836"), "real_facts"),
        (Exercise("树上有九只小鸟，飞走了四只，还剩几只？", answer="5"), "fixed_numbers"),
        (
            Exercise(
                "图书角有故事书18本，科技书12本，漫画书9本，共39本。故事书和科技书一共多少本？", answer="30"
            ),
            "no_numbers_fit",
        ),
    ],
)
def test_a_refusal_has_its_reason(exercise, cause):
    found = variants(exercise)
    assert (found.exercises, found.cause) == ([], cause)
    assert found.reason


@pytest.mark.parametrize(
    ("stem", "is_bound"),
    [
        ("两个数的最大公约数是15，最小公倍数是180，已知其中一个数是60，另一个数是多少？", True),
        ("2.8/6商是0.4时，余数是多少？", True),
        ("一个数除以7，商12余3，这个数是多少？", True),
        ("The HCF of two numbers is 15 and their product is 2700. What is their LCM?", True),
        ("A number is divided by 7. The quotient is 12, with a remainder of 3. What is it?", True),
        ("商店有48件商品，卖出15件，还剩余多少件？", False),
        ("Ann eats 5 of 40 sweets and gives the remainder to 7 friends. How many does each get?", False),
    ],
)
def test_a_result_that_is_given_binds_the_numbers(stem, is_bound):
    assert (refusal_of(stem, had_options=False) is Refusal.BOUND_NUMBERS) == is_bound


def test_half_days_stay_halves():
    found = variants(Exercise("修路队每天修路240米，3.5天能修多少米？", answer="840"), 5).exercises
    assert found
    assert {numbers(variant.stem)[1].denominator for variant in found} == {2}


def test_people_keep_about_their_height():
    found = variants(
        Exercise("小明身高132厘米，妈妈比他高28厘米，妈妈身高多少厘米？", answer="160"), 8
    ).exercises
    assert found
    assert all(152 <= int(variant.answer) <= 168 for variant in found)


def test_too_few_is_said():
    found = variants(Exercise("A square has sides of 5 cm. What is its area?", answer="25"), 50)
    assert 0 < len(found.exercises) < 50
    assert found.cause == "no_numbers_fit"


@pytest.mark.parametrize("arguments", [(BUSES,), (Exercise(BUSES), 0), (Exercise(BUSES), 51)])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        variants(*arguments)
