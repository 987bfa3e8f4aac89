import random
from itertools import islice

from mathkin import Exercise, quantities, read_exercises
from mathkin.evaluation.problems import WORKSHEETS
from mathkin.model import load_model
from mathkin.solver.network.confidence import Calibration
from mathkin.training.calibration import NEVER, DevSet, calibrate, calibrate_cautiously
from mathkin.training.spoiling import spoil


def test_calibration_reaches_the_precision_asked_for_and_reads_back(tmp_path):
    exercises = list(islice(read_exercises(WORKSHEETS), 200, 350))
    calibration, [outcome] = calibrate(load_model(), [DevSet("sheet", exercises, 0.95)])
    assert outcome.precision >= 0.95
    assert outcome.coverage > 0.4
    assert calibration.weights["log_odds"] > 0
    assert calibration.weights.keys() == Calibration.load(load_model().folder).weights.keys()
    calibration.save(tmp_path)
    assert Calibration.load(tmp_path) == calibration


def test_an_unreachable_precision_means_never_answering():
    exercises = list(islice(read_exercises(WORKSHEETS), 200, 260))
    unkeyed = [Exercise(exercise.stem) for exercise in exercises[:20]]
    calibration, _ = calibrate(load_model(), [DevSet("sheet", exercises), DevSet("unkeyed", unkeyed, 0.5)])
    assert calibration.threshold == NEVER


def test_a_few_dev_problems_never_make_a_fine_tuned_model_surer(tmp_path, monkeypatch):
    lines = WORKSHEETS.read_text(encoding="utf-8").splitlines(keepends=True)
    monkeypatch.setattr("mathkin.training.calibration.WORKSHEETS", tmp_path / "few.jsonl")
    (tmp_path / "few.jsonl").write_text("".join(lines[200:400]), encoding="utf-8")
    parent = Calibration.load(load_model().folder)
    easy = Exercise("Ann has 7 red beads and 5 blue beads. How many beads does she have?", answer="12")

    calibration, _ = calibrate_cautiously(load_model(), [easy], 0.9, parent)
    assert 0.95 <= calibration.threshold < 1
    assert all(abs(calibration.weights[name]) <= abs(weight) for name, weight in parent.weights.items())
    # The same perfect record is too short to prove 99%.
    assert calibrate_cautiously(load_model(), [easy], 0.99, parent)[0].threshold == NEVER


def test_a_spoiled_problem_has_lost_a_quantity_or_its_subject():
    text = "Ann has 17 beads. She buys 25 beads. How many beads does she have?"
    spoiled = {spoil(text, "17+25", random.Random(seed)) for seed in range(30)} - {None}
    assert len(spoiled) > 5
    assert all(len(quantities(problem)) == 1 or "How many beads" not in problem for problem in spoiled)
