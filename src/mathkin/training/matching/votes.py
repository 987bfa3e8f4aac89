"""The sheet of pairs that teachers label, and their votes read back (appendix A.1)."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from statistics import fmean
from string import ascii_uppercase

from mathkin.bank.outline import outline
from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.formats import Record, read_records
from mathkin.formats.columns import plain_name
from mathkin.formats.defusing import undefused
from mathkin.formats.source import Source
from mathkin.formats.writing import Sheet, write_tables
from mathkin.training.matching.pairs import CANDIDATES, Pair, draw_candidates
from mathkin.training.matching.sources import texts_of

MAX_TEACHERS = 20
_SIDES = ("seed", "candidate")
_NO_VOTES = {f"{side}{part}" for side in _SIDES for part in ("", "id", "analysis")}
_REMARKS = re.compile(r"(?:comment|note|remark)s?\d*|备注|備註|说明")
_YES = "1 y yes true similar 是 相似 对 √ ✓ ✔"
_NO = "0 n no false dissimilar notsimilar 否 不是 不相似 错 x × ✗ ✘"
_VOTES = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_ABSTENTIONS = ("", "?", "-", "n/a")
_WIDE = str.maketrans("０１？－", "01?-", " \u3000")


@dataclass(frozen=True, slots=True)
class Tally:
    """What the votes came to.

    Attributes:
        similar: Pairs that most of their voters called similar.
        dissimilar: Those that most did not.
        tied: Those left out for having as many votes each way.
        unvoted: Those left out for having none.
        agreement: The chance that two voters on one pair agree, or None if no pair has two.
        kappa: Fleiss's: the same, less what the shares of the two votes alone would give. None if undefined.
    """

    similar: int
    dissimilar: int
    tied: int
    unvoted: int
    agreement: float | None
    kappa: float | None


@dataclass(frozen=True, slots=True)
class Votes:
    """The pairs that have a majority, under its label, and how the votes fell."""

    pairs: list[Pair]
    tally: Tally


def write_pairs(
    exercises: Sequence[Exercise],
    path: str | PathLike[str],
    *,
    seeds: int = 100,
    candidates: int = CANDIDATES,
    teachers: int = 3,
    seed: int = 0,
    overwrite: bool = False,
) -> int:
    """Write a sheet of pairs with an empty column for each teacher, and return how many pairs it has.

    The sheet tells neither how a candidate was found nor its concepts, which would sway the votes.

    Raises:
        InputError: A count is out of range, there are no two different exercises, or the file exists or
            cannot be written.
    """
    if min(seeds, candidates, teachers) < 1 or teachers > MAX_TEACHERS:
        raise InputError(f"Expected at least one seed and one candidate, and 1 to {MAX_TEACHERS} teachers.")
    rng = random.Random(seed)
    # Shuffled, since a bank's own order would decide ties.
    distinct = list({(exercise.stem, *exercise.options): exercise for exercise in exercises}.values())
    rng.shuffle(distinct)
    if len(distinct) < 2:
        raise InputError(f"Pairs need at least two different exercises, got {len(distinct)}.")
    drawn = draw_candidates(distinct, range(min(seeds, len(distinct))), candidates, rng)
    votes = [f"teacher {number} (1 similar, 0 not)" for number in range(1, teachers + 1)]
    rows = [
        pair_cells(distinct[row], distinct[other], [""] * (teachers + 1))
        for row in drawn
        for other in drawn[row]
    ]
    write_tables(
        path, [Sheet("pairs", [pair_header([*votes, "comment"]), *rows], wrap=True)], overwrite=overwrite
    )
    return len(rows)


def pair_header(more: Iterable[str]) -> list[str]:
    """Return the header of a sheet of pairs, with further columns beside the questions."""
    return ["seed id", "candidate id", *_SIDES, *more, "seed analysis", "candidate analysis"]


def pair_cells(seed: Exercise, candidate: Exercise, more: Iterable[str]) -> list[str]:
    """Return a row under that header."""
    both = (seed, candidate)
    return [seed.id, candidate.id, *map(_shown, both), *more, *(texts_of(one).analysis for one in both)]


def read_votes(paths: Sequence[str | PathLike[str]], exercises: Sequence[Exercise]) -> Votes:
    """Read labelled sheets, one in all or one from each teacher, and take each pair's majority.

    Every column but the pair's own and those of comments holds votes. Each filled cell is one vote.

    Raises:
        InputError: A file cannot be read or is given twice, an exercise is not in the bank, a cell is no
            vote, or no pair has a majority.
    """
    finder = _Finder(exercises)
    ballots: dict[tuple[int, int], Counter[bool]] = defaultdict(Counter)
    for path in _distinct(paths):
        for record in read_records(path):
            cells = [(plain_name(name), name, _text(value)) for name, value in record.fields.items()]
            named = {plain: cell for plain, _, cell in cells}
            seed, candidate = (finder.row(record, side, named) for side in _SIDES)
            if seed == candidate:
                raise InputError(f"{record.place}: pairs an exercise with itself")
            votes = (_vote(record, name, cell) for plain, name, cell in cells if _holds_votes(plain))
            ballots[seed, candidate].update(vote for vote in votes if vote is not None)
    pairs = [Pair(*rows, n[True] > n[False]) for rows, n in sorted(ballots.items()) if n[True] != n[False]]
    similar, unvoted = sum(pair.similar for pair in pairs), sum(not n.total() for n in ballots.values())
    tied = len(ballots) - len(pairs) - unvoted
    if not pairs:
        raise InputError(f"No pair has a majority: {unvoted} have no votes, and {tied} are tied.")
    return Votes(pairs, Tally(similar, len(pairs) - similar, tied, unvoted, *_agreement(ballots.values())))


class _Finder:
    """Finds a sheet's exercises by id, or by text where there is none or a spreadsheet has rewritten it."""

    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self._exercises = exercises
        self._by_id = defaultdict(list)
        for row, exercise in enumerate(exercises):
            self._by_id[exercise.id.strip()].append(row)
        self._found: dict[tuple[str, str], int] = {}

    def row(self, record: Record, side: str, cells: dict[str, str]) -> int:
        id, text = cells.get(f"{side}id", ""), _squeezed(cells.get(side, ""))
        if not id and not text:
            raise InputError(f'{record.place}: expected a "{side} id", as mathkin train pairs writes it')
        if (id, text) not in self._found:
            self._found[id, text] = self._find(record, side, id, text)
        return self._found[id, text]

    def _find(self, record: Record, side: str, id: str, text: str) -> int:
        rows = self._by_id.get(id, []) if id else []
        same = [row for row in rows if not text or _squeezed(_shown(self._exercises[row])) == text]
        if len(same) == 1:
            return same[0]
        if text in self._by_text:
            return self._by_text[text]
        if not rows:
            cause = "is not in the bank"
        elif same:
            cause = "names several exercises"
        else:
            cause = "has another text in the bank; restore its text, or empty that cell"
        raise InputError(f"{record.place}: the {side} {id or text!r:.60} {cause}")

    @cached_property
    def _by_text(self) -> dict[str, int]:
        shown = (_squeezed(_shown(exercise)) for exercise in self._exercises)
        return {text: row for row, text in enumerate(shown) if text}


