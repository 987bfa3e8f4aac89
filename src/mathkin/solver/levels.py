"""Levels that may be negative, such as temperatures and balances: where one ends, or how far apart two are.

These are worked by rule. The network has never seen a negative number, and loses track of which way is down.
"""

import re

from mathkin.solver.network.doubts import doubt_about_numbers
from mathkin.solver.network.steps import step_of
from mathkin.solver.network.units import ASKS_BARE_NUMBER
from mathkin.solver.reading.story import Given, Story
from mathkin.solver.solution import Solution
from mathkin.solver.writing import spelling, with_unit
from mathkin.text.cues import cues, words
from mathkin.text.expression import Expression, branches, combine, write, write_number
from mathkin.text.instructions import Instructions
from mathkin.text.quantities import find_quantities
from mathkin.text.units import Unit

_TEMPERATURE = cues("气温|温度|°[CF]|temperature")
_UP = cues(
    "上升|升高|回升|上浮|上涨|增加|存入|收入|向右|赢",
    words(r"ris(?:es?|en|ing)|rose|ascend\w*|climb\w*|increas\w*|up|warm(?:s|ed|er)|right"),
    words(r"gain\w*|w[io]ns?|deposit\w*|pa(?:ys?|id) in|earn\w*"),
)
_DOWN = cues(
    "下降|降低|下潜|下沉|下跌|降了|减少|取出|支出|向左|输|扣",
    words(
        r"fall\w*|fell|drop\w*|descend\w*|div(?:es|ed)|dove|s[ia]nks?|decreas\w*|down|co(?:ol|ld)(?:s|ed|er)"
    ),
    words(r"left|los(?:es?|t)|withdr\w*|spen(?:ds?|t)"),
)
# A change is by so much. These make a number a rate, a comparison or the level reached instead.
_NOT_A_CHANGE = cues(
    "[每比倍]|[到至为]了?(?:零下)?-?[0-9]+(?![0-9时点:])",
    words(r"per|each|every|an? (?:hour|minute|day)|than|times|(?:to|from) -?\$?[0-9]+"),
)
_SCALED = cues("%|百分之|一半|同样|一样", words(r"percent|half|halv\w*|twice|doubl\w*|tripl\w*|same|again"))
_ASKS_GAP = cues(
    "温差|相差|相距|[高低]了?多少|[升降]了多少",
    words("difference|apart|distance between|higher|lower|warmer|colder"),
    r"\bhow (?:much|far|many)\b.*\b(?:rise|risen|fall|fallen|drop|dropped|increase|decrease)\b",
)
_ASKS_LEVEL = cues(
    "(?:[是为]|温度|气温|海拔|高度)(?:多少|$)",
    r"\bwhat\b.*\b(?:temperature|score|balance|position|elevation|altitude)\b",
)
_ASKS_OTHER = cues(
    "原来|昨天|开始|最初|平均|变化|共|以下|零下|深",
    words(r"start\w*|begin\w*|original\w*|first|before|earlier|yesterday|average|mean|change|total|below"),
)
_CLAUSE_END = cues(r"[,.;。](?![0-9])", words("then|and"))
_TOLD_BACKWARDS = cues("现在", words("now|after"))
_TIME_OF_DAY = cues(r"[0-9]{1,2}(?::[0-9]{2}| ?[ap]\.?m\b| o'clock|[点时])")
_MOMENT = cues(
    _TIME_OF_DAY.pattern,
    "早[上晨]|[上中下]午|[傍夜]晚|夜[里间]|晚上|凌晨",
    words("dawn|morning|noon|midday|afternoon|evening|(?:mid)?night"),
)


def solve_levels(story: Story) -> Solution | None:
    """Solve a story in which every number is a signed level or a plain change in it; else return None."""
    times = [range(*time.span()) for time in _TIME_OF_DAY.finditer(story.text)]
    givens = [given for given in story.givens if not any(given.quantity.start in time for time in times)]
    question = story.question
    if len(givens) < 2 or not (
        any(given.leaf.value < 0 for given in givens) or _TEMPERATURE.search(story.text)
    ):
        return None
    units = [unit for unit in (story.units.asked, *(given.unit for given in givens)) if unit]
    if not _are_alike(units) or story.units.asked != story.units.working or _ASKS_OTHER.search(question):
        return None
    if story.instructions != Instructions() or doubt_about_numbers(story) or _SCALED.search(story.text):
        return None
    expression = _gap(givens) if _ASKS_GAP.search(question) else _final_level(givens, story)
    if expression is None:
        return None
    unit = spelling(units[0]) if units and not ASKS_BARE_NUMBER.search(question) else None
    number = write_number(expression.value)
    return Solution(
        status="solved",
        answer=number,
        unit=unit,
        written=with_unit(number, unit),
        value=expression.value,
        expression=write(expression),
        steps=[*story.units.steps, *(step_of(branch, unit, story) for branch in branches(expression))],
        confidence=0.99,  # the arithmetic is exact, but the reading rests on cue words
        method="levels",
    )


def _are_alike(units: list[Unit]) -> bool:
    senses = [{(sense.base, sense.factor) for sense in unit.senses} for unit in units]
    return not senses or bool(set.intersection(*senses))


def _direction(given: Given) -> str | None:
    """Return "+" or "-" where a given is plainly a change."""
    up, down = _UP.search(given.clause), _DOWN.search(given.clause)
    if given.leaf.value < 0 or bool(up) == bool(down) or _NOT_A_CHANGE.search(given.clause):
        return None
    return "+" if up else "-"


def _has_unmeasured_change(story: Story) -> bool:
    clauses = _CLAUSE_END.split(story.text[story.givens[0].quantity.start :].removesuffix(story.question))
    changes = [clause for clause in clauses if _UP.search(clause) or _DOWN.search(clause)]
    return any(next(find_quantities(clause), None) is None for clause in changes)


def _gap(givens: list[Given]) -> Expression | None:
    if len(givens) != 2 or any(_direction(given) or re.search("比|than", given.clause) for given in givens):
        return None
    low, high = sorted((given.leaf for given in givens), key=lambda leaf: leaf.value)
    return combine("-", high, low)


def _final_level(givens: list[Given], story: Story) -> Expression | None:
    start, *changes = givens
    if (
        not _ASKS_LEVEL.search(story.question.rstrip("?。.: "))
        or (start.leaf.value >= 0 and _direction(start))
        or _NOT_A_CHANGE.search(start.clause)
    ):
        return None
    if _TOLD_BACKWARDS.search(start.clause) or _has_unmeasured_change(story):
        return None
    # The question must be about the end of the story, not a moment in its course.
    earlier = story.text[: givens[-2].quantity.end] + givens[-2].clause
    if any(moment.lower() in earlier.lower() for moment in _MOMENT.findall(story.question)):
        return None
    level: Expression = start.leaf
    for change in changes:
        direction = _direction(change)
        if direction is None or [given.clause for given in changes].count(change.clause) > 1:
            return None
        level = combine(direction, level, change.leaf)
    return level
