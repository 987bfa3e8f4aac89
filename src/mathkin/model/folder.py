"""Run the graphs of a model folder."""

import copy
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mathkin.errors import ModelError
from mathkin.model import files
from mathkin.model.config import ModelConfig, read_json
from mathkin.model.runtime import Session, open_session
from mathkin.model.tokens import ProblemTokens, Tokenizer
from mathkin.model.workers import Crowd, map_ahead, usable_cores

Floats = NDArray[np.float32]
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# More threads only wait for each other on matrices so small, and in a decoder's step, even two do.
_THREADS = min(4, usable_cores())
_MANY = 16  # from this many items, a second copy of the graphs repays its loading
_AHEAD = 64  # items in hand, enough to keep the other cores busy behind a slow one
_BATCH_TOKENS = 256  # larger batches fall out of the processor's cache


class Hypotheses(NamedTuple):
    """The decoder's state for the partial expressions of one problem, a row each."""

    goals: Floats
    prediction: Floats
    token: Floats


class Decoding:
    """One problem, encoded, and the means to extend its partial expressions by a token."""

    def __init__(self, model: "Model", problem: ProblemTokens) -> None:
        self._model = model
        states, positions = model.encode([problem.ids]), np.array([problem.positions], np.int64)
        started = model.run(files.DECODER_START, {"states": states, "positions": positions})
        text, text_keys, tokens, token_keys, *state = started
        self._memory = {"text": text, "text_keys": text_keys, "token_keys": token_keys}
        self._tokens = tokens[0]
        self._hypotheses = Hypotheses(*state)

    def predict(self) -> Floats:
        """Return the next token's log-probabilities, a row for each hypothesis. At first there is one."""
        inputs = self._memory | self._hypotheses._asdict()
        log_probabilities, self._goals, self._prediction = self._model.run(files.DECODER_STEP, inputs)
        return log_probabilities

    def extend(self, rows: Sequence[int], tokens: Sequence[int]) -> None:
        """Go on with these rows of the last prediction, each followed by its token."""
        self._hypotheses = Hypotheses(
            self._goals.take(rows, 0), self._prediction.take(rows, 0), self._tokens.take(tokens, 0)
        )


class Model:
    """A model folder. Each part is read when it is first needed. Safe to share between threads."""

    def __init__(self, folder: Path, threads: int = _THREADS) -> None:
        self.folder = folder
        self._threads = threads
        self.config = ModelConfig.load(folder)
        self._sessions: dict[tuple[str, int], Session] = {}  # by graph and number of threads
        self._loading = threading.Lock()
        self._crowd = Crowd()

    @property
    def fingerprint(self) -> str:
        """Names the weights and tokenizer that vectors come from."""
        return self.config.fingerprint

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """Turns text into the encoder's input."""
        return Tokenizer.load(self.folder / files.TOKENIZER)

    @cached_property
    def centre(self) -> Floats:
        """The mean vector of the training exercises. Vectors are compared after subtracting it."""
        return np.array(read_json(self.folder / files.CENTRE), np.float32)

    def embed(self, normal_forms: Sequence[str]) -> Floats:
        """Return a raw search vector, the mean of the encoder's states, for each normalised stem.

        A stem longer than the model's window is embedded from its beginning.
        """
        texts = self.tokenizer.stems(normal_forms, self.config.max_text_tokens)
        return self._by_length(
            texts, self.config.width, lambda model, rows: model.encode([texts[row] for row in rows]).mean(1)
        )

    def pair_scores(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Return the pair head's probability that two normalised stems are similar, for each pair.

        Raises:
            ModelError: The model has no pair head.
        """
        if self.config.projection_width is None:
            raise ModelError(f"{self.folder} has no pair head; mathkin train matcher adds one.")
        inputs = [self.tokenizer.pair(*pair, self.config.max_pair_tokens) for pair in pairs]

        def judge(model: Model, rows: list[int]) -> Floats:
            segments = [inputs[row].segments for row in rows]
            states = model.encode([inputs[row].ids for row in rows], segments)
            second = np.array(segments, np.float32)[..., None]
            one, other = (states * (1 - second)).sum(1), (states * second).sum(1)
            cosines = np.vecdot(one, other) / np.sqrt(np.vecdot(one, one) * np.vecdot(other, other))
            logits: Floats = model.run(files.HEADS, {"states": states})[0][:, :1]
            logits += self.config.pair_cosine_weight * cosines[:, None]
            return logits

        logits = self._by_length([pair.ids for pair in inputs], 1, judge)[:, 0]
        scores: Floats = (1 + np.tanh(logits / 2)) / 2
        return scores

    def _by_length(
        self, texts: Sequence[Sequence[int]], width: int, work: Callable[["Model", list[int]], Floats]
    ) -> Floats:
        """Get a row of `width` values for each text, from batches of texts of one length."""
        rows_by_length = defaultdict(list)
        for row, ids in enumerate(texts):
            rows_by_length[len(ids)].append(row)
        batches = [
            rows[start : start + size]
            for length, rows in rows_by_length.items()
            for size in [max(1, _BATCH_TOKENS // length)]
            for start in range(0, len(rows), size)
        ]
        results = np.empty((len(texts), width), np.float32)
        for batch, result in zip(batches, self.map(work, batches), strict=True):
            results[batch] = result
        return results

    def map(self, work: Callable[["Model", _Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
        """Yield the result of the same work on each item, reading few items ahead.

        Many items take a core each, which is faster than sharing cores.
        """
        rest = iter(items)
        first = list(islice(rest, _MANY))
        if len(first) < _MANY or self._threads == 1:
            return (work(self, item) for item in chain(first, rest))
        return map_ahead(partial(work, self._on_one_core), chain(first, rest), self._threads, _AHEAD)

    @cached_property
    def _on_one_core(self) -> "Model":
        twin = copy.copy(self)
        twin.tokenizer, twin._threads = self.tokenizer, 1
        return twin

    def encode(
        self, texts: Sequence[Sequence[int]], segments: Sequence[Sequence[int]] | None = None
    ) -> Floats:
        """Return the encoder's states for texts of one length. Without padding, no row affects another."""
        ids = np.array(texts, np.int64)
        types = np.zeros_like(ids) if segments is None else np.array(segments, np.int64)
        return self.run(files.ENCODER, {"ids": ids, "segments": types})[0]

    def run(self, graph: str, inputs: Mapping[str, NDArray[Any]]) -> list[Floats]:
        """Run one of the folder's graphs, on one core if other threads are running them too."""
        with self._crowd as is_crowded:
            threads = self._threads if graph == files.ENCODER and not is_crowded else 1
            with self._loading:
                if (graph, threads) not in self._sessions:
                    self._sessions[graph, threads] = open_session(self.folder / graph, threads)
            outputs: list[Floats] = self._sessions[graph, threads].run(None, inputs)
        return outputs


ModelSource = Model | str | os.PathLike[str] | None
"""A loaded model, the path of a model folder, or None for the shipped one."""


def load_model(source: ModelSource = None) -> Model:
    """Return the model of a folder, or the shipped one. Each folder is loaded once in a process."""
    return source if isinstance(source, Model) else _load(os.path.abspath(source or files.SHIPPED))  # noqa: PTH100


def forget_models() -> None:
    """Have `load_model` read folders afresh, after one has been rewritten."""
    _load.cache_clear()


@cache
def _load(folder: str) -> Model:
    return Model(Path(folder))
