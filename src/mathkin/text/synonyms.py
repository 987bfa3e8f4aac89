"""Technical terms with more than one name. The table is `synonyms.tsv`."""

import re
from functools import cache
from pathlib import Path


def unify_terms(text: str) -> str:
    """Replace each term of the table by its preferred name, keeping an initial capital."""
    preferred, chinese, english = _table()
    for pattern in (english,) if text.isascii() else (english, chinese):
        text = pattern.sub(lambda match: preferred[match[0]], text)
    return text


@cache
def _table() -> tuple[dict[str, str], re.Pattern[str], re.Pattern[str]]:
    preferred: dict[str, str] = {}
    for line in Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            kept, *others = line.split("\t")
            for term in others or [kept]:
                preferred[term] = kept
                preferred[term[0].upper() + term[1:]] = kept[0].upper() + kept[1:]
    terms = sorted(preferred, key=len, reverse=True)
    chinese = "|".join(term for term in terms if not term.isascii())
    english = "|".join(
        f"{re.escape(term[0])}(?<![A-Za-z].){re.escape(term[1:])}" for term in terms if term.isascii()
    )
    return preferred, re.compile(chinese), re.compile(f"(?:{english})(?![A-Za-z])")
