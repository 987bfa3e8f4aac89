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
_LACKING = 0.05  # of a held-out text's pairs, where another text merely adds to it
# With fewer words, "Find the value of x" is part of many other exercises, and all long sums are much alike.
_WORDS_TO_RESEMBLE = 7
_WORDS_TO_BE_CONTAINED = 12

_Pairs = frozenset[tuple[str, str, int]]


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
        for text in (text for text in self._texts if _words(text) >= _WORDS_TO_RESEMBLE):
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
    pairs = Counter(pairwise(["", *(term or "#" for _, term in _TERM.findall(stem)), ""]))
    return frozenset((*pair, repeat) for pair, count in pairs.items() for repeat in range(count))


def _words(text: _Pairs) -> int:
    """Count the English words and Chinese characters, which a variable is not."""
    return sum(term.isalpha() and not (len(term) == 1 and term.isascii()) for term, _, _ in text)


def _leaks(held_out: _Pairs, other: _Pairs) -> bool:
    shared = len(held_out & other)
    if shared >= _SHARED * (len(held_out) + len(other) - shared):
        return True
    if shared < _SHARED * len(held_out) or _words(held_out) < _WORDS_TO_BE_CONTAINED:
        return False
    # Inside another text, it need not start or end where that does.
    lacking = sum(bool(first and second) for first, second, _ in held_out - other)
    return lacking <= _LACKING * len(held_out)
