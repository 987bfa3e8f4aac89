"""The bank: intake, store and ranker behind one object."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain, islice
from numbers import Integral, Real
from pathlib import Path
from typing import Self

from mathkin.bank.adaptation import Adaptation
from mathkin.bank.address import MEMORY, shown
from mathkin.bank.contents import Contents, summarise
from mathkin.bank.duplicates import Group, duplicate_groups, variant_groups
from mathkin.bank.features import VECTOR_TYPE, Entry, derive, derive_batches, stamp
from mathkin.bank.filters import Filter, Where
from mathkin.bank.intake import AddReport, Intake, fault, in_batches
from mathkin.bank.judging import JUDGED, by_pair_score
from mathkin.bank.keywords import read_query
from mathkin.bank.ledger import Ledger
from mathkin.bank.relation import Explainer, Match
from mathkin.bank.searching import MAX_K, check_columns, rank
from mathkin.bank.store import Incoming, Transaction, open_store
from mathkin.bank.vectors import directions
from mathkin.errors import BankError, InputError
from mathkin.exercise import Exercise
from mathkin.formats import read_exercises
from mathkin.model import ModelSource, load_model
from mathkin.model.files import SHIPPED
from mathkin.text.language import Language
from mathkin.text.normal import normalize

_log = logging.getLogger(__name__)

SAMPLE = Path(__file__).with_name("sample.jsonl")
_BATCH = 256
_DEEPEST = 10_000
_BROKEN = re.compile("[\ud800-\udfff]")  # No stored id has such a character, and no database takes one.


class Bank:
    """Exercises in SQLite or PostgreSQL, searchable by similarity. Safe to share between threads.

    Args:
        path: A file, ":memory:" or a postgresql:// URL. A new bank is created by the first `add`.
        model: The model for vectors; by default the shipped one.
        create: False to refuse a path where there is no bank yet.

    Attributes:
        path: Where it is, without any password.

    Raises:
        BankError: The place cannot be reached, holds something else, or holds a bank of a newer format.
    """

    def __init__(
        self, path: str | os.PathLike[str], model: ModelSource = None, *, create: bool = True
    ) -> None:
        self.path = shown(os.fspath(path))
        self.model = load_model(model)
        self._store = open_store(os.fspath(path))
        try:
            if not self._store.exists and not create:
                raise BankError(f"{self.path}: there is no bank here; make one with `mathkin add`")
        except BankError:
            self.close()
            raise

    @classmethod
    def sample(cls, model: ModelSource = None) -> Self:
        """Return a bank in memory of the 200 model-written exercises that ship with mathkin."""
        bank = cls(MEMORY, model)
        bank.add(read_exercises(SAMPLE, encoding="utf-8"))
        return bank

    def add(
        self,
        exercises: Iterable[Exercise],
        *,
        replace: bool = False,
        given: Ledger | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> AddReport:
        """Store exercises and index them. If anything is raised, even by `exercises`, none is stored.

        Args:
            exercises: Any iterable. An exercise without an id gets one derived from its content.
            replace: Whether to overwrite a different exercise of the same id, rather than skip the new one.
            given: Give one `Ledger()` to the calls for several files, so that none replaces the exercises
                of another.
            progress: Is told, every second or two, how many of the exercises have been dealt with.

        Raises:
            InputError: An item is not an `Exercise`, or one of its fields has the wrong type, or over
                100,000 are skipped.
            BankError: The bank cannot be written, or needs `reindex`.
        """
        if not isinstance(exercises, Iterable) or isinstance(exercises, str):
            raise InputError(f"Expected exercises, as from read_exercises(path), got {exercises!r:.60}")
        batches = in_batches(exercises, _BATCH)
        # Starting to read first means that a missing or unreadable file creates no bank.
        first, given = list(islice(batches, 1)), given or Ledger()
        intake = Intake(replace, given)

        def accepted(transaction: Transaction) -> Iterator[list[tuple[Incoming, Exercise]]]:
            for batch in chain(first, batches):
                if wanted := intake.triage(batch, transaction.get):
                    yield [(each, each.exercise) for each in wanted]
                if progress:
                    progress(intake.done)

        with given.tentatively(), self._writing() as transaction:
            transaction.put(
                derive_batches(accepted(transaction), self.model), self.model.centre, intake.referee
            )
        return intake.report

    def remove(self, ids: str | Iterable[str]) -> int:
        """Remove the exercises of these ids, all or none, and return how many that was.

        Raises:
            InputError: The bank has no exercise of one of the ids.
            BankError: The bank cannot be written, or needs `reindex`.
        """
        wanted = list(ids) if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        for id in wanted:  # Checked before writing too, so that a mistaken path creates no bank.
            if not isinstance(id, str) or self.get(id) is None:
                raise InputError(f"{self.path} has no exercise with the id {id!r:.60}; nothing was removed")
        if not wanted:
            return 0
        with self._writing() as transaction:
            return transaction.delete(wanted)

    def similar(
        self,
        query: str | Exercise,
        k: int = 5,
        *,
        concept: str | Sequence[str] | None = None,
        language: Language | None = None,
        where: Where | None = None,
        min_score: float = 0,
        varied: bool = False,
    ) -> list[Match]:
        """Return the `k` exercises most like a text or an exercise, best first.

        An exercise never finds its own id. Filters apply before the cut to `k`.

        Args:
            query: A text, or an exercise, whose analysis and concepts then count too.
            k: How many to find, from 1 to 1000.
            concept: Only exercises of this concept, or of any of these. One level of a route will do.
            language: Only exercises in "zh" or "en", which need not be the query's language.
            where: Only exercises with these values in their other columns: `{"grade": [4, 5]}`.
            min_score: Leave out matches that score less. `CLOSE` keeps only close ones.
            varied: Leave out the query's duplicates and variants, and prefer results unlike one another.

        Raises:
            InputError: The query is empty or too long, or an argument is not as described.
            BankError: The bank needs `reindex`.
        """
        k, only = _checked_count(k), Filter.of(concept, language, where)
        if not isinstance(min_score, Real) or not 0 <= min_score <= 1:
            raise InputError(f"min_score must be a number from 0 to 1, got {min_score!r:.60}")
        entry, judged = self._query_entry(query), self.model.config.rank_by_pairs
        count = max(k, JUDGED) if judged else k
        with self._store.reading() as transaction:
            if not self._is_searchable(transaction):
                return []
            ranking = rank(transaction.index, entry, self.model.centre, count, only, varied=varied)
            best = ranking.best(count, min_score=0 if judged else min_score, varied=varied)
            exercises = transaction.get([each.features.id for each in best])
        found = [(exercises[each.features.id], each) for each in best]
        if judged:
            found = by_pair_score(Exercise(query) if isinstance(query, str) else query, found, self.model)
        explainer = Explainer(query, entry.features)
        return [explainer.match(exercise, each) for exercise, each in found[:k] if each.score >= min_score]

    def search(
        self,
        keywords: str = "",
        k: int = 20,
        *,
        skip: int = 0,
        concept: str | Sequence[str] | None = None,
        language: Language | None = None,
        where: Where | None = None,
    ) -> list[Exercise]:
        """Return up to `k` exercises that have all the keywords in their stem, options or concepts.

        Those nearest to the keywords in meaning come first. Without keywords, those added first do.
        `skip` leaves out so many of the first, for paging. The filters are those of `similar`.

        Raises:
            InputError: The keywords are not a text or are too long, or another argument is unusable.
            BankError: The bank needs `reindex`.
        """
        k, only = _checked_count(k), Filter.of(concept, language, where)
        if not isinstance(keywords, str):
            raise InputError(f"Expected keywords as one text, got {keywords!r:.60}")
        if isinstance(skip, bool) or not isinstance(skip, int) or not 0 <= skip < 2**31:
            raise InputError(f"skip must be a whole number from 0 up, got {skip!r:.60}")
        vector = None
        if keywords.strip():
            _check_searchable(Exercise(keywords))
            if skip > _DEEPEST:
                raise InputError(
                    f"With keywords, skip may be at most {_DEEPEST:,}; add a keyword or a filter"
                )
            vector = self.model.embed([normalize(keywords)]).astype(VECTOR_TYPE)[0]
        query = read_query(keywords)
        if vector is not None and not any(query):
            raise InputError("Cannot search for this: it has no words or numbers")
        with self._store.reading() as transaction:
            if not self._is_searchable(transaction):
                return []
            passing = transaction.index.select(only.clauses, *query)
            if vector is None:
                numbers = passing.first(k, skip)
            else:
                numbers = passing.nearest(directions(vector, self.model.centre), skip + k)[skip:]
            if not numbers:
                check_columns(transaction.index, only)
            return _sets(transaction, [numbers])[0]

    def duplicates(self, *, variants: bool = False) -> list[Group]:
        """Return every group of exercises that are the same but for their typing. Nothing is removed.

        Args:
            variants: Whether to append the groups that differ only in numbers or names.

        Raises:
            BankError: The bank needs `reindex`.
        """
        with self._store.reading() as transaction:
            if not self._is_searchable(transaction):
                return []
            copies = _sets(transaction, transaction.index.repeats("identity"))
            relatives = _sets(transaction, transaction.index.repeats("family")) if variants else []
        return duplicate_groups(copies) + variant_groups(relatives)

    def contents(self) -> Contents:
        """Return how many exercises there are, and the concepts and column values to filter them by."""
        with self._store.reading() as transaction:
            return summarise(transaction.tags())

    def get(self, id: str) -> Exercise | None:
        """Return the exercise of this id as it was added, or None."""
        if _BROKEN.search(id := str(id)):
            return None
        with self._store.reading() as transaction:
            return transaction.get([id]).get(id)

    def reindex(self) -> int:
        """Rebuild the vectors and the lexical index with this bank's model, and return how many there are."""
        if not self._store.exists:
            return 0
        with self._store.writing(stamp(self.model), alone=True) as transaction:
            pages = (list(page.items()) for page in _pages(lambda: nullcontext(transaction)))
            if transaction.index.rebuild(
                stamp(self.model), derive_batches(pages, self.model), self.model.centre
            ):
                _log.warning(
                    "%s: search was adapted to the old index; run mathkin train adapt again", self.path
                )
            return transaction.count()

    def entries(self, ids: Iterable[str]) -> dict[str, Entry]:
        """Return what search has derived from these exercises, for training to fit an adaptation to.

        Raises:
            BankError: The bank needs `reindex`.
        """
        with self._store.reading() as transaction:
            self._is_indexed(transaction)
            return {id: transaction.index.entry(id) for id in transaction.get(list(ids))}

    def adapt(self, adaptation: Adaptation | None) -> None:
        """Have every search use this adaptation from now on, or none.

        Raises:
            BankError: The bank cannot be written, or needs `reindex`.
        """
        with self._writing() as transaction:
            transaction.index.adapt(adaptation)

    def close(self) -> None:
        """Close the file or the connections. A bank in memory is lost."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        with self._store.reading() as transaction:
            return transaction.count()

    def __iter__(self) -> Iterator[Exercise]:
        """Yield the exercises in the order in which they were added, holding no lock in between."""
        for page in _pages(self._store.reading):
            yield from page.values()

    @contextmanager
    def _writing(self) -> Iterator[Transaction]:
        with self._store.writing(stamp(self.model)) as transaction:
            self._is_indexed(transaction)
            yield transaction

    def _query_entry(self, query: str | Exercise) -> Entry:
        if not isinstance(query, str | Exercise):
            raise InputError(f"Expected a text or an Exercise to search for, got {query!r:.60}")
        exercise = Exercise(query) if isinstance(query, str) else query
        _check_searchable(exercise)
        if exercise.id:
            with self._store.reading() as transaction:
                if self._is_indexed(transaction) and exercise in transaction.get([exercise.id]).values():
                    return transaction.index.entry(exercise.id)
        (entry,) = derive([exercise], self.model)
        if not any(map(str.isalnum, entry.text)):
            raise InputError("Cannot search for this: it has no words or numbers")
        return entry

    def _is_searchable(self, transaction: Transaction) -> bool:
        if not (indexed := self._is_indexed(transaction)):
            _log.warning("%s: nothing has been added to this bank", self.path)
        return indexed

    def _is_indexed(self, transaction: Transaction) -> bool:
        """Say whether the bank has an index yet, and refuse one that another model or version made."""
        found, wanted = transaction.index.stamp(), stamp(self.model)
        if found not in (None, wanted):
            option = "" if self.model.folder == SHIPPED else f" --model {self.model.folder}"
            raise BankError(
                f"{self.path}: its index was made by another model or version ({found}; this is {wanted}). "
                f"The exercises are safe. Run `mathkin reindex {self.path}{option}` to rebuild the index"
            )
        return found is not None


def _checked_count(k: object) -> int:
    if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= int(k) <= MAX_K:
        raise InputError(f"k must be a whole number from 1 to {MAX_K}, got {k!r}")
    return int(k)


def _check_searchable(query: Exercise) -> None:
    if cause := fault(query):
        raise InputError(f"Cannot search for this: {cause}")


def _pages(view: Callable[[], AbstractContextManager[Transaction]]) -> Iterator[dict[int, Exercise]]:
    """Yield the exercises that there are at the start, taking a view of the bank for each page."""
    with view() as transaction:
        after, last = 0, transaction.last_number()
    while True:
        with view() as transaction:
            page = transaction.between(after, last, _BATCH)
        if not page:
            return
        yield page
        after = max(page)


def _sets(transaction: Transaction, sets: list[list[int]]) -> list[list[Exercise]]:
    """Put the exercises in the places of their numbers."""
    found = transaction.numbered(list(chain.from_iterable(sets)))
    return [[found[number] for number in numbers] for numbers in sets]
