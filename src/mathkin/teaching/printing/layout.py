"""What goes on each student's sheet and on its key, whatever the format."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from mathkin.exercise import ALSO_ACCEPTED, Exercise
from mathkin.teaching.printing.content import Blocks, Line, Style, Table, Text
from mathkin.teaching.printing.measures import QUESTION_WIDTH, blocks_width, least_width
from mathkin.teaching.printing.reading.text import Flaw, FlawKind, literal, read_text
from mathkin.teaching.printing.sheet import Part, Sheet
from mathkin.teaching.printing.wording import WORDING, Wording
from mathkin.text.language import Language, language_of
from mathkin.text.markup import plain_text
from mathkin.text.options import split_options

_LETTER_WIDTH = 2.5
_PART = re.compile(r"(?<![A-Za-z\d])\((?:[1-9]|[a-f]|i{1,3})\)")
_FILLED_IN = re.compile(r"____|= ?\??$")
_NOTES: dict[FlawKind, str] = {
    "formula": "the formula {} cannot be typeset, and is shown as its source",
    "picture": "the picture {} is missing or cannot be read, and is shown by its name",
    "drawing": "a drawing is given only as source code, and is left out",
    "metafile": "the picture {} is a Windows metafile, which only a Word sheet can show",
    "long text": "the text {} is too long to typeset, and is shown as its source",
}
_TOO_WIDE = "a formula, table or number may be too wide for the page"
_MAX_ROOM = 12
_BOLD: frozenset[Style] = frozenset({"bold"})


@dataclass(frozen=True, slots=True)
class Item:
    """A question, or its entry in the key.

    Attributes:
        number: Its place on the sheet, from 1.
        body: The stem, or the answer and the worked solution.
        options: Each choice, after its letter.
        columns: How many options go side by side.
        room: The empty lines that follow, to work in.
    """

    number: int
    body: Blocks
    options: tuple[tuple[str, Blocks], ...] = ()
    columns: int = 1
    room: int = 0


@dataclass(frozen=True, slots=True)
class Section:
    """A student's sheet or a key. `fields` are the labels of the name line, each with what is filled in."""

    language: Language
    title: str
    student: str
    fields: tuple[tuple[str, str], ...]
    instructions: Blocks
    items: tuple[Item, ...]
    is_key: bool


