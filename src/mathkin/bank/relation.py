"""How a match is related to its query, and the reasons in plain words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from mathkin.bank.features import Features
from mathkin.bank.outline import Outline, Template, form_of, labels_agree, outline
from mathkin.bank.ranker import CLOSE, Scored
from mathkin.bank.terms import content_words
from mathkin.exercise import Exercise
from mathkin.text.language import HAN, language_of

Relation = Literal["duplicate", "variant", "similar"]

_WORDING = {
    "duplicate": {"en": "the same exercise", "zh": "同一道题"},
    "numbers": {"en": "only the numbers differ: {}", "zh": "只有数字不同：{}"},
    "names": {"en": "only the names differ: {}", "zh": "只有人名不同：{}"},
    "both": {"en": "only numbers and names differ: {}", "zh": "只有数字和人名不同：{}"},
    "people": {"en": "only the people differ", "zh": "只有人称不同"},
    "label": {"en": "only the question number, marks or source differ", "zh": "只有题号、分值或出处不同"},
    "stem only": {"en": "its options and pictures were not compared", "zh": "未比较选项和图片"},
    "same stem": {"en": "the same stem, with other options or pictures", "zh": "题干相同，选项或图片不同"},
    "concepts": {"en": "the same concept: {}", "zh": "知识点相同：{}"},
    "formulas": {"en": "a formula of the same shape: {}", "zh": "式子结构相同：{}"},
    "analysis": {"en": "the worked solutions are alike", "zh": "解析相近"},
    "words": {"en": "shared words: {}", "zh": "相同的词语：{}"},
    "close": {"en": "close in meaning", "zh": "题意相近"},
    "related": {"en": "related in meaning", "zh": "题意相关"},
    "reworded": {"en": "related in meaning, but worded differently", "zh": "题意相关，但表述不同"},
    "distant": {"en": "not close in meaning", "zh": "题意不太相近"},
    "apart": {"en": "this bank would file it elsewhere", "zh": "按本题库的分类，不属同类"},
    "and": {"en": ", ", "zh": "、"},
}
_NEAR, _ALIKE_ANALYSES = 0.6, 0.5  # Cosines.
_MOST_LISTED = 5
_PHRASES_WITHIN = 400  # Comparing two texts takes quadratic time.
_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_FORMULA = re.compile(rf"(?:[^\s{HAN},.?;:。、]|\.(?=[0-9]))+")
_OPERATOR = re.compile(r"[-+×÷/^=<>≤≥]")
_NUMBER = re.compile(r"[0-9.]+")
_LETTER = re.compile(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])")


@dataclass(frozen=True, slots=True)
class Match:
    """An exercise found by a search.

    Attributes:
        exercise: The exercise, as it was added.
        score: From 0 to 1, on one scale for all queries. The same stem has 1.
        relation: "duplicate", "variant" (only numbers or names differ) or "similar".
        reasons: What the two have in common, in the query's language.
        close: Whether it is more than merely the nearest that the bank has: its score reaches `CLOSE`.
    """

    exercise: Exercise
    score: float
    relation: Relation
    reasons: list[str]
    close: bool


class Explainer:
    """Relates one query to the exercises that it found."""

    def __init__(self, query: str | Exercise, features: Features) -> None:
        self._query = Exercise(query) if isinstance(query, str) else query
        self._features = features
        self._is_text = isinstance(query, str)
        self._form = form_of(self._query)
        self._language = language_of(self._form)
        self._shapes, self._words = _formulas_by_shape(self._form), content_words(self._form)

    def match(self, found: Exercise, scored: Scored) -> Match:
        """Return the match for an exercise that was found."""
        close, ours, stored = scored.score >= CLOSE, self._features, scored.features
        if not self._is_text and ours.identity != stored.identity and ours.family != stored.family:
            return Match(
                found, scored.score, "similar", self._likenesses(found, form_of(found), scored), close
            )
        theirs, caveat = outline(found), []
        if self._is_text and (found.pictures or (theirs.options and not self._outline.options)):
            # A text says nothing of the options and picture files that are kept beside a stem.
            theirs = outline(Exercise(found.stem))
            theirs = theirs if self._outline.options else replace(theirs, options=())
            caveat = [self._say("stem only")]
        if kinship := self._kinship(theirs):
            return Match(found, scored.score, kinship[0], [kinship[1], *caveat], close)
        return Match(found, scored.score, "similar", self._likenesses(found, theirs.form, scored), close)

    @cached_property
    def _outline(self) -> Outline:
        return outline(self._query)

    @cached_property
    def _template(self) -> Template:
        return self._outline.template()

    def _kinship(self, other: Outline) -> tuple[Relation, str] | None:
        if other.identity == self._features.identity:
            if labels_agree(self._outline, other):
                return "duplicate", self._say("duplicate")
            return "variant", self._say("label")
        ours, theirs = self._template, other.template()
        if ours.family != theirs.family:
            return None
        numbers, names = _changes(ours.numbers, theirs.numbers), _changes(ours.names, theirs.names)
        kind = "both" if numbers and names else "numbers" if numbers else "names" if names else "people"
        return "variant", self._say(kind, numbers + names)

    def _likenesses(self, found: Exercise, theirs: str, scored: Scored) -> list[str]:
        if self._form == theirs:
            return [self._say("same stem")]
        if scored.filed_apart:
            degree = "apart"
        elif scored.score >= CLOSE:
            degree = "close" if scored.meaning >= _NEAR else "related"
        else:  # A translation shares no words, and so scores low.
            degree = "reworded" if scored.meaning >= _NEAR else "distant"
        shapes = _formulas_by_shape(theirs) if self._shapes else {}
        shared = {
            "concepts": [concept for concept in self._query.concepts if concept in found.concepts],
            "formulas": [formula for shape, formula in shapes.items() if shape in self._shapes],
            "words": self._shared_words(theirs),
        }
        reasons = [self._say(degree), *(self._say(kind, items) for kind, items in shared.items() if items)]
        return reasons + [self._say("analysis")] * (scored.analysis >= _ALIKE_ANALYSES)

    def _shared_words(self, theirs: str) -> list[str]:
        """List the words and Chinese phrases that both have, longest first."""
        their_words = set(content_words(theirs) if self._words else ())
        shared = [word for word in self._words if word in their_words]
        if self._language == language_of(theirs) == "zh":
            shared += _shared_phrases(self._form[:_PHRASES_WITHIN], theirs[:_PHRASES_WITHIN])
        return sorted(shared, key=len, reverse=True)

    def _say(self, reason: str, items: Sequence[str] = ()) -> str:
        listed = _WORDING["and"][self._language].join(items[:_MOST_LISTED])
        return _WORDING[reason][self._language].format(listed)


def _changes(ours: Iterable[str], theirs: Iterable[str]) -> list[str]:
    pairs = zip(ours, theirs, strict=False)
    return list(dict.fromkeys(f"{old} → {new}" for old, new in pairs if old != new))


def _formulas_by_shape(form: str) -> dict[str, str]:
    """Return the formulas of two operations or more, by what they are but for letters, numbers and signs."""
    formulas = (text for text in _FORMULA.findall(form) if len(_OPERATOR.findall(text)) > 1)
    return {_LETTER.sub("x", _NUMBER.sub("0", text)).replace("-", "+"): text for text in formulas}


def _shared_phrases(ours: str, theirs: str) -> list[str]:
    """Cut our Chinese into the longest phrases that they have too, and list those that no other holds."""
    phrases = []
    for run in _HAN_RUN.findall(ours):
        start = 0
        while start < len(run) - 1:
            end = start + 1
            while end < len(run) and run[start : end + 1] in theirs:
                end += 1
            if end - start > 1:
                phrases.append(run[start:end])
            start = end
    phrases = list(dict.fromkeys(phrases))
    joined = " ".join(phrases)
    return [phrase for phrase in phrases if joined.count(phrase) == 1]
