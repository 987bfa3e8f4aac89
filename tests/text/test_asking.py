import pytest

from mathkin.text.asking import as_meant, asked_dimension
from mathkin.text.units import asked_unit


@pytest.mark.parametrize(
    ("text", "dimension"),
    [
        ("棱长是6厘米,表面积=?", "area"),
        ("Find the surface area of a cube with edges of 2.5 cm.", "area"),
        ("共需要多少时间?", "time"),
        ("How far does she walk?", "length"),
        ("How far short of her target is she?", None),
        ("面积是35平方米,宽是多少?", None),
    ],
)
def test_finds_the_dimension_asked_for(text, dimension):
    assert asked_dimension(text) == dimension


@pytest.mark.parametrize(
    ("question", "spelling"),
    [
        ("一共有多少个月饼?", "个"),
        ("3个月能做多少万个月饼?", "万个"),
        ("这些月饼能卖几个月?", "个月"),
        ("有多少个字母?", "个"),
        ("还剩多少面粉?", None),
        ("有多少面彩旗?", "面"),
        ("How many red apples are left?", "apples"),
        ("How many apples?", "apples"),
        ("How many more apples?", "apples"),
        ("How many sheep are left?", "sheep"),
        ("How many fell off?", None),
        ("How many study both languages?", None),
    ],
)
def test_a_unit_is_no_piece_of_a_word_and_no_verb(question, spelling):
    unit = as_meant(asked_unit(question), question)
    assert (unit and unit.spelling) == spelling
