"""The unit and the form of a written answer. The problems are model-written."""

import pytest

from mathkin import Exercise, solve
from mathkin.solver.api import stories_of
from mathkin.solver.writing import with_unit


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("每盒装6个月饼，8盒一共有多少个月饼？", "48个"),
        ("每袋面粉25千克，4袋有多少面粉？", "100千克"),
        ("一个正方体的棱长是6厘米，它的表面积是多少？", "216平方厘米"),
        ("某厂去年产值120万元钱，今年增长25%，今年产值是多少万元钱？", "150万元"),
        ("一段公路每天修全长的1/12，4天修全长的多少？", "1/3"),
        ("一列火车已经行了全程的3/5，距离终点还有245千米，全程是多少千米？", "612.5千米"),
        ("一段路长4千米，修了1/4千米，还剩多少千米？", "15/4千米"),
        ("某厂去年产值1234567元，今年产值是去年的2倍，今年产值约是多少万元？（精确到万位）", "247万元"),
        ("Jeremy strolled 20 kilometers at 2 kilometers per hour. How long did he stroll?", "10 hours"),
        ("Tom has 5 cookies and eats 4. How many cookies are left?", "1 cookie"),
        ("There are 30 pupils. 12 do not play sports. How many play sports?", "18 pupils"),
        ("Convert 100 cm into metres.", "1 metre"),
        ("Convert 3.5 m² into cm².", "35000 cm²"),
    ],
)
def test_the_best_answer_is_written_in_its_unit(text, written):
    solution = solve(text)
    assert (solution.written or solution.alternatives[0].written) == written


@pytest.mark.parametrize(
    ("text", "units", "asked"),
    [
        ("每个元宵5角，每碗有6个，4碗有多少元宵？", ["角", "个", "碗"], None),
        ("有12个月饼和8个苹果，一共有多少个月饼？", ["个", "个"], "个"),
        ("锅长80厘米，每锅煮3千克，4锅有多少米饭？", ["厘米", "千克", None], None),
        ("每个月存50元，12个月存多少元？", ["元", "个月"], "元"),
    ],
)
def test_a_word_that_opens_like_a_unit_is_not_read_as_one(text, units, asked):
    [story] = stories_of(Exercise(text))
    assert [given.unit and given.unit.spelling for given in story.givens] == units
    assert (story.units.asked and story.units.asked.spelling) == asked
    assert not story.units.steps


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("inch", "inches"),
        ("day", "days"),
        ("square foot", "square feet"),
        ("mile per hour", "miles per hour"),
        ("degree celsius", "degrees celsius"),
        ("km/hour", "km/hour"),
        ("hrs", "hrs"),
        ("million dollars", "million dollars"),
    ],
)
def test_a_measure_agrees_with_its_number(one, many):
    assert (with_unit("1", many), with_unit("2.5", one)) == (f"1 {one}", f"2.5 {many}")


@pytest.mark.parametrize(
    ("one", "many"),
    [("box", "boxes"), ("guppy", "guppies"), ("pie", "pies"), ("loaf", "loaves"), ("sheep", "sheep")],
)
def test_one_thing_is_in_the_singular(one, many):
    assert (with_unit("1", many), with_unit("3", many)) == (f"1 {one}", f"3 {many}")
