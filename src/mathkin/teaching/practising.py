"""`practice` and `class_practice`: fresh exercises like those that a student got wrong."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

from mathkin.bank import CLOSE, Bank, Match
from mathkin.bank.filters import Where
from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.solver.writing import say
from mathkin.teaching.arguments import Problem, as_exercises, check_count, name_of
from mathkin.teaching.marking.results import MarkedClass
from mathkin.teaching.seen import Traits, written_in
from mathkin.teaching.worker import Worker
from mathkin.teaching.working import is_drill
from mathkin.text.language import Language, check_language, language_of

MAX_EXERCISES = 100
"""On one student's sheet."""
MAX_MISTAKES = 200

_MISTAKES = ("wrong", "blank", "unreadable")
_WIDENINGS = (1, 4, 16, 64)
_MOST_SOUGHT = 250


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An exercise to practise.

    Attributes:
        exercise: The exercise, from the bank.
        mistake: The question that it follows from: its label, its id, or the start of its text.
        score: How like that question it is, as in a `Match`.
        reasons: What the two have in common.
    """

    exercise: Exercise
    mistake: str
    score: float
    reasons: list[str]


@dataclass(frozen=True, slots=True)
class Practice:
    """One student's exercises.

    Attributes:
        student: The student's label, or "".
        items: The exercises, in the order of the mistakes.
        notes: The mistakes that got fewer exercises than were asked for, and why.
    """

    student: str
    items: list[Suggestion]
    notes: list[str]

    @property
    def exercises(self) -> list[Exercise]:
        """The exercises alone, for a sheet."""
        return [item.exercise for item in self.items]


def practice(
    bank: Bank,
    mistakes: Iterable[Problem],
    *,
    seen: Iterable[Problem] = (),
    each: int = 2,
    most: int = 20,
    where: Where | None = None,
    language: Language | None = None,
) -> Practice:
    """Choose exercises that are close to a student's mistakes, new to them, and unlike one another.

    A story is not given again in other numbers, but a calculation is. Keys that look wrong are passed over.

    Args:
        bank: Where the exercises come from.
        mistakes: The exercises that the student got wrong, up to 200.
        seen: Others that the student has met. Their copies and retellings are left out too.
        each: How many exercises to give for each mistake.
        most: How many to give in all, up to 100. Every mistake gets one before any gets two.
        where: Only exercises with these values in their other columns: `{"grade": 4}`.
        language: That of the notes; by default that of the mistakes.

    Raises:
        InputError: There is no mistake, or an argument is not as described.
    """
    wrong = as_exercises("mistakes", mistakes)
    if not 1 <= len(wrong) <= MAX_MISTAKES:
        raise InputError(f"Expected 1 to {MAX_MISTAKES} mistakes to practise, got {len(wrong)}")
    chooser = _Chooser(bank, wrong + as_exercises("seen", seen), each, most, where, language)
    return chooser.practice("", [_Mistake(name_of(exercise), exercise) for exercise in wrong])


def class_practice(
    bank: Bank,
    marked: MarkedClass,
    *,
    seen: Iterable[Problem] = (),
    each: int = 2,
    most: int = 20,
    where: Where | None = None,
    language: Language | None = None,
) -> list[Practice]:
    """Return practice for each student who has a wrong, blank or unreadable answer.

    An answer at review is no mistake. Every question in the file counts as seen by everyone. The other
    arguments are those of `practice`.
    """
    if not isinstance(marked, MarkedClass):
        raise InputError(f"Expected what mark_class returns, got {marked!r:.60}")
    asked = [question.exercise for sheet in marked.sheets for question in sheet.questions]
    chooser = _Chooser(bank, asked + as_exercises("seen", seen), each, most, where, language)
    found = []
    for sheet in marked.sheets:
        questions = {one.label: _Mistake(one.label, one.exercise) for one in sheet.questions}
        wrong: defaultdict[str, dict[_Mistake, None]] = defaultdict(dict)
        for answer in sheet.answers:
            if answer.verdict in _MISTAKES:
                wrong[answer.student][questions[answer.question]] = None
        of_sheet = f" ({sheet.name})" if len(marked.sheets) > 1 else ""
        for student in [one.label for one in sheet.students if one.label in wrong] or list(wrong):
            found.append(chooser.practice(f"{student}{of_sheet}".strip(), list(wrong[student])))
    return found


@dataclass(frozen=True, slots=True, eq=False)
class _Mistake:
    name: str
    exercise: Exercise


class _Chooser:
    """Fills sheets. A class makes the same mistakes, so each search is made once."""

    def __init__(
        self,
        bank: Bank,
        seen: list[Exercise],
        each: int,
        most: int,
        where: Where | None,
        language: Language | None,
    ) -> None:
        check_count("each", each, MAX_EXERCISES)
        check_count("most", most, MAX_EXERCISES)
        check_language(language)
        self._bank, self._each, self._most, self._where = bank, each, most, where
        self._language = language or language_of(" ".join(exercise.stem[:200] for exercise in seen[:50]))
        self._seen = {trait for one in map(Traits.of, seen) for trait in (*one.own, one.family)}
        self._searches: dict[tuple[_Mistake, int], list[tuple[Match, Traits]]] = {}
        self._worker = Worker(bank.model)
        self._doubted: defaultdict[_Mistake, set[str]] = defaultdict(set)

    def practice(self, student: str, mistakes: list[_Mistake]) -> Practice:
        taken: set[Hashable] = set()
        offers = {mistake: self._offers(mistake, taken) for mistake in mistakes}
        chosen: dict[_Mistake, list[Match]] = {mistake: [] for mistake in mistakes}
        short, room = set(), self._most
        for mistake in mistakes * self._each:
            if room and (match := next(offers[mistake], None)):
                chosen[mistake].append(match)
                room -= 1
            elif room or not chosen[mistake]:
                short.add(mistake)
        items = [
            Suggestion(match.exercise, mistake.name, match.score, match.reasons)
            for mistake in mistakes
            for match in chosen[mistake]
        ]
        notes = [self._note(one, len(chosen[one]), offers[one]) for one in mistakes if one in short]
        return Practice(student, items, notes)

    def _offers(self, mistake: _Mistake, taken: set[Hashable]) -> Iterator[Match]:
        """Yield close exercises that are neither seen nor taken, and take each."""
        if not _has_text(mistake.exercise):
            return
        varied = not is_drill(self._worker.solution(mistake.exercise))
        for widening in _WIDENINGS:
            count = min(self._each * widening, _MOST_SOUGHT)
            found = self._search(mistake, count, varied=varied)
            for match, traits in found:
                sought = {*traits.sought, traits.family} if varied else traits.sought
                if not (sought.isdisjoint(self._seen) and sought.isdisjoint(taken)):
                    continue
                if self._worker.doubts_key(match.exercise):
                    self._doubted[mistake].add(match.exercise.id)
                else:
                    taken.update(traits.own, [traits.family])
                    yield match
            if len(found) < count:
                return

    def _search(self, mistake: _Mistake, count: int, *, varied: bool) -> list[tuple[Match, Traits]]:
        if (mistake, count) not in self._searches:
            wrong = mistake.exercise
            found = self._bank.similar(
                wrong, count, language=written_in(wrong), where=self._where, min_score=CLOSE, varied=varied
            )
            self._searches[mistake, count] = [(match, Traits.of(match.exercise)) for match in found]
        return self._searches[mistake, count]

    def _note(self, mistake: _Mistake, given: int, unused: Iterator[Match]) -> str:
        if not _has_text(mistake.exercise):
            words = "it has no text to search by", "没有题目文字，无法查找"
        elif given:
            some = f"{given} close exercises that are" if given > 1 else "1 close exercise that is"
            words = f"the bank has only {some} new", f"题库中只有 {given} 道相近的新题"
        elif next(unused, None):
            return mistake.name + say(self._language, ": the sheet is full", "：练习题数已满")
        else:
            words = "the bank has nothing close that is new", "题库中没有相近的新题"
        if ids := ", ".join(sorted(self._doubted[mistake])):
            words = (
                f"{words[0]}, apart from {ids} (the key looks wrong)",
                f"{words[1]}（{ids} 的答案可疑，未选用）",
            )
        return mistake.name + say(self._language, f": {words[0]}", f"：{words[1]}")


def _has_text(exercise: Exercise) -> bool:
    return any(map(str.isalnum, exercise.stem))
