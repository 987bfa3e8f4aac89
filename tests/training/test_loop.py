import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from torch import nn

from mathkin import InputError
from mathkin.training.loop import Task, train
from mathkin.training.schedule import Schedule

SCHEDULE = Schedule(epochs=6, batch_size=8, average=0.9, decay="halving", evaluate_every=4)


class KilledError(Exception):
    pass


class Line(Task):
    """Fits a line to 33 points, so that an epoch's last batch has one row."""

    def __init__(self, noise=0.2, dies_at=None, scores=None):
        super().__init__()
        torch.manual_seed(0)
        self.net = nn.Sequential(nn.Linear(3, 8), nn.Dropout(noise), nn.Linear(8, 1))
        self.x, self.noise, self.dies_at, self.scores = torch.randn(33, 3), noise, dies_at, scores
        self.calls, self.seen = 0, []

    def __len__(self):
        return len(self.x)

    def forward(self, rows, rng):
        self.calls += 1
        if self.calls == self.dies_at:
            raise KilledError
        error = self.net(self.x[rows])[:, 0] - self.x[rows].sum(1) + self.noise * rng.random()
        return {"loss": error.square().mean(), "bias": error.mean()}

    def groups(self):
        return [(self.net[0].parameters(), 0.03), ([self.net[2].weight], 0.01)]

    def score(self):
        self.seen.append(self.net[0].weight.clone())
        fit = -(self.net(self.x)[:, 0] - self.x.sum(1)).square().mean().item()
        return {"fit": self.scores.pop(0) if self.scores else fit}


@pytest.mark.parametrize("dies_at", [2, 7, 23])
def test_a_resumed_run_equals_an_unbroken_one(tmp_path, dies_at):
    whole, resumed = Line(), Line()
    run = train(whole, SCHEDULE, tmp_path / "whole", {})
    with pytest.raises(KilledError):
        train(Line(dies_at=dies_at), SCHEDULE, tmp_path / "broken", {})
    assert train(resumed, SCHEDULE, tmp_path / "broken", {}) == run
    assert resumed.calls == 30 - (dies_at - 1) // 4 * 4
    assert all(map(torch.equal, whole.parameters(), resumed.parameters()))
    metrics = [(tmp_path / name / "metrics.jsonl").read_text() for name in ("whole", "broken")]
    assert metrics[0] == metrics[1]
    assert json.loads(metrics[0].splitlines()[-1]).keys() == {
        "step",
        "epoch",
        "rate",
        "loss",
        "bias",
        "dev_fit",
    }
    assert run.epoch_losses[-1] < run.epoch_losses[0] / 2


def test_the_best_weights_on_dev_are_kept_and_a_finished_run_is_only_read(tmp_path):
    task, again = Line(scores=[1, 3, 2]), Line(dies_at=1)
    assert train(task, replace(SCHEDULE, steps=12), tmp_path, {}).best_step == 8
    train(again, replace(SCHEDULE, steps=12), tmp_path, {})
    assert torch.equal(task.net[0].weight, task.seen[1])
    assert torch.equal(again.net[0].weight, task.seen[1])
    assert torch.equal(task.net[2].bias, Line().net[2].bias)  # in no group


def test_a_folder_of_anything_else_is_left_alone(tmp_path):
    train(Line(), SCHEDULE, tmp_path / "run", {"data": "a"})
    with pytest.raises(InputError, match="data was a, is b; seed was 0, is 1"):
        train(Line(), replace(SCHEDULE, seed=1), tmp_path / "run", {"data": "b"})
    with pytest.raises(InputError, match="not empty"):
        train(Line(), SCHEDULE, tmp_path, {})
    (tmp_path / "run" / "checkpoint.safetensors").write_text("broken")
    with pytest.raises(InputError, match="damaged"):
        train(Line(), SCHEDULE, tmp_path / "run", {"data": "a"})


def test_a_loss_that_is_not_finite_stops_the_run(tmp_path):
    task = Line()
    task.x[0] = torch.inf
    with pytest.raises(InputError, match="not finite"):
        train(task, SCHEDULE, tmp_path, {})


def test_the_rate_is_halved_whenever_an_epoch_gains_less_than_a_tenth():
    schedule, losses = Schedule(warmup=0, decay="halving"), [10, 5, 4.6, 4, 4.1]
    assert [schedule.rate(0, 9, losses[:epochs]) for epochs in range(6)] == [1, 1, 1, 0.5, 0.5, 0.25]


def test_an_epoch_has_each_row_once():
    schedule, sizes = Schedule(batch_size=4), [row % 3 for row in range(450)]
    batches = schedule.batches(0, 450, sizes)
    assert sorted(row for batch in batches for row in batch) == list(range(450))
    assert sum(len({sizes[row] for row in batch}) > 1 for batch in batches) <= 6
    assert batches == schedule.batches(0, 450, sizes) != schedule.batches(1, 450, sizes)


def test_two_processes_train_as_one_does(tmp_path):
    launch = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    done = subprocess.run([*launch, __file__, tmp_path / "two"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("made 30 steps of at most 4 rows") == 2
    train(Line(noise=0), SCHEDULE, tmp_path / "one", {})
    one, two = (load_file(tmp_path / name / "checkpoint.safetensors") for name in ("one", "two"))
    assert all(torch.allclose(one[name], two[name], atol=1e-5) for name in one)


if __name__ == "__main__":
    line, sizes = Line(noise=0), []
    line.register_forward_pre_hook(lambda _, inputs: sizes.append(len(inputs[0])))
    train(line, SCHEDULE, Path(sys.argv[1]), {})
    sys.stdout.write(f"made {len(sizes)} steps of at most {max(sizes)} rows\n")
