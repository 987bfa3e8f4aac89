"""The JSON form of results, for the command line and HTTP alike."""

import base64
import dataclasses
import json
from fractions import Fraction
from functools import cache


def to_json(result: object, **more: object) -> str:
    """Return a result as one line of JSON, with its fields named as in Python, after any `more`."""
    if more:
        fields = result if isinstance(result, dict) else _encode(result)
        assert isinstance(fields, dict)
        result = more | fields
    try:
        return _ENCODER.encode(result)
    except ValueError:  # A kept column may hold NaN or Infinity, which JSON lacks.
        return to_json(json.loads(json.dumps(result, default=_encode), parse_constant=lambda _: None))


def _encode(value: object) -> object:
    kind: type = type(value)
    if (names := _field_names(kind)) is not None:
        return {name: getattr(value, name) for name in names}
    if isinstance(value, Fraction):
        if value.denominator == 1:
            return value.numerator
        # Beyond 2**53 a float has no decimals to lose, and it could overflow.
        return round(value) if abs(value) > 2**53 else float(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    raise TypeError(f"{kind.__name__} has no JSON form")


@cache
def _field_names(kind: type) -> list[str] | None:
    return [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else None


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_encode, allow_nan=False)
