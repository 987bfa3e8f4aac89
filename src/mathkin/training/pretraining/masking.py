"""Whole-word masking (Cui et al., 2019): all the tokens of a word are hidden, or none."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import rjieba

from mathkin.model.tokens import Tokenizer, as_fed

NOT_ASKED = -100
"""The target of a token that is not to be predicted, which PyTorch's cross-entropy ignores."""

# BERT's shares: of the chosen tokens, so many become the mask and so many a random token. The rest stay.
_MASKED, _REPLACED = 0.8, 0.1


class Words(NamedTuple):
    """A text's token ids, and where each word starts among them. The last start is the end marker's."""

    ids: list[int]
    starts: list[int]


def split_words(tokenizer: Tokenizer, text: str, limit: int) -> Words:
    """Tokenise a text, and group its tokens by jieba's words. A token that spans two words joins them."""
    text = as_fed(text)
    ids = tokenizer.stems([text], limit)[0]
    offsets = tokenizer.backend.encode(text, add_special_tokens=False).offsets[: len(ids) - 2]
    boundaries = {start for _, start, _ in rjieba.tokenize(text)}
    starts, reached = [], 0
    for position, (start, end) in enumerate(offsets, 1):
        # SentencePiece writes a lone space as a token that overlaps the next.
        if position == 1 or (start in boundaries and start >= reached):
            starts.append(position)
        reached = end
    return Words(ids, [*starts, len(ids) - 1])


def mask_words(
    words: Words, share: float, mask: int, vocabulary: Sequence[int], rng: random.Random
) -> tuple[list[int], list[int]]:
    """Return a text with about a share of its tokens spoilt, word by word, and the target of each token."""
    ids, targets = list(words.ids), [NOT_ASKED] * len(words.ids)
    count = len(words.starts) - 1
    left = wanted = max(1, round(share * (len(ids) - 2)))
    for word in rng.sample(range(count), count):
        positions = range(words.starts[word], words.starts[word + 1])
        if len(positions) > left and left < wanted:  # the first is taken however long, so that one always is
            continue
        left -= len(positions)
        for position in positions:
            targets[position] = ids[position]
            if (draw := rng.random()) < _MASKED + _REPLACED:
                ids[position] = mask if draw < _MASKED else rng.choice(vocabulary)
    return ids, targets