def _shown(exercise: Exercise) -> str:
    shape = outline(exercise)
    options = (f"{letter}. {text}" for letter, text in zip(ascii_uppercase, shape.options, strict=False))
    return "\n".join([shape.form, *options])


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _text(value: object) -> str:
    return "" if value is None else undefused(str(value)).strip()


def _holds_votes(column: str) -> bool:
    return column not in _NO_VOTES and not _REMARKS.fullmatch(column)


def _vote(record: Record, column: str, cell: str) -> bool | None:
    word = cell.translate(_WIDE).lower()
    with suppress(ValueError):  # a spreadsheet may write 1 as 1.00
        word = f"{float(word):g}"
    if word not in _VOTES and word not in _ABSTENTIONS:
        raise InputError(
            f"{record.place}: expected 1, 0 or nothing under {column!r:.40}, got {cell!r:.40}. "
            'Remarks belong in a column named "comment"'
        )
    return _VOTES.get(word)


def _distinct(paths: Sequence[str | PathLike[str]]) -> Sequence[str | PathLike[str]]:
    """Refuse a file given twice, whose votes would count double."""
    seen: dict[bytes, int] = {}
    for number, path in enumerate(paths):
        if (first := seen.setdefault(Source.at(path).data(), number)) != number:
            raise InputError(f"{path} is the same as {paths[first]}; give each teacher's votes once")
    return paths


def _agreement(ballots: Iterable[Counter[bool]]) -> tuple[float | None, float | None]:
    several = [votes for votes in ballots if votes.total() > 1]
    if not several:
        return None, None
    observed = fmean(
        sum(n * (n - 1) for n in votes.values()) / (votes.total() * (votes.total() - 1)) for votes in several
    )
    yes = fmean(votes[True] / votes.total() for votes in several)
    expected = yes**2 + (1 - yes) ** 2
    return observed, (observed - expected) / (1 - expected) if expected < 1 else None
