"""Reverse a Chinese word problem: state its answer, and ask for one of its quantities instead."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from mathkin.errors import InputError
from mathkin.evaluation.cases import Case
from mathkin.evaluation.equations import read_equation
from mathkin.exercise import Exercise
from mathkin.model.config import ModelConfig
from mathkin.solver.network.candidates import output_vocabulary
from mathkin.solver.reading.story import Given, Story
from mathkin.text.expression import (
    Leaf,
    branches,
    decimal_places,
    from_prefix,
    leaves,
    write,
    write_number,
)
from mathkin.text.instructions import Instructions
from mathkin.text.units import unit_at

_ASKS = re.compile("百分之几|几分之几|多少钱|多少|几")
_ASKING_WORDS = re.compile(r"^(?:请问|问|那么|则|求|请?你?(?:算一算|计算|算算)|你知道)+[:,]?|[呢吗]?\W*$")
_OPENING = re.compile("^(?:如果|已知|若(?!干)|假如|其中|而|且|但是?|这时|结果|正好|刚好|恰好)+")
# A bound or an estimate does not fix the quantity that it came from.
_INEXACT = re.compile("至少|最少|至多|最多|大约|约|才能|多少.*多少")
_NAMES_NOT_COUNTS = re.compile(r"[第(:]$")
_DATE_OR_RATIO = re.compile("[月日号:)]|年级|班")
_NO_SUBJECT = "(?:正好|刚好|恰好)?(?:是|比|占|为|相当于|超过)"
_REFERS_BACK = re.compile(f"剩|余|其中|这|它|他|她|又|再|还|后来|现在|同样|^{_NO_SUBJECT}")
_CLAUSE = re.compile(r"(?:[^,。;!.]|(?<=[0-9])[.,](?=[0-9]))+")


def reversed_problems(case: Case, config: ModelConfig) -> Iterator[Exercise]:
    """Yield a problem for each quantity of a labelled one that its answer and the others determine."""
    story = case.story
    if not (story and case.example and case.is_labelled and _is_plain(story)):
        return
    vocabulary = output_vocabulary(story, config)
    expression = from_prefix([vocabulary[token] for token in case.example.target])
    values = [given.leaf.value for given in story.givens]
    used = [leaf.value for leaf in leaves(expression)]
    statement = _answered(story, expression.value)
    if not statement or expression.value in (1, *values, *used):
        return
    if any(branch.operator not in ("+", "-", "*", "/", "^") for branch in branches(expression)):
        return
    for token, given in enumerate(story.givens, config.fixed_tokens):
        value = given.leaf.value
        if (
            value == 1
            or values.count(value) > 1
            or used.count(value) != 1
            or token not in case.example.target
        ):
            continue
        spelled = [_in_equation(vocabulary[each], each == token) for each in case.example.target]
        equation = f"{write(from_prefix(spelled))} = {write_number(expression.value)}"
        if (stem := _asking_for(given, story, statement)) and _gives(equation, value):
            yield Exercise(stem, answer=write_number(value), extra={"equation": equation})


def _is_plain(story: Story) -> bool:
    """Whether it is statements and then one exact question, all in the units and forms as written."""
    question = story.units.question
    return (
        story.language == "zh"
        and bool(question.before)
        and not (question.after.strip() or story.units.steps or _INEXACT.search(question.text))
        and story.text == story.units.original
        and replace(story.instructions, forms=Instructions().forms) == Instructions()
    )


def _answered(story: Story, answer: Fraction) -> str | None:
    """Return the question as a statement, if its answer can be written as a textbook would give it."""
    question = _ASKING_WORDS.sub("", story.question.strip())
    asks = list(_ASKS.finditer(question))
    if len(asks) != 1 or answer <= 0:
        return None
    [ask] = asks
    unit = unit_at(question, ask.end())
    match ask[0]:
        case "几分之几":
            said = str(answer) if 1 < answer.denominator <= 100 else None
        case "百分之几":
            said = f"{write_number(answer * 100)}%" if decimal_places(answer) in range(4) else None
        case _ if decimal_places(answer) not in range(3) or (
            unit and unit.indivisible and answer.denominator > 1
        ):
            said = None
        case "多少钱":
            said = f"{write_number(answer)}元" if "元" in story.text and "万" not in story.text else None
        case _:  # "多少时间" and "多少水" leave the unit to the answer
            is_bare = ask.end() == len(question) and not any(given.unit for given in story.givens)
            said = write_number(answer) if unit or is_bare else None
    return said and question[: ask.start()] + said + question[ask.end() :]


def _asking_for(given: Given, story: Story, statement: str) -> str | None:
    """Put the quantity's clause last, as the question. If the story leans on it, it also stays, vaguely."""
    quantity, before = given.quantity, story.units.question.before
    if quantity.end > len(before) or quantity.magnitude > 1 or not quantity.text[0].isascii():
        return None
    if quantity.text.endswith(("折", "成", "半")) or _NAMES_NOT_COUNTS.search(before, 0, quantity.start):
        return None
    if _DATE_OR_RATIO.match(before, quantity.end):
        return None
    matches = list(_CLAUSE.finditer(before))
    at = next(number for number, match in enumerate(matches) if match.end() >= quantity.end)
    head, tail = before[matches[at].start() : quantity.start], before[quantity.end : matches[at].end()]
    is_ratio = quantity.form != "number" and (head.endswith("的") or not unit_at(tail))
    if not (is_ratio or unit_at(tail) or (not tail and head.endswith(("是", "为")))):
        return None
    clauses = [match[0].strip() for match in matches]
    # Away from its neighbours, 每秒行多少米 could be about either train, and 是苹果的几分之几 about nothing.
    opening = _OPENING.sub("", head.strip())
    is_ambiguous = opening and sum(clause.startswith(opening) for clause in clauses) > 1
    if is_ambiguous or re.match(_NO_SUBJECT, opening):
        return None
    if at == 0 or _REFERS_BACK.search(",".join([*clauses[at + 1 :], statement])):
        if is_ratio and not head.endswith("的"):
            return None
        clauses[at] = head + ("一部分" if is_ratio else "若干") + tail
    else:
        del clauses[at]
    asks = "多少" if not is_ratio else "百分之几" if quantity.form == "percentage" else "几分之几"
    ending = tail.rstrip("后时" if is_ratio else "后")
    return ",".join([*clauses, statement]) + f"。{opening}{asks}{ending}?"


def _in_equation(token: str | Leaf, is_unknown: bool) -> str | Leaf:
    if isinstance(token, str):
        return token
    number = write_number(token.value)
    return Leaf(token.value, "x" if is_unknown else f"({number})" if "/" in number else number)


def _gives(equation: str, value: Fraction) -> bool:
    try:
        return read_equation(equation).value == value
    except InputError:  # the quantity is under a power, or multiplied by zero
        return False
