"""Make an encoder cheaper to train: fewer layers, and only the embeddings of the tokens that occur."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import torch
from torch import Tensor, nn

from mathkin.errors import InputError
from mathkin.training.networks import JointNetwork


def keep_layers(network: JointNetwork, count: int) -> None:
    """Drop all but the lowest layers of a network's encoder.

    Raises:
        InputError: It has fewer.
    """
    encoder = network.encoder
    layers = encoder.config.num_hidden_layers
    if not 1 <= count <= layers:
        raise InputError(f"Expected from 1 to {layers} layers, which is all the encoder has, got {count}.")
    for module in list(encoder.modules()):
        if isinstance(module, nn.ModuleList) and len(module) == layers:
            del module[count:]
    encoder.config.num_hidden_layers = count
    if kinds := getattr(encoder.config, "layer_types", None):
        encoder.config.layer_types = kinds[:count]
    network.config = replace(network.config, encoder=json.loads(encoder.config.to_json_string()))


def set_dropout(network: JointNetwork, share: float) -> None:
    """Set every dropout of the encoder."""
    for module in network.encoder.modules():
        if isinstance(module, nn.Dropout):
            module.p = share


class TrainedTokens(nn.Module):
    """An embedding table of which only some rows are parameters to train.

    A multilingual encoder has 250,000 rows and a bank uses a twentieth of them. Updating them all would
    take longer than the rest of a step.

    Attributes:
        ids: The tokens that are trained.
        places: For every token its place among those, or -1.
        rows: Their embeddings.
    """

    ids: Tensor
    places: Tensor

    def __init__(self, table: nn.Module, ids: Iterable[int]) -> None:
        super().__init__()
        self.table = table
        weight = table.get_parameter("weight")
        self.register_buffer("ids", torch.tensor(sorted(set(ids)), device=weight.device))
        self.register_buffer("places", self.ids.new_full((len(weight),), -1))
        self.places[self.ids] = torch.arange(len(self.ids), device=weight.device)
        self.rows = nn.Parameter(weight.detach()[self.ids])

    def forward(self, ids: Tensor) -> Tensor:
        """Embed any tokens, as the table does."""
        places = self.places[ids]
        trained = nn.functional.embedding(places.clamp(min=0), self.rows)
        return torch.where(places[..., None] >= 0, trained, self.table(ids))

    def rest_of(self, encoder: nn.Module) -> list[nn.Parameter]:
        """Return the parameters of an encoder other than its token embeddings."""
        own = set(self.parameters())
        return [parameter for parameter in encoder.parameters() if parameter not in own]


@contextmanager
def only_tokens(network: JointNetwork, ids: Iterable[int]) -> Iterator[TrainedTokens]:
    """Put `TrainedTokens` in the place of the encoder's table, and afterwards write them into the table."""
    table = network.encoder.get_input_embeddings()
    tokens = TrainedTokens(table, ids)
    network.encoder.set_input_embeddings(tokens)
    try:
        yield tokens
    finally:
        with torch.no_grad():
            table.get_parameter("weight")[tokens.ids] = tokens.rows
        network.encoder.set_input_embeddings(table)
