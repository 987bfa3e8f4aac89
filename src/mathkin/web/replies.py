"""Results as JSON or as files, and errors as one sentence."""

import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import quote

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import StreamingResponse
from starlette.exceptions import HTTPException

from mathkin.errors import BankUnavailableError, InputError
from mathkin.serial import to_json

_log = logging.getLogger(__name__)

_NOTES_BYTES = 3000  # proxies commonly refuse more than 4 kB of headers
_NOTE_CHARACTERS = 200
_SHOWN_FAULTS = 3
_RETRY_SECONDS = 2
_CHUNK_BYTES = 1 << 20
_NOT_FIELDS = ("body", "<text>", "<exercise>")

FILE: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The file.",
        "content": {"*/*": {"schema": {"type": "string", "format": "binary"}}},
        "headers": {
            "Mathkin-Notes": {
                "description": 'What to check, as percent-encoded JSON: {"count": 7, "first": […]}.',
                "schema": {"type": "string"},
            }
        },
    }
}
"""The OpenAPI description of a `download`."""


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why a request was not carried out, in words for the user."""

    detail: str


def json_line(result: object) -> bytes:
    """Return a result as the command line's `--json` prints it."""
    # This turns half of a surrogate pair, which UTF-8 cannot hold, into its JSON escape.
    return f"{to_json(result)}\n".encode(errors="backslashreplace")


def reply(result: object) -> Response:
    """Answer with a result."""
    return Response(json_line(result), media_type="application/json")


def download(data: bytes | Path, name: str, media_type: str, notes: Sequence[object] = ()) -> Response:
    """Answer with a file to save, and with as many of its notes as a header holds.

    A file that is given by its path is sent a piece at a time, and may be deleted once this returns.
    """
    first: list[str] = []
    for note in notes:
        text = str(note)[:_NOTE_CHARACTERS]
        if len(quote(json.dumps([*first, text]))) > _NOTES_BYTES:
            break
        first.append(text)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}",
        "Mathkin-Notes": quote(json.dumps({"count": len(notes), "first": first})),
    }
    if isinstance(data, bytes):
        return Response(data, headers=headers, media_type=media_type)
    headers["Content-Length"] = str(data.stat().st_size)
    return StreamingResponse(_chunks_of_copy(data), headers=headers, media_type=media_type)


def _chunks_of_copy(path: Path) -> Iterator[bytes]:
    copy = TemporaryFile()  # noqa: SIM115  # It has no name, so it goes however the reply ends.
    with path.open("rb") as original:
        shutil.copyfileobj(original, copy)
    copy.seek(0)

    def chunks() -> Iterator[bytes]:
        with copy:
            while chunk := copy.read(_CHUNK_BYTES):
                yield chunk

    return chunks()


def refusal(error: Exception) -> Response:
    """Answer with the status and the message of an error that is no fault of the server's."""
    headers = None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        status, detail = 422, "; ".join(map(_fault, error.errors()[:_SHOWN_FAULTS]))
    elif isinstance(error, BankUnavailableError):
        status, detail, headers = 503, told(error), {"Retry-After": str(_RETRY_SECONDS)}
    else:  # A bank that is busy, or an extra that is missing, is not mended by another request.
        status, detail = 422 if isinstance(error, InputError) else 409, str(error)
    return Response(json_line(Refusal(detail)), status, headers, "application/json")


def told(error: Exception) -> str:
    """Return what a client is told of an error. Where the database is, and why it failed, go to the log."""
    if not isinstance(error, BankUnavailableError):
        return str(error)
    _log.warning("%s", error)
    return "The bank's database cannot be reached. It is safe to try again in a moment"


def _fault(fault: dict[str, Any]) -> str:
    """Name a field as the client wrote it."""
    if fault["type"] == "json_invalid" and fault["loc"][0] == "body":
        return f"The body is not JSON: {fault['ctx']['error']}, at character {fault['loc'][-1]}"
    field = ".".join(str(part) for part in fault["loc"] if part not in _NOT_FIELDS)
    if not field:
        return "The body must be a JSON object, sent with Content-Type: application/json"
    return f"{field:.80}: {fault['msg']}"
