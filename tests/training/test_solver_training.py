import json
from dataclasses import replace
from itertools import islice

import pytest
import torch
from typer.testing import CliRunner

import mathkin
from mathkin import Exercise
from mathkin.cli import app
from mathkin.evaluation.cases import make_case
from mathkin.evaluation.problems import WORKSHEETS, read_problems
from mathkin.formats.found import Found
from mathkin.model import load_model
from mathkin.model.config import DECODERS
from mathkin.solver.network.beam import search
from mathkin.text.expression import write
from mathkin.training.encoders import load_network
from mathkin.training.solving import data
from mathkin.training.solving.answers import label_from_answers
from mathkin.training.solving.comparison import compare_decoders
from mathkin.training.solving.fitting import start_network
from mathkin.training.solving.heatmaps import draw, trace
from mathkin.training.solving.run import train_solver
from mathkin.training.solving.search import beam_search
from mathkin.training.solving.settings import PRESETS
from mathkin.training.solving.task import solver_loss

SHEET = """题目,算式,答案
小明有17本书，又买了15本，现在有多少本？,17+15,32
小红有19本书，借走了13本，还剩多少本？,19-13,6
每盒有14支笔，11盒一共有多少支？,14×11,154
有42个苹果，平均分给14人，每人分多少个？,42÷14,3
小明有70元，买了13本书，每本4元，还剩多少元？,70-13×4,18
有29个苹果，吃了11个，剩的平均分给3人，每人多少个？,,6
有5个苹果，是红的吗？,,是
"""
APPLES = "妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？"


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "sheet.csv").write_text(SHEET, encoding="utf-8")
    return tmp_path / "sheet.csv"


@pytest.fixture
def few_worksheets(tmp_path, monkeypatch):
    with WORKSHEETS.open(encoding="utf-8") as lines:
        (tmp_path / "few.jsonl").write_text("".join(islice(lines, 200, 400)), encoding="utf-8")
    monkeypatch.setattr("mathkin.training.calibration.WORKSHEETS", tmp_path / "few.jsonl")


@pytest.fixture(scope="module")
def shipped():
    return load_network()


def quick(encoder, preset="standard", **changes):
    sizes = {"width": 32, "steps": 120, "evaluate_every": 120, "decoder_rate": 0.004, "encoder_rate": 0.003}
    return PRESETS[preset].but(start=str(encoder), dropout=0.0, **sizes | changes)


@pytest.mark.parametrize("kind", DECODERS)
def test_each_decoder_learns_a_small_set_by_heart(tiny_encoder, sheet, tmp_path, kind):
    settings = quick(tiny_encoder(hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0))
    [result] = compare_decoders(
        [sheet], tmp_path / "run", settings, decoders=[kind], tests=[sheet], training_fit=True
    )
    assert (result.sets["training set"].equation.right, result.sets["training set"].equation.total) == (6, 6)
    assert (result.sets[str(sheet)].answer.right, result.sets[str(sheet)].answer.total) == (6, 7)


def test_cross_validation_tests_each_row_once_and_reads_back(tiny_encoder, sheet, tmp_path):
    command = [
        "evaluate",
        "decoders",
        str(sheet),
        "-o",
        str(tmp_path / "run"),
        "--encoder",
        str(tiny_encoder()),
    ]
    options = "--folds 3 --steps 2 --decoder gru --decoder gts --layers 2 --layers 4 --freeze-encoder"
    command += [*options.split(), "--cache", str(tmp_path / "cache")]
    first = CliRunner().invoke(app, [*command, "--json"], catch_exceptions=False)
    results = [json.loads(line) for line in first.stdout.splitlines()]
    assert [(result["decoder"], result["layers"]) for result in results] == [
        ("gru", 2),
        ("gru", 4),
        ("gts", None),
    ]
    assert all(result["sets"]["cross-validation"]["answer"]["total"] == 7 for result in results)
    assert results == json.loads((tmp_path / "run" / "results.json").read_text())
    assert "counted as wrong: 1, no single number as its answer" in first.stderr

    again = CliRunner().invoke(app, command, catch_exceptions=False)
    assert "| gru-4 (" in again.stdout
    assert "encoding" in first.stderr
    assert "encoding" not in again.stderr
    assert again.stderr.count("resuming after step 2 of 2") == 9


@pytest.mark.usefixtures("few_worksheets")
def test_the_paper_preset_on_electra_gives_a_folder_that_is_unsure(tiny_encoder, sheet, tmp_path):
    result = train_solver([sheet], tmp_path / "model", quick(tiny_encoder(), "paper", steps=20))
    assert result.rows == data.RowCount(7, 5, 1, {"no single number as its answer": 1})
    assert "line 8" in json.loads((tmp_path / "model" / "unused.jsonl").read_text(encoding="utf-8"))["place"]
    assert result.threshold is None
    solution = mathkin.solve(APPLES, model=tmp_path / "model")
    assert (solution.status, len(solution.alternatives)) == ("unsure", 1)
    assert solution.confidence < 0.5
    with pytest.raises(mathkin.InputError, match="steps was 20, is 21"):
        train_solver([sheet], tmp_path / "model", quick(tiny_encoder(), "paper", steps=21))


