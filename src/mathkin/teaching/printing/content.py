"""What a text shows, between the one reader of markup and the writers of the three formats.

No node holds markup: every string here is literal text, which each writer escapes. That is why nothing in an
exercise can reach a document as HTML, Typst or XML.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

Style = Literal["bold", "italic", "underline", "strike", "super", "sub", "source"]
Alignment = Literal["left", "center", "right"]


@dataclass(frozen=True, slots=True)
class Glyph:
    """A leaf of a formula. A name is upright (`sin`, `cm`), and a sign is an unspaced operator."""

    text: str
    kind: Literal["variable", "number", "operator", "sign", "name", "text"]


@dataclass(frozen=True, slots=True)
class Gap:
    """Space in a formula."""

    ems: float


@dataclass(frozen=True, slots=True)
class Stack:
    """A fraction or, without its bar, the inside of a binomial coefficient."""

    top: Row
    bottom: Row
    bar: bool


@dataclass(frozen=True, slots=True)
class Radical:
    """A root. The index of a square root is empty."""

    body: Row
    index: Row


@dataclass(frozen=True, slots=True)
class Scripts:
    """A base with what goes below and above it: at its side or, as `limits`, in line with it."""

    base: Row
    below: Row
    above: Row
    limits: bool


@dataclass(frozen=True, slots=True)
class Accent:
    """A base with a combining mark on top, such as a vector's arrow or the dot of a recurring digit."""

    base: Row
    mark: str


@dataclass(frozen=True, slots=True)
class Marked:
    """A body with a line or a brace drawn at it, or one that only takes up its room."""

    body: Row
    mark: Literal["overline", "underline", "overbrace", "underbrace", "arc", "box", "cancel", "hide"]


@dataclass(frozen=True, slots=True)
class Fenced:
    """A body between brackets that grow with it. Either bracket may be empty."""

    opening: str
    body: Row
    closing: str


@dataclass(frozen=True, slots=True)
class Grid:
    """Rows of equal length. A rule is given by the number of rows or columns before it."""

    rows: tuple[tuple[Row, ...], ...]
    alignments: tuple[Alignment, ...]
    row_rules: frozenset[int]
    column_rules: frozenset[int]
    tight: bool
    """Whether the columns only align equations, and so have no space between them."""


Math: TypeAlias = Glyph | Gap | Stack | Radical | Scripts | Accent | Marked | Fenced | Grid
Row: TypeAlias = tuple[Math, ...]


@dataclass(frozen=True, slots=True)
class Text:
    """Words. The style `source` is for what could not be shown as it was meant."""

    text: str
    styles: frozenset[Style] = frozenset()


@dataclass(frozen=True, slots=True)
class Formula:
    """A typeset formula."""

    row: Row


@dataclass(frozen=True, slots=True)
class Blank:
    """A line to write an answer on."""


@dataclass(frozen=True, slots=True)
class Picture:
    """A checked picture, and its size on paper in points."""

    data: bytes
    kind: Literal["png", "jpeg", "svg", "wmf", "emf"]
    width: float
    height: float


Inline: TypeAlias = Text | Formula | Blank | Picture
Line: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell of a table, with the first row and column that it covers, and how many of each."""

    blocks: Blocks
    row: int
    column: int
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True, slots=True)
class Table:
    """Cells in reading order, which cover every place of the table exactly once."""

    cells: tuple[Cell, ...]
    rows: int
    columns: int


Blocks: TypeAlias = tuple[Line | Table, ...]
