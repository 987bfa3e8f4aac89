"""Fit a model's topic layer, on the project's topics and on the concepts of the training files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from mathkin.bank.features import VECTOR_TYPE, wording_of
from mathkin.bank.outline import outline
from mathkin.bank.topics import save_topics
from mathkin.bank.vectors import directions
from mathkin.errors import InputError
from mathkin.exercise import LEVELS, Exercise
from mathkin.model import Model, load_model
from mathkin.training.leaks import HeldOut
from mathkin.training.loop import report
from mathkin.training.recipe import filtering
from mathkin.training.recipe.contrast import with_narrow_concepts
from mathkin.training.recipe.sources import Sources
from mathkin.training.schedule import Schedule
from mathkin.training.topics.task import Fitting, Stems, Taxonomy, fit_layer

_FITTING = Fitting(
    schedule=Schedule(epochs=8, batch_size=768, warmup=0.02, weight_decay=0.5, clip=None, evaluate_every=100),
    rate=0.01,
    sharpness=10,
    most_terms=24_000,
    least_stems=3,
    least_members=3,
)
_FAMILY_WEIGHT = _SOURCE_WEIGHT = 0.5
_OWN = "topics"


@dataclass(frozen=True, slots=True)
class TopicReport:
    """What a topic layer was fitted on.

    Attributes:
        stems: How many, by the system of their labels: "topics" for the project's, or a training file.
        removed: How many were left out for giving away a dev or test stem.
        terms: How many terms the layer knows.
    """

    stems: dict[str, int]
    removed: int
    terms: int


def train_topics(
    data: str | PathLike[str],
    folder: str | PathLike[str],
    *,
    own_data: str | PathLike[str] | None = None,
    most: int | None = None,
) -> TopicReport:
    """Fit a topic layer to a model, and write it into the model's folder.

    Args:
        data: Holds the recipe's folders `problems` and `exercises`.
        folder: The model's.
        own_data: The repository's data folder, if it is not found.
        most: How many stems to take of each system of labels; by default all.

    Raises:
        InputError: The data is incomplete.
        ModelError: The folder is not a model's.
    """
    model, sources = load_model(folder), Sources.find(data, own_data)
    training = filtering.read_rows(sources.training)
    systems = {
        _OWN: _own_topics(sources.own_data / _OWN, [row for rows in training.values() for row in rows])
    }
    systems |= {name: with_narrow_concepts(rows) for name, rows in training.items()}
    banks = {name: path for name, path in sources.held_out.items() if name.startswith("exercises/")}
    held_out, removed = HeldOut(filtering.read_rows(banks)), 0
    for name, rows in systems.items():
        systems[name], leaks = held_out.filter(filtering.sample([row for row in rows if row.concepts], most))
        removed += leaks.total()
    systems = {name: rows for name, rows in systems.items() if rows}
    stems = _read(model, [row for rows in systems.values() for row in rows])
    layer, _ = fit_layer(stems, list(_taxonomies(systems)), [], _FITTING)
    save_topics(layer, model)
    return TopicReport({name: len(rows) for name, rows in systems.items()}, removed, len(layer.terms))


def read_topics(path: Path) -> Iterator[Exercise]:
    """Yield a file's stems under their topics. A topic's name and its telltale words count as stems."""
    concept = None
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("# "):
            concept = LEVELS.join(level.strip() for level in line.rpartition("|")[2].split(">"))
            line = line.replace(">", ",").replace("|", ",")
        if line.strip():
            if concept is None:
                raise InputError(
                    f'{path}, line {number}: expected a topic first, as "# Area > Family > Topic"'
                )
            yield Exercise(line.lstrip("#~ "), concepts=[concept])


def _own_topics(folder: Path, training: Sequence[Exercise]) -> list[Exercise]:
    """Return the stems written for the topics, and the training rows that are labelled with them."""
    written = [row for path in sorted(folder.glob("*.txt")) for row in read_topics(path)]
    routes = {row.concepts[0].rpartition(LEVELS)[2]: row.concepts[0] for row in written}
    lines = [line for path in folder.glob("*.tsv") for line in path.read_text(encoding="utf-8").splitlines()]
    labels = {id: names for id, *names in (line.split("\t") for line in lines)}
    if unknown := {name for names in labels.values() for name in names} - routes.keys():
        raise InputError(f"{folder}: {min(unknown)!r} is a label, but no topic has that name")
    return written + [
        replace(row, concepts=[routes[name] for name in labels[row.id]])
        for row in training
        if row.id in labels
    ]


def _read(model: Model, rows: Sequence[Exercise]) -> Stems:
    report(f"Encoding {len(rows)} stems")
    forms = [outline(row).form for row in rows]
    vectors = directions(model.embed(forms).astype(VECTOR_TYPE), model.centre)
    return Stems(vectors, [wording_of(form) for form in forms])


def _taxonomies(systems: dict[str, list[Exercise]]) -> Iterator[Taxonomy]:
    for name in systems:
        labels = [row.concepts if other == name else [] for other, rows in systems.items() for row in rows]
        yield Taxonomy(labels, 1 if name == _OWN else _SOURCE_WEIGHT)
        if name == _OWN:
            families = [[route.rpartition(LEVELS)[0] for route in routes] for routes in labels]
            yield Taxonomy(families, _FAMILY_WEIGHT)
