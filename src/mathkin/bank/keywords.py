"""What the lexical index holds of a text, and what a search by keywords asks of it."""

import re
from functools import lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

from mathkin.bank.terms import content_words
from mathkin.errors import InputError
from mathkin.text.language import HAN
from mathkin.text.normal import normalize

_HAN = re.compile(f"[{HAN}]")
_HAN_PAIR = re.compile(rf"(?=([{HAN}]{{2}}))")
_MOST = 1000
_LONGEST = 64  # A database's index takes keys of a bounded length.
_DIGITS = re.compile(f"[0-9]{{1,{_LONGEST}}}")
_PHRASE = re.compile(r'["“]([^"“”]*)["”]|([^\s"“”，、；]+)')


class KeywordQuery(NamedTuple):
    """What a text must have: these keywords, which an index finds, and these phrases as they stand."""

    keywords: list[str]
    phrases: list[str]


def keywords(text: str) -> list[str]:
    """Return the word stems, Chinese bigrams and runs of digits of a normal form: only letters and digits."""
    stems = map(_stem, content_words(text))
    return list(dict.fromkeys([*stems, *_HAN_PAIR.findall(text), *_DIGITS.findall(text)]))


def characters(text: str) -> list[str]:
    """Return the distinct Chinese characters. They are indexed with the keywords, since 圆 is a word too."""
    return list(dict.fromkeys(_HAN.findall(text)))


def read_query(words: str) -> KeywordQuery:
    """Read words, phrases in quotes and formulas, between spaces. Nothing in them is an operator.

    Raises:
        InputError: There are too many.
    """
    needed, phrases = [], []
    for quoted, bare in _PHRASE.findall(words):
        phrase = normalize(quoted or bare).lower().strip(",.?;:")
        found = keywords(phrase) or characters(phrase)
        needed += found
        # The index knows that 三角 and 角形 both occur, but not that they are side by side.
        is_one_keyword = len(phrase) <= _LONGEST and [phrase] in (found, content_words(phrase))
        if phrase and not is_one_keyword:
            phrases.append(phrase)
    if len(needed) > _MOST:
        raise InputError(f"Cannot search for over {_MOST:,} keywords or Chinese characters at once")
    return KeywordQuery(list(dict.fromkeys(needed)), list(dict.fromkeys(phrases)))


@lru_cache(maxsize=2**14)
def _stem(word: str) -> str:
    # Threads must not share a stemmer, and making one is cheap.
    stem: str = Stemmer("porter", 0).stemWord(word[:_LONGEST]) if len(word) > 2 else word
    return stem
