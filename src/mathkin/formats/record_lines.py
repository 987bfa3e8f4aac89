"""Lines that a reader gathers into rows or questions, each of a bounded size."""

from collections.abc import Iterable, Iterator

from mathkin.errors import InputError
from mathkin.formats.source import MAX_RECORD

MAX_LINES = 1_000_000
"""The most lines in one row or question."""


class RecordLines:
    """Lines that refuse to run on past the limits for one record.

    Attributes:
        first: The number of the line that the present record starts on.
        last: The number of the line that was last handed out.
    """

    def __init__(self, lines: Iterable[str], file: str) -> None:
        self._lines, self._file = lines, file
        self._size = 0
        self.first, self.last = 1, 0

    def __iter__(self) -> Iterator[str]:
        for line in self._lines:
            self.last += 1
            self._size += len(line)
            if self._size > MAX_RECORD or self.last - self.first >= MAX_LINES:
                raise too_long(f"{self._file}, line {self.first}")
            yield line

    def end_record(self) -> None:
        """Say that the lines handed out so far are no longer held."""
        self.first, self._size = self.last + 1, 0


def too_long(place: str) -> InputError:
    """Return the error for a record that is over the limits."""
    return InputError(
        f"{place}: a row or question runs past the limit of {MAX_RECORD:,} characters or {MAX_LINES:,} "
        "lines; look for a quote or bracket that is left open, or make its pictures smaller"
    )
