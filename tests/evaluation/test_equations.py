from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkin import Exercise, InputError
from mathkin.evaluation.cases import make_case
from mathkin.evaluation.equations import read_equation
from mathkin.formats.found import Found
from mathkin.model import load_model
from mathkin.text.expression import UndefinedError, combine, constant, write


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("x=(11-1)*2", "(11 - 1) × 2"),
        ("( 60.0 * ( 55.0 / 15.0 ) )", "60 × (55 ÷ 15)"),
        ("6*4/3", "6 × 4 ÷ 3"),
        ("x=3*[2+(5-1)]**2", "3 × (2 + (5 - 1))^2"),
        ("x=2.75-1(3/4)+1((1)/(2))", "2.75 - 1.75 + 1.5"),
        ("x=80千米/小时", "80"),
        ("（50－20）÷3＝10（元）", "(50 - 20) ÷ 3"),
        ("1,200 x 15% = $180", "1200 × 0.15"),
        (r"$12\times\frac{3}{4}$", "12 × 3 ÷ 4"),
        ("2(3+4)", "2 × (3 + 4)"),
        ("ceil_div(6*45,100)", "⌈6 × 45 ÷ 100⌉"),
        ("28+x=54", "54 - 28"),
        ("20=(5.0*number)-10", "(20 + 10) ÷ 5"),
        ("12/(7-2x)=4", "(7 - 12 ÷ 4) ÷ 2"),
        ("3×8=24（元），50-24=26（元）", "50 - 3 × 8"),
        ("3×400=1,200,1,200-200=1000", "3 × 400 - 200"),
        ("5×30=150,150-20=130", "5 × 30 - 20"),
        ("16-3-4=9\n9*2=18", "(16 - 3 - 4) × 2"),
        ("-3+007", "-3 + 7"),
    ],
)
def test_equations_as_people_type_them(text, read):
    assert write(read_equation(text)) == read


@pytest.mark.parametrize(
    "text",
    ["", "x", "3+", "1/0", "x+x=4", "x+y=4", "9**9**9", "(" * 300, "1+" * 300 + "1", "abs(3)", "3 4", "_0+1"],
)
def test_what_is_no_equation_is_refused(text):
    with pytest.raises(InputError, match="equation"):
        read_equation(text)


def test_steps_cannot_grow_without_bound():
    with pytest.raises(InputError):
        read_equation(";".join(["1*1"] * 90))


def _joined(parts):
    try:
        return combine(*parts)
    except UndefinedError:
        return parts[1]


TREES = st.recursive(
    st.integers(0, 9999).map(lambda n: constant(Fraction(n, 10))),
    lambda trees: st.tuples(st.sampled_from("+-*/"), trees, trees).map(_joined),
    max_leaves=8,
)


@given(TREES)
def test_a_written_expression_reads_back(tree):
    assert read_equation(write(tree)) == tree


@given(st.text("0123456789.,;%+-*/^()[]=x元 ", max_size=14))
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        assert isinstance(read_equation(text).value, Fraction)


def case_of(stem, equation, answer, **options):
    model = load_model()
    row = Found("here", Exercise(stem, answer=answer, extra={"equation": equation}))
    return make_case(row, model.tokenizer, model.config, **options)


@pytest.mark.parametrize(
    ("stem", "equation", "answer", "target"),
    [
        ("甲数是42，乙数是甲数的(3/7)，乙数是多少．", "x=42*(3/7)", "18", "42 × 3/7"),
        ("甲数是42，乙数是甲数的3/7，乙数是多少．", "42*3/7", "18", "42 × 3/7"),
        ("A coat costs $80. It is 15% off. How much is saved?", "80*15/100", "12", "80 × 15%"),
        ("A coat costs $80. It is 15% off. How much does it cost now?", "80*0.85", "68", "80 × (1 - 15%)"),
        ("Of 40 pupils, 10 walk. What percent walk?", "10/40*100", "25", "10 ÷ 40"),
        ("2个西瓜共重9千克，平均每个西瓜重多少克？", "9*1000/2", "4500", "9000 ÷ 2"),
        ("50人乘船，每条船坐8人，至少要几条船？", "50÷8≈7", "7", "⌈50 ÷ 8⌉"),
        ("计算：74*11+26*12=．", "74*11+26*12", "1126", "74 × 11 + 26 × 12"),
    ],
)
def test_a_label_is_carried_over_to_the_solvers_reading(stem, equation, answer, target):
    case, config = case_of(stem, equation, answer), load_model().config
    assert write(case.expression(case.example.target, config)) == target
    assert case.mark(case.example.target, config) == (True, True, len(case.example.target))


def test_marks_tell_the_right_answer_from_the_labelled_expression():
    case, config = (
        case_of("Al has 14 pens, 14 caps and 13 hats. How many in all?", "14+14+13", "41"),
        load_model().config,
    )
    assert case.example.target == [1, 1, 44, 45, 46]
    assert case.mark([1, 1, 45, 44, 46], config)[:2] == (True, True)
    assert case.mark([1, 46, 1, 44, 45], config)[:2] == (True, False)
    for malformed in ([], [1, 44], [44, 45], [4, 44, 2, 44, 45]):
        assert case.mark(malformed, config)[:2] == (False, False)


@pytest.mark.parametrize(
    ("stem", "equation", "answer", "fault"),
    [
        ("Al has 14 pens and buys 13. How many now?", "14+13", "28", "equation does not give its answer"),
        (
            "Al has 14 pens and buys 13. How many now?",
            "44-17",
            "27",
            "equation uses a number that is not stated",
        ),
        ("Al has 14 pens and buys 13. How many now?", "14+", "27", "equation cannot be read"),
        ("Al has 14 pens and buys 13. Who has more?", None, "Al", "no single number as its answer"),
        ("Add " + "7, " * 13 + "and say how many.", "7*13", "91", "too many quantities"),
        ("Al has 14 pens. " + "It rains. " * 80 + "How many?", "14", "14", "too long"),
        ("", "1+1", "2", "no text"),
    ],
)
def test_a_row_that_cannot_be_trained_on_says_why(stem, equation, answer, fault):
    case = case_of(stem, equation, answer, for_training=True)
    assert (case.fault, case.is_labelled) == (fault, False)
