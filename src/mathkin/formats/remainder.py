"""What a format has no place for, written beside an exercise so that it reads back the same.

A remainder is JSON. For each field or extra that would read back differently, it holds a checksum of what
would be read and then the original value, if there was one. Whatever someone has since edited in the file no
longer matches its checksum, and so the edit wins.
"""

import base64
import json
import zlib
from dataclasses import fields
from typing import Any

from mathkin.errors import InputError
from mathkin.exercise import Exercise

NAME = "mathkin"
"""The name of the column, element or comment that holds a remainder."""

_EXTRA = "extra."
_FIELDS = [field.name for field in fields(Exercise)]


def as_json(exercise: Exercise) -> dict[str, Any]:
    """Return an exercise's fields as JSON values, with its pictures in base64."""
    values = {name: getattr(exercise, name) for name in _FIELDS}
    values["pictures"] = {name: base64.b64encode(data).decode() for name, data in exercise.pictures.items()}
    return values


def from_json(values: dict[str, Any]) -> Exercise:
    """Undo `as_json`."""
    decoded: dict[str, Any] = {"pictures": decode_pictures(values["pictures"])}
    return Exercise(**values | decoded)


def decode_pictures(pictures: object) -> dict[str, bytes] | None:
    """Undo what `as_json` does to pictures, or return None if this is something else."""
    if not isinstance(pictures, dict):
        return None
    try:
        return {name: base64.b64decode(data, validate=True) for name, data in pictures.items()}
    except (ValueError, TypeError):
        return None


def differences(original: Exercise, read: Exercise) -> list[str]:
    """Name the fields and extras in which two exercises differ."""
    return [] if original == read else _different(_parts(original), _parts(read))


def remainder(original: Exercise, read: Exercise) -> str:
    """Return what turns an exercise as it reads back into the original, or "" if they are the same."""
    if original == read:
        return ""
    wanted, got = _parts(original), _parts(read)
    entries = {name: [_checksum(got.get(name)), *wanted.get(name, ())] for name in _different(wanted, got)}
    # Escaping all that is not printable lets the text pass through XML, a cell or a one-line comment.
    text = json.dumps(entries, ensure_ascii=False) if entries else ""
    return text if text.isprintable() else json.dumps(entries)


def restore(read: Exercise, text: str) -> Exercise:
    """Apply a remainder to the exercise that it was written beside.

    Raises:
        InputError: The text is not a remainder.
    """
    if not text:
        return read
    parts = _parts(read)
    try:
        for name, (checksum, *original) in json.loads(text).items():
            if checksum == _checksum(parts.get(name)):
                parts[name] = original
        values = {name: part[0] for name, part in parts.items() if part}
        extras = [name for name in values if name.startswith(_EXTRA)]
        values["extra"] = {name.removeprefix(_EXTRA): values.pop(name) for name in extras}
        values["pictures"] = decode_pictures(values["pictures"])
        if all(_fits(value, getattr(read, name)) for name, value in values.items()):
            return Exercise(**values)
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
        pass
    raise InputError(f"its {NAME!r} data is damaged; delete that to read the rest")


def _parts(exercise: Exercise) -> dict[str, list[Any]]:
    """Return each field and each extra in a list of one, which tells a null from an extra that is missing."""
    values = as_json(exercise)
    values |= {_EXTRA + name: value for name, value in values.pop("extra").items()}
    return {name: [value] for name, value in values.items()}


def _different(wanted: dict[str, list[Any]], got: dict[str, list[Any]]) -> list[str]:
    unequal = (name for name in wanted | got if wanted.get(name) != got.get(name))
    # A NaN, or a tuple for a list, is unequal only in Python.
    return [name for name in unequal if _canonical(wanted.get(name)) != _canonical(got.get(name))]


def _fits(value: object, old: object) -> bool:
    if isinstance(value, list) and not all(isinstance(item, str) for item in value):
        return False
    return type(value) is type(old)


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def _checksum(value: object) -> int:
    return zlib.crc32(_canonical(value).encode())
