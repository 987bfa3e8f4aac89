"""What is measured, and what comes of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Result:
    """One measurement.

    Attributes:
        seconds: The time on the clock for all the work.
        count: How many items were done in that time.
        peak_bytes: The most resident memory of the process that did the work.
        median: The seconds of the middle call, where calls were timed one by one.
        p99: Their 99th percentile, where there were at least 100.
        note: Whatever else was found, such as recall.
    """

    seconds: float
    count: int
    peak_bytes: int
    median: float | None = None
    p99: float | None = None
    note: str = ""

    @property
    def each(self) -> float:
        """The mean seconds of an item."""
        return self.seconds / self.count


@dataclass(frozen=True, slots=True)
class Peer:
    """Another program on the same work. Mean times for an item are compared, so it may be given fewer.

    Attributes:
        name: Its name in the table. Within a feature, one name is measured once.
        measure: Run in a process of its own.
        target: How many times as fast mathkin must be.
    """

    name: str
    measure: Callable[[], Result]
    target: float | None = None


@dataclass(frozen=True, slots=True)
class Case:
    """A row of a table.

    Attributes:
        work: What is done, with its size: "a class of 40 by 20 questions".
        through: The interface.
        measure: Run in a process of its own.
        peer: What to compare it with.
    """

    work: str
    through: Literal["Python", "CLI", "HTTP"]
    measure: Callable[[], Result]
    peer: Peer | None = None
