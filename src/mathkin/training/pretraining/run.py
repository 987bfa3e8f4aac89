"""Pre-train on banks and files, and leave the encoder where later training can start from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mathkin.bank.address import shown
from mathkin.training.leaks import HeldOut
from mathkin.training.loop import processes
from mathkin.training.matching.fitting import Start
from mathkin.training.matching.settings import Preset
from mathkin.training.matching.sources import Source, corpus, read_sources
from mathkin.training.pretraining.task import pretrain, save_encoder
from mathkin.training.run_folder import check_folder


@dataclass(frozen=True, slots=True)
class Pretrained:
    """How pre-training went.

    Attributes:
        folder: The encoder's.
        exercises: How many gave their texts.
        held_out: How many were left out for resembling an exercise of each held-out file.
        steps: Updates made.
        accuracy: The share of hidden tokens that it guesses in texts that it was not trained on.
        loss: Its cross-entropy on them.
    """

    folder: str
    exercises: int
    held_out: dict[str, int]
    steps: int
    accuracy: float
    loss: float


def pretrain_encoder(
    sources: Sequence[Source], out: Path, preset: Preset, *, hold_out: Sequence[Source] = ()
) -> Pretrained | None:
    """Pre-train a preset's encoder on the normal forms of questions and analyses, or resume doing so.

    Args:
        sources: Banks or files. They need no concepts or labels.
        out: The run's folder, which becomes a Hugging Face encoder's.
        preset: The start and the settings.
        hold_out: Dev and test files, whose exercises and their variants are not to be trained on.

    Returns:
        The result, or None in each process but the main one.

    Raises:
        InputError: A file or a setting cannot be used, or `out` holds something other than this run.
        ModelError: The encoder cannot be loaded, or has no mask token.
    """
    check_folder(out, preset.pretraining.flat(), partly=True)
    exercises = read_sources(sources)
    held_out = HeldOut({shown(str(source)): read_sources([source]) for source in hold_out})
    kept, removed = held_out.filter(exercises)
    start = Start.of(preset)
    run = pretrain(start.network, corpus(kept), out, preset.pretraining, start=start.name)
    if not processes().is_main_process:
        return None
    save_encoder(start.network, out)
    return Pretrained(str(out), len(kept), dict(removed), run.step, run.best["accuracy"], run.best["loss"])
