"""Each stage end to end, at toy size."""

import json

import pytest
from typer.testing import CliRunner

from mathkin import Bank, InputError
from mathkin.cli import app
from mathkin.formats import read_records, read_tables, write_exercises
from mathkin.formats.writing import Sheet, write_tables
from mathkin.model import load_model
from mathkin.training.encoders import load_network
from mathkin.training.matching.losses import judge
from mathkin.training.matching.pairs import Pair
from mathkin.training.matching.tasks import first_task

PNG = b"\x89PNG"


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def results(*arguments):
    return list(map(json.loads, run(*arguments, "--json").splitlines()))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.fixture(scope="module")
def pretrained(folder, bank_file, exercises, encoder):
    write_exercises(exercises[:3], folder / "test.csv")
    options = [
        "--encoder",
        encoder,
        "--layers",
        1,
        "--steps",
        60,
        "--rate",
        3e-3,
        "--hold-out",
        folder / "test.csv",
    ]
    return results("train", "pretrain", bank_file, "-o", folder / "edu", *options)[0]


@pytest.fixture(scope="module")
def voted(folder, bank_file):
    """Three teachers' votes, of whom two are wrong together on every twelfth pair."""
    assert results("train", "pairs", bank_file, "-o", folder / "pairs.xlsx", "--seeds", 40)[0]["pairs"] == 600
    header, *rows = (row.cells for row in read_tables(folder / "pairs.xlsx")[0].rows)
    for number, cells in enumerate(rows):
        truth, wrong = cells[0][:5] == cells[1][:5], number % 12 == 0
        cells[4:7] = [int(truth), int(truth != wrong), int(truth != wrong)]
    write_tables(folder / "voted.csv", [Sheet("", [header, *rows])])
    return folder / "voted.csv"


@pytest.fixture(scope="module")
def matcher(folder, bank_file, pretrained, voted):
    options = [
        "--encoder",
        pretrained["folder"],
        "--pairs",
        voted,
        "--rate",
        2e-3,
        "--epochs",
        2,
        "--folds",
        2,
    ]
    return results("train", "matcher", bank_file, "-o", folder / "matcher", *options)[0]


def test_pretraining_learns_and_leaves_an_encoder(pretrained, folder):
    assert (pretrained["exercises"], list(pretrained["held_out"].values())) == (77, [3])
    losses = [record.fields["loss"] for record in read_records(folder / "edu" / "metrics.jsonl")]
    assert losses[-1] < losses[0] - 0.1
    assert load_network(pretrained["folder"]).encoder.config.num_hidden_layers == 1


def test_votes_are_reported(bank_file, voted):
    assert "Two teachers agree on 94.4% of pairs" in run("train", "votes", bank_file, "--pairs", voted)


def test_a_matcher_learns_and_lists_the_wrong_labels(matcher, folder):
    assert matcher["test"]["pair score"]["at_5"] > 0.8 > matcher["test"]["BM25"]["at_5"]
    assert sum(matcher["weights"]) == pytest.approx(1, abs=1e-4)
    assert (folder / "matcher" / "gate.png").read_bytes().startswith(PNG)
    pruned = [record.fields for record in read_records(folder / "matcher" / "pruned.csv")]
    wrong = [(row["label"] == "1") != (row["seed id"][:5] == row["candidate id"][:5]) for row in pruned]
    assert len(pruned) == matcher["pruned"]
    assert sum(wrong) > 0.8 * max(len(pruned), (matcher["pairs"] + len(pruned)) / 12)


def test_a_matcher_serves_the_scores_that_it_was_trained_to_give(matcher, exercises, bank_file, voted):
    model, cases = (
        load_model(matcher["folder"]),
        first_task(exercises, [Pair(0, n, True) for n in (1, 25, 70)]),
    )
    assert model.config.rank_by_pairs and model.config.pair_cosine_weight > 0
    trained = judge(load_network(matcher["folder"]), cases).logits.sigmoid().tolist()
    assert model.pair_scores([(case.first, case.second) for case in cases]) == pytest.approx(
        trained, abs=0.03
    )
    with Bank(":memory:", model) as bank:
        bank.add(exercises)
        assert {match.exercise.id[:5] for match in bank.similar(exercises[0].stem)} == {"abcde"}
    found = results("evaluate", "matcher", bank_file, "--pairs", voted, "--model", matcher["folder"])[0]
    assert found["pair score"]["at_5"] > found["TF-IDF"]["at_5"]


def test_a_folder_of_another_run_is_left_alone(pretrained, bank_file, encoder):
    with pytest.raises(InputError, match="Name another folder"):
        run("train", "matcher", bank_file, "-o", pretrained["folder"], "--encoder", encoder)


def test_confident_learning_finds_most_flips(folder, bank_file, pretrained):
    options = ["--encoder", pretrained["folder"], "--layers", 1, "--seeds", 60, "--no-bf16"]
    both, alone, concepts = results("evaluate", "pruning", bank_file, "-o", folder / "flips", *options)
    assert all(found[name]["share"] > 0.7 for found in (both, alone) for name in ("precision", "recall"))
    assert concepts["precision"]["share"] < both["precision"]["share"]


def test_table_2_has_a_column_for_each_step_at_one_budget(folder, bank_file, encoder):
    options = ["--encoder", encoder, "--seeds", 20, "--steps", 4, "--pretraining-steps", 2, "--no-bf16"]
    out = folder / "table"
    printed = run("evaluate", "exercisebert", bank_file, "-o", out, *options)
    header = next(line for line in printed.splitlines() if line.startswith("|")).replace("|", "").split()
    assert " ".join(header) == "Chance BM25 TF-IDF OVSM BERT SBERT BERT_Edu +Norm +MTL +MoE +CL"
    names = ("bert", "sbert", "bert_edu", "norm", "mtl", "moe", "cl")
    runs = [json.loads((out / name / "run.json").read_text()) for name in names]
    assert {one["steps"] for one in runs} == {4}
    assert [one["normalise"] + one["multi_task"] + one["gate"] for one in runs] == [0, 0, 0, 1, 2, 3, 3]
    assert ["pre-trained" in one["start"] for one in runs] == [False] * 2 + [True] * 5
    assert runs[-1]["rows"] < runs[0]["rows"]
    assert (out / "concepts.png").read_bytes().startswith(PNG)


def test_the_map_has_close_and_distant_concepts(matcher, bank_file, tmp_path):
    panels = results("evaluate", "tsne", bank_file, "-o", tmp_path / "a.svg", "--model", matcher["folder"])
    assert [panel["close"] for panel in panels] == [True, True, False, False]
    for panel in panels:
        assert panel["close"] == (len({name.split("->")[0] for name in panel["concepts"]}) == 1)
        assert panel["separation"] > 0.9
    assert "<svg" in (tmp_path / "a.svg").read_text()
