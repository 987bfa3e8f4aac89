"""Exercises from records: which column is which, and how lists are written in one cell."""

import html
import json
import math
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from string import ascii_uppercase
from typing import Any

from mathkin.errors import InputError
from mathkin.exercise import ALSO_ACCEPTED, Exercise
from mathkin.formats.asides import is_total, is_units_row
from mathkin.formats.columns import NamedColumns, field_columns, key_columns, option_columns
from mathkin.formats.defusing import undefused
from mathkin.formats.found import Found, Note
from mathkin.formats.records import Record
from mathkin.formats.remainder import NAME, decode_pictures, restore

_REMAINDER_COLUMN = re.compile(rf"{NAME}(?: \d+)?")
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_SPOILT_CELL = re.compile(
    r"#(?:DIV/0!|N/A|NAME\?|NUM!|REF!|VALUE!)|\d{4}-\d\d-\d\d(?: 00:00:00)?"
    r"|\d{4}/\d\d?/\d\d?|\d\d?/\d\d?/\d{4}|(?:\d{4}年)?\d\d?月\d\d?日"
    rf"|\d\d?-{_MONTH}(?:-\d{{2,4}})?|{_MONTH}-\d\d"
)
_LETTER = re.compile(r"(?:^|(?<=[\s;；|,，]))(?:[(（]([A-Ja-j])[)）]|([A-Ja-j])[.．、:：)）])")
_LETTERS_ALONE = re.compile(r"[A-J](?:[:：、][A-J])+|[a-j](?:[:：、][a-j])+")
_QUOTED = re.compile(r"""(?<!\\)(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')""", re.DOTALL)
_ESCAPE = re.compile(r"""\\(?:([\\/"'])|u([0-9a-fA-F]{4}))""")
_OPTION_SEPARATORS = ("\n", " | ", "；", ";", "|")
_CONCEPT_SEPARATORS = ("\n", "；", ";", "|", "，", ",", "、")


def record_findings(records: Iterable[Record | Note], named: NamedColumns) -> Iterator[Found | Note]:
    """Yield an exercise for each record. One with no stem is yielded too, for whoever uses it to report."""
    for record in records:
        if isinstance(record, Note):
            yield record
            continue
        exercise = to_exercise(record, named)
        if record.is_row and (cause := _aside(record, exercise.stem)):
            yield Note(record.place, cause, skipped=True)
            continue
        if record.is_row and _SPOILT_CELL.fullmatch(exercise.answer):
            cause = "which a spreadsheet may have made of what was typed; if so, format the column as text"
            yield Note(record.place, f"its key reads {exercise.answer}, {cause}")
        yield Found(record.place, exercise)


def _aside(row: Record, stem: str) -> str | None:
    """Say what a row is taken for, if it is about the other rows."""
    cells = [stem] if stem else [*row.fields.values(), ""]
    if is_total(cells[0]):
        return f"{cells[0]!r} is taken for a row of totals"
    return "it is taken for a row of units" if not stem and is_units_row(cells) else None


def to_exercise(record: Record, named: NamedColumns) -> Exercise:
    """Make an exercise of a record, keeping in `extra` what is neither recognised nor an empty cell."""
    fields = dict(record.fields)
    if record.is_row and "'" in "".join([*fields, *fields.values()]):
        fields = {undefused(name): undefused(cell) for name, cell in fields.items()}
    try:
        remainder = "".join([_text(fields.pop(name)) for name in _remainder_columns(tuple(fields))])
        columns, by_option = _columns(tuple(fields), named)
        for column, name, _ in record.pictures:
            shown_in = column if column in (columns.get("analysis"), *by_option) else columns["stem"]
            fields[shown_in] = f'{fields.get(shown_in, "")}\n<img src="{html.escape(name)}">'.lstrip()
        return restore(_exercise(record, fields, columns, by_option), remainder)
    except InputError as error:
        raise InputError(f"{record.place}: {error}") from None


@lru_cache(maxsize=64)
def _remainder_columns(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(_REMAINDER_COLUMN.fullmatch, names))


@lru_cache(maxsize=64)
def _columns(names: tuple[str, ...], named: NamedColumns) -> tuple[dict[str, str], tuple[str, ...]]:
    """Return the column of each field, and the columns that hold one option each."""
    titles = named.titles
    # A table with no header has no field for an empty cell.
    if missing := [title for title in titles if title not in names and not named.are_numbers]:
        raise InputError(f"has no column {missing[0]!r}; its columns are {', '.join(names):.200}")
    others = tuple(name for name in names if name not in titles)
    columns = {field: name for field, name in field_columns(others).items() if field not in named.fields}
    columns |= {field: titles[0] for field, titles in named.fields.items() if len(titles) == 1}
    if "stem" not in columns:
        raise InputError(
            f"found no question among the columns {', '.join(names):.200}; call one of them stem, question "
            "or 题目, or say which it is (add --column stem=NAME)"
        )
    by_option = named.fields.get("options")
    return columns, option_columns(others) if by_option is None else tuple(by_option if by_option[1:] else ())


