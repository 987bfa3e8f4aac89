"""What one grading knows beyond the key and the response."""

import re
from fractions import Fraction
from functools import cached_property

from mathkin.grading.answers import Formula
from mathkin.grading.calculator import Calculator
from mathkin.grading.scanner import formulas_in
from mathkin.text.asking import as_meant, asked_dimension
from mathkin.text.formula import Node, Relation
from mathkin.text.instructions import read_instructions
from mathkin.text.language import HAN
from mathkin.text.notation import BLANK
from mathkin.text.options import split_options
from mathkin.text.pi import pi_remark
from mathkin.text.units import Unit, asked_units, conversion, terms, units_in, whole_unit_at

_CALCULATE = re.compile(
    r"计算|[口心笔]算|算一算|求值|的值|得数|结果|等于|= ?(?:$|[_?□])|\b(?:calculate|compute|evaluate|work out"
    r"|simplify|solve|value of|what is|add|subtract|multiply|divide)\b",
    re.IGNORECASE,
)
_ANY_ORDER = re.compile(
    r"解方程|方程.{0,40}[解根]|[因约倍]数|哪些|所有|\b(?:solve|solutions|roots|zeros|factors|all)\b",
    re.IGNORECASE,
)
_IN_ORDER = re.compile(
    r"从[大小高低]到|排列|顺序|依次|分别|(?:_{4}|\?)[^_?]+(?:_{4}|\?)"
    r"|\b(?:(?<!any )order|respectively|ascending|descending|next)\b",
    re.IGNORECASE,
)
_WORD_START = re.compile(rf"(?=[{HAN}$¥£€₹])|(?<!')\b(?=[A-Za-z]{{2}}|[mgL]\b)")
_DRAWN_BLANK = re.compile(r"[□☐]|\[ *\]|\.{5,}|…{3,}|(?<==) ?\?")


class Context:
    """The problem, the key's tolerance, and the calculator whose budget the whole grading shares."""

    def __init__(self, problem: str = "", tolerance: str = "") -> None:
        self.problem = problem
        self.tolerance = tolerance
        self.instructions = read_instructions(problem)
        pi = pi_remark(problem)
        self.calculator = Calculator(Fraction(pi.value) if pi and pi.value else None)

    @cached_property
    def options(self) -> list[str]:
        """The options that the problem lists at its end, given that the key or the response is a letter."""
        return split_options(self.problem, is_choice=True)[1]

    @cached_property
    def asked(self) -> list[Unit]:
        """The unit of each question that names one."""
        units = asked_units(self.problem) or asked_units(_DRAWN_BLANK.sub(BLANK, self.problem))
        return [meant for unit in units if (meant := as_meant(unit, self.problem))]

    def asked_for(self, index: int, count: int) -> Unit | None:
        """Return the unit that the problem names for one of `count` parts of the answer."""
        if len(self.asked) == count:
            return self.asked[index]
        return self.asked[-1] if self.asked and 1 in (count, len(self.asked)) else None

    @cached_property
    def measures(self) -> list[Unit]:
        """The units, other than counts, that the problem's own numbers are in."""
        return [unit for unit in units_in(self.problem) if unit.dimension != "count"]

    @cached_property
    def asked_dimension(self) -> str | None:
        """The dimension of "what is its area?", which names no unit."""
        return asked_dimension(self.problem)

    @cached_property
    def givens(self) -> list[Formula]:
        """The numbers and formulas of the problem."""
        return formulas_in(self.problem) if self.problem else []

    @cached_property
    def formulas(self) -> list[Node]:
        """Each formula of the problem, and each side of one that is an equation."""
        nodes = [node for given in self.givens for node in (given.node, given.working) if node]
        return nodes + [side for node in nodes if isinstance(node, Relation) for side in node.operands]

    @cached_property
    def asks_to_calculate(self) -> bool:
        """Whether the problem is there to be worked out to a number."""
        return bool(_CALCULATE.search(self.problem))

    @cached_property
    def order_matters(self) -> bool | None:
        """Whether the parts of the answer must come in the key's order; None if the problem is silent."""
        return True if _IN_ORDER.search(self.problem) else False if _ANY_ORDER.search(self.problem) else None

    def gives(self, amount: Formula) -> bool:
        """Tell whether the problem states this very number, and in its unit if it has one."""
        same = (given for given in self.givens if given.node == amount.node and given.has_unit_of(amount))
        return any(given.unit or not amount.unit for given in same)

    def names(self, unit: Unit) -> bool:
        """Tell whether the problem has a word for the unit anywhere, even within a rate such as 米/秒."""
        position = 0
        while start := _WORD_START.search(self.problem, position):
            named = whole_unit_at(self.problem, start.end())
            if named and any(conversion(term, unit) == 1 for term in (named, *terms(named))):
                return True
            # The 米 of 厘米 is no unit of its own.
            position = start.end() + (len(named.spelling) if named else 1)
        return False

    def mentions(self, pattern: str) -> bool:
        """Tell whether the problem holds a match of a regular expression, in any case."""
        return bool(self.problem and re.search(pattern, self.problem, re.IGNORECASE))
