import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import mathkin
from mathkin.model import Model, load_model, runtime, workers
from mathkin.model.files import SHIPPED
from mathkin.model.workers import Crowd, usable_cores

PROBLEM = "Ann has 7 red beads and 5 blue beads. How many beads does she have?"


def test_the_shipped_folder_is_under_50_mb():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 50_000_000


def test_a_vector_does_not_depend_on_its_batch():
    stems = ["求1+2的和", "求3+4的和", "Find the area of a circle of radius 2.", "长" * 900]
    stems += ["数" * length for length in range(1, 30)]
    together = load_model().embed(stems)
    assert np.array_equal(together, np.concatenate([load_model().embed([stem]) for stem in stems]))


def test_the_weights_for_processors_that_overflow_give_the_same_results(monkeypatch):
    usual = mathkin.solve(PROBLEM), load_model().embed([PROBLEM])
    monkeypatch.setattr(runtime, "signed_products_overflow", lambda: True)
    model = Model(SHIPPED)
    assert mathkin.solve(PROBLEM, model=model) == usual[0]
    assert np.array_equal(model.embed([PROBLEM]), usual[1])


def test_a_typed_marker_is_plain_text():
    [ids] = load_model().tokenizer.stems(["<int><rank0>"], 160)
    assert max(ids) < 19950


def test_a_copy_of_the_folder_serves(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    assert mathkin.solve(PROBLEM, model=folder) == mathkin.solve(PROBLEM)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "encoder.onnx", "calibration.json"])
def test_a_damaged_file_is_named(tmp_path, name):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / name).write_text("{")
    with pytest.raises(mathkin.ModelError, match=name):
        mathkin.solve(PROBLEM, model=folder)


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(mathkin.ModelError, match="format 1"):
        load_model(tmp_path)


def test_the_runtime_keeps_no_telemetry(tmp_path):
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("CI", "ORT_DISABLE_TELEMETRY")
    }
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-m", "mathkin", "solve", PROBLEM], env=inherited | home, check=True)
    assert not list(tmp_path.iterdir())  # with it on, a device id and a queue of events appear here


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="only Linux has affinity masks")
def test_only_the_cores_that_the_process_may_use_are_counted():
    allowed = os.sched_getaffinity(0)
    try:
        os.sched_setaffinity(0, [min(allowed)])
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_calls_are_crowded_from_when_two_overlap_until_a_little_after(monkeypatch):
    monkeypatch.setattr(workers, "time", SimpleNamespace(monotonic=iter([1, 2, 2, 2.01, 3]).__next__))
    crowd = Crowd()
    with crowd as alone:
        assert not alone
    with crowd as first, crowd as second:
        assert (first, second) == (False, True)
    with crowd as just_after:
        assert just_after
    with crowd as later:
        assert not later
