"""The text that the encoder is fed. A change here calls for new vectors and a new calibration."""

import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, Self

import tokenizers

from mathkin.errors import ModelError

KINDS = ("one", "int", "dec", "frac", "pct")
"""What the solver is told of a quantity, besides its rank by size."""

_BLANK = re.compile(r"_{2,}")
_PICTURE = re.compile(r"\[picture:[^\]]*\]")


class Slot(NamedTuple):
    """A quantity as the solver sees it: its kind and its rank by size, but never its value."""

    value: Fraction
    kind: str  # one of KINDS


class ProblemTokens(NamedTuple):
    """A word problem's token ids, and the position of each quantity among them."""

    ids: list[int]
    positions: list[int]


class PairTokens(NamedTuple):
    """Two texts as one input, and the segment that each token belongs to."""

    ids: list[int]
    segments: list[int]


def as_fed(text: str) -> str:
    """Return a text as it is tokenised: without its pictures, and with each blank as one mark."""
    return _BLANK.sub("_", _PICTURE.sub(" ", text))


def markers(max_quantities: int) -> list[str]:
    """Return the tokens that stand for quantities, which a solver's tokenizer must have."""
    return [f"<{name}>" for name in (*KINDS, *(f"rank{rank}" for rank in range(max_quantities)))]


class Tokenizer:
    """The model's tokenizer. Markers are placed by id, so a user who types "<int>" gets plain text.

    Attributes:
        backend: The Hugging Face tokenizer underneath.
        special: The id of each special token: the markers, and the encoder's own, such as its mask.
    """

    def __init__(self, backend: tokenizers.Tokenizer) -> None:
        self.backend = backend
        backend.encode_special_tokens = True
        self.special = {token.content: id for id, token in backend.get_added_tokens_decoder().items()}
        self._start, self._end = backend.encode("").ids

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a tokenizer.json."""
        try:
            return cls(tokenizers.Tokenizer.from_file(str(path)))
        except Exception as error:  # the library raises nothing narrower
            raise ModelError(f"Cannot load {path}: {error}") from error

    def stems(self, normal_forms: Sequence[str], limit: int) -> list[list[int]]:
        """Return the search input for each normalised stem, cut to `limit` tokens."""
        return [[self._start, *self._words(text).ids[: limit - 2], self._end] for text in normal_forms]

    def pair(self, first: str, second: str, limit: int) -> PairTokens:
        """Return the pair head's input for two normalised texts, the longer cut first to fit `limit`."""
        one, other = self._words(first), self._words(second)
        room = limit - self.backend.num_special_tokens_to_add(is_pair=True)
        one.truncate(max(room // 2, room - len(other)))
        other.truncate(room - len(one))
        ids = self.backend.post_process(one, other).ids
        later = len(other) + 1  # counted here, since RoBERTa's tokenizers give both texts segment 0
        return PairTokens(ids, [0] * (len(ids) - later) + [1] * later)

    def problem(self, words: Sequence[str], slots: Sequence[Slot], plain: bool = False) -> ProblemTokens:
        """Return the solver's input.

        Args:
            words: The text before, between and after the quantities.
            slots: The quantities.
            plain: Whether to write each as one and the same token, which tells nothing about it.
        """
        by_size = sorted({slot.value for slot in slots}, reverse=True)
        ids, positions = [self._start, *self._words(words[0]).ids], []
        for slot, after in zip(slots, words[1:], strict=True):
            positions.append(len(ids))
            names = ["int"] if plain else [slot.kind, f"rank{by_size.index(slot.value)}"]
            ids += [*(self.special[f"<{name}>"] for name in names), *self._words(after).ids]
        return ProblemTokens([*ids, self._end], positions)

    def _words(self, text: str) -> tokenizers.Encoding:
        return self.backend.encode(as_fed(text), add_special_tokens=False)
