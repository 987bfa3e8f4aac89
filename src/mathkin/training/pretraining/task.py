"""Train an encoder to predict the words that were hidden from it."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import torch
import transformers
from torch import Tensor, nn

from mathkin.errors import InputError, ModelError
from mathkin.training.loop import Run, Task, train
from mathkin.training.networks import JointNetwork
from mathkin.training.networks.joint import padded
from mathkin.training.pretraining.masking import NOT_ASKED, Words, mask_words, split_words
from mathkin.training.pretraining.settings import Pretraining
from mathkin.training.run_folder import digest, weights_digest
from mathkin.training.trimming import TrainedTokens, only_tokens, set_dropout

_MASKS = ("[MASK]", "<mask>")
_DEV_SHARE, _MOST_DEV = 0.02, 2000
_HEAD_RATE = 1e-3


def pretrain(
    network: JointNetwork, texts: Iterable[str], folder: Path, settings: Pretraining, *, start: str
) -> Run:
    """Pre-train a network's encoder in place, or resume doing so.

    One text in fifty is held out, and the run's `best` has the accuracy and loss on their hidden tokens.

    Args:
        network: Its encoder and tokenizer are used.
        texts: As the encoder is to be fed later. Repeats count once.
        folder: The run's.
        settings: How.
        start: What the network was loaded from, which tells this run from others.

    Raises:
        InputError: There are fewer than two texts, or the folder holds something else.
        ModelError: The encoder has no mask token.
    """
    mask = next((id for name, id in network.tokenizer.special.items() if name in _MASKS), None)
    if mask is None:
        raise ModelError(f"{start} has no {' or '.join(_MASKS)} token, so it cannot be trained by masking.")
    limit = min(settings.max_tokens, network.config.max_text_tokens)
    distinct = list(dict.fromkeys(texts))
    rows = [words for text in distinct if len((words := split_words(network.tokenizer, text, limit)).ids) > 2]
    if len(rows) < 2:
        raise InputError(f"Pre-training needs at least two different texts, got {len(rows)}.")
    random.Random(settings.schedule.seed).shuffle(rows)
    torch.manual_seed(settings.schedule.seed)
    set_dropout(network, settings.dropout)
    identity = {"start": start, "start_weights": weights_digest(network.encoder), "data": digest(distinct)}
    with only_tokens(network, {mask, *(id for words in rows for id in words.ids)}) as tokens:
        task = _MaskedWords(network, tokens, rows, mask, settings)
        return train(task, settings.schedule, folder, settings.flat() | identity)


def save_encoder(network: JointNetwork, folder: Path) -> None:
    """Write the encoder and its tokenizer in Hugging Face's layout, which `load_network` reads."""
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    network.encoder.save_pretrained(folder)
    mask = next(name for name in _MASKS if name in network.tokenizer.special)
    tokenizer = transformers.TokenizersBackend(  # type: ignore[no-untyped-call]
        tokenizer_object=network.tokenizer.backend,
        mask_token=mask,
        pad_token=network.tokenizer.backend.id_to_token(network.encoder.config.pad_token_id or 0),
    )
    tokenizer.save_pretrained(folder)


class _MaskedWords(Task):
    """BERT's prediction head, tied to the embeddings. It chooses among the tokens that the texts have."""

    def __init__(
        self,
        network: JointNetwork,
        tokens: TrainedTokens,
        rows: list[Words],
        mask: int,
        settings: Pretraining,
    ) -> None:
        super().__init__()
        self.network, self.tokens, self.mask, self.settings = network, tokens, mask, settings
        held = min(_MOST_DEV, max(1, round(_DEV_SHARE * len(rows))))
        self.dev, self.rows = sorted(rows[:held], key=lambda words: len(words.ids)), rows[held:]
        self.sizes = [len(words.ids) for words in self.rows]
        counts = Counter(id for words in self.rows for id in words.ids[1:-1])
        self.vocabulary = sorted(counts)
        width = tokens.rows.shape[1]
        dense = nn.Linear(network.config.width, width)
        self.head = nn.Sequential(dense, nn.GELU(), nn.LayerNorm(width))
        # Starting from the states themselves and the tokens' frequencies saves a short run its first third.
        nn.init.eye_(dense.weight)
        self.bias = nn.Parameter(torch.tensor([counts[id] + 0.1 for id in tokens.ids.tolist()]).log())

    def __len__(self) -> int:
        return len(self.rows)

    def groups(self) -> Iterable[tuple[Iterable[nn.Parameter], float]]:
        settings = self.settings
        return [
            (self.tokens.rest_of(self.network.encoder), settings.rate),
            ([self.tokens.rows], settings.embedding_rate or settings.rate),
            ([*self.head.parameters(), self.bias], _HEAD_RATE),
        ]

    def forward(self, rows: list[int], rng: random.Random) -> Mapping[str, Tensor]:
        losses, right = self._predict([self.rows[row] for row in rows], rng)
        return {"loss": losses.mean(), "accuracy": right.mean()}

    def score(self) -> Mapping[str, float]:
        rng, size = random.Random(0), self.settings.schedule.batch_size
        batches = [self._predict(self.dev[at : at + size], rng) for at in range(0, len(self.dev), size)]
        losses, right = map(torch.cat, zip(*batches, strict=True))
        return {"accuracy": right.mean().item(), "loss": losses.mean().item()}

    def _predict(self, texts: Sequence[Words], rng: random.Random) -> tuple[Tensor, Tensor]:
        """Return the loss on each hidden token, and whether it was guessed."""
        masked = [
            mask_words(text, self.settings.mask_share, self.mask, self.vocabulary, rng) for text in texts
        ]
        ids, padding = self.network.pad([ids for ids, _ in masked])
        targets = padded([targets for _, targets in masked], NOT_ASKED)[0].to(ids.device)
        asked = targets != NOT_ASKED
        states = self.network.encode(ids, None, padding)[asked]
        logits = (self.head(states) @ self.tokens.rows.T).float() + self.bias
        places = self.tokens.places[targets[asked]]
        losses = nn.functional.cross_entropy(logits, places, reduction="none")
        return losses, (logits.argmax(1) == places).float()
