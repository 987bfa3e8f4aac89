"""Which of the two supported languages a text is in."""

import re
from typing import Literal, get_args

from mathkin.errors import InputError

Language = Literal["zh", "en"]

HAN = r"\u3400-\u4dbf\u4e00-\u9fff"
_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3,}")


def language_of(text: str) -> Language:
    """Return "zh" where Chinese characters are no fewer than English words, and otherwise "en"."""
    characters = len(_HAN.findall(text))
    return "zh" if characters and characters >= len(_WORD.findall(text)) else "en"


def check_language(language: Language | None) -> None:
    """Refuse a language that there are no words in."""
    if language not in (None, *get_args(Language)):
        raise InputError(f'language must be "zh" or "en", got {language!r:.60}')
