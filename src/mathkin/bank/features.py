"""What search derives from an exercise. All of it can be rebuilt from the original."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mathkin.bank.bags import pack
from mathkin.bank.filters import facets
from mathkin.bank.outline import Outline, outline
from mathkin.bank.terms import weighted_terms
from mathkin.bank.topics import load_topics
from mathkin.bank.vectors import directions, unit
from mathkin.exercise import Exercise
from mathkin.model import Model
from mathkin.model.workers import map_ahead
from mathkin.text.language import HAN, Language, language_of
from mathkin.text.normal import NORMAL_FORM_VERSION, normalize

INDEX_VERSION = 4
"""Raise this when what `derive` returns changes for some exercise, or a store's derived tables do."""

VECTOR_TYPE = np.dtype("<f2")

_Item = TypeVar("_Item")

_TERMS_WITHIN = 4000  # Characters. This bounds the size of a bag, and so the work of ranking.
SHORTEST_ANALYSIS = 20  # A shorter one is a placeholder, such as 略 or "See the answer".
_PROSE = re.compile(rf"[{HAN}]|\b(?!sqrt|root\()[A-Za-z][a-z]{{3}}")


class Features(NamedTuple):
    """An exercise as the ranker sees it.

    Attributes:
        id: The exercise's id.
        language: That of its stem, or None for a bare formula.
        identity: A digest that its duplicates share.
        family: A digest that its duplicates and variants share.
        wording: The bag of its stem's terms.
        analysis: The bag of its worked solution's terms.
        concepts: The bag of its concepts.
        vector: The model's vector for its stem, not centred.
        topic: Its topic vector, of length 1; empty if the model has no topic layer.
    """

    id: str
    language: Language | None
    identity: bytes
    family: bytes
    wording: bytes
    analysis: bytes
    concepts: bytes
    vector: NDArray[np.float16]
    topic: NDArray[np.float16]

    def to_row(self) -> list[bytes | str | None]:
        """Return the fields as a store keeps them. The id is bytes, since PostgreSQL's texts hold no NUL."""
        return [self.id.encode(), *self[1:-2], self.vector.tobytes(), self.topic.tobytes()]

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Features":
        """Invert `to_row`."""
        id, *plain, vector, topic = row
        arrays = np.frombuffer(vector, VECTOR_TYPE), np.frombuffer(topic, VECTOR_TYPE)
        return cls._make([id.decode(), *plain, *arrays])


@dataclass(frozen=True, slots=True)
class Entry:
    """All that an index holds for an exercise.

    Attributes:
        features: What it is ranked by.
        text: What keywords find it by: its stem, options and concepts, in lower-case normal form.
        facets: What filters find it by.
    """

    features: Features
    text: str
    facets: list[str]


def stamp(model: Model) -> str:
    """Name everything that features depend on. Features of different stamps must never meet."""
    topics = load_topics(model)
    weights = f"{model.fingerprint}+{topics.fingerprint}" if topics else model.fingerprint
    return f"model {weights}, text {NORMAL_FORM_VERSION}, index {INDEX_VERSION}"


def derive(exercises: Sequence[Exercise], model: Model) -> list[Entry]:
    """Return the index entry of each exercise."""
    outlines = [outline(exercise) for exercise in exercises]
    vectors = model.embed([each.form for each in outlines]).astype(VECTOR_TYPE)
    wordings = [wording_of(each.form) for each in outlines]
    topics = vectors[:, :0]
    if fitted := load_topics(model):
        topics = unit(fitted.layer(directions(vectors, model.centre), wordings)).astype(VECTOR_TYPE)
    return [_entry(*parts) for parts in zip(exercises, outlines, wordings, vectors, topics, strict=True)]


def derive_batches(
    batches: Iterable[Sequence[tuple[_Item, Exercise]]], model: Model
) -> Iterator[list[tuple[_Item, Entry]]]:
    """Put its entry in the place of each exercise.

    Two batches are in hand at once, so that the encoder has work while Python reads, normalises and stores.
    """

    def work(batch: Sequence[tuple[_Item, Exercise]]) -> list[tuple[_Item, Entry]]:
        items, exercises = zip(*batch, strict=True)
        return list(zip(items, derive(exercises, model), strict=True))

    return map_ahead(work, batches, 2, 2)


def retagged(exercise: Exercise, features: Features) -> Entry:
    """Return the entry of an exercise that has the stem that these features were derived from."""
    return _entry(exercise, outline(exercise), features.wording, features.vector, features.topic)


def wording_of(form: str) -> bytes:
    """Return the bag of a normalised stem's terms."""
    return pack(weighted_terms(form[:_TERMS_WITHIN]))


def language_in(form: str) -> Language | None:
    """Return the language of a normalised stem, or None for a bare formula."""
    return language_of(form) if _PROSE.search(form) else None


def _entry(
    exercise: Exercise,
    shape: Outline,
    wording: bytes,
    vector: NDArray[np.float16],
    topic: NDArray[np.float16],
) -> Entry:
    analysis = normalize(exercise.analysis[:_TERMS_WITHIN])
    features = Features(
        id=exercise.id,
        language=language_in(shape.form),
        identity=shape.identity,
        family=shape.template().family,
        wording=wording,
        analysis=pack(weighted_terms(analysis) if len(analysis) >= SHORTEST_ANALYSIS else {}),
        concepts=pack(dict.fromkeys(exercise.concepts, 1)),
        vector=vector,
        topic=topic,
    )
    text = "\n".join([shape.form, *shape.options, *map(normalize, exercise.concepts)]).lower()
    return Entry(features, text, facets(exercise, features.language))
