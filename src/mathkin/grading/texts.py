"""Comparing a response with a key that is no choice letter, after settling what is ambiguous."""

import re
from dataclasses import replace

from mathkin.grading.answers import Formula, UnreadableError
from mathkin.grading.clocks import MENTIONS_CLOCK
from mathkin.grading.context import Context
from mathkin.grading.responses import Key, compare_response, read_key
from mathkin.grading.rewriting import rewriting_fault
from mathkin.grading.scanner import scan
from mathkin.grading.sentences import OR
from mathkin.grading.spoken import Hints
from mathkin.grading.trees import is_literal
from mathkin.grading.verdicts import Finding, Reason, best, reason_for
from mathkin.grading.wording import compare_terms, content_words, is_never_a_number, is_term, same_words

_CLOCK_FACE = re.compile(r"(?<![\d:.])(?:[01]?\d|2[0-4]) ?: ?(?P<minutes>[0-5]\d)(?![\d.])")
_DECIMAL_IN_WORDS = re.compile(r"点[\d零一二三四五六七八九]+(?![\d零一二三四五六七八九十分刻])")
_DURATION = re.compile(r"时|分钟|hour|min")
_RATIO = re.compile(r"[\d一二三四五六七八九十] ?[:比] ?[\d一二三四五六七八九十]")
_ASKS_FOR_RATIO = r"比[是为例值]|[的简数]比|\bratio|\bscale|\bodds|\bscore"
_ASKS_FOR_TIME = r"几[点时]|时[间刻]|钟|\btime\b|\bwhen\b|clock"
_STERLING = re.compile(r"£|\dp\b|\b(?:pence|penny|money)\b", re.IGNORECASE)
_WEIGHT = re.compile(r"(?<![a-z])(?:lbs?|oz|kg|mass)\b|ounce|gram|weigh|heav[yi]", re.IGNORECASE)
_VARIABLES = re.compile(r"(?<![A-Za-z])[A-Za-z]{1,2}(?![A-Za-z])")
_RUN_TOGETHER = re.compile(r"(?<=\d),(?=\d)|(?<=[\u4e00-\u9fff])(?=\d)|(?<=[a-z]{2}) (?=\d)")
_GROUPED_DIGITS = re.compile(r"\D*[1-9]\d{0,2}(?:, \d{3})+(?:\.\d+)?\D*")
_CLAUSE_END = re.compile(r"[,.。;]| because | since ")
# What a slip of typing may have meant. Such a reading can save a response from "wrong", but never accepts it.
_SECOND_READINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^(-?\d+),(\d{1,2})(?![\d,])", r"\1.\2"),  # A decimal comma.
        (r"(?<=\d)!$", ""),
        (r"(?<=[a-z)])([2-9])(?![\d.])", r"^\1"),  # x2 for x².
        (r"/(\d+[a-zπ]+)", r"/(\1)"),
        (r"√(\d+[a-z]+)", r"√(\1)"),
        (r"(?<=\d)[lI]|[lI](?=\d)", "1"),
        (r"(?<=\d)[oO]", "0"),
        (r"(?<=\d)c$", "¢"),
        (r"=>", "≥"),
        (r"(?<=\d)'(?=\d{3})", ""),
        (r"^(\d+)[-(](\d+/\d+)\)?", r"\1 \2"),  # A mixed number.
        (r"(?<=[A-Za-z]{2}) - ", " "),  # A dash, and no minus sign.
        (r"^[^(\[]*,[^)\]]*$", r"(\g<0>)"),  # The brackets of a point left out,
        (r"^[^(\[]*,[^)\]]*$", r"[\g<0>]"),  # or those of a list,
        (r"^[(\[]([^()\[\]]*,[^()\[\]]*)[)\]]$", r"\1"),  # or put round one.
    ]
]


def compare_texts(key: str, response: str, context: Context) -> Finding:
    """Return the finding on a response, given it and its key as `typed_text` leaves them."""
    if (agree := compare_terms(key, response)) is not None:
        return Finding(reason_for(agree), key, response)
    finding = _compare_as_time_or_ratio(key, response, context)
    if key == response and finding.verdict != "correct" and finding.reason is not Reason.KEY_FORM:
        # Whatever the key may mean, a response that is the key to the letter means it too.
        return Finding(Reason.VERBATIM, key, response)
    if finding.verdict == "correct" and (fault := rewriting_fault(key, response, context)):
        return Finding(fault, key, response)
    if finding.reason in (Reason.DIFFERENT, Reason.SIGN, Reason.HEDGE, Reason.MISSING):
        for pattern, replacement in _SECOND_READINGS:
            other = pattern.sub(replacement, response)
            if other != response and _compare_as_time_or_ratio(key, other, context).verdict == "correct":
                return Finding(Reason.MISTYPED, key, response)
    return finding


