from fractions import Fraction

from hypothesis import assume, given
from hypothesis import strategies as st

from mathkin import Exercise, Solution
from mathkin.teaching.working import method_of, tree_of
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
