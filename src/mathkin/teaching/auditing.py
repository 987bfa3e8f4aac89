"""`audit`: the keys of a bank that look wrong."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, tee
from typing import Literal

from mathkin.bank import Bank
from mathkin.exercise import Exercise
from mathkin.grading import grade
from mathkin.grading.choices import LETTERS, key_letters
from mathkin.model import Model, ModelSource, load_model
from mathkin.solver import Solution, solve_each, solve_many
from mathkin.solver.writing import say
from mathkin.teaching.arguments import name_of
from mathkin.teaching.keys import best_answer, key_text, options_of, reaches_key
from mathkin.teaching.suspicion import FLAGGED_FROM, MOST, suspicion
from mathkin.text.language import Language, check_language, language_of
from mathkin.text.markup import plain_text

_PROGRESS_EVERY = 128
_MOST_COPIES = 40  # that one key is compared with, or the pairs and the findings would grow as the square


@dataclass(frozen=True, slots=True)
class Finding:
    """An exercise whose key should be looked at.

    Attributes:
        exercise: The exercise, as it was added.
        kind: What speaks against the key: "options" (it is none of them), "solver" or "duplicate".
        suspicion: From 0 to 1: roughly the chance that it is wrong, in a bank with one wrong key in twenty.
        reason: Why, in words.
        proposed: The key that seems right, where one does.
        working: The solver's steps to that key.
        duplicates: The copies of the exercise that have another key.
    """

    exercise: Exercise
    kind: Literal["solver", "duplicate", "options"]
    suspicion: float
    reason: str
    proposed: str | None
    working: list[str]
    duplicates: list[Exercise]


def audit(
    bank: Bank,
    *,
    model: ModelSource = None,
    language: Language | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Finding]:
    """Return the exercises whose keys look wrong, most suspect first. Nothing is changed.

    Args:
        bank: The bank. Exercises without a key are passed over.
        model: The model that solves; by default, or if it can only search, the shipped one.
        language: That of the reasons; by default each exercise's own.
        progress: Called now and then with how many exercises are done, and how many there are.

    Raises:
        BankError: The bank needs `reindex`.
    """
    check_language(language)
    disputed = (group.exercises for group in bank.duplicates() if group.keys_differ)
    copies = {exercise.id: group for group in disputed for exercise in group}
    findings, total = [], len(bank)

    def keyed() -> Iterator[Exercise]:
        for done, exercise in enumerate(bank):
            if progress and done and done % _PROGRESS_EVERY == 0:
                progress(done, max(done, total))
            if exercise.answer.strip():
                yield exercise

    exercises, problems = tee(keyed())
    for solution, exercise in zip(solve_each(problems, model=solving_model(model)), exercises, strict=True):
        words = language or language_of(exercise.stem)
        if finding := examined(exercise, solution, copies.get(exercise.id, []), words):
            findings.append(finding)
    if progress:
        progress(total, total)
    return sorted(findings, key=lambda finding: -finding.suspicion)


def key_notes(
    exercises: Sequence[Exercise], *, model: ModelSource = None, language: Language | None = None
) -> list[str]:
    """Return a note for each key that `audit` would list for its working or its options."""
    keyed = {(one.stem, one.answer, *one.options): one for one in exercises if one.answer.strip()}.values()
    notes = []
    for exercise, solution in zip(keyed, solve_many(keyed, model=solving_model(model)), strict=True):
        words = language or language_of(exercise.stem)
        if finding := examined(exercise, solution, [], words):
            name = name_of(exercise)
            notes.append(say(words, f"Check the key of {name}: ", f"请核对 {name} 的答案：") + finding.reason)
    return notes


def solving_model(model: ModelSource) -> Model:
    """Return the model, or the shipped one in place of one that can only search."""
    loaded = load_model(model)
    return loaded if loaded.config.decoder else load_model()


def examined(
    exercise: Exercise, solution: Solution, copies: list[Exercise], language: Language
) -> Finding | None:
    """Gather all that speaks against a key into one finding, which is named after the strongest."""
    reached = reaches_key(solution, exercise)
    keyed = list(
        islice((one for one in copies if one.id != exercise.id and one.answer.strip()), _MOST_COPIES)
    )
    rivals = [copy for copy in keyed if not _same_key(exercise, copy)]
    found = list(_against_options(exercise, language))
    if reached is False:
        found += _against_solution(exercise, solution, rivals, language)
    if rivals and not (reached and solution.status == "solved"):
        found.append(_against_copies(exercise, rivals, len(keyed) + 1, language))
    if not found:
        return None
    first = max(found, key=lambda finding: finding.suspicion)
    worked = next((finding for finding in found if finding.working), first)
    reason = say(language, "; ", "；").join(finding.reason for finding in found)
    return replace(first, reason=reason, proposed=worked.proposed, working=worked.working, duplicates=rivals)


def _against_options(exercise: Exercise, language: Language) -> Iterator[Finding]:
    options, key = options_of(exercise), plain_text(exercise.answer)
    if not options or exercise.answer in options:
        return
    if (letters := key_letters(key)) and letters <= set(LETTERS[: len(options)]):
        return
    # A lettered list in a stem may be the parts of a question, unless its key is a letter.
    if not (letters or exercise.options):
        return
    listed = replace(exercise, options=options)
    if letters or all(grade(listed, option).verdict == "wrong" for option in options):
        reason = say(language, f"the key, {key}, is not among the options", f"答案 {key} 不在选项中")
        yield Finding(exercise, "options", MOST, reason, None, [], [])


def _against_solution(
    exercise: Exercise, solution: Solution, rivals: list[Exercise], language: Language
) -> Iterator[Finding]:
    seconded = any(reaches_key(solution, rival) for rival in rivals)
    chance = suspicion(exercise, solution, seconded=seconded)
    if chance < FLAGGED_FROM:
        return
    answer, key = best_answer(solution), key_text(exercise)
    if key != (letter := plain_text(exercise.answer)):
        key = f"{letter} ({key})"
    if solution.option:
        answer = f"{solution.option} ({answer})"
    if solution.status == "solved":
        reason = say(language, f"the solver gets {answer}, not {key}", f"解得 {answer}，而答案是 {key}")
    else:
        reason = say(
            language,
            f"the solver is unsure, but gets {answer}, not {key}",
            f"解得 {answer}（把握不大），而答案是 {key}",
        )
    working = list(map(str, solution.steps))
    yield Finding(exercise, "solver", chance, reason, solution.option or best_answer(solution), working, [])


def _against_copies(exercise: Exercise, rivals: list[Exercise], keyed: int, language: Language) -> Finding:
    """Suspect a key by the share of the copies that have another."""
    others = say(language, ", ", "、").join(dict.fromkeys(map(key_text, rivals)))
    reason = say(language, f"a duplicate has another key: {others}", f"重复的题目有不同的答案：{others}")
    outvoted = 2 * len(rivals) > keyed and all(_same_key(rivals[0], rival) for rival in rivals)
    proposed = rivals[0].answer if outvoted else None
    return Finding(exercise, "duplicate", min(MOST, round(len(rivals) / keyed, 3)), reason, proposed, [], [])


def _same_key(one: Exercise, other: Exercise) -> bool:
    return one.answer == other.answer or "correct" in (
        grade(one, other.answer).verdict,
        grade(other, one.answer).verdict,
    )
