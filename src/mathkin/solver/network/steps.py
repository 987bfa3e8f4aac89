"""Write out a candidate's working, one operation a line, in the problem's own numbers."""

from dataclasses import replace

from mathkin.solver.network.answers import Answer, result_unit, write_result
from mathkin.solver.network.candidates import Candidate
from mathkin.solver.network.units import step_unit
from mathkin.solver.reading.story import Story
from mathkin.solver.solution import Step
from mathkin.solver.writing import CURRENCY_SIGNS, say, with_unit
from mathkin.text.expression import Branch, Expression, Leaf, branches, decimal_places, write, write_number


def steps_of(candidate: Candidate, answer: Answer, story: Story) -> list[Step]:
    """Return the conversions, a step for each operation, and then what turns the result into the answer."""
    expression, unit = candidate.expression, result_unit(candidate, story)
    steps = list(story.units.steps)
    for branch in branches(expression):
        steps.append(
            step_of(branch, unit if branch is expression else step_unit(branch, candidate, story), story)
        )
    result = _result(expression, unit, story)
    if result != answer.number or not steps:
        text = f"{with_unit(result, unit)} {'=' if answer.exact else '≈'} {answer.written}"
        steps.append(Step(text, answer.value, answer.unit))
    return list({step.text: step for step in steps}.values())  # nothing is worked twice


def step_of(branch: Branch, unit: str | None, story: Story) -> Step:
    """Write one operation on the results of those before it, with the words that its numbers came from."""
    left, right = (
        side if isinstance(side, Leaf) else Leaf(side.value, write_result(side, story, side.value))
        for side in (branch.left, branch.right)
    )
    result = _result(branch, unit, story)
    if unit:
        result = say(story.language, with_unit(result, unit), f"{result}（{unit}）")
    worked = replace(branch, left=left, right=right)
    if branch.operator.endswith("_div"):
        text = f"{write(replace(worked, operator='/'))} {_rounded_quotient(worked, result, story)}"
    elif branch.operator == "mod":
        quotient = f"{left.value // right.value}{say(story.language, ' remainder ', '……')}"
        text = f"{write(replace(worked, operator='/'))} = {quotient}{result}"
    else:
        text = f"{write(worked)} = {result}"
    sources = [story.givens[side.given].clause for side in (left, right) if side.given is not None]
    return Step(text, branch.value, unit, list(dict.fromkeys(sources)))


def _result(expression: Expression, unit: str | None, story: Story) -> str:
    if unit in CURRENCY_SIGNS and decimal_places(expression.value) == 1:
        return write_number(expression.value, places=2)
    return write_result(expression, story, expression.value)


def _rounded_quotient(branch: Branch, result: str, story: Story) -> str:
    quotient = branch.left.value / branch.right.value
    if quotient.denominator == 1:
        return f"= {result}"
    shown = (
        f"= {write_number(quotient)}" if (decimal_places(quotient) or 5) < 5 else f"≈ {float(quotient):.2f}"
    )
    if branch.operator == "ceil_div":
        return shown + say(story.language, ", rounded up to ", "，进一得 ") + result
    return shown + say(story.language, ", rounded down to ", "，去尾得 ") + result