class Layout:
    """Lays sheets out, and keeps a note of each thing that a teacher should check."""

    def __init__(self, *, working_room: bool, metafiles: bool) -> None:
        self.notes: list[str] = []
        self._working_room = working_room
        self._metafiles = metafiles
        self._place = ""
        self._known: dict[Hashable, tuple[Blocks, list[str]]] = {}  # A class's sheets share most texts.

    def sections(self, sheets: Sequence[Sheet], part: Part) -> list[Section]:
        """Return the students' sheets, and after them all the keys."""
        kinds = [False] * (part != "key") + [True] * (part != "questions")
        return [
            self._section(
                sheet, _one_line(sheet.student) or (f"Sheet {at}" if len(sheets) > 1 else ""), is_key
            )
            for is_key in kinds
            for at, sheet in enumerate(sheets, 1)
        ]

    def _section(self, sheet: Sheet, name: str, is_key: bool) -> Section:
        language = sheet.language or _language(sheet.exercises)
        words = WORDING[language]
        title, student = _one_line(sheet.title) or words.title, _one_line(sheet.student)
        items = []
        for number, exercise in enumerate(sheet.exercises, 1):
            self._place = f"{name + ', q' if name else 'Q'}uestion {number}{', key' * is_key}"
            items.append(
                Item(number, self._key(exercise, words)) if is_key else self._question(number, exercise)
            )
        if is_key:
            return Section(language, words.key_title.format(title), student, (), (), tuple(items), is_key)
        self._place = "Instructions"
        fields = tuple(zip(words.fields, (student, "", ""), strict=True))
        instructions = self._read(sheet.instructions, Exercise(""))
        return Section(language, title, student, fields, instructions, tuple(items), is_key)

    def _read(self, text: str, exercise: Exercise) -> Blocks:
        if (source := (text, *exercise.pictures.items())) not in self._known:
            blocks, flaws = read_text(text, exercise.pictures, metafiles=self._metafiles)
            is_wide = least_width(blocks) > QUESTION_WIDTH
            self._known[source] = blocks, [*map(_described, flaws), *[_TOO_WIDE] * is_wide]
        blocks, notes = self._known[source]
        self.notes += [f"{self._place}: {note}" for note in notes]
        return blocks

    def _question(self, number: int, exercise: Exercise) -> Item:
        options = [self._read(option, exercise) for option in exercise.options]
        return Item(
            number,
            self._read(exercise.stem, exercise),
            tuple((_letter(at), option) for at, option in enumerate(options)),
            _columns(options),
            _room(exercise) if self._working_room else 0,
        )

    def _key(self, exercise: Exercise, words: Wording) -> Blocks:
        answer, options = exercise.answer.strip(), [option.strip() for option in exercise.options]
        letters = list(map(_letter, range(len(options))))
        # An option's text beside its letter shows at a glance that the key belongs to this sheet.
        # There is no telling which is meant where an option is itself another option's letter.
        named = {at for at, names in enumerate(zip(letters, options, strict=True)) if answer in names}
        if answer and len(named) == 1:
            at = named.pop()
            blocks = _led_by(Text(f"{letters[at]}\u2003", _BOLD), self._read(options[at], exercise))
        elif answer:
            blocks = self._read(
                f"{answer} ± {exercise.tolerance}" if exercise.tolerance else answer, exercise
            )
        else:
            blocks = ((Text(words.no_answer),),)
        others = exercise.extra.get(ALSO_ACCEPTED)
        for other in others if isinstance(others, list) else ():
            blocks += _led_by(Text(words.also_accepted), self._read(str(other), exercise))
        analysis = self._read(exercise.analysis, exercise)
        return blocks + (_led_by(Text(words.analysis, _BOLD), analysis) if analysis else ())


def _one_line(text: str) -> str:
    return " ".join(literal(text).split())


def _language(exercises: Sequence[Exercise]) -> Language:
    chinese = sum(language_of(plain_text(exercise.stem[:2000])) == "zh" for exercise in exercises[:50])
    # Bare sums count as English, so a Chinese sheet may have few Chinese stems.
    return "zh" if 4 * chinese >= min(len(exercises), 50) else "en"


def _described(flaw: Flaw) -> str:
    source = " ".join(flaw.source[:200].split())
    return _NOTES[flaw.kind].format(f'"{source[:60]}{"…" * (len(source) > 60)}"')


def _letter(at: int) -> str:
    rounds, letter = divmod(at, len(ascii_uppercase))
    return ascii_uppercase[letter] + (str(rounds + 1) if rounds else "")


def _led_by(lead: Text, blocks: Blocks) -> Blocks:
    first: Line | Table = blocks[0] if blocks else ()
    return ((lead,), *blocks) if isinstance(first, Table) else ((lead, *first), *blocks[1:])


def _columns(options: Sequence[Blocks]) -> int:
    """Put all the options on one line if they fit, and otherwise three, two or one to a line."""
    if any(isinstance(block, Table) for option in options for block in option):
        return 1
    widest = max(map(blocks_width, options), default=0) + _LETTER_WIDTH
    count = len(options)
    choices = [max(count, 4)] if count <= 6 else [4]
    choices += {2: [2], 3: [3], 4: [2]}.get(count, [3, 2])
    return next((columns for columns in choices if columns * widest <= QUESTION_WIDTH), 1)


def _room(exercise: Exercise) -> int:
    """Leave a line to jot on under a choice, two under a blank, and several for each part to be worked."""
    stem = plain_text(exercise.stem[:4000])
    if exercise.options or split_options(stem)[1]:
        return 1
    if _FILLED_IN.search(stem):
        return 2
    return min(2 + 3 * max(len(set(_PART.findall(stem))), 1), _MAX_ROOM)
