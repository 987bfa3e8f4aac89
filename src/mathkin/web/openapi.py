"""The OpenAPI document, made to say what `mathkin.serial` writes."""

from typing import Any

from fastapi import FastAPI

from mathkin.web.replies import Refusal

REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"description": description, "model": Refusal}
    for status, description in {
        400: "The body cannot be parsed.",
        401: "The server has a token, and the request lacks it.",
        403: "The Host or the Origin is foreign.",
        404: "An id is not in the bank.",
        409: "The bank is busy or cannot be written, or an extra is not installed.",
        413: "The request is over its limit.",
        422: "An argument or a file cannot be used as given.",
        503: "The bank's database cannot be reached. It is safe to try again, after Retry-After seconds.",
    }.items()
}


def describe(app: FastAPI, *, needs_token: bool) -> dict[str, Any]:
    """Return the document that FastAPI derives, corrected."""
    document = FastAPI.openapi(app)
    schemas = document["components"]["schemas"]
    _fractions_as_numbers(schemas)
    for name in ("Exercise", "GivenExercise"):
        picture = {"type": "string", "contentEncoding": "base64"}
        schemas[name]["properties"]["pictures"]["additionalProperties"] = picture
    if needs_token:
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
    return document


def _fractions_as_numbers(schema: object) -> None:
    """Pydantic would write a half as "1/2". It is sent as 0.5."""
    if isinstance(schema, list):
        for each in schema:
            _fractions_as_numbers(each)
    elif isinstance(schema, dict) and schema.get("format") == "fraction":
        schema.clear()
        schema["type"] = "number"
    elif isinstance(schema, dict):
        _fractions_as_numbers(list(schema.values()))
