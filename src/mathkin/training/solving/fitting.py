"""The steps that training one solver and comparing several have in common."""

from collections.abc import Sequence
from pathlib import Path

import torch

from mathkin.errors import ModelError
from mathkin.evaluation.cases import Case
from mathkin.model.config import DecoderConfig
from mathkin.training import run_folder
from mathkin.training.encoders import load_network
from mathkin.training.loop import Run, processes, report, train
from mathkin.training.networks import JointNetwork
from mathkin.training.run_folder import weights_digest
from mathkin.training.solving.data import examples_of
from mathkin.training.solving.settings import SolverSettings
from mathkin.training.solving.states import FrozenStates
from mathkin.training.solving.task import SolverTask


def start_network(settings: SolverSettings) -> JointNetwork:
    """Load a run's start, with the decoder that is to be trained, on this process's device."""
    network = load_network(settings.start)
    if settings.decoder and network.config.decoder:
        report(f"{settings.start} was trained on word problems, and may have seen those that you test on")
    prepare_decoder(network, settings)
    return network


def prepare_decoder(network: JointNetwork, settings: SolverSettings) -> None:
    """Give a network the new decoder that the settings ask for, or ready the one that it has."""
    if settings.decoder:
        torch.manual_seed(settings.schedule.seed)
        network.set_decoder(
            DecoderConfig(
                kind=settings.decoder,
                width=settings.width or network.config.width,
                layers=settings.layers,
                plain_numbers=settings.plain_numbers,
                beam=settings.beam,
            )
        )
        if settings.paper_initialisation:
            network.decoder.initialise_as_paper()
    elif network.config.decoder is None:
        raise ModelError(f"{settings.start} has no decoder to train further; name a new one (--decoder gsf).")
    network.decoder.set_dropout(settings.dropout)
    network.decoder.compiled = settings.compiled
    network.to(processes().device)


def fit(
    network: JointNetwork,
    cases: Sequence[Case],
    dev: Sequence[Case],
    settings: SolverSettings,
    frozen: FrozenStates | None,
    folder: Path,
) -> Run:
    """Train on the labelled cases, or resume, and leave the network with its best weights on `dev`."""
    task = SolverTask(network, examples_of(cases, labelled=True), dev, settings, frozen)
    data = run_folder.digest([*task.examples, *((case.example, case.keys) for case in dev)])
    identity = {"start_weights": weights_digest(network), "data": data}
    return train(task, settings.schedule, folder, settings.flat() | identity)
