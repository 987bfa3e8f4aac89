from dataclasses import replace
from fractions import Fraction

from hypothesis import assume, given
from hypothesis import strategies as st

from mathkin import Exercise, Solution
from mathkin.solver import Step
from mathkin.teaching.working import could_follow, method_of, tree_of
from mathkin.text.expression import Leaf, UndefinedError, combine, write

NUMBERS = {"7": 7, "12": 12, "1,200": 1200, "2.5": "2.5", "3/4": "3/4", "2 1/2": "5/2", "15%": "0.15"}
OPERATORS = ["+", "-", "*", "/", "^", "mod", "gcd", "lcm", "ceil_div", "floor_div"]
TREES = st.recursive(
    st.sampled_from([Leaf(Fraction(value), text) for text, value in NUMBERS.items()]),
    lambda trees: st.tuples(st.sampled_from(OPERATORS), trees, trees),
    max_leaves=5,
)


def built(tree):
    return tree if isinstance(tree, Leaf) else combine(tree[0], built(tree[1]), built(tree[2]))


def solved(expression):
    return Solution(status="solved", method="network", expression=expression)


@given(TREES)
def test_an_expression_reads_back_as_it_was_written(nested):
    try:
        tree = built(nested)
    except UndefinedError:
        assume(False)
    assert tree_of(solved(write(tree))) == tree


def test_a_method_ignores_order_but_not_operations():
    def method(expression):
        return method_of(Exercise(""), solved(expression))

    assert method("50 - 8 × 3 - 4") == method("20 - (1 + 2 × 6)")
    assert method("45 ÷ 3 × 8") == method("8 × 150 ÷ 20")
    assert method("80 × (1 - 25%)") == method("(1 - 3/8) × 240")
    others = ["50 - 8 × 3", "(50 - 8) × 3", "50 + 8 × 3", "50 ÷ 8", "⌈50 ÷ 8⌉", "50 × 8", "50 × 8%"]
    assert len(set(map(method, others))) == len(others)


def test_a_working_is_tried_on_the_numbers_of_another_problem():
    problem = Exercise("Ann has 50 dollars and buys 3 pens at 8 dollars each. How much is left?")
    solution = replace(solved("50 - 8 × 3"), steps=[Step(""), Step("")])
    other = "Each of 4 bags takes 6 of the 30 apples. How many apples?"
    found = [could_follow(Exercise(other, answer=key), problem, solution) for key in ("6", "54", "")]
    assert found == [True, False, True]
