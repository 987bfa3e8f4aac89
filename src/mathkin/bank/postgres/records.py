"""An exercise as a row of mathkin_exercises."""

import hashlib
import json
from typing import Any

from mathkin.exercise import Exercise

COLUMNS = "record, concepts, extra, pictures"


def key(id: str) -> bytes:
    """Return what an exercise is looked up by."""
    return hashlib.sha256(id.encode()).digest()[:16]


def to_row(exercise: Exercise) -> list[object]:
    """Return the values of `COLUMNS`."""
    e = exercise
    record = {name: getattr(e, name) for name in ("id", "stem", "options", "answer", "analysis", "tolerance")}
    parts = (record | {"pictures": list(e.pictures)}, e.concepts, e.extra)
    return [*(json.dumps(part, ensure_ascii=False) for part in parts), list(e.pictures.values())]


def from_row(record: str, concepts: str, extra: str, pictures: list[bytes]) -> Exercise:
    """Invert `to_row`."""
    fields: dict[str, Any] = json.loads(record)
    fields["pictures"] = dict(zip(fields["pictures"], pictures, strict=True))
    return Exercise(**fields, concepts=json.loads(concepts), extra=json.loads(extra))