@pytest.mark.usefixtures("few_worksheets")
def test_fine_tuning_the_shipped_model_is_one_command(sheet, tmp_path):
    command = [
        "train",
        "solver",
        str(sheet),
        "-o",
        str(tmp_path / "model"),
        "--epochs",
        "2",
        "--precision",
        "0.9",
    ]
    shown = CliRunner().invoke(app, command, catch_exceptions=False).stdout
    assert "Trained on 6 of 7 rows" in shown
    assert "It answers from a confidence of 0.95" in shown
    assert mathkin.solve(APPLES, model=tmp_path / "model").answer == "26"
    tuned = load_model(tmp_path / "model")
    assert tuned.fingerprint != load_model().fingerprint
    assert abs(tuned.centre - load_model().centre).max() < 0.05


def test_a_compiled_step_is_one_graph_with_the_same_loss(tiny_encoder, sheet, monkeypatch):
    network = start_network(quick(tiny_encoder(), layers=1)).eval()
    examples = data.examples_of(data.training_cases(read_problems(sheet)[:1], network, trained=False)[0])
    plain = solver_loss(network, examples)
    compile_step = torch.compile
    monkeypatch.setattr(
        torch, "compile", lambda step, **how: compile_step(step, backend="eager", fullgraph=True, **how)
    )
    network.decoder.compiled = True
    assert solver_loss(network, examples).item() == pytest.approx(plain.item())


def cases_of(network, *rows):
    found = (Found("here", Exercise(stem, answer=answer)) for stem, answer in rows)
    return [make_case(row, network.tokenizer, network.config) for row in found]


def test_the_batched_beam_agrees_with_the_served_one(shipped):
    cases = cases_of(shipped, (APPLES, "26"), ("Al has 12 pens and buys 30. How many has he?", "42"))
    for case, beam in zip(cases, beam_search(shipped, data.examples_of(cases), 5, -7), strict=True):
        served = search(load_model(), case.example).prefixes[0]
        assert beam[0].tokens == served.tokens
        assert beam[0].log_probability == pytest.approx(served.log_probability, abs=0.1)


@pytest.mark.parametrize(
    ("stem", "answer", "trained", "found"),
    [
        (APPLES, "26", False, "50 - 3 × 8"),
        ("A tank holds 80 litres. 15% leaks out. How many litres are left?", "68", False, "(1 - 15%) × 80"),
        ("Al is 9. He has 17 pens and buys 14 pens. How many pens has he?", "31", False, "17 + 14"),
        ("Al has 2 bags with 2 pens in each. How many pens has he?", "4", False, None),  # a sum fits too
        ("Al has 2 bags with 2 pens in each. How many pens has he?", "4", True, "2 × 2"),
        ("一个圆的半径是5厘米，它的面积是多少平方厘米？", "78.5", True, "3.14 × 5 × 5"),
        (APPLES, "1234", True, None),
    ],
)
def test_an_expression_is_found_from_an_answer_only_where_it_is_clear(shipped, stem, answer, trained, found):
    [case] = label_from_answers(shipped, cases_of(shipped, (stem, answer)), trained=trained)
    assert (
        write(case.expression(case.example.target, shipped.config)) if case.is_labelled else None
    ) == found


def test_equal_numbers_share_the_loss(shipped):
    [case] = cases_of(shipped, ("Al has 14 pens and buys 14 pens. How many pens has he?", "28"))
    swapped = [case.example._replace(target=[1, 45, 44])]
    assert solver_loss(shipped, swapped) < solver_loss(shipped, swapped, any_equal_token=False) - 0.1


def test_problems_that_differ_only_in_numbers_stay_on_one_side():
    rows = [
        Found("", Exercise(f"{'abcdefghijklmnopqrstuvwxyz'[n % 26] * (1 + n % 2)} {n}")) for n in range(130)
    ]
    train, dev = data.split_dev(rows, seed=0)
    assert (len(dev), sorted(train + dev)) == (10, list(range(130)))
    assert not {row % 26 for row in train} & {row % 26 for row in dev}
    named = [replace(row, exercise=Exercise("a", extra={"fold": n // 65})) for n, row in enumerate(rows)]
    assert data.split_folds(named, 2, seed=0) == [list(range(65)), list(range(65, 130))]


def test_heatmaps_have_a_row_for_each_step(tmp_path):
    traced = trace(APPLES)
    assert traced.expression.endswith("= 26")
    assert (traced.tokens[:3], traced.tokens[-1]) == (["SOS", "-", "50"], "EOS")
    assert [len(row) for row in traced.gates] == [len(row) for row in traced.weights] == [1, 2, 3, 4, 5, 6]
    assert all(sum(row) == pytest.approx(1, abs=1e-3) for row in traced.weights)
    draw(traced, tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(mathkin.InputError, match="exists"):
        draw(traced, tmp_path / "a.png")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--decoder lstm", "Expected a decoder"),
        ("--epochs 0", "at least 1"),
        ("--decoder-rate nan", "learning rate"),
        ("--precision 97", "precision"),
        ("--preset fine-tune --layers 4", "keeps the model's decoder"),
        ("--encoder missing.safetensors", "tokenizer.json"),
        ("--model {folder}", "not a complete model folder"),
        ("--encoder {folder}", "Cannot load the encoder"),
    ],
)
def test_bad_settings_are_named(sheet, tmp_path, options, message):
    command = [
        "train",
        "solver",
        str(sheet),
        "-o",
        str(tmp_path / "new"),
        *options.format(folder=tmp_path).split(),
    ]
    with pytest.raises(mathkin.MathkinError, match=message):
        CliRunner().invoke(app, command, catch_exceptions=False)
    assert not (tmp_path / "new").exists()
