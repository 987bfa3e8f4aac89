"""One search for similar exercises: gather candidates from an index, and rank them."""

import numpy as np

from mathkin.bank.adaptation import Adaptation
from mathkin.bank.features import Entry, Features
from mathkin.bank.filters import Filter
from mathkin.bank.index import Index
from mathkin.bank.ranker import NEIGHBOURHOOD, Ranking
from mathkin.bank.vectors import Floats, Numbers

MAX_K = 1000
_MAX_CANDIDATES = 3 * MAX_K
_EVERYTHING = Filter.of()


def rank(
    index: Index, query: Entry, centre: Floats, k: int, only: Filter = _EVERYTHING, *, varied: bool = False
) -> Ranking:
    """Return the ranking of enough candidates to choose `k` results from."""
    among, count = index.passing(only), max(NEIGHBOURHOOD, 3 * k)
    adaptation = index.adaptation()
    favoured = _of_likely_concepts(index, adaptation, query.features, centre, among) if adaptation else None
    while True:
        candidates = index.candidates(query, centre, count, among, favoured)
        # Where a bank is full of variants, varied results lie further out.
        enough = not varied or len({each.family for each in candidates}) > k
        if enough or len(candidates) < count or count == _MAX_CANDIDATES:
            break
        count = min(4 * count, _MAX_CANDIDATES)
    translate = only.language is not None and query.features.language not in (None, only.language)
    return Ranking(query.features, candidates, centre, adaptation, translate=translate)


def _of_likely_concepts(
    index: Index, adaptation: Adaptation, query: Features, centre: Floats, among: Numbers | None
) -> Numbers | None:
    tagged = index.passing(Filter.of(adaptation.likely_concepts(query, centre) or None))
    return tagged if among is None or tagged is None else np.intersect1d(tagged, among, assume_unique=True)
