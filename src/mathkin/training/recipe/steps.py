"""Make a question of each line of a worked solution in GSM8K's form: "She reads <<90-60=30>>30 pages"."""

import re
from collections.abc import Iterator
from fractions import Fraction

from mathkin.errors import InputError
from mathkin.evaluation.equations import read_equation
from mathkin.exercise import Exercise
from mathkin.solver.reading.questions import find_questions
from mathkin.text.expression import Branch, leaves, write_number
from mathkin.text.markup import plain_text
from mathkin.text.quantities import find_quantities

_CALCULATION = re.compile(r"<<([^<>=]+)=[^<>]*>>")
# Words, the sum as shown, the calculator's note, its result, and words again.
_LINE = re.compile(
    r"(?P<before>[A-Za-z ,'’]+ )(?:[$(.0-9][-–+*/x×÷$%.,()0-9 ]*= *)?(?P<money>\$?)<<[^<>]*>>(?P<late>\$?)"
    r"[0-9,]*\.?[0-9]+(?P<after> [A-Za-z '’]+)?\.?"
)
_OPENING = re.compile(
    r"(?i)^(?:(?:so|then|thus|therefore|hence|first|next|finally|now|and|th(?:at|is) means(?: that)?),? )+"
)
# These lean on the line before, or speak of the working and not of the story.
_NOT_ALONE = re.compile(
    r"(?i)^(?:that|this|it|these|those)\b|,|\b(?:or|so|because|since|if|we|you|find|get|add|multiply|divide"
    r"|subtract|calculate|equals?|by|than)\b"
)
_SUPPOSITION = re.compile(r"If ([^?]+?),? (?:then )?(?:how|what)\b[^,?]*\?")
_STATE = re.compile(
    r"(?P<owner>\w+) (?:now |still |then |will )?(?:ha[sd]|have|(?<=here )(?:are|were|is|was))\b"
)
_MIDWAY = re.compile(r"\b(?:left|now|remaining)\b")
_NOT_A_THING = re.compile(r" (?:in|on|at|for|of|to|per|each|a|an|the|from|after|total|left|now|percent)\b")


def step_problems(exercise: Exercise) -> Iterator[Exercise]:
    """Yield the story with a question about each step, and again with the earlier steps' results stated."""
    story = _story(exercise.stem) if "<<" in exercise.analysis else None
    if not story:
        return
    stated = {quantity.value for quantity in find_quantities(story)}
    sums: list[str] = []
    facts: list[str] = []
    results: set[Fraction] = set()
    lines = exercise.analysis.strip().splitlines()
    for number, line in enumerate(lines, 1):
        calculations = _CALCULATION.findall(line)
        if len(calculations) != 1:
            if calculations or "=" in line:  # a result that later steps use and we cannot follow
                return
            continue
        try:
            step = read_equation(calculations[0])
        except InputError:
            return
        if not isinstance(step, Branch):
            continue
        # A later step's 30 could then be the story's or this result, and a guess would teach a wrong method.
        if step.value in stated | results or step.value <= 0:
            return
        sums.append(calculations[0])
        answer = write_number(step.value)
        if not _is_passing(line, lines[number:]) and (sentence := _sentence(line, answer)):
            question, fact = sentence
            yield Exercise(f"{story} {question}", answer=answer, extra={"equation": "; ".join(sums)})
            if len(facts) == len(results) and results & {leaf.value for leaf in leaves(step)}:
                yield Exercise(
                    " ".join([story, *facts, question]), answer=answer, extra={"equation": sums[-1]}
                )
            facts.append(fact)
        results.add(step.value)


def _story(stem: str) -> str | None:
    """Return a problem without its question, unless something that it states would go too."""
    questions = find_questions(plain_text(stem), "en")
    if len(questions) != 1:
        return None
    [question] = questions
    supposed = _SUPPOSITION.fullmatch(question.text.strip())
    if any(find_quantities(question.text[supposed.end(1) if supposed else 0 :])) or question.after.strip():
        return None
    if not supposed and re.search(r"(?i)\bif\b", question.text):
        return None
    return (question.before + (f"{_capitalised(supposed[1])}." if supposed else "")).strip()


def _sentence(line: str, answer: str) -> tuple[str, str] | None:
    """Return a line of working as a question and as a plain fact, if it makes sense without the others."""
    match = _LINE.fullmatch(line.strip())
    if not match:
        return None
    before, after = _OPENING.sub("", match["before"]), (match["after"] or "").rstrip()
    if len(before.split()) < 2 or _NOT_ALONE.search(before + after) or any(find_quantities(before + after)):
        return None
    money = match["money"] or match["late"]
    if not money and _NOT_A_THING.match(after):
        return None
    asks = "how much" if money else "how many" if after else "what"
    return _capitalised(f"{before}{asks}{after}?"), _capitalised(f"{before}{money}{answer}{after}.")


def _is_passing(line: str, later: list[str]) -> bool:
    """Whether a line tells how things stand midway: "Lois has 30 books", before she gives more away."""
    state = _STATE.search(line)
    if not (state and later):
        return False
    again = (_STATE.search(other) for other in later)
    return bool(_MIDWAY.search(line)) or any(
        other and other["owner"].lower() in (state["owner"].lower(), "he", "she", "they") for other in again
    )


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
