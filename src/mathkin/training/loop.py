"""The one training loop: seeded, resumable, on as many processes as `accelerate` was launched with."""

import atexit
import gc
import math
import random
import sys
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
import torch.distributed.nn  # Imported after the processes have met, it would hold their group for ever.
from accelerate import Accelerator, DistributedDataParallelKwargs, PartialState
from torch import Tensor, nn

from mathkin.errors import InputError
from mathkin.training import run_folder
from mathkin.training.schedule import Schedule
from mathkin.training.weights import Weights

_LINES = 100  # of metrics in a run, besides those of its epochs and scorings
_SAVE_SECONDS = 300
_REPORT_SECONDS = 30


class Task(nn.Module, ABC):
    """What is trained: modules, rows and a loss. Only the parameters in `groups` change and are saved."""

    sizes: Sequence[Any] | None = None
    """A size for each row, such as its length, where rows of like size should share a batch."""

    @abstractmethod
    def __len__(self) -> int:
        """Count the training rows."""

    @abstractmethod
    def forward(self, rows: list[int], rng: random.Random) -> Mapping[str, Tensor]:
        """Return the mean "loss" over some rows, with any other scalars to be logged.

        Draw only from `rng` and from PyTorch's own generator: both are seeded for each step.
        """

    @abstractmethod
    def groups(self) -> Iterable[tuple[Iterable[nn.Parameter], float]]:
        """Return the parameters to train, in groups, each with its learning rate."""

    def score(self) -> Mapping[str, float]:
        """Measure on dev data. The weights with the highest first figure are kept; with none, the last."""
        return {}


@dataclass
class Run:
    """How far a run has come.

    Attributes:
        step: Updates made.
        best_step: The step whose weights are kept.
        best: Their figures on dev data.
        metrics: The lines of metrics.jsonl.
        epoch_losses: The mean loss of each finished epoch.
        epoch_sum: The sum of the losses of the present epoch's steps.
    """

    step: int = 0
    best_step: int = 0
    best: dict[str, float] = field(default_factory=dict)
    metrics: list[dict[str, float]] = field(default_factory=list)
    epoch_losses: list[float] = field(default_factory=list)
    epoch_sum: float = 0.0


def processes() -> PartialState:
    """Return this process's place among those launched: `device`, `is_main_process`, `wait_for_everyone`."""
    return PartialState(cpu=not torch.accelerator.is_available())


@atexit.register
def _leave_processes() -> None:
    """End the threads that talk to other processes. One still at work when Python ends aborts the process."""
    if torch.distributed.is_initialized():
        gc.collect()  # A wrapped task would keep the group, and so its threads, alive.
        torch.distributed.destroy_process_group()


def report(message: str) -> None:
    """Tell the user how things stand, on stderr and from one process only."""
    if processes().is_main_process:
        sys.stderr.write(message + "\n")


def train(task: Task, schedule: Schedule, folder: Path, settings: Mapping[str, object]) -> Run:
    """Train a task, or resume its run in `folder`, and leave it with its best weights, in evaluation mode.

    Args:
        task: What to train. Seed PyTorch before building it, since new weights are drawn then.
        schedule: For how long and how.
        folder: Receives the settings, metrics.jsonl and the checkpoint. A finished run is only read back.
        settings: All else that decides the result, such as the start, the rates and a digest of the data.

    Raises:
        InputError: There are no rows, the folder holds something else, or the loss stops being finite.
    """
    if not len(task):
        raise InputError("There is nothing to train on.")
    trainer = _Trainer(task, schedule, folder)
    settings = {**settings, **asdict(schedule), "rows": len(task)}
    run_folder.check_folder(folder, settings)
    trainer.resume()
    processes().wait_for_everyone()  # no process may find the folder half claimed
    if processes().is_main_process:
        run_folder.claim_folder(folder, settings)
        run_folder.rewrite_metrics(folder, trainer.run.metrics)
    while trainer.run.step < trainer.total:
        trainer.train_epoch()
    trainer.weights.use_best()
    task.eval().zero_grad()
    processes().wait_for_everyone()
    return trainer.run


