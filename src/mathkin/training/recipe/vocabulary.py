"""Cut a multilingual encoder's vocabulary down to what school mathematics in two languages needs."""

import json
import re
import string
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tokenizers
import torch
from tokenizers import models, normalizers, pre_tokenizers, processors

from mathkin.errors import ModelError
from mathkin.model.tokens import Tokenizer, markers
from mathkin.text.language import HAN
from mathkin.training.encoders import load_network
from mathkin.training.networks import JointNetwork
from mathkin.training.pretraining.task import save_encoder

_SPECIAL = ("<s>", "<pad>", "</s>", "<unk>")
_MASK = "<mask>"
_TYPED = string.ascii_lowercase + string.digits + string.punctuation
# Digits stand apart, two at most, and a Chinese word is the same token after a space as anywhere else.
_UNWANTED = re.compile(rf"[0-9]{{3}}|[0-9][^0-9]|[^0-9▁][0-9]|^▁[{HAN}]")
_HAN = re.compile(f"[{HAN}]")
_COMMON_HAN = 3500  # the characters of everyday reading, which users' names and stories will have
_FEWEST_USES = 5  # of a character that the public vocabulary lacks, for it to be given a token

_Pieces = dict[str, float]
"""A unigram vocabulary in order: each piece with its log-probability."""


class VocabularyReport(NamedTuple):
    """What became of the vocabulary.

    Attributes:
        before: The public encoder's tokens.
        after: The new encoder's.
        added: Those for characters that the public encoder could not read.
        tokens: The length of all the training texts in the new tokens.
        unknown: How many of them are the unknown token.
    """

    before: int
    after: int
    added: int
    tokens: int
    unknown: int


def load_public(source: str) -> JointNetwork:
    """Load an encoder that `trim_vocabulary` can work on.

    Raises:
        ModelError: It cannot be loaded, or its vocabulary is not of XLM-RoBERTa's kind.
    """
    network = load_network(source)
    backend = network.tokenizer.backend
    if not isinstance(backend.model, models.Unigram) or None in map(backend.token_to_id, [*_SPECIAL, _MASK]):
        raise ModelError(
            f"The recipe needs an encoder with a unigram vocabulary like XLM-RoBERTa's, unlike {source}."
        )
    return network


def trim_vocabulary(network: JointNetwork, texts: Sequence[str], size: int, folder: Path) -> VocabularyReport:
    """Cut an encoder down to at most `size` tokens, which keep their embeddings, and save it.

    Single characters come first, so that any word can be spelled, then pieces by their use in `texts`.
    """
    public = network.tokenizer.backend
    model = json.loads(public.to_str())["model"]
    added = [_MASK, *markers(network.config.max_quantities)]
    usable = {
        piece: score
        for piece, score in model["vocab"]
        if not _UNWANTED.search(piece) and piece not in (*added, *_SPECIAL)
    }
    pieces = _choose(usable, texts, size - len(added) - len(_SPECIAL))
    tokenizer = _tokenizer(pieces)
    tokenizer.add_special_tokens([*_SPECIAL, *added])

    names = [*_SPECIAL, *pieces, *added]
    rows = torch.tensor([-1 if (row := public.token_to_id(name)) is None else row for name in names])
    table = network.encoder.get_input_embeddings().get_parameter("weight").detach()
    noise = torch.randn(len(rows), table.shape[1], generator=torch.Generator().manual_seed(0))
    kept = table[rows[rows >= 0]]
    embeddings = torch.where((rows >= 0)[:, None], table[rows], kept.mean(0) + noise * kept.std(0))
    network.encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(embeddings))  # type: ignore[no-untyped-call]
    network.encoder.config.update({"vocab_size": len(rows), "pad_token_id": tokenizer.token_to_id("<pad>")})
    network.tokenizer = Tokenizer(tokenizer)
    save_encoder(network, folder)

    uses = _uses(tokenizer, texts)
    return VocabularyReport(
        len(model["vocab"]), len(rows), int((rows < 0).sum()), uses.total(), uses["<unk>"]
    )


def _choose(usable: _Pieces, texts: Sequence[str], room: int) -> _Pieces:
    tokenizer = _tokenizer(usable)
    uses = _uses(tokenizer, texts)
    characters = Counter(tokenizer.normalizer.normalize_str("".join(texts)))
    common_han = sorted(filter(_HAN.fullmatch, usable), key=lambda piece: -usable[piece])[:_COMMON_HAN]
    wanted = [
        "▁",
        *_TYPED,
        *(
            character
            for character, count in characters.most_common()
            if character in usable or (count >= _FEWEST_USES and character.isprintable() and character != " ")
        ),
        *common_han,
        *(piece for piece, _ in uses.most_common() if piece in usable),
    ]
    rarest = min(usable.values())
    return {piece: usable.get(piece, rarest) for piece in list(dict.fromkeys(wanted))[:room]}


def _tokenizer(pieces: _Pieces) -> tokenizers.Tokenizer:
    vocabulary = dict.fromkeys(_SPECIAL, 0.0) | pieces
    tokenizer = tokenizers.Tokenizer(models.Unigram(list(vocabulary.items()), _SPECIAL.index("<unk>"), False))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>",
        pair="<s> $A </s> $B:1 </s>:1",
        special_tokens=[(name, tokenizer.token_to_id(name)) for name in ("<s>", "</s>")],
    )
    return tokenizer


def _uses(tokenizer: tokenizers.Tokenizer, texts: Sequence[str]) -> Counter[str]:
    ids: Counter[int] = Counter()
    for start in range(0, len(texts), 10_000):  # an encoding is large beside its text
        for encoding in tokenizer.encode_batch_fast(texts[start : start + 10_000], add_special_tokens=False):
            ids.update(encoding.ids)
    names = {id: name for name, id in tokenizer.get_vocab().items()}
    return Counter({names[id]: count for id, count in ids.items()})
