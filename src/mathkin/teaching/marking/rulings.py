"""A teacher's decisions, which outrank the sheet's keys and the grader's verdicts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from mathkin.errors import InputError
from mathkin.teaching.marking.grid import Entry


@dataclass(frozen=True, slots=True)
class Overrule:
    """A verdict on one response to one question, for everyone who typed it.

    Attributes:
        question: The `label` of the question.
        response: What was typed, to the letter. Equal values are not included: 6/8 may be wrong beside 3/4.
        verdict: "correct" or "wrong".
        row: The `row` of one answer, where the verdict is for that student alone.
        sheet: The `name` of a sheet. By default, every sheet that has the question.
    """

    question: str
    response: str
    verdict: Literal["correct", "wrong"]
    row: int | None = None
    sheet: str | None = None


@dataclass(frozen=True, slots=True)
class NewKey:
    """A key for a question that has none or a wrong one. Every answer to it is graded against this.

    Attributes:
        question: The `label` of the question.
        key: The right answer.
        sheet: The `name` of a sheet. By default, every sheet that has the question.
    """

    question: str
    key: str
    sheet: str | None = None


Ruling = Overrule | NewKey


class Rulings:
    """Looks rulings up, and remembers which have been of use. Of two on one matter, the later holds."""

    def __init__(self, rulings: Iterable[Ruling]) -> None:
        self._rulings = list(map(_checked, rulings))
        self._unused = set(range(len(self._rulings)))
        self._places: dict[tuple[str, str | None], list[int]] = {}
        for place, ruling in enumerate(self._rulings):
            response = ruling.response.strip() if isinstance(ruling, Overrule) else None
            self._places.setdefault((ruling.question, response), []).append(place)

    def key(self, sheet: str | None, question: str) -> str | None:
        """Return the key that the teacher has set for a question, if any."""
        keys = [found.key for found in self._on(sheet, question, None, None) if isinstance(found, NewKey)]
        return keys[-1].strip() if keys else None

    def overrule(self, sheet: str | None, entry: Entry) -> Overrule | None:
        """Return the teacher's verdict on an answer, if any. One for its row beats one for the class."""
        found = self._on(sheet, entry.question.label, entry.response.strip(), entry.row)
        overrules = [ruling for ruling in reversed(found) if isinstance(ruling, Overrule)]
        return max(overrules, key=lambda ruling: ruling.row is not None, default=None)

    def check_all_used(self) -> None:
        """Refuse a ruling that fits nothing, since the teacher believes that it has changed marks."""
        if self._unused:
            ruling = self._rulings[min(self._unused)]
            lacking = f"question {ruling.question!r:.60}"
            if isinstance(ruling, Overrule):
                place = "" if ruling.row is None else f" in row {ruling.row}"
                lacking = f"answer {ruling.response!r:.60}{place} to {lacking}"
            searched = "the file" if ruling.sheet is None else f"sheet {ruling.sheet!r:.60}"
            raise InputError(f"A ruling cannot be applied: {searched} has no {lacking}")

    def _on(self, sheet: str | None, question: str, response: str | None, row: int | None) -> list[Ruling]:
        found = []
        for place in self._places.get((question, response), ()):
            ruling = self._rulings[place]
            if ruling.sheet in (None, sheet) and (isinstance(ruling, NewKey) or ruling.row in (None, row)):
                self._unused.discard(place)
                found.append(ruling)
        return found


def _checked(ruling: object) -> Ruling:
    match ruling:
        case Overrule(question=str(), response=str(), verdict="correct" | "wrong"):
            return ruling
        case NewKey(question=str(), key=str(key)) if key.strip():
            return ruling
    raise InputError(
        f'Expected an Overrule of "correct" or "wrong", or a NewKey with a key, got {ruling!r:.120}'
    )
