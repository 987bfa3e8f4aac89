"""The solver and the similarity heads as one task on one encoder."""

import random
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mathkin.evaluation.accuracy import Accuracy
from mathkin.evaluation.cases import Case, Example
from mathkin.evaluation.search import relevant_rows
from mathkin.exercise import Exercise
from mathkin.text.normal import normalize
from mathkin.training.loop import Task
from mathkin.training.matching import tasks
from mathkin.training.matching.losses import ThreeTaskLoss
from mathkin.training.networks import JointNetwork
from mathkin.training.recipe.augmentation import TEMPLATES, Problem
from mathkin.training.recipe.contrast import Groups, contrast_loss, mean_states
from mathkin.training.recipe.presets import Recipe
from mathkin.training.solving.search import mark_greedily
from mathkin.training.solving.task import batch_size_key, solver_loss

# How often a problem is drawn in an epoch. What was made, translated or guessed counts for less than what
# was written, and the few easy English problems for more.
_DRAWS = 5
_DRAWS_BY_KIND = {"reversed": 2, "step": 3, "spoiled": 2, "algebra": 2, "from answer": 3}
_DRAWS_BY_SOURCE = {
    "mawps": 10,
    "written": 8,
    "gsm8k": 6,
    "math23k-en": 3,
    "mathqa": 3,
    "unbiased": 3,
    TEMPLATES: 2,
}
_RARE_OPERATORS = ("ceil_div", "floor_div", "mod", "gcd", "lcm")
_RARE_FACTOR = 3

_MASKED_SHARE = 0.03  # of a problem's words, so that no answer rests on one of them
_CONTRAST_SHARE = 0.65  # of the similarity batches; the others are the pair head's
_SIMILARITY_WEIGHT = 0.5
_DEPTH = 5
_BATCH = 64


class Similarity(NamedTuple):
    """What the search vector and the pair head are trained on."""

    groups: Groups
    pairs: Sequence[tasks.Example]


class Dev(NamedTuple):
    """The sets that choose a checkpoint, by name: word problems, and banks with concepts."""

    problems: Mapping[str, Sequence[Case]]
    banks: Mapping[str, list[Exercise]]


class JointTask(Task):
    """Trains the solver on every step and, given `similarity`, the other heads on some steps too."""

    def __init__(
        self,
        network: JointNetwork,
        problems: Iterable[Problem],
        similarity: Similarity | None,
        dev: Dev,
        recipe: Recipe,
    ) -> None:
        super().__init__()
        self.network, self.similarity, self.dev, self.recipe = network, similarity, dev, recipe
        self.pair_loss = ThreeTaskLoss(network.config.width, network.config.width if similarity else None)
        rare = {1 + network.config.operators.index(name) for name in _RARE_OPERATORS}
        self.examples = [problem.example for problem in problems for _ in range(_draws(problem, rare))]
        self.sizes = [batch_size_key(example) for example in self.examples]
        self._special = frozenset(network.tokenizer.special.values())

    def __len__(self) -> int:
        return len(self.examples)

    def groups(self) -> Iterable[tuple[Iterable[nn.Parameter], float]]:
        """Give the encoder its own, lower rate."""
        yield self.network.encoder.parameters(), self.recipe.encoder_rate
        yield self.network.decoder.parameters(), self.recipe.head_rate
        if self.similarity:
            yield [*self.network.heads.parameters(), *self.pair_loss.parameters()], self.recipe.head_rate

    def forward(self, rows: list[int], rng: random.Random) -> Mapping[str, Tensor]:
        """Return the loss on some problems, and at times on some similar exercises too."""
        solving = solver_loss(self.network, [self._masked(self.examples[row], rng) for row in rows])
        if not self.similarity or rng.random() >= self.recipe.similarity_share:
            return {"loss": solving, "solving": solving}
        groups, pairs = self.similarity
        if rng.random() < _CONTRAST_SHARE:
            name, figures = (
                "contrast",
                {"loss": contrast_loss(self.network, groups.draw(self.recipe.contrast_batch, rng))},
            )
        else:
            name, figures = (
                "pairs",
                self.pair_loss(self.network, rng.choices(pairs, k=self.recipe.pair_batch)),
            )
        other = figures["loss"]
        return figures | {"loss": solving + _SIMILARITY_WEIGHT * other, "solving": solving, name: other}

    def score(self) -> Mapping[str, float]:
        """Measure each dev set. Search peaks long before solving, so the mean of the two is what chooses."""
        solving = {
            name: Accuracy.of(mark_greedily(self.network, cases)).answer.share
            for name, cases in self.dev.problems.items()
        }
        banks = self.dev.banks if self.similarity else {}
        search = {name: self._precision(bank) for name, bank in banks.items()}
        mean = fmean(fmean(part.values()) for part in (solving, search) if part)
        return {"mean": mean} | solving | search

    def _masked(self, example: Example, rng: random.Random) -> Example:
        mask = self.network.tokenizer.special["<mask>"]
        ids = [mask if rng.random() < _MASKED_SHARE and id not in self._special else id for id in example.ids]
        return example._replace(ids=ids)

    def _precision(self, bank: list[Exercise]) -> float:
        """Return the precision at 5 of the centred vectors alone, with none of the ranker's other signs."""
        stems, limit = [normalize(exercise.stem) for exercise in bank], self.network.config.max_text_tokens
        batches = (stems[at : at + _BATCH] for at in range(0, len(stems), _BATCH))
        vectors = torch.cat([mean_states(self.network, batch, limit) for batch in batches])
        vectors = nn.functional.normalize(vectors - vectors.mean(0))
        nearest = (vectors @ vectors.T).fill_diagonal_(-2).topk(_DEPTH).indices.tolist()
        kin = relevant_rows(bank, [True] * len(bank))
        return fmean(any(found in rows for rows in kin[row]) for row in kin for found in nearest[row])


def _draws(problem: Problem, rare: set[int]) -> int:
    draws = _DRAWS_BY_KIND.get(problem.kind) or _DRAWS_BY_SOURCE.get(problem.source, _DRAWS)
    return draws * (1 if rare.isdisjoint(problem.example.target) else _RARE_FACTOR)
