"""How much one request may ask."""

from dataclasses import dataclass

from mathkin.bank.intake import MAX_TEXT


@dataclass(frozen=True, slots=True)
class Limits:
    """What one request may hold.

    Attributes:
        upload_bytes: A request that carries a file.
        request_bytes: Any other request.
        text_characters: A problem, a query or an answer that is given as a text.
        items: A list of problems, exercises or ids.
        sheet_questions: The questions of all the sheets of one file.
    """

    upload_bytes: int = 64 << 20
    request_bytes: int = 16 << 20
    text_characters: int = MAX_TEXT
    items: int = 1000
    sheet_questions: int = 2000


LIMITS = Limits()
