"""Choosing the reader for a file, by its name and its content.

Each reader is imported when a file needs it, since most runs read one kind of file or none.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike

from mathkin.errors import InputError
from mathkin.formats.columns import NamedColumns, known_fields
from mathkin.formats.exercises import record_findings
from mathkin.formats.found import Found, Note, Reading
from mathkin.formats.records import JSON_SUFFIXES, find_records
from mathkin.formats.source import Source
from mathkin.formats.tables import TABLE_SUFFIXES

_KINDS = {
    **dict.fromkeys((*TABLE_SUFFIXES, *JSON_SUFFIXES), "records"),
    **dict.fromkeys((".docx", ".tex", ".md"), "paper"),
    **{
        ".gift": "gift",
        ".aiken": "aiken",
        ".xml": "xml",
        ".qti": "xml",
        ".zip": "package",
        ".imscc": "package",
    },
}
SUFFIXES = frozenset(filter(None, _KINDS))
"""The extensions of the files that exercises are read from."""
_SAMPLE_LINES = 30


def read_exercises(
    path: str | PathLike[str], *, encoding: str | None = None, columns: Mapping[str, str] | None = None
) -> Reading:
    """Read the exercises of a table, a JSON file, a Moodle XML, GIFT, Aiken or QTI quiz, or a paper.

    Columns are recognised by their usual Chinese and English names, and the others are kept in `extra`.
    A question that is skipped, and anything else that is left out, is logged as a warning and kept in the
    result's `notes`. Text formats other than papers are read piece by piece, so their size is not limited.

    Args:
        path: The file, which may be gzipped.
        encoding: The encoding of a text file, where the guess at it is wrong.
        columns: For a table or JSON, the column of each field that is not recognised: {"stem": "Aufgabe"}.
            Numbers, from 1, name the columns of a table with no header. "options" takes several, divided by
            commas. "" says that no column holds a field.

    Raises:
        InputError: While iterating, if the file cannot be read; the message has the place and the cause.
    """
    return Reading(_findings(path, encoding, NamedColumns.of(columns or {})), str(path))


def kind_of(source: Source, encoding: str | None) -> str:
    """Say which reader a file calls for: "records", "paper", "gift", "aiken", "xml" or "package"."""
    if source.suffix not in _KINDS:
        raise InputError(f"{source.name}: cannot read {source.suffix} files; save it as CSV, xlsx or docx")
    if source.suffix != ".txt":
        return _KINDS[source.suffix]
    from mathkin.formats.quiz.aiken import is_aiken
    from mathkin.formats.quiz.gift import is_gift

    text = source.start(encoding)
    if is_gift(text):
        return "gift"
    if is_aiken(text):
        return "aiken"
    return "records" if _is_table(text) else "paper"


def _is_table(text: str) -> bool:
    """Tell whether a text has a header that names its stems, or is a stem and a key on each line."""
    lines = [line.strip() for line in text.splitlines() if line.strip()][:_SAMPLE_LINES]
    for number, line in enumerate(lines):
        fields = known_fields(re.split(r"[\t,;|，]", line))
        # Lower down, a lone "Questions" is a paper's heading.
        if "stem" in fields and (len(fields) > 1 or (number < 2 and not _has_numbers(lines))):
            return True
    return bool(lines) and all(line.count("\t") == 1 for line in lines) and not _has_numbers(lines)


def _has_numbers(lines: list[str]) -> bool:
    return any(re.match(r"[(（]?\d+[.、．)）](?!\d)", line) for line in lines)


def _findings(path: str | PathLike[str], encoding: str | None, named: NamedColumns) -> Iterator[Found | Note]:
    doubts: list[Note] = []
    source = Source.at(path, doubts.append)
    is_empty = True
    for finding in _read(source, encoding, named):
        is_empty = False
        yield finding
    if is_empty:
        raise InputError(f"{source.name}: has no questions")
    yield from doubts


def _read(source: Source, encoding: str | None, named: NamedColumns) -> Iterable[Found | Note]:
    match "records" if named.titles and source.suffix == ".txt" else kind_of(source, encoding):
        case "records":
            return record_findings(find_records(source, encoding, named), named)
        case "gift":
            from mathkin.formats.quiz.gift import read_gift

            return read_gift(source.lines(encoding), source.name)
        case "aiken":
            from mathkin.formats.quiz.aiken import read_aiken

            return read_aiken(source.lines(encoding), source.name)
        case "xml" | "package" as kind:
            from mathkin.formats.quiz.documents import read_package, read_xml

            return (read_xml if kind == "xml" else read_package)(source, encoding)
        case _:
            from mathkin.formats.papers import read_paper

            return read_paper(source, encoding)
