"""Aiken: a question, lettered options, and a line such as ANSWER: B."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from mathkin.errors import InputError
from mathkin.formats.found import Found, Note
from mathkin.formats.quiz.answers import Answer, Gap, credit_if
from mathkin.formats.quiz.question import Question, findings
from mathkin.formats.record_lines import RecordLines

_OPTION = re.compile(r"([A-Z])[.)]\s*(.*)")
_KEY = re.compile(r"ANSWER\s*[:：]\s*(.*)", re.IGNORECASE)
_NUMBERED = re.compile(r"\d+[.)、]\s")


def is_aiken(text: str) -> bool:
    """Tell Aiken from a paper, whose keys are not all letters in Aiken's capitals just after the options."""
    blocks = [lines for _, lines in _blocks([text], "")]
    well_formed = sum(
        len(lines) > 3 and lines[-1].startswith("ANSWER") and bool(_OPTION.match(lines[-2]))
        for lines in blocks
    )
    # A paper's numbers are no part of its stems, and its reader takes them off.
    return 3 * well_formed >= len(blocks) > 0 and not any(_NUMBERED.match(lines[0]) for lines in blocks)


def read_aiken(source: Iterable[str], file: str) -> Iterator[Found | Note]:
    """Yield the questions in the lines of an Aiken file, and a note for each that is malformed."""
    for number, lines in _blocks(source, file):
        yield from findings(f"{file}, line {number}", partial(_question, lines))


def _blocks(source: Iterable[str], file: str) -> Iterator[tuple[int, list[str]]]:
    """Cut after each key, and where options are followed by a stem or a new A. Empty lines mean nothing."""
    lines = RecordLines(chain.from_iterable(map(str.splitlines, source)), file)
    number = 0
    block: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        is_stem = line.startswith(("A.", "A)")) or not (_OPTION.match(line) or _KEY.match(line))
        if not block or _KEY.match(block[-1]) or (is_stem and len(block) > 1 and _OPTION.match(block[-1])):
            if block:
                yield number, block
            number, block = lines.last, []
            lines.end_record()
        block.append(line)
    if block:
        yield number, block


def _question(lines: list[str]) -> Question:
    if not (key := _KEY.match(lines[-1])):
        raise InputError("it has no ANSWER: line after its options")
    # The first line is the stem even if it opens like an option, as "A. Smith has 3 pens" does.
    first = next((at for at, line in enumerate(lines) if at and _OPTION.match(line)), len(lines))
    options = [option for line in lines[first:-1] if (option := _OPTION.match(line))]
    if len(options) < 2:
        raise InputError("it needs a question and at least two options")
    letters = [option[1] for option in options]
    chosen = set(re.findall(r"\w", key[1].upper()))
    if not chosen or not chosen <= set(letters):
        raise InputError(f"its answer {key[1]!r:.40} is not one of its options, {', '.join(letters)}")
    answers = [Answer(option[2], credit_if(option[1] in chosen)) for option in options]
    return Question("\n".join(lines[:first]), gaps=[Gap(answers, is_choice=True, takes_several=True)])
