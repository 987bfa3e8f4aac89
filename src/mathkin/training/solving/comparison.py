"""The GSF paper's comparisons: several decoders on one encoder, with the same data and budget."""

import copy
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from mathkin.errors import InputError
from mathkin.evaluation.accuracy import Accuracy, Mark
from mathkin.evaluation.cases import Case
from mathkin.formats.found import Found
from mathkin.model.config import DECODERS
from mathkin.training import run_folder
from mathkin.training.loop import processes, report
from mathkin.training.networks import JointNetwork
from mathkin.training.solving import data
from mathkin.training.solving.fitting import fit, prepare_decoder, start_network
from mathkin.training.solving.search import mark_greedily
from mathkin.training.solving.settings import SolverSettings
from mathkin.training.solving.states import FrozenStates

RESULTS = "results.json"
TRAINING_SET, FOLDS = "training set", "cross-validation"
_WITHOUT_LAYERS = ("gts", "gsf-no-mfn")


@dataclass(frozen=True, slots=True)
class DecoderResult:
    """One decoder's record.

    Attributes:
        decoder: Its kind.
        layers: Its layers; None for a kind that has no such setting.
        parameters: Its size, without the encoder's.
        best_steps: The step that the dev problems chose, in each fold.
        sets: Its accuracy on each test file by name, on "cross-validation" and on the "training set".
    """

    decoder: str
    layers: int | None
    parameters: int
    best_steps: list[int]
    sets: dict[str, Accuracy]

    @property
    def name(self) -> str:
        """Its kind and its layers: "gsf-2"."""
        return _name(self.decoder, self.layers)


class _Split(NamedTuple):
    train: list[Case]
    dev: list[Case]
    tests: dict[str, list[Case]]


def compare_decoders(
    train: data.Paths,
    out: str | PathLike[str],
    settings: SolverSettings,
    *,
    decoders: Sequence[str] = DECODERS,
    layers: Sequence[int] = (2,),
    dev: data.Paths = (),
    tests: data.Paths = (),
    folds: int | None = None,
    training_fit: bool = False,
    encoding: str | None = None,
    cache: str | PathLike[str] | None = None,
) -> list[DecoderResult]:
    """Train each decoder at each depth, and test the network alone by greedy search, as the paper does.

    Every run has its own folder under `out`. Called again, it reads finished runs back and resumes the rest.

    Args:
        train: Files of problems, as `read_problems` takes them.
        out: Receives the runs, and the results as JSON.
        settings: Shared by all the runs, but for the decoder and its layers.
        decoders: The kinds to compare.
        layers: The depths to try.
        dev: Files that choose each checkpoint; by default a part of the training rows.
        tests: Files to report on.
        folds: Cross-validate `train` in so many folds, in place of `tests`. The folds' marks are pooled.
        training_fit: Whether to report on the training rows too (the paper's table 7).
        encoding: That of text files, where the guess at it is wrong.
        cache: A folder in which a frozen encoder's states are kept between runs.

    Raises:
        InputError: A file or a setting cannot be used, or `out` holds something else.
        ModelError: The encoder cannot be loaded.
    """
    if bool(tests) == (folds is not None):
        raise InputError("Name either test files (--test) or a number of folds (--folds).")
    variants = {
        _name(kind, depth): settings.but(decoder=kind, layers=depth)
        for kind in decoders
        for depth in ((2,) if kind in _WITHOUT_LAYERS else layers)
    }
    folder, shared = Path(out), settings.but(decoder=DECODERS[0], layers=2)
    run_folder.check_folder(folder, identity := shared.flat() | {"folds": folds})
    rows, dev_rows = (data.read_files(paths, encoding) for paths in (train, dev))
    test_rows = {str(path): data.read_files([path], encoding) for path in tests}
    start = start_network(shared)
    splits = _splits(start, rows, dev_rows, test_rows, folds, settings.schedule.seed)
    every = [
        case for split in splits for part in (split.train, split.dev, *split.tests.values()) for case in part
    ]
    processes().wait_for_everyone()
    if processes().is_main_process:
        run_folder.claim_folder(folder, identity)
    data.write_unused(folder, list({case.place: case for case in every if case.fault}.values()))
    frozen = None
    if settings.freeze_encoder:
        frozen = FrozenStates(start, data.examples_of(every), settings.schedule.bf16, cache)

    results = []
    for name, variant in variants.items():
        report(f"training {name}")
        results.append(_result(start, variant, splits, frozen, folder / name, training_fit))
        if processes().is_main_process:
            run_folder.write_json(folder / RESULTS, [asdict(result) for result in results])
    return results


def _name(kind: str, layers: int | None) -> str:
    return kind if kind in _WITHOUT_LAYERS else f"{kind}-{layers}"


def _splits(
    network: JointNetwork,
    rows: list[Found],
    dev_rows: list[Found],
    test_rows: dict[str, list[Found]],
    folds: int | None,
    seed: int,
) -> list[_Split]:
    """Return the one split, or one for each fold. Dev rows that are not given come from the training side."""
    held_out = data.split_folds(rows, folds, seed) if folds is not None else [[]]
    cases, _ = data.training_cases(rows, network, trained=False)
    as_tests = data.held_out_cases("where held out", rows, network) if folds or not dev_rows else []
    dev = data.held_out_cases("dev", dev_rows, network)
    tests = {name: data.held_out_cases(name, found, network) for name, found in test_rows.items()}
    splits = []
    for fold in held_out:
        rest = sorted(set(range(len(rows))) - set(fold))
        kept, tuned = (range(len(rest)), []) if dev else data.split_dev([rows[at] for at in rest], seed)
        splits.append(
            _Split(
                [cases[rest[at]] for at in kept],
                dev or [as_tests[rest[at]] for at in tuned],
                tests or {FOLDS: [as_tests[at] for at in fold]},
            )
        )
    return splits


def _result(
    start: JointNetwork,
    settings: SolverSettings,
    splits: list[_Split],
    frozen: FrozenStates | None,
    folder: Path,
    training_fit: bool,
) -> DecoderResult:
    marks: dict[str, list[Mark]] = {}
    steps = []
    for number, split in enumerate(splits, 1):
        network = start if frozen else copy.deepcopy(start)
        prepare_decoder(network, settings)
        own = folder / f"fold-{number}" if len(splits) > 1 else folder
        steps.append(fit(network, split.train, split.dev, settings, frozen, own).best_step)
        fitted = {TRAINING_SET: [case for case in split.train if case.is_labelled]} if training_fit else {}
        for name, cases in (split.tests | fitted).items():
            marks.setdefault(name, []).extend(mark_greedily(network, cases, frozen))
    kind = network.config.solver.kind
    return DecoderResult(
        kind,
        None if kind in _WITHOUT_LAYERS else settings.layers,
        sum(parameter.numel() for parameter in network.decoder.parameters()),
        steps,
        {name: Accuracy.of(found) for name, found in marks.items()},
    )
