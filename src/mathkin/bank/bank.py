"""The bank: intake, store and ranker behind one object."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from numbers import Integral, Real
from pathlib import Path
from typing import Self

from mathkin.bank.adaptation import Adaptation
from mathkin.bank.contents import Contents, summarise
from mathkin.bank.database import MEMORY
from mathkin.bank.duplicates import Group, duplicate_groups, variant_groups
from mathkin.bank.features import VECTOR_TYPE, Entry, derive, stamp
from mathkin.bank.filters import Filter, Where
from mathkin.bank.intake import AddReport, fault, triage
from mathkin.bank.judging import JUDGED, by_pair_score
from mathkin.bank.keywords import read_query
from mathkin.bank.relation import Explainer, Match
from mathkin.bank.searching import MAX_K, rank
from mathkin.bank.store import Store, Transaction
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


class Bank:
    """Exercises in one SQLite file, searchable by similarity. Safe to share between threads.

    Args:
        path: The file, or ":memory:". A file that does not exist is created by the first `add`.
        model: The model for vectors; by default the shipped one.
        create: False to refuse a path where there is no bank yet.

    Raises:
        BankError: The file is not a bank, or is of a newer format.
    """

    def __init__(
        self, path: str | os.PathLike[str], model: ModelSource = None, *, create: bool = True
    ) -> None:
        self.path = os.fspath(path)
        if "://" in self.path:
            raise BankError("A bank is a file on this machine; URLs are not supported")
        self.model = load_model(model)
        self._store = Store(self.path)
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
        taken: set[str] | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> AddReport:
        """Store exercises and index them. If anything is raised, even by `exercises`, none is stored.

        Args:
            exercises: Any iterable. An exercise without an id gets one derived from its content.
            replace: Whether to overwrite a different exercise of the same id, rather than skip the new one.
            taken: Ids that must not be overwritten, to which this call adds its own. Give one set to the
                calls for several files, so that none replaces the exercises of another.
            progress: Is told, every second or two, how many of the exercises have been dealt with.

        Raises:
            InputError: An item is not an `Exercise`, or one of its fields has the wrong type.
            BankError: The bank cannot be written, or needs `reindex`.
        """
        if not isinstance(exercises, Iterable) or isinstance(exercises, str):
            raise InputError(f"Expected exercises, as from read_exercises(path), got {exercises!r:.60}")
        rest = iter(exercises)
        # Starting to read first means that a missing or unreadable file creates no bank.
        first = list(islice(rest, _BATCH))
        report = AddReport()
        with self._store.writing() as transaction:
            if not self._is_indexed(transaction):
                transaction.index.reset(stamp(self.model))
            taken = set() if taken is None else taken
            accepted = triage(chain(first, rest), transaction.get, report, replace, taken)
            while batch := list(islice(accepted, _BATCH)):
                for exercise, entry in zip(batch, derive(batch, self.model), strict=True):
                    transaction.index.put(transaction.put(exercise), entry)
                if progress:
                    progress(report.added + report.updated + report.unchanged + len(report.skipped))
        return report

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
        with self._store.writing() as transaction:
            self._is_indexed(transaction)
            numbers = [number for id in wanted if (number := transaction.delete(id))]
            for number in numbers:
                transaction.index.delete(number)
        return len(numbers)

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
            found = [(exercise, each) for each in best if (exercise := transaction.get(each.features.id))]
        if judged:
            found = by_pair_score(Exercise(query) if isinstance(query, str) else query, found, self.model)
        explainer = Explainer(query)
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
            vector = self.model.embed([normalize(keywords)]).astype(VECTOR_TYPE)[0]
        query = read_query(keywords)
        if vector is not None and not any(query):
            raise InputError("Cannot search for this: it has no words or numbers")
        with self._store.reading() as transaction:
            if not self._is_searchable(transaction):
                return []
            among = transaction.index.passing(only, query)
            if vector is not None:
                found = transaction.index.scan(vector, self.model.centre).nearest(skip + k, among)
            else:
                found = transaction.first_numbers(skip + k) if among is None else among[: skip + k].tolist()
            return transaction.numbered(found[skip:])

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
            copies = [transaction.numbered(kin) for kin in transaction.index.repeats("identity")]
            families = transaction.index.repeats("family") if variants else []
            relatives = [transaction.numbered(kin) for kin in families]
        return duplicate_groups(copies) + variant_groups(relatives)

    def contents(self) -> Contents:
        """Return how many exercises there are, and the concepts and column values to filter them by."""
        with self._store.reading() as transaction:
            return summarise(transaction.tags())

    def get(self, id: str) -> Exercise | None:
        """Return the exercise of this id as it was added, or None."""
        with self._store.reading() as transaction:
            return transaction.get(id)

    def reindex(self) -> int:
        """Rebuild the vectors and the lexical index with this bank's model, and return how many there are."""
        if not self._store.exists:
            return 0
        with self._store.writing() as transaction:
            if transaction.index.reset(stamp(self.model)):
                _log.warning(
                    "%s: search was adapted to the old index; run mathkin train adapt again", self.path
                )
            for page in _pages(transaction.last_number()):
                found = transaction.between(*page)
                for number, entry in zip(found, derive(list(found.values()), self.model), strict=True):
                    transaction.index.put(number, entry)
            return transaction.count()

    def entries(self, ids: Iterable[str]) -> dict[str, Entry]:
        """Return what search has derived from these exercises, for training to fit an adaptation to.

        Raises:
            BankError: The bank needs `reindex`.
        """
        with self._store.reading() as transaction:
            self._is_indexed(transaction)
            return {id: transaction.index.entry(id) for id in ids if transaction.get(id)}

    def adapt(self, adaptation: Adaptation | None) -> None:
        """Have every search use this adaptation from now on, or none.

        Raises:
            BankError: The bank cannot be written, or needs `reindex`.
        """
        with self._store.writing() as transaction:
            if self._is_indexed(transaction):
                transaction.index.adapt(adaptation)

    def close(self) -> None:
        """Close the file. A bank in memory is lost."""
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
        with self._store.reading() as transaction:
            last = transaction.last_number()
        for page in _pages(last):
            with self._store.reading() as transaction:
                exercises = transaction.between(*page)
            yield from exercises.values()

    def _query_entry(self, query: str | Exercise) -> Entry:
        if not isinstance(query, str | Exercise):
            raise InputError(f"Expected a text or an Exercise to search for, got {query!r:.60}")
        exercise = Exercise(query) if isinstance(query, str) else query
        _check_searchable(exercise)
        with self._store.reading() as transaction:
            if self._is_indexed(transaction) and transaction.get(exercise.id) == exercise:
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


def _pages(last: int) -> Iterator[tuple[int, int]]:
    """Divide the exercise numbers up to `last` into ranges."""
    return ((first, min(first + _BATCH - 1, last)) for first in range(1, last + 1, _BATCH))
