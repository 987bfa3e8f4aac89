"""A long PDF is typeset in parts and joined, since Typst takes about a megabyte for each page."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from mathkin.teaching.printing.writing.typst_math import quoted

_PART = 400_000  # characters of source: 100 pages or more


class Handout(NamedTuple):
    """Pages that are numbered together, as pieces of source between which a part may end."""

    student: str
    pieces: list[str]


def in_parts(handouts: list[Handout], typeset: Callable[[str], bytes]) -> bytes:
    """Return one PDF. Only a handout that is longer than a part is divided, which ends a page early."""
    first, *rest = _parts(handouts, typeset)
    if not rest:
        return first
    from pypdf import PdfWriter

    whole = PdfWriter(clone_from=io.BytesIO(first))
    for part in rest:
        whole.append(io.BytesIO(part))
    whole.write(stream := io.BytesIO())
    return stream.getvalue()


def _parts(handouts: list[Handout], typeset: Callable[[str], bytes]) -> Iterator[bytes]:
    for is_long, group in groupby(handouts, key=lambda handout: sum(map(len, handout.pieces)) > _PART):
        if is_long:
            yield from (part for handout in group for part in _divided(handout, typeset))
        else:
            yield from map(typeset, _joined(_pages(student, 1, "".join(pieces)) for student, pieces in group))


def _divided(handout: Handout, typeset: Callable[[str], bytes]) -> Iterator[bytes]:
    from pypdf import PdfReader

    page = 1
    for body in _joined(handout.pieces):
        yield (part := typeset(_pages(handout.student, page, body)))
        page += len(PdfReader(io.BytesIO(part)).pages)


def _pages(student: str, first: int, body: str) -> str:
    return f"#pages({quoted(student)},{first})[{body}]\n"


def _joined(pieces: Iterable[str]) -> Iterator[str]:
    """Gather pieces into sources that are no longer than a part, unless one piece is."""
    source = ""
    for piece in pieces:
        if source and len(source) + len(piece) > _PART:
            yield source
            source = ""
        source += piece
    yield source
