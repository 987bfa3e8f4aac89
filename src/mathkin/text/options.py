"""Take the options of a multiple-choice question out of its plain text."""

import re
from itertools import pairwise

_MARK = re.compile(
    r"\((?P<a>[A-Fa-f])\)\.?|(?<![A-Za-z∠△(])(?:(?P<b>[A-F])[.、):]|(?<![^ ?:,;])(?P<c>[a-f])[.)])"
)
_SECOND_MARK = re.compile(r"[Bb][.、):]")
_MAX_MARKS = 100  # Each mark is tried as the first, so the work grows as the square of their number.
_ASKS = re.compile(
    r"\?|_{2,}|= ?$|多少|几(?!何)|求|计算|\b(?:how|what|find|calculate|work out|solve|write|explain)\b", re.I
)
_STEM_END = re.compile(r"(?:[?=]|_{2,}.{0,12})\W*$")
_SETS_PARTS = re.compile(r"\b(?:each|these|following)\b[^.?]*\W*$|下[列面]各", re.IGNORECASE)
_OPENS_WITH_VALUE = re.compile(r"(?:[a-z] ?= ?)?[-($£€¥]*(?:[0-9π√]|sqrt)")
_LEAD_IN = re.compile(r" ?(?:options|choices|answer choices|选项):$", re.IGNORECASE)
_TICK = re.compile(
    r" ?(?:tick|circle|choose|select|ring|shade) (?:one(?: box)?|the (?:correct |right )?answer)[.:]", re.I
)
# Marks that also have other uses, and so count only where each is followed by a value and nothing else.
_PLAIN_MARKS = [
    *(list(marks) for marks in ("①②③④⑤", "ⒶⒷⒸⒹⒺ", "□" * 6, "○" * 6, "◯" * 6, "•" * 6)),
    *([f" {letter} " for letter in letters] for letters in ("ABCDE", "FGHJK")),
    *([f" {letter}{stop}" for letter in "FGHJK"] for stop in ".)"),
]
_MAY_HOLD_PLAIN_MARK = re.compile(
    "②|Ⓑ|□|○|◯|•| [BG][ .)]|Circle the|circle the|Tick |tick |Ring the|ring the"
)
_ONE_VALUE = re.compile(r"[-$£€¥]*[0-9π√][^-+×÷=?_,;]{0,20}(?:,[0-9]{3}[^-+×÷=?_,;]{0,12})*")


def split_options(plain: str, *, is_choice: bool = False) -> tuple[str, list[str]]:
    """Return a problem without its options, and the options without their letters, if it has any.

    Where the caller knows that the problem `is_choice`, any lettered list at its end is taken for them.
    """
    marks = list(_MARK.finditer(plain))[-_MAX_MARKS:] if _SECOND_MARK.search(plain) else []
    for first in reversed(range(len(marks))):
        if _letter(marks[first]) in "Aa" and len(run := _series(marks[first:])) > 1:
            stem = _LEAD_IN.sub("", plain[: run[0].start()].strip())
            edges = [*(mark.span() for mark in run), (len(plain), 0)]
            options = [
                plain[start:end].strip().rstrip(" ,;、。.") for (_, start), (end, _) in pairwise(edges)
            ]
            if (is_choice and all(options)) or _are_options(stem, options, capitals=_letter(run[0]) == "A"):
                return stem, options
    return (_MAY_HOLD_PLAIN_MARK.search(plain) and _split_values(plain)) or (plain, [])


def _split_values(plain: str) -> tuple[str, list[str]] | None:
    """Take off the values that follow a question after ①, a box, a bare letter, or "Circle the answer."."""
    tick = _TICK.search(plain)
    text = _TICK.sub("", plain)
    splits = [_split_at(text, marks) for marks in _PLAIN_MARKS]
    if tick and re.fullmatch(r"(?: [$£€]?[0-9][0-9.,]*[a-z%]{0,2})+", plain[tick.end() :]):
        splits.append([plain[: tick.start()], *plain[tick.end() :].split()])
    for stem, *options in splits:
        asks = _STEM_END.search(stem) and not (
            _SETS_PARTS.search(stem) and not re.search("[Ww]hich|__", stem)
        )
        if asks and len(options) > 2 and all(map(_ONE_VALUE.fullmatch, options)):
            return stem, options
    return None


def _split_at(text: str, marks: list[str]) -> list[str]:
    """Part a text at each of some marks in turn, from the first that follows the question."""
    question_end = max(text.rfind("?"), text.rfind("__"), 0)
    pieces = [text[question_end:]]
    for mark in marks:
        if mark not in pieces[-1]:
            break
        pieces[-1:] = pieces[-1].split(mark, 1)
    return [piece.strip() for piece in (text[:question_end] + pieces[0], *pieces[1:])]


def _letter(mark: re.Match[str]) -> str:
    return mark["a"] or mark["b"] or mark["c"]


def _series(marks: list[re.Match[str]]) -> list[re.Match[str]]:
    """Return the marks that go on through the alphabet from the first."""
    run = marks[:1]
    for mark in marks[1:]:
        if ord(_letter(mark)) == ord(_letter(run[-1])) + 1:
            run.append(mark)
    return run


def _are_options(stem: str, options: list[str], *, capitals: bool) -> bool:
    """Tell options from points of a figure, and from parts that each set a task."""
    if not stem or not all(options) or any(_ASKS.search(option) for option in options):
        return False
    if re.search(r"\b[A-Za-z]+$", stem) and options[0].endswith(" " + stem.split()[-1]):
        return False  # "Statement A: … Statement B: …"
    if not capitals and (_SETS_PARTS.search(stem) or not re.search("[0-9]", stem)):
        return False
    if _STEM_END.search(stem):
        return True
    values = len(options) > 2 and all(_OPENS_WITH_VALUE.match(option) for option in options[:-1])
    if capitals:
        return values or (len(options) > 2 and stem[-1] in ".。:")
    return values and bool(re.search(r"(?:[.。]|\b(?:is|are|equals):?)$", stem))
