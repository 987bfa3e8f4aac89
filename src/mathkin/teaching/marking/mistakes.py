"""The answers to a question that call for the teacher: common wrong ones, and those at review."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from mathkin.grading import grade
from mathkin.teaching.marking.results import AnswerGroup, MarkedAnswer

MOST_LISTED = 5
MOST_COMPARED = 40
"""Typings beyond this many of the commonest are not compared in pairs, whose number grows as the square."""

_ONE_NUMBER = re.compile(r"\D*(?P<number>\d+(?:\.\d+)?) ?(?P<unit>\D*?)[.。]?")


def common_wrong_answers(answers: Iterable[MarkedAnswer]) -> list[AnswerGroup]:
    """Return the commonest wrong answers, counting 0.5, 1/2 and 50% as one."""
    wrong = [answer for answer in answers if answer.verdict == "wrong"]
    reasons = {answer.response: answer.reason for answer in wrong}
    counts = Counter(answer.response for answer in wrong)
    groups: list[list[str]] = []
    for typing, _ in counts.most_common(MOST_COMPARED):
        group = next((group for group in groups if _belongs(typing, group)), None)
        if group is None:
            groups.append([typing])
        else:
            group.append(typing)
    found = [AnswerGroup(same[0], sum(counts[t] for t in same), reasons[same[0]], same) for same in groups]
    return sorted(found, key=lambda answer: -answer.count)[:MOST_LISTED]


def answers_to_review(answers: Iterable[MarkedAnswer]) -> list[AnswerGroup]:
    """Return each typing that is at review. None is merged: the grader could not say what it is worth."""
    waiting = [answer for answer in answers if answer.verdict == "review"]
    reasons = {answer.response: answer.reason for answer in waiting}
    counts = Counter(answer.response for answer in waiting)
    return [AnswerGroup(typing, count, reasons[typing], [typing]) for typing, count in counts.most_common()]


def _belongs(typing: str, group: list[str]) -> bool:
    """Tell whether a typing equals every member of a group. One is not enough: 6 equals 6 cm and 6 m."""
    return not any(_plainly_differ(typing, other) for other in group) and all(
        grade(typing, other).verdict == "correct" and grade(other, typing).verdict == "correct"
        for other in group
    )


def _plainly_differ(one: str, other: str) -> bool:
    """Spare most pairs a grading: each has one number, the numbers differ, and the same words follow."""
    first, second = _ONE_NUMBER.fullmatch(one), _ONE_NUMBER.fullmatch(other)
    if not first or not second or Decimal(first["number"]) == Decimal(second["number"]):
        return False
    return first["unit"] == second["unit"]
