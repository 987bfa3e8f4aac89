"""What a bank asks of a store. A store keeps exercises and finds candidates, and never ranks them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple, Protocol

from mathkin.bank.adaptation import Adaptation
from mathkin.bank.address import is_url
from mathkin.bank.features import Entry, Features
from mathkin.bank.vectors import Floats
from mathkin.exercise import Exercise
from mathkin.extras import needs_extra

Clauses = Sequence[Sequence[str]]
"""Lists of facets or keywords. An exercise passes if it has one item of every list."""

Digest = Literal["identity", "family"]

RARE = 200
"""A keyword in more exercises than this is not followed, which bounds the work at any size of bank."""


class Incoming(NamedTuple):
    """An exercise to store.

    Attributes:
        position: Its place among those given, for the report.
        exercise: The original, with an id.
        replaces: Whether it is meant to overwrite the stored one of its id.
    """

    position: int
    exercise: Exercise
    replaces: bool = False


Batch = Sequence[tuple[Incoming, Entry]]
Referee = Callable[[Incoming, Exercise], bool]
"""Says whether an exercise overwrites the one that another process has given its id in the meantime."""


class Selection(Protocol):
    """The exercises that pass some filters, by their numbers. The filters apply before any cut."""

    def first(self, count: int, skip: int = 0) -> list[int]:
        """Return the oldest, after `skip` of them."""

    def nearest(self, direction: Floats, count: int) -> list[int]:
        """Return those of the highest cosine, best first. In a large bank a few may be missed."""

    def sharing(self, name: Digest, digest: bytes, count: int) -> list[int]:
        """Return the oldest that have this digest."""

    def among(self, numbers: Sequence[int], count: int) -> list[int]:
        """Return the first of these that pass."""


class Index(Protocol):
    """What is derived from the exercises."""

    def stamp(self) -> str | None:
        """Return the stamp of the stored entries, or None for a bank that never had any."""

    def rebuild(self, stamp: str, batches: Iterable[Sequence[tuple[int, Entry]]], centre: Floats) -> bool:
        """Replace all entries, and say if an adaptation was lost.

        An adaptation rests on the features that it was fitted to, so it stays only if the stamp does.
        """

    def adaptation(self) -> Adaptation | None:
        """Return what search was fitted to this bank with, if it was."""

    def adapt(self, adaptation: Adaptation | None) -> None:
        """Store an adaptation in place of any other."""

    def entry(self, id: str) -> Entry:
        """Return the entry of a stored exercise."""

    def features(self, numbers: Sequence[int]) -> dict[int, Features]:
        """Return the features of these exercises."""

    def select(self, facets: Clauses, keywords: Sequence[str] = (), phrases: Sequence[str] = ()) -> Selection:
        """Return the exercises that pass these clauses and have all these keywords and phrases."""

    def has(self, facet: str) -> bool:
        """Say whether any exercise has this facet."""

    def holders(self, keywords: Sequence[str]) -> Iterable[Sequence[int]]:
        """Return, for each of these keywords that at most `RARE` exercises have, those exercises."""

    def repeats(self, name: Digest) -> list[list[int]]:
        """Return each set of exercises that share this digest, all in order."""


class Transaction(Protocol):
    """The reads and writes of a bank. Exercises are numbered as they are added."""

    @property
    def index(self) -> Index:
        """What is derived from the exercises."""

    def count(self) -> int:
        """Return the number of exercises."""

    def last_number(self) -> int:
        """Return the number of the newest exercise, or 0."""

    def get(self, ids: Sequence[str]) -> dict[str, Exercise]:
        """Return the exercises of those of these ids that there are."""

    def numbered(self, numbers: Sequence[int]) -> dict[int, Exercise]:
        """Return the exercises of these numbers."""

    def between(self, after: int, last: int, count: int) -> dict[int, Exercise]:
        """Return, in order, the first `count` exercises that are numbered past `after` and up to `last`."""

    def tags(self) -> Iterator[tuple[str, str]]:
        """Yield each exercise's concepts and kept columns, as JSON."""

    def put(self, batches: Iterable[Batch], centre: Floats, referee: Referee) -> None:
        """Store exercises with their entries. One that replaces another keeps its place in the bank."""

    def delete(self, ids: Sequence[str]) -> int:
        """Delete exercises with their entries, and return how many there were."""


class Store(Protocol):
    """A place for a bank. Until the first write, reads see an empty one."""

    @property
    def exists(self) -> bool:
        """Whether the bank has been created. A place that holds anything else raises `BankError`."""

    def reading(self) -> AbstractContextManager[Transaction]:
        """Hold one unchanging view of the bank."""

    def writing(self, stamp: str, *, alone: bool = False) -> AbstractContextManager[Transaction]:
        """Make changes that are all kept, or else all undone.

        Args:
            stamp: That of the empty index which a new bank is given.
            alone: Whether other writers must wait, as they must for `Index.rebuild`.
        """

    def close(self) -> None:
        """Let go of connections and memory."""


def open_store(address: str) -> Store:
    """Return the store at a path or a URL."""
    if not is_url(address):
        from mathkin.bank.sqlite import SQLiteStore

        return SQLiteStore(address)
    with needs_extra("postgresql", "A bank in PostgreSQL"):
        from mathkin.bank.postgres import PostgresStore

    return PostgresStore(address)
