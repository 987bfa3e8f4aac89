"""A model's topic layer: stems that a teacher would file together get close topic vectors."""

import hashlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mathkin.bank.layer import Layer, from_bytes, to_bytes
from mathkin.errors import ModelError
from mathkin.formats.writing import write_file
from mathkin.model import Model
from mathkin.model.files import TOPICS


class Topics(NamedTuple):
    """The layer, and a hash of it for banks to stamp."""

    layer: Layer
    fingerprint: str


@lru_cache(maxsize=8)
def load_topics(model: Model) -> Topics | None:
    """Return a model's topic layer, or None if its folder has none.

    Raises:
        ModelError: The file is damaged, or was fitted to another encoder.
    """
    path = model.folder / TOPICS
    if not path.exists():
        return None
    try:
        arrays = from_bytes(data := path.read_bytes())
        layer, fitted_to = Layer.among(arrays), arrays["model"].item()
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(f"Cannot load {path}: {error}") from error
    if fitted_to != model.fingerprint:
        raise ModelError(f"{path} belongs to another encoder. Remove it, or run mathkin train topics.")
    return Topics(layer, hashlib.sha256(data).hexdigest()[:8])


def save_topics(layer: Layer, model: Model) -> None:
    """Write a topic layer into the folder of the model that it was fitted to."""
    data = to_bytes(layer.arrays() | {"model": np.array(model.fingerprint)})
    write_file(model.folder / TOPICS, data, overwrite=True)
    load_topics.cache_clear()
