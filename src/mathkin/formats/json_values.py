"""The values of a JSON or JSON Lines file, one at a time.

Python's own decoder reads each. Incremental parsers refuse the NaN that pandas writes, and name no line.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from mathkin.errors import InputError
from mathkin.formats.columns import known_fields
from mathkin.formats.record_lines import RecordLines, too_long
from mathkin.formats.source import MAX_RECORD, START, Source

# An array, an indented object, or a line so long that it may be an object around a whole bank.
_SPANS_LINES = re.compile(rf"\s*+(?:\[|\{{(?:[^\r\n]{{{START // 2}}}|[^\r\n]*(?<=[\[{{,])[ \t]*[\r\n]))")
_SPACE = re.compile(r"[ \t\r\n]*")
_LONGEST_TOKEN = 16  # So near the end of what has been read, a number or an escape may have been cut.


def json_values(source: Source, encoding: str | None) -> Iterator[tuple[str, Any]]:
    """Yield each value with its place: the lines, an array's items, or those of the array in an object."""
    if not _SPANS_LINES.match(source.start(encoding)):
        return _of_lines(source, encoding)
    scanner = _Scanner(source, encoding)
    if scanner.peek() == "[":
        return _numbered(source, scanner.whole_array())
    # Whether an object is a wrapper depends on all its members and on what follows, so it is read twice.
    outline = scanner.outline()
    name = None if scanner.peek() else _wrapped_name(outline)
    scanner = _Scanner(source, encoding)
    return scanner.objects() if name is None else _numbered(source, scanner.items_of(name))


def _of_lines(source: Source, encoding: str | None) -> Iterator[tuple[str, Any]]:
    values = _line_values(source, encoding)
    first = list(islice(values, 2))
    if len(first) == 1 and (name := _wrapped_name(first[0][1])) is not None:
        return _numbered(source, iter(first[0][1][name]))
    return chain(first, values)


def _line_values(source: Source, encoding: str | None) -> Iterator[tuple[str, Any]]:
    lines = RecordLines(source.lines(encoding), source.name)
    for line in map(str.strip, lines):
        lines.end_record()
        if not line:
            continue
        place = f"{source.name}, line {lines.last}"
        try:
            # Files that were joined end to end may each have had a byte-order mark.
            value = _DECODER.decode(line.removeprefix("\ufeff"))
        except json.JSONDecodeError as error:
            raise _not_json(place, error.colno, error.msg) from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{place}: {error}") from error
        yield place, value


def _numbered(source: Source, items: Iterator[Any]) -> Iterator[tuple[str, Any]]:
    return ((f"{source.name}, item {number}", item) for number, item in enumerate(items, 1))


def _wrapped_name(value: object) -> str | None:
    """Name the one list of objects in a wrapper like {"title": …, "questions": […]}."""
    if not isinstance(value, dict):
        return None
    lists = [
        name
        for name, items in value.items()
        if isinstance(items, list) and items and isinstance(items[0], dict)
    ]
    has_stem = "stem" in known_fields(name for name, item in value.items() if isinstance(item, str))
    return lists[0] if len(lists) == 1 and not has_stem else None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for name, value in pairs:
            if fields[name] is not value and fields[name] != value:
                raise ValueError(f"{name!r} is given two different values")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _not_json(place: str, character: int, cause: str) -> InputError:
    return InputError(
        f"{place}, character {character}: "
        f"is not JSON ({cause}); expected one object a line, or one array of objects"
    )


class _Scanner:
    """Steps through the outermost array or object, holding only the text of the value that it is at."""

    def __init__(self, source: Source, encoding: str | None) -> None:
        self._file, self._chunks = source.name, source.chunks(encoding)
        self._text, self._at = "", 0
        self._line, self._column = 1, 1  # Those of the character at `_at`.

    def peek(self) -> str:
        """Pass over space, and return the next character, or "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._move_to(space.end() if space else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def whole_array(self) -> Iterator[Any]:
        """Yield the items of the array that is all of the file."""
        yield from self._items()
        if self.peek():
            raise self._fault("Extra data")

    def objects(self) -> Iterator[tuple[str, Any]]:
        """Yield objects that follow one another, as in Math23K and in what jq writes, with their places."""
        while opener := self.peek():
            if opener != "{":
                raise self._fault("Extra data")
            yield self._place, self._value()

    def outline(self) -> dict[str, Any]:
        """Read an object, keeping only the first item of each of its arrays."""
        pairs = []
        for name in self._names():
            is_array = self.peek() == "["
            value = [item for at, item in enumerate(self._items()) if not at] if is_array else self._value()
            pairs.append((name, value))
        try:
            return _without_repeats(pairs)
        except ValueError as error:
            raise InputError(f"{self._file}, line 1: {error}") from error

    def items_of(self, wanted: str) -> Iterator[Any]:
        """Yield the items of an object's array of this name."""
        for name in self._names():
            if name == wanted:
                yield from self._items()
            else:
                self._value()

    def _items(self) -> Iterator[Any]:
        return (self._value() for _ in self._members("]"))

    def _names(self) -> Iterator[str]:
        """Yield each name of an object, and stop before its value."""
        for _ in self._members("}"):
            if self.peek() != '"':
                raise self._fault("Expecting property name enclosed in double quotes")
            name = self._value()
            self._expect(":")
            yield name

    def _members(self, closer: str) -> Iterator[None]:
        """Enter an array or an object, and stop before each of its members."""
        self._expect("[" if closer == "]" else "{")
        if self.peek() != closer:
            yield
            while self.peek() != closer:
                self._expect(",")
                yield
        self._expect(closer)

    def _expect(self, sign: str) -> None:
        if self.peek() != sign:
            raise self._fault(f"Expecting {sign!r} delimiter")
        self._move_to(self._at + 1)

    def _value(self) -> Any:  # noqa: ANN401
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or self._is_near_end(error.pos)
                if not (is_cut and self._read_more()):
                    self._move_to(error.pos)
                    raise self._fault(error.msg) from error
            except (ValueError, RecursionError) as error:
                raise InputError(f"{self._place}: {error}") from error
            else:
                if not (self._is_near_end(end) and self._read_more()):
                    self._move_to(end)
                    return value

    def _is_near_end(self, at: int) -> bool:
        return at + _LONGEST_TOKEN > len(self._text)

    def _read_more(self) -> bool:
        """Double the text that is held, so that a long value is decoded only a few times."""
        pieces = [self._text[self._at :]]
        size = held = len(pieces[0])
        if held > MAX_RECORD:
            raise too_long(self._place)
        while size <= min(2 * held, MAX_RECORD) and (chunk := next(self._chunks, "")):
            pieces.append(chunk)
            size += len(chunk)
        if size > held:
            self._text, self._at = "".join(pieces), 0
        return size > held

    def _move_to(self, at: int) -> None:
        if (last_break := self._text.rfind("\n", self._at, at)) < 0:
            self._column += at - self._at
        else:
            self._line += self._text.count("\n", self._at, at)
            self._column = at - last_break
        self._at = at

    @property
    def _place(self) -> str:
        return f"{self._file}, line {self._line}"

    def _fault(self, cause: str) -> InputError:
        return _not_json(self._place, self._column, cause)
