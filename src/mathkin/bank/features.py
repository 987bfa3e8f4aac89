"""What search derives from an exercise. All of it can be rebuilt from the original."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mathkin.bank.bags import pack
from mathkin.bank.filters import facets
from mathkin.bank.outline import Outline, outline
from mathkin.bank.terms import weighted_terms
from mathkin.exercise import Exercise
from mathkin.model import Model
from mathkin.text.language import HAN, Language, language_of
from mathkin.text.normal import NORMAL_FORM_VERSION, normalize

INDEX_VERSION = 2
"""Raise this when what `derive` returns changes for some exercise, or a store's derived tables do."""

VECTOR_TYPE = np.dtype("<f2")

_TERMS_WITHIN = 4000  # Characters. This bounds the size of a bag, and so the work of ranking.
SHORTEST_ANALYSIS = 20  # A shorter one is a placeholder, such as 略 or "See the answer".
_PROSE = re.compile(rf"[{HAN}]|\b(?!sqrt|root\()[A-Za-z][a-z]{{3}}")


@dataclass(frozen=True, slots=True, eq=False)
class Features:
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
    """

    id: str
    language: Language | None
    identity: bytes
    family: bytes
    wording: bytes
    analysis: bytes
    concepts: bytes
    vector: NDArray[np.float16]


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
    return f"model {model.fingerprint}, text {NORMAL_FORM_VERSION}, index {INDEX_VERSION}"


def derive(exercises: Sequence[Exercise], model: Model) -> list[Entry]:
    """Return the index entry of each exercise."""
    outlines = [outline(exercise) for exercise in exercises]
    vectors = model.embed([each.form for each in outlines]).astype(VECTOR_TYPE)
    return [_entry(*parts) for parts in zip(exercises, outlines, vectors, strict=True)]


def _entry(exercise: Exercise, shape: Outline, vector: NDArray[np.float16]) -> Entry:
    analysis = normalize(exercise.analysis[:_TERMS_WITHIN])
    features = Features(
        id=exercise.id,
        language=language_of(shape.form) if _PROSE.search(shape.form) else None,
        identity=shape.identity,
        family=shape.template().family,
        wording=pack(weighted_terms(shape.form[:_TERMS_WITHIN])),
        analysis=pack(weighted_terms(analysis) if len(analysis) >= SHORTEST_ANALYSIS else {}),
        concepts=pack(dict.fromkeys(exercise.concepts, 1)),
        vector=vector,
    )
    text = "\n".join([shape.form, *shape.options, *map(normalize, exercise.concepts)]).lower()
    return Entry(features, text, facets(exercise, features.language))
