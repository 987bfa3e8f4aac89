"""The JSON form of results, for the command line and HTTP alike."""

import base64
import dataclasses
import json
from fractions import Fraction


def to_json(result: object, **more: object) -> str:
    """Return a result as one line of JSON, with its fields named as in Python, after any `more`."""
    if more:
        fields = result if isinstance(result, dict) else _encode(result)
        assert isinstance(fields, dict)
        result = more | fields
    try:
        return json.dumps(result, ensure_ascii=False, default=_encode, allow_nan=False)
    except ValueError:  # A kept column may hold NaN or Infinity, which JSON lacks.
        return to_json(json.loads(json.dumps(result, default=_encode), parse_constant=lambda _: None))


def _encode(value: object) -> object:
    if isinstance(value, Fraction):
        # Beyond 2**53 a float has no decimals to lose, and it could overflow.
        return round(value) if value.denominator == 1 or abs(value) > 2**53 else float(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    raise TypeError(f"{type(value).__name__} has no JSON form")
