"""`variants`: the same word problem in fresh numbers, with an exact new key."""

import hashlib
import random
import re
from dataclasses import dataclass
from itertools import islice

from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.model import ModelSource
from mathkin.solver import Solution, solve
from mathkin.solver.labels import strip_labels
from mathkin.solver.writing import say
from mathkin.teaching.arguments import check_count
from mathkin.teaching.keys import key_number, key_text, options_of, reaches_key
from mathkin.teaching.varying.refusals import Refusal, refusal_of
from mathkin.teaching.varying.rules import rules_for
from mathkin.teaching.varying.search import Search
from mathkin.teaching.varying.template import Template, template_of, value_of
from mathkin.teaching.working import tree_of
from mathkin.text.expression import Branch, branches, write_number
from mathkin.text.language import Language, check_language, language_of
from mathkin.text.markup import plain_text
from mathkin.text.options import split_options

MAX_VARIANTS = 50
VARIANT_OF = "variant of"
"""The name in a variant's `extra` of its original's id."""

_FIRST_OPTION = re.compile(r"[(（]?[AaＡ][.．、:：)）]|①")
_MARKS_TRIED = 10
_SPARE = 3  # Fillings that the solver may fail to confirm before a problem is given up.


@dataclass(frozen=True, slots=True)
class Variants:
    """The variants of one exercise.

    Attributes:
        original: The exercise.
        exercises: Its variants, each with its own id, key and working, and no options.
        reason: Why there are none, or fewer than were asked for.
        cause: The same as a fixed word for programs, such as "not_solved".
    """

    original: Exercise
    exercises: list[Exercise]
    reason: str | None = None
    cause: str | None = None


def variants(
    exercise: Exercise,
    count: int = 1,
    *,
    seed: int = 0,
    model: ModelSource = None,
    language: Language | None = None,
) -> Variants:
    """Write a word problem again with fresh, sensible numbers, if the solver confidently reaches its key.

    Args:
        exercise: The problem, with its key.
        count: How many variants to write, up to 50. No two have the same answer.
        seed: Another seed gives other numbers, and the same seed the same.
        model: The model that solves; by default the shipped one.
        language: That of the reason; by default the exercise's.

    Raises:
        InputError: An argument is not as described. A problem that cannot be varied is no error.
    """
    if not isinstance(exercise, Exercise):
        raise InputError(f"Expected an Exercise with its key, got {exercise!r:.60}")
    check_count("count", count, MAX_VARIANTS)
    check_language(language)
    prepared, written = _prepared(exercise, model), []
    if isinstance(prepared, Refusal):
        refusal = prepared
    else:
        written = _written(exercise, *prepared, count, random.Random(f"{seed} {exercise.stem!r}"), model)
        refusal = Refusal.NO_NUMBERS_FIT
    if len(written) == count:
        return Variants(exercise, written)
    reason = say(language or language_of(exercise.stem), *refusal.value)
    return Variants(exercise, written, reason, refusal.name.lower())


def _prepared(exercise: Exercise, model: ModelSource) -> tuple[Template, Solution] | Refusal:
    """Return the template of a problem and its solution, unless it must not be varied."""
    if not exercise.answer.strip():
        return Refusal.NO_KEY
    solution = solve(exercise, model=model)
    if solution.status != "solved":
        return Refusal.NOT_SOLVED
    if not reaches_key(solution, exercise):
        return Refusal.OTHER_KEY
    plain, tree = plain_text(exercise.stem), tree_of(solution)
    if exercise.pictures or "[picture" in plain:
        return Refusal.PICTURE
    if solution.parts or solution.method != "network" or not isinstance(tree, Branch):
        return Refusal.NOT_A_WORD_PROBLEM
    stem, inline = (plain, []) if exercise.options else split_options(plain)
    problem = strip_labels(stem)
    if refusal := refusal_of(problem, had_options=bool(options_of(exercise))):
        return refusal
    if any(step.value <= 0 for step in branches(tree)):
        return Refusal.BOUND_NUMBERS
    template = template_of(
        _before_options(exercise.stem, stem) if inline else exercise.stem, problem, solution, tree
    )
    return (template, solution) if template.gaps else Refusal.FIXED_NUMBERS


def _before_options(typed: str, plain_stem: str) -> str:
    """Cut a stem as it was typed where its options begin, or else settle for its plain text."""
    cuts = (typed[: mark.start()].strip() for mark in islice(_FIRST_OPTION.finditer(typed), _MARKS_TRIED))
    return next((cut for cut in cuts if plain_text(cut) == plain_stem), plain_stem)


def _written(
    exercise: Exercise,
    template: Template,
    solution: Solution,
    count: int,
    chance: random.Random,
    model: ModelSource,
) -> list[Exercise]:
    """Keep the fillings for which solving the new text afresh gives what the old working does."""
    written, answers, failures = [], {solution.answer}, 0
    for ratios in Search(template, rules_for(template, solution), chance).fillings():
        stem = template.filled(ratios)
        fresh = solve(stem, model=model)
        is_alike = fresh.status == "solved" and fresh.unit == solution.unit and not fresh.parts
        tree = tree_of(fresh) if is_alike else None
        if tree and tree.value == value_of(template.tree, ratios) and fresh.answer not in answers:
            answers.add(fresh.answer)
            written.append(_variant(exercise, solution, stem, fresh))
        else:
            failures += 1
        if len(written) == count or failures > _SPARE + len(written):
            break
    return written


def _variant(exercise: Exercise, solution: Solution, stem: str, fresh: Solution) -> Exercise:
    """Build a record that has nothing of the old numbers: no options, analysis or other columns."""
    return Exercise(
        stem,
        id=f"{exercise.id}~{hashlib.sha256(stem.encode(errors='replace')).hexdigest()[:6]}",
        answer=_key(exercise, solution, fresh),
        analysis="\n".join(map(str, fresh.steps)),
        concepts=list(exercise.concepts),
        tolerance=exercise.tolerance,
        extra={VARIANT_OF: exercise.id},
    )


def _key(exercise: Exercise, solution: Solution, fresh: Solution) -> str:
    """Write the new answer with the old key's unit and wording, where only its number need change."""
    number, key = key_number(exercise), key_text(exercise)
    if number is None or fresh.value is None:
        return fresh.written or ""
    if number.text == solution.answer:
        written = fresh.answer or ""
    elif number.text == str(solution.value):  # The key is 3/8 where the solver writes 37.5%.
        written = write_number(fresh.value, as_fraction="/" in number.text)
    else:
        return (fresh.answer if number.text == key else fresh.written) or ""
    if exercise.answer.count(number.text) == 1:
        return exercise.answer.replace(number.text, written)
    return key[: number.start] + written + key[number.end :]