def _compare_as_time_or_ratio(key: str, response: str, context: Context) -> Finding:
    """Decide whether `4:30` is a time of day or a ratio, and try both where nothing tells."""
    as_time, otherwise = Hints(clock=True), Hints(ratio=bool(_RATIO.search(key) or _RATIO.search(response)))
    key_face, face = _CLOCK_FACE.search(key), _CLOCK_FACE.search(response)
    spoken = MENTIONS_CLOCK.search(key) and (face or not _DECIMAL_IN_WORDS.search(key))
    if spoken or (
        _DURATION.search(key) and (face or ("时" in key and "点" in response and "小时" not in key))
    ):
        return _compare(key, response, as_time, context)
    if key_face is None or context.mentions(_ASKS_FOR_RATIO):
        return _compare(key, response, otherwise, context)
    time = _compare(key, response, as_time, context)
    if time.verdict == "correct" or key_face["minutes"][0] == "0" or context.mentions(_ASKS_FOR_TIME):
        return time
    ratio = _compare(key, response, otherwise, context)
    if ratio.verdict == "correct" and face:
        # 2:15 is in proportion to 4:30, but round minutes give a time away.
        is_round = int(key_face["minutes"]) % 5 == int(face["minutes"]) % 5 == 0
        return time if is_round else replace(ratio, reason=Reason.UNDECIDED)
    return best([time, ratio])


def _compare(key_text: str, response: str, hints: Hints, context: Context) -> Finding:
    letters = frozenset("".join(_VARIABLES.findall(key_text)))
    hints = replace(hints, letters=letters, weight=_pounds_are_weight(key_text, context))
    try:
        key = None if is_term(key_text) else read_key(key_text, hints, context)
    except UnreadableError:
        return Finding(Reason.BAD_KEY)
    if key is None:
        return Finding(_compare_phrase(key_text, response, hints), key_text, response)
    return _compare_with(key, response, replace(hints, several=len(key.answer.parts) > 1), context)


def _pounds_are_weight(key: str, context: Context) -> bool:
    """Go by the key's unit, then by what is asked, and last by what the problem speaks of."""
    for text in (key, context.asked_dimension or "", context.problem):
        if _STERLING.search(text) or _WEIGHT.search(text):
            return not _STERLING.search(text)
    return False


def _compare_with(key: Key, response: str, hints: Hints, context: Context) -> Finding:
    finding = compare_response(key, _in_case_of(hints.letters, response), hints, context)
    if finding.reason is Reason.MISSING and (spaced := _RUN_TOGETHER.sub(", ", response)) != response:
        # Where the key has several parts, 120,150 and 3时20分 are two answers each.
        return best([finding, compare_response(key, spaced, hints, context)])
    if not hints.several and _GROUPED_DIGITS.fullmatch(response):
        # Where it has one, 12，500 is one number.
        return best([finding, compare_response(key, response.replace(", ", ""), hints, context)])
    return finding


def _in_case_of(letters: frozenset[str], response: str) -> str:
    """Give the response's variables the key's case, since a phone turns x=6 into X=6."""
    lowered = {ord(letter.upper()): letter for letter in letters if letter.upper() not in letters}
    return _VARIABLES.sub(lambda match: match[0].translate(lowered), response) if lowered else response


def _compare_phrase(key: str, response: str, hints: Hints) -> Reason:
    """Compare with a key that is all words. Whether other words mean the same is for a person to say."""
    if same_words(key, response):
        return Reason.SAME
    alternatives = [part.strip() for part in OR.split(response)]
    if len(alternatives) > 1:
        return (
            Reason.HEDGE
            if any(compare_terms(key, part) is False for part in alternatives)
            else Reason.WORDING
        )
    opening, *others = (clause.strip() for clause in _CLAUSE_END.split(response))
    if (agree := compare_terms(key, opening)) is not None:  # "No, because 91 = 7×13."
        return (
            Reason.HEDGE
            if any(compare_terms(opening, other) is False for other in others)
            else reason_for(agree)
        )
    try:
        pieces = scan(response, hints)
    except UnreadableError:
        return Reason.WORDING if content_words(response) else Reason.MALFORMED
    is_number = any(isinstance(piece.item, Formula) and is_literal(piece.item.node) for piece in pieces)
    if (
        is_number
        and is_never_a_number(key)
        and not content_words("".join(p.before + p.after for p in pieces))
    ):
        return Reason.DIFFERENT
    return Reason.WORDING if re.search(r"\w", response) else Reason.MALFORMED
