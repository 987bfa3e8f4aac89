"""The loss of equation 14, and a solver as a task for the training loop."""

import random
from collections.abc import Iterable, Mapping, Sequence

import torch
from torch import Tensor, nn

from mathkin.evaluation.accuracy import Accuracy
from mathkin.evaluation.cases import Case, Example
from mathkin.training.loop import Task
from mathkin.training.networks import JointNetwork, padded
from mathkin.training.networks.decoder import EOS
from mathkin.training.solving.search import mark_greedily
from mathkin.training.solving.settings import SolverSettings
from mathkin.training.solving.states import FrozenStates, encode

_WIDE = 256
_LONG = 9  # nine problems in ten have no more tokens


def solver_loss(
    network: JointNetwork,
    examples: Sequence[Example],
    frozen: FrozenStates | None = None,
    any_equal_token: bool = True,
) -> Tensor:
    """Return the negative log-likelihood of an expression and its EOS, averaged over the problems.

    With `any_equal_token`, the probabilities of all tokens of the labelled value are added up: a label cannot
    say which of two fives it means.
    """
    examples = sorted(examples, key=lambda example: -len(example.target))
    states, positions, padding = encode(network, examples, frozen)
    rows, fixed = [[*example.target, EOS] for example in examples], network.config.fixed_tokens
    targets, ended = padded(rows)
    classes = padded([[*range(fixed), *example.classes] for example in examples], -1)[0]
    if not any_equal_token:
        classes = torch.arange(classes.shape[1]).expand_as(classes)
    # Past its end a row has no wrong token, which keeps its meaningless scores finite.
    wrong = (classes[:, None] != classes.gather(1, targets)[..., None]) & ~ended[..., None]
    targets, ended, wrong = (part.to(states.device, non_blocking=True) for part in (targets, ended, wrong))
    # A CPU builds a bfloat16 kernel for each shape of batch, which costs a narrow decoder more than it gains.
    with torch.autocast("cpu", enabled=torch.is_autocast_enabled("cpu") and network.decoder.width >= _WIDE):
        log_probabilities: Tensor = network.decoder(states, positions, targets, padding, [*map(len, rows)])
    losses = -log_probabilities.float().masked_fill(wrong, -torch.inf).logsumexp(-1)
    return losses.masked_fill(ended, 0).sum() / len(examples)


def batch_size_key(example: Example) -> tuple[bool, int]:
    """Sort problems so that a batch has little padding, and so that few batches take many decoding steps."""
    return len(example.target) > _LONG, len(example.ids)


class SolverTask(Task):
    """Trains a network's decoder, and its encoder unless `frozen` states stand in for that."""

    def __init__(
        self,
        network: JointNetwork,
        examples: Sequence[Example],
        dev: Sequence[Case],
        settings: SolverSettings,
        frozen: FrozenStates | None = None,
    ) -> None:
        super().__init__()
        self.network, self.examples, self.dev = network, examples, dev
        self.settings, self.frozen = settings, frozen
        self.sizes = [batch_size_key(example) for example in examples]

    def __len__(self) -> int:
        return len(self.examples)

    def forward(self, rows: list[int], rng: random.Random) -> Mapping[str, Tensor]:
        """Return the loss on some problems."""
        batch = [self.examples[row] for row in rows]
        return {"loss": solver_loss(self.network, batch, self.frozen, self.settings.any_equal_token)}

    def groups(self) -> Iterable[tuple[Iterable[nn.Parameter], float]]:
        """Give the decoder and the encoder each its own rate."""
        yield self.network.decoder.parameters(), self.settings.decoder_rate
        if not self.frozen:
            yield self.network.encoder.parameters(), self.settings.encoder_rate

    def score(self) -> Mapping[str, float]:
        """Measure answer and equation accuracy on the dev problems, if there are any."""
        if not self.dev:
            return {}
        accuracy = Accuracy.of(mark_greedily(self.network, self.dev, self.frozen))
        return {"answer": accuracy.answer.share, "equation": accuracy.equation.share}
