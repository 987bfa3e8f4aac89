"""A list of JSON values that is kept on disk, for a writer that must go through a bank more than once."""

import json
from collections.abc import Iterator
from typing import IO, Any


class Spool:
    """Values that are all appended, and then gone through any number of times, one pass after another."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def append(self, value: object) -> None:
        """Add a value."""
        self._file.write(f"{json.dumps(value)}\n".encode())

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return map(json.loads, self._file)
