"""Name the install line where a part of mathkin lacks its optional libraries."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from mathkin.errors import MissingExtraError


@contextmanager
def needs_extra(extra: Literal["documents", "postgresql", "train"], purpose: str) -> Iterator[None]:
    """Wrap the imports of an extra's libraries. `purpose` begins the message: "Training", "Writing a PDF"."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{purpose} needs {error.name}, which is not installed. Run pip install ".[{extra}]" in a clone, '
            f"or install mathkin[{extra}] from where you got mathkin"
        ) from error
