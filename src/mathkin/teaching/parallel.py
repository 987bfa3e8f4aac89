"""Exercises that are worked as a given one is: a parallel paper, and a worked example."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from mathkin.bank import CLOSE, Bank, Match
from mathkin.bank.filters import Where
from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.model import ModelSource
from mathkin.solver.writing import say
from mathkin.teaching.arguments import Problem, as_exercises, check_count
from mathkin.teaching.keys import options_of, reaches_key
from mathkin.teaching.seen import Traits, written_in
from mathkin.teaching.worker import Worker
from mathkin.teaching.working import could_follow
from mathkin.text.language import Language, check_language, language_of

MAX_QUESTIONS = 200
MAX_CANDIDATES = 20

_CONSIDERED = 40  # Matches of each question. Those that could follow its method have to be solved.
_CONSIDERED_AS_EXAMPLES = 6
_CLOSE_UNCHECKED = CLOSE + (1 - CLOSE) / 4  # Where no method can be compared, likeness alone must do more.


@dataclass(frozen=True, slots=True)
class Counterpart:
    """What may stand in for one question of a paper.

    Attributes:
        question: The question.
        candidates: Best first, and none where the bank has nothing close. No other question of the paper has
            any of them, so each can be swapped without regard to the rest.
        note: Why there is none, or that their method could not be compared.
    """

    question: Exercise
    candidates: list[Match]
    note: str | None


@dataclass(frozen=True, slots=True)
class WorkedExample:
    """An exercise of the bank that shows how a problem like it is solved.

    Attributes:
        match: The exercise, which has a key or a worked solution of its own.
        working: The solver's steps, where they lead to its key.
        same_method: Whether it is known to be worked as the problem is.
    """

    match: Match
    working: list[str]
    same_method: bool


def parallel_paper(
    bank: Bank,
    questions: Iterable[Problem],
    *,
    k: int = 5,
    seen: Iterable[Problem] = (),
    where: Where | None = None,
    model: ModelSource = None,
    language: Language | None = None,
) -> list[Counterpart]:
    """Find for each question of a paper others of the same kind and method.

    Args:
        bank: Where the candidates come from.
        questions: The paper, of up to 200 questions. They need not be in the bank.
        k: How many candidates to find for each, up to 20. A larger `k` only lengthens the lists.
        seen: Other exercises that must not be used.
        where: Only exercises with these values in their other columns: `{"grade": 4}`.
        model: The model that solves; by default the shipped one.
        language: That of the notes; by default each question's own.

    Raises:
        InputError: The paper is empty or too long, or an argument is not as described.
    """
    paper = as_exercises("questions", questions)
    if not 1 <= len(paper) <= MAX_QUESTIONS:
        raise InputError(f"Expected a paper of 1 to {MAX_QUESTIONS} questions, got {len(paper)}")
    check_count("k", k, MAX_CANDIDATES)
    check_language(language)
    taken = {trait for one in paper + as_exercises("seen", seen) for trait in Traits.of(one).own}
    worker = Worker(model)
    offers = []
    for number, question in enumerate(paper, 1):
        try:
            matches = bank.similar(
                question, _CONSIDERED, language=written_in(question), where=where, min_score=CLOSE
            )
        except InputError as error:
            raise InputError(f"Question {number}: {error}") from None
        offers.append(_offers(question, matches, taken, worker))
    # In rounds, so that every question has its first candidate before any has a second.
    rounds = [[next(offer, None) for offer in offers] for _ in range(k)]
    return [
        _counterpart(question, list(filter(None, found)), worker, language or language_of(question.stem))
        for question, found in zip(paper, zip(*rounds, strict=True), strict=True)
    ]


def swapped(paper: list[Counterpart], swaps: Iterable[int] = ()) -> list[Match | None]:
    """Return each question's first candidate, or None where it has none.

    Args:
        paper: What `parallel_paper` returned.
        swaps: Numbers of questions, from 1. Each mention moves that question on to its next candidate.

    Raises:
        InputError: There is no such question, or it has no further candidate.
    """
    steps = Counter(swaps)
    for number, count in steps.items():
        if number not in range(1, len(paper) + 1):
            raise InputError(f"Cannot swap question {number!r:.60}: the paper has {len(paper)}")
        if count >= (found := len(paper[number - 1].candidates)):
            some = f"only {found} candidate{'s' * (found > 1)}" if found else "no candidate"
            raise InputError(f"Cannot swap question {number}: the bank has {some} for it")
    return [one.candidates[steps[number]] if one.candidates else None for number, one in enumerate(paper, 1)]


def worked_example(bank: Bank, problem: Problem, *, model: ModelSource = None) -> WorkedExample | None:
    """Return a close exercise of the bank with its working, by the same method if there is one.

    A copy of the problem is no example, nor is an exercise whose key the solver confidently contradicts.
    """
    [exercise] = as_exercises("problem", [problem])
    own, worker, examples = Traits.of(exercise).own, Worker(model), []
    for match in bank.similar(
        exercise, _CONSIDERED_AS_EXAMPLES, language=written_in(exercise), min_score=CLOSE
    ):
        found = match.exercise
        if not own.isdisjoint(Traits.of(found).sought):
            continue
        solution = worker.solution(found)
        reached = reaches_key(solution, found)
        if reached or (found.analysis.strip() and not (reached is False and solution.status == "solved")):
            method = worker.method(exercise)
            same = method is not None and worker.method(found) == method
            examples.append(WorkedExample(match, list(map(str, solution.steps)) if reached else [], same))
            if same or method is None:
                return examples[-1]
    return examples[0] if examples else None


def _offers(
    question: Exercise, matches: list[Match], taken: set[Hashable], worker: Worker
) -> Iterator[Match]:
    """Yield the matches that can stand in for a question and are not yet taken, and take each."""
    is_choice, language = bool(options_of(question)), language_of(question.stem)
    method = worker.method(question) if matches else None
    for match in matches:
        found = match.exercise
        if method and not could_follow(found, question, worker.solution(question)):
            continue
        traits = Traits.of(found)
        if bool(options_of(found)) != is_choice or not taken.isdisjoint(traits.sought):
            continue
        fits = worker.method(found) == method if method else match.score >= _CLOSE_UNCHECKED
        if fits and not worker.doubts_key(found):
            taken.update(traits.own)
            alike = [say(language, "solved by the same steps", "解题步骤相同")] if method else []
            yield replace(match, reasons=alike + match.reasons)


def _counterpart(question: Exercise, found: list[Match], worker: Worker, language: Language) -> Counterpart:
    note = None
    if not found:
        note = say(language, "the bank has nothing of this kind and method", "题库中没有题型和解法都相同的题")
    elif worker.method(question) is None:
        note = say(
            language,
            "the methods could not be compared, so check that they are the same",
            "未能比较解法，请核对是否相同",
        )
    return Counterpart(question, found, note)
