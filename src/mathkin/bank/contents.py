"""What a bank holds, in outline: the choices that its filters offer."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from mathkin.bank.filters import Value, value_text

_MOST_CONCEPTS = 500
_MOST_VALUES = 50
_AT_ONCE = 100_000


@dataclass(frozen=True, slots=True)
class Contents:
    """A bank in outline.

    Attributes:
        count: How many exercises it has.
        concepts: Its 500 commonest concepts, commonest first, with how many exercises have each.
        columns: The kept columns that have 2 to 50 different values, with those as `where` takes them.
    """

    count: int
    concepts: dict[str, int]
    columns: dict[str, list[str]]


def summarise(tags: Iterable[tuple[str, str]]) -> Contents:
    """Outline a bank from each exercise's concepts and kept columns, as JSON."""
    count, concepts = 0, Counter[str]()
    values: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for (own_concepts, extra), times in _counted(iter(tags)):
        count += times
        concepts.update(dict.fromkeys(json.loads(own_concepts), times))
        for name, value in json.loads(extra).items():
            for item in value if isinstance(value, list) else [value]:
                if (
                    len(values[name]) <= _MOST_VALUES
                    and isinstance(item, Value)
                    and (text := value_text(item))
                ):
                    values[name].setdefault(text.casefold(), text)
    columns = {
        name: sorted(seen.values(), key=lambda text: (len(text) if text.isdigit() else 99, text))
        for name, seen in values.items()
        if 2 <= len(seen) <= _MOST_VALUES
    }
    return Contents(count, dict(concepts.most_common(_MOST_CONCEPTS)), columns)


def _counted(tags: Iterator[tuple[str, str]]) -> Iterator[tuple[tuple[str, str], int]]:
    """Most exercises are tagged like some other, and one parse will do for them all."""
    while counts := Counter(islice(tags, _AT_ONCE)):
        yield from counts.items()
