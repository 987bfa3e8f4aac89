"""Keep dev and test texts out of training data."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from mathkin.bank.outline import outline
from mathkin.exercise import Exercise
from mathkin.text.numerals import DIGITS, EN_DECIMAL, ZH_DECIMAL

_NUMBER = rf"{DIGITS}|{ZH_DECIMAL}|\b{EN_DECIMAL}"
# A fraction or a percentage is one number, however it is bracketed. Punctuation is no term.
_TERM = re.compile(rf"((?:{_NUMBER})(?:/[0-9]+)?%?)|([a-z]+|[^\W_]|[-+×÷*/^=<>≤≥])")
_SHARED = 0.8  # of the pairs of neighbouring terms that either text has
_CONTAINED = 0.95  # of a held-out text's pairs, where another text merely adds to it
_FEWEST_CONTAINED = 15  # a shorter text, such as "Find the value of x", is part of many honest exercises

_Pairs = frozenset[tuple[str, str]]


class Filtered(NamedTuple):
    """The exercises that may be trained on, and how many went because of each held-out set."""

    kept: list[Exercise]
    removed: Counter[str]


class HeldOut:
    """Named dev and test sets, indexed to recognise their stems in other files.

    Markup, punctuation, letter case, question numbers, options and the values of numbers count for nothing,
    since a solver that never sees values has learnt a problem once it has seen it with other numbers. A stem
    leaks if it then equals a held-out one, nearly equals it, or contains it.
    """

    def __init__(self, sets: Mapping[str, Iterable[Exercise]]) -> None:
        self._texts: dict[_Pairs, str] = {}
        for name, exercises in sets.items():
            for exercise in exercises:
                self._texts.setdefault(_pairs(exercise), name)
        frequency = Counter(pair for text in self._texts for pair in text)
        self._by_rare_pair = defaultdict(list)
        for text in self._texts:
            # A match lacks no more than so many of the pairs, so it has one of these.
            rarest = sorted(text, key=lambda pair: (frequency[pair], pair))
            for pair in rarest[: len(text) - int(_SHARED * len(text)) + 1]:
                self._by_rare_pair[pair].append(text)

    def leaked_from(self, exercise: Exercise) -> str | None:
        """Return the name of a set that holds this exercise's stem, or None."""
        own = _pairs(exercise)
        if own in self._texts:
            return self._texts[own]
        candidates = {text for pair in own for text in self._by_rare_pair.get(pair, ())}
        return min((self._texts[text] for text in candidates if _leaks(text, own)), default=None)

    def filter(self, exercises: Iterable[Exercise]) -> Filtered:
        """Take the leaks out of some training exercises."""
        result = Filtered([], Counter())
        for exercise in exercises:
            if (name := self.leaked_from(exercise)) is None:
                result.kept.append(exercise)
            else:
                result.removed[name] += 1
        return result


def _pairs(exercise: Exercise) -> _Pairs:
    stem = outline(Exercise(exercise.stem)).form.lower()
    return frozenset(pairwise(["", *(term or "#" for _, term in _TERM.findall(stem)), ""]))


def _leaks(held_out: _Pairs, other: _Pairs) -> bool:
    shared = len(held_out & other)
    contained = len(held_out) >= _FEWEST_CONTAINED and shared >= _CONTAINED * len(held_out)
    return contained or shared >= _SHARED * (len(held_out) + len(other) - shared)