def _exercise(
    record: Record, fields: dict[str, Any], columns: dict[str, str], by_option: tuple[str, ...]
) -> Exercise:
    """Take the recognised values out of `fields`, whose rest becomes `extra`."""
    values = {field: fields.pop(name, "") for field, name in columns.items()}
    options = _options(values.get("options")) or [_text(fields.pop(name, "")) for name in by_option]
    # Only the last options may be left out: a gap must not move the letters after it.
    while options and not options[-1]:
        options.pop()
    answer = _answer(values.get("answer"))
    if not answer and (
        keys := [key for name in key_columns(tuple(fields)) if (key := _text(fields.pop(name)))]
    ):
        answer = keys[0]
        fields |= {ALSO_ACCEPTED: keys[1:]} if keys[1:] else {}
    # JSON may give these two as an `Exercise` has them.
    if (pictures := decode_pictures(fields.get("pictures"))) is not None:
        del fields["pictures"]
    if isinstance(fields.get("extra"), dict) and fields["extra"].keys().isdisjoint(fields):
        fields |= fields.pop("extra")
    if record.is_row:
        fields = {name: cell for name, cell in fields.items() if cell}
        pictures = {name: data for _, name, data in record.pictures}
    return Exercise(
        _text(values["stem"]),
        id=_text(values.get("id")),
        options=_without_letters(options),
        answer=answer,
        analysis=_lines(values.get("analysis")),
        concepts=list(filter(None, _items(values.get("concepts"), _CONCEPT_SEPARATORS))),
        tolerance=_text(values.get("tolerance")),
        extra=fields,
        pictures=pictures or {},
    )


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int():
            return str(value)
        case float():
            # pandas writes NaN for an empty cell.
            return "" if math.isnan(value) else format(Decimal(repr(value)), "f")
        case _:
            raise InputError(f"expected text or a number, got {json.dumps(value, ensure_ascii=False):.60}")


def _lines(value: object) -> str:
    return "\n".join(map(_text, value)) if isinstance(value, list) else _text(value)


def _unpacked(value: object) -> object:
    """Return what a cell holds as JSON or as the list that pandas writes, or else the cell itself."""
    if isinstance(value, str) and value.startswith(("[", "{", '"')):
        try:
            return json.loads(_QUOTED.sub(_json_string, value))
        except (ValueError, RecursionError):
            pass
    return value


def _json_string(quoted: re.Match[str]) -> str:
    # Any other backslash opens a LaTeX command: \frac is not a form feed and "rac".
    return json.dumps(_ESCAPE.sub(lambda escape: escape[1] or chr(int(escape[2], 16)), quoted[0][1:-1]))


def _answer(value: object) -> str:
    # [1, 2] typed in a cell is an interval, so only quoted text is taken for JSON.
    if isinstance(value, str) and value.startswith(('"', '["', "['")):
        value = _unpacked(value)
    return ", ".join(map(_text, value)) if isinstance(value, list) else _text(value)


def _items(value: object, separators: tuple[str, ...]) -> list[str]:
    """Read a list, or text divided by the first of `separators` that divides it cleanly."""
    value = _unpacked(value)
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, list):
        return [_text(item) for item in value]
    if not (text := _text(value).strip()):
        return []
    for separator in separators:
        items = [item.strip() for item in text.removesuffix(separator).split(separator)]
        # An empty first item shows that the bars are those of |x|.
        if len(items) > 1 and items[0]:
            return list(filter(None, items))
    return [text]


def _options(value: object) -> list[str]:
    if isinstance(value, str):
        starts: list[int] = []
        for match in _LETTER.finditer(value):
            if _letter(match) == ascii_uppercase[len(starts)]:
                starts.append(match.start())
        if len(starts) > 1 and starts[0] == 0:
            ends = [*starts[1:], len(value)]
            return [
                value[a:b].strip().rstrip(";；,，").removesuffix(" |")
                for a, b in zip(starts, ends, strict=True)
            ]
    return _items(value, _OPTION_SEPARATORS)


def _without_letters(options: list[str]) -> list[str]:
    """Remove "A.", "B." and so on, if every option opens with its own letter and is no ratio like a:b."""
    if all(map(_LETTERS_ALONE.fullmatch, options)):
        return options
    bare = []
    for option, letter in zip(options, ascii_uppercase, strict=False):
        match = _LETTER.match(option)
        if not match or _letter(match) != letter:
            return options
        bare.append(option[match.end() :].strip())
    return bare


def _letter(match: re.Match[str]) -> str:
    return (match[1] or match[2]).upper()
