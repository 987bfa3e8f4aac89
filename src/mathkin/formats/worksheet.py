"""Split a pasted worksheet into its problems."""

import sys
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from mathkin.exercise import Exercise
from mathkin.formats.papers.splitter import split
from mathkin.formats.papers.text import read_text
from mathkin.formats.reading import kind_of, read_exercises
from mathkin.formats.source import MAX_TEXT_BYTES, Source

_TEXT_SUFFIXES = (".txt", ".md")


def read_problems(path: str | PathLike[str], *, encoding: str | None = None) -> Iterator[Exercise]:
    """Yield the problems of a worksheet (.txt, .md, or "-" for standard input) or any other file's exercises.

    A worksheet's problems have their place in it for an id, counting from 1.

    Raises:
        InputError: The file cannot be read; the message has the cause.
    """
    if str(path) == "-":
        source = Source("standard input", ".txt", sys.stdin.buffer.read(MAX_TEXT_BYTES + 1))
    elif Path(str(path).lower().removesuffix(".gz")).suffix in _TEXT_SUFFIXES:
        source = Source.at(path)
        if kind_of(source, encoding) != "paper":
            return read_exercises(path, encoding=encoding)
    else:
        return read_exercises(path, encoding=encoding)
    problems = split_worksheet(source.text(encoding))
    return (Exercise(stem, id=str(place)) for place, stem in enumerate(problems, start=1))


def split_worksheet(text: str) -> list[str]:
    """Return the problems of a worksheet without their numbers, each with its section's instruction.

    Sub-parts, options and wrapped lines stay with their question. Titles, headings, the lines for a name or a
    date, and any answers or key are dropped.
    """
    questions = split(read_text(text)).questions
    return [question.context + question.fields["lead"] for question in questions if question.fields["lead"]]