class _Trainer:
    def __init__(self, task: Task, schedule: Schedule, folder: Path) -> None:
        self.task, self.schedule, self.folder = task, schedule, folder
        self.per_epoch = math.ceil(len(task) / schedule.batch_size)
        self.total = schedule.steps or schedule.epochs * self.per_epoch
        self.accelerator = Accelerator(
            cpu=processes().device.type == "cpu",
            kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
        )
        self.weights = Weights(task.to(self.accelerator.device), task.groups(), schedule)
        self.wrapped = self.accelerator.prepare_model(task)
        self.run = Run()
        self.figures: dict[str, list[Tensor]] = defaultdict(list)
        self.started = self.saved = self.reported = time.monotonic()
        self.first_step = 0

    def resume(self) -> None:
        if checkpoint := run_folder.read_checkpoint(self.folder):
            self.weights.load(checkpoint[0])
            self.run = Run(**checkpoint[1])
            self.first_step = self.run.step
            report(f"{self.folder}: resuming after step {self.run.step} of {self.total}")

    def train_epoch(self) -> None:
        run = self.run
        epoch, done = divmod(run.step, self.per_epoch)
        batches = self.schedule.batches(epoch, len(self.task), self.task.sizes)
        self.task.train()
        for rows in batches[done : done + self.total - run.step]:
            rate = self.schedule.rate(run.step, self.total, run.epoch_losses)
            self._step(rows, rate)
            run.step += 1
            scores = (
                run.step % (self.schedule.evaluate_every or self.per_epoch) == 0 or run.step == self.total
            )
            if scores or run.step % self.per_epoch == 0 or run.step % max(10, self.total // _LINES) == 0:
                self._record(rate, scores)

    def _step(self, rows: list[int], rate: float) -> None:
        """Make one update. The loss stays on the device, so that the host need not wait for it."""
        rank, count = self.accelerator.process_index, self.accelerator.num_processes
        # Seeded by its number, a step is the same after a resume, and no generator's state need be saved.
        rng = random.Random(f"{self.schedule.seed} step {self.run.step} process {rank}")
        torch.manual_seed(rng.getrandbits(63))
        own = rows[rank::count]
        share = len(own) * count / len(rows)  # a process left without rows must still join the others
        with torch.autocast(self.accelerator.device.type, torch.bfloat16, enabled=self.schedule.bf16):
            figures = self.wrapped(own or rows[:1], rng)
        self.accelerator.backward(figures["loss"] * share)
        self.weights.update(rate, self.run.step)
        for name, value in figures.items():
            self.figures[name].append(value.detach().float() * (share if name == "loss" else 1))

    def _record(self, rate: float, scores: bool) -> None:
        """Write a line of metrics, scoring on dev data if it is time, and save if that is due."""
        run = self.run
        means = {name: torch.stack(values).mean() for name, values in self.figures.items()}
        means["loss"] = self.accelerator.reduce(means["loss"], "mean")
        line = {"step": run.step, "epoch": round(run.step / self.per_epoch, 3), "rate": rate}
        line |= {name: mean.item() for name, mean in means.items()}
        if not math.isfinite(line["loss"]):
            raise InputError(f"The loss is not finite by step {run.step}. Try a lower learning rate.")
        run.epoch_sum += line["loss"] * len(self.figures["loss"])
        self.figures.clear()
        if run.step % self.per_epoch == 0:
            run.epoch_losses.append(run.epoch_sum / self.per_epoch)
            run.epoch_sum = 0.0
        dev = self._score() if scores else {}
        run.metrics.append(line | dev)
        if not self.accelerator.is_main_process:
            return
        run_folder.append_metrics(self.folder, run.metrics[-1])
        now = time.monotonic()
        if scores or now - self.saved > _SAVE_SECONDS:
            run_folder.save_checkpoint(self.folder, self.weights.state(run.step == self.total), asdict(run))
            self.saved = now
        if scores or now - self.reported > _REPORT_SECONDS:
            left = (now - self.started) / (run.step - self.first_step) * (self.total - run.step)
            shown = "".join(f"  {name} {value:.4g}" for name, value in ({"loss": line["loss"]} | dev).items())
            report(
                f"step {run.step}/{self.total}  epoch {line['epoch']:.1f}{shown}  {left / 60:.1f} min left"
            )
            self.reported = now

    def _score(self) -> dict[str, float]:
        self.task.eval()
        with self.weights.averaged(), torch.no_grad():
            figures = dict(self.task.score())
            if not self.run.best or next(iter(figures.values())) >= next(iter(self.run.best.values())):
                self.run.best, self.run.best_step = figures, self.run.step
                self.weights.keep_as_best()
        self.task.train()
        return {f"dev_{name}": value for name, value in figures.items()}
