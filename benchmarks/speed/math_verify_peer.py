"""Math-Verify as a grader."""

from math_verify import parse, verify


def accepts(key: str, response: str) -> bool:
    """Grade a response. It finds formulas only between delimiters, so both sides are given some."""
    return bool(verify(*(parse(text if "$" in text else f"${text}$") for text in (key, response))))
