"""Learn a `Layer` that brings stems of one label, and pairs called similar, together."""

import random
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, embedding_bag, normalize

from mathkin.bank.adaptation import EVEN
from mathkin.bank.bags import checksum, common_terms, known_terms
from mathkin.bank.layer import Layer
from mathkin.bank.vectors import Floats
from mathkin.training.loop import Task, processes, train
from mathkin.training.matching.pairs import Pair
from mathkin.training.schedule import Schedule

WIDTH = 128
_DROPOUT = 0.4


class Stems(NamedTuple):
    """What a layer reads of each stem, and `start`, the vectors that its output is added to, if any."""

    directions: Floats
    wordings: Sequence[bytes]
    start: Floats | None = None


class Taxonomy(NamedTuple):
    """One system of labels: those of each stem, which may be none, and how much its loss counts.

    Each has its own softmax, so that two names for one topic in two systems do not compete.
    """

    labels: Sequence[Sequence[str]]
    weight: float = 1


@dataclass(frozen=True, kw_only=True)
class Fitting:
    """How a layer is fitted.

    Attributes:
        schedule: For how long.
        rate: The learning rate.
        sharpness: What cosines are multiplied by to give logits.
        most_terms: How many terms get a row, which decides the layer's size.
        least_stems: In how many stems a term must be for that.
        least_members: How many stems a label must have to be learnt.
    """

    schedule: Schedule
    rate: float
    sharpness: float
    most_terms: int
    least_stems: int
    least_members: int


class Fitted(NamedTuple):
    """A layer, and for each taxonomy the labels learnt, in the order of their checksums, with directions."""

    layer: Layer
    prototypes: list[tuple[list[str], Floats]]


def fit_layer(
    stems: Stems, taxonomies: Sequence[Taxonomy], pairs: Sequence[Pair], fitting: Fitting
) -> Fitted:
    """Fit a layer. This takes seconds, since no encoder runs, so no run folder is kept."""
    torch.manual_seed(fitting.schedule.seed)
    task = _LayerTask(stems, taxonomies, pairs, fitting)
    with tempfile.TemporaryDirectory() as folder:
        train(task, fitting.schedule, Path(folder), {})
    rows, dense = (parameter.numpy(force=True) for parameter in (task.rows, task.dense))
    learnt = [(each.names, normalize(each.prototypes).numpy(force=True)) for each in task.classifiers]
    return Fitted(Layer.of(task.terms, rows, dense), learnt)


class _Classifier(nn.Module):
    """A softmax over the cosines of a stem's topic vector with a direction for each label."""

    def __init__(self, taxonomy: Taxonomy, fitting: Fitting, start: Tensor) -> None:
        super().__init__()
        sizes = Counter(label for labels in taxonomy.labels for label in set(labels))
        self.names = sorted((label for label in sizes if sizes[label] >= fitting.least_members), key=checksum)
        places = {name: place for place, name in enumerate(self.names)}
        self.targets = [
            sorted({places[one] for one in labels if one in places}) for labels in taxonomy.labels
        ]
        self.weight, self.sharpness = taxonomy.weight, fitting.sharpness
        rows, columns, _ = self._entries(range(len(start)))
        means = normalize(torch.zeros(len(places), WIDTH).index_add(0, columns, start[rows]))
        self.prototypes = nn.Parameter(means + 0.05 * torch.randn_like(means))

    def forward(self, topics: Tensor, batch: Sequence[int]) -> Tensor:
        rows, columns, shares = (each.to(topics.device) for each in self._entries(batch))
        labelled, rows = torch.unique(rows, return_inverse=True)
        logits = self.sharpness * topics[labelled] @ normalize(self.prototypes).T
        return -self.weight * logits.log_softmax(1)[rows, columns] @ shares / len(batch)

    def _entries(self, batch: Iterable[int]) -> tuple[Tensor, Tensor, Tensor]:
        """Return, for each label of each stem, the stem's place in the batch, the label's, and its share."""
        targets = [self.targets[row] for row in batch]
        found = [(place, label, len(own)) for place, own in enumerate(targets) for label in own]
        rows, columns, counts = torch.tensor(found, dtype=torch.long).view(-1, 3).T
        return rows, columns, 1 / counts


class _LayerTask(Task):
    """Its rows are the stems that have a label, then the pairs."""

    def __init__(
        self, stems: Stems, taxonomies: Sequence[Taxonomy], pairs: Sequence[Pair], fitting: Fitting
    ) -> None:
        super().__init__()
        self.pairs, self.fitting = pairs, fitting
        self.terms = common_terms(stems.wordings, fitting.least_stems, fitting.most_terms)
        self.bags = [tuple(map(torch.from_numpy, known_terms(bag, self.terms))) for bag in stems.wordings]
        self.directions = torch.from_numpy(stems.directions)
        fresh = stems.start is None
        self.start = torch.zeros(len(self.bags), WIDTH) if fresh else torch.tensor(stems.start)
        self.rows = nn.Parameter(torch.zeros(len(self.terms), WIDTH))
        self.dense = nn.Parameter(torch.randn(self.directions.shape[1], WIDTH) * (0.02 if fresh else 0))
        self.classifiers = [_Classifier(each, fitting, self.start) for each in taxonomies]
        self.registered = nn.ModuleList(self.classifiers)
        self.labelled = [
            row for row in range(len(self.bags)) if any(each.targets[row] for each in self.classifiers)
        ]

    def __len__(self) -> int:
        return len(self.labelled) + len(self.pairs)

    def groups(self) -> Iterable[tuple[Iterable[nn.Parameter], float]]:
        return [(self.parameters(), self.fitting.rate)]

    def forward(self, rows: list[int], rng: random.Random) -> Mapping[str, Tensor]:
        count, losses = len(self.labelled), []
        if batch := [self.labelled[row] for row in rows if row < count]:
            topics = self._topics(batch)
            losses += [classifier(topics, batch) * len(batch) for classifier in self.classifiers]
        if pairs := [self.pairs[row - count] for row in rows if row >= count]:
            seeds, candidates, labels = zip(*pairs, strict=True)
            cosines = (self._topics(seeds) * self._topics(candidates)).sum(1)
            logits = self.fitting.sharpness * (cosines - EVEN)
            losses.append(
                binary_cross_entropy_with_logits(logits, logits.new_tensor(labels), reduction="sum")
            )
        return {"loss": torch.stack(losses).sum() / len(rows)}

    def _topics(self, batch: Sequence[int]) -> Tensor:
        """Do what `Layer` does, with dropout."""
        places, weights = zip(*(self.bags[row] for row in batch), strict=True)
        offsets = torch.tensor([0, *map(len, places[:-1])]).cumsum(0)
        inputs = (
            torch.cat(places),
            offsets,
            torch.cat(weights),
            self.directions[[*batch]],
            self.start[[*batch]],
        )
        terms, offsets, shares, directions, start = (each.to(processes().device) for each in inputs)
        worded = embedding_bag(
            terms, self.rows, offsets, mode="sum", per_sample_weights=dropout(shares, _DROPOUT)
        )
        return normalize(start + worded + dropout(directions, _DROPOUT) @ self.dense)
