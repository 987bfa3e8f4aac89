"""Train one pair model, or the siamese baseline, with the shared loop."""

import copy
import json
import random
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from mathkin.evaluation.ranking import Precision
from mathkin.training.encoders import load_network
from mathkin.training.loop import Run, Task, processes, train
from mathkin.training.matching.losses import ThreeTaskLoss, cosine_line, in_batches, judge, start_pair_head
from mathkin.training.matching.pairs import Pair, Splits
from mathkin.training.matching.scoring import hits
from mathkin.training.matching.settings import Matching, Preset
from mathkin.training.matching.tasks import Case, Example, first_task, three_tasks
from mathkin.training.networks import JointNetwork
from mathkin.training.networks.similarity import mean_cosine
from mathkin.training.run_folder import digest, write_json
from mathkin.training.trimming import TrainedTokens, keep_layers, only_tokens, set_dropout

_PROJECTION_WIDTH = 256


@dataclass(frozen=True)
class Start:
    """An encoder that several runs may begin with, and a name that tells it from others."""

    network: JointNetwork
    name: str

    @classmethod
    def of(cls, preset: Preset) -> Self:
        """Load a preset's encoder, without any decoder: that would not survive the encoder's training."""
        network = load_network(preset.encoder)
        network.set_decoder(None)
        if preset.layers is not None:
            keep_layers(network, preset.layers)
        return cls(network, f"{preset.encoder}, {network.encoder.config.num_hidden_layers} layers")

    def copy(self) -> JointNetwork:
        """Return a network to train."""
        tokenizer = self.network.tokenizer
        return copy.deepcopy(self.network, {id(tokenizer): tokenizer}).to(processes().device)


class PairModel(Task):
    """ExerciseBERT's network, which reads the two texts of a pair together.

    Attributes:
        network: After `fit`, trained.
        run: After `fit`, how that went.
    """

    run: Run
    folder: Path
    tokens: TrainedTokens

    def __init__(self, start: Start, splits: Splits, settings: Matching) -> None:
        super().__init__()
        self.start, self.splits, self.settings = start.name, splits, settings
        exercises, seed, normalise = splits.exercises, settings.schedule.seed, settings.normalise
        self.examples: list[Example] = (
            three_tasks(exercises, splits.train, seed, normalise=normalise, unseen=splits.unseen)
            if settings.multi_task
            else [[case] for case in first_task(exercises, splits.train, normalise)]
        )
        torch.manual_seed(seed)
        self.network = network = start.copy()
        limit = min(settings.max_tokens, network.config.max_pair_tokens)
        network.config = replace(network.config, max_pair_tokens=limit, rank_by_pairs=True)
        set_dropout(network, settings.dropout)
        texts = list(
            {text for cases in self.examples for case in cases for text in (case.first, case.second)}
        )
        self._ids = dict(zip(texts, network.tokenizer.stems(texts, limit), strict=True))
        self.sizes = [len(self._ids[t1.first]) + len(self._ids[t1.second]) for t1, *_ in self.examples]

    def fit(self, folder: Path) -> Self:
        """Train, or resume or read back the run in a folder."""
        self.folder = folder
        self.begin()
        named = self.settings.flat() | {"start": self.start, "data": digest(self.examples)}
        with only_tokens(self.network, (id for ids in self._ids.values() for id in ids)) as self.tokens:
            self.run = train(self, self.settings.schedule, folder, named)
        return self

    def scores(self, pairs: Sequence[Pair]) -> list[float]:
        """Return the logit of each pair's being similar."""
        cases = first_task(self.splits.exercises, pairs, self.settings.normalise)
        with torch.autocast(processes().device.type, torch.bfloat16, enabled=self.settings.schedule.bf16):
            return in_batches(self.logits, cases).tolist()

    def kept_scores(self, pairs: Sequence[Pair]) -> list[float]:
        """After `fit`, do the same once only: the run's folder keeps the scores for when it is resumed."""
        name = digest(first_task(self.splits.exercises, pairs, self.settings.normalise))
        file = self.folder / f"scores-{name}.json"
        with suppress(OSError, ValueError):
            return [float(score) for score in json.loads(file.read_bytes())]
        scores = self.scores(pairs)
        if processes().is_main_process:
            write_json(file, scores)
        return scores

    def begin(self) -> None:
        """Add what is trained besides the encoder."""
        network, settings = self.network, self.settings
        network.set_heads(_PROJECTION_WIDTH)
        start_pair_head(network.to(processes().device), self.examples)
        gate_width = settings.gate_width if settings.gate and settings.multi_task else None
        self.loss = ThreeTaskLoss(network.config.width, gate_width, settings.balance)

    def logits(self, cases: Sequence[Case]) -> Tensor:
        """Score one batch."""
        return judge(self.network, cases).logits

    def head_groups(self) -> list[tuple[Iterable[nn.Parameter], float]]:
        """Return the parameters that `begin` added, with their rates."""
        heads = self.network.heads
        return [
            ([*heads.pool.parameters(), *heads.tasks.parameters()], self.settings.head_rate),
            (self.loss.parameters(), self.settings.gate_rate),
        ]

    def __len__(self) -> int:
        return len(self.examples)

    def groups(self) -> Iterable[tuple[Iterable[nn.Parameter], float]]:
        """Return all that is trained."""
        return [
            (self.tokens.rest_of(self.network.encoder), self.settings.rate),
            ([self.tokens.rows], self.settings.embedding_rate or self.settings.rate),
            *self.head_groups(),
        ]

    def forward(self, rows: list[int], rng: random.Random) -> Mapping[str, Tensor]:
        """Return the losses on some labelled pairs."""
        figures: dict[str, Tensor] = self.loss(self.network, [self.examples[row] for row in rows])
        return figures

    def score(self) -> Mapping[str, float]:
        """Rank the dev seeds' candidates, if there are any."""
        if not (dev := self.splits.dev):
            return {}
        found = Precision.of(hits(dev, self.scores(dev)))
        return {"p_at_5": found.at_5, "p_at_3": found.at_3, "p_at_1": found.at_1}


class SiameseModel(PairModel):
    """The SBERT baseline: each text is encoded alone, and the score is the cosine of their mean states."""

    def begin(self) -> None:
        """Add the line from cosines to logits."""
        self.network.eval()
        self.line = nn.Parameter(torch.tensor(cosine_line(self._cosines, [t1 for t1, *_ in self.examples])))

    def logits(self, cases: Sequence[Case]) -> Tensor:
        """Score one batch."""
        return self.line[0] * self._cosines(cases) + self.line[1]

    def head_groups(self) -> list[tuple[Iterable[nn.Parameter], float]]:
        """Return the line."""
        return [([self.line], self.settings.head_rate)]

    def forward(self, rows: list[int], rng: random.Random) -> Mapping[str, Tensor]:
        """Return the loss on the first task."""
        cases = [self.examples[row][0] for row in rows]
        logits = self.logits(cases)
        labels = logits.new_tensor([case.label for case in cases])
        return {"loss": nn.functional.binary_cross_entropy_with_logits(logits, labels)}

    def _cosines(self, cases: Sequence[Case]) -> Tensor:
        network, sides = self.network, []
        for texts in ([case.first for case in cases], [case.second for case in cases]):
            ids, padding = network.pad(network.tokenizer.stems(texts, network.config.max_pair_tokens // 2))
            sides += [network.encode(ids, None, padding), ~padding]
        return mean_cosine(*sides)
