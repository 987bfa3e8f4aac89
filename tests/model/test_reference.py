"""The shipped graphs, and the PyTorch modules rebuilt from them, against recorded float32 outputs.

Those were recorded before export rounded the matrices, so PyTorch too agrees only within that rounding.
"""

import json
import math
from pathlib import Path

import numpy as np
import pytest
import torch

from mathkin import Exercise, normalize
from mathkin.model import load_model
from mathkin.model.files import SHIPPED
from mathkin.model.tokens import ProblemTokens
from mathkin.solver.api import stories_of
from mathkin.solver.network.beam import search
from mathkin.training.export import load_folder

LINES = (Path(__file__).parents[1] / "cases" / "reference.jsonl").read_text(encoding="utf-8").splitlines()
REFERENCE = [json.loads(line) for line in LINES]
ANSWERABLE = [row for row in REFERENCE if row["no_expression"] < 0.5]
KIND_MARKERS = range(19951, 19956)


def each(rows):
    return pytest.mark.parametrize("row", rows, ids=lambda row: row["text"][:20])


def tokens_of(row):
    return ProblemTokens(row["ids"], [at for at, token in enumerate(row["ids"]) if token in KIND_MARKERS])


def output_ids(row):
    config = load_model().config
    names = ["EOS", *config.operators, *config.constants, *(f"N{index}" for index in range(12))]
    return [names.index(name) for name in row["prefix"]]


@pytest.fixture(scope="module")
def network():
    return load_folder(SHIPPED)


@each(ANSWERABLE)
def test_text_code_gives_the_solver_its_training_input(row):
    [story] = stories_of(Exercise(row["text"]))
    assert load_model().tokenizer.problem(story.words, story.slots) == tokens_of(row)


@each(REFERENCE)
def test_onnx_writes_the_reference_expression(row):
    beam = search(load_model(), tokens_of(row))
    assert beam.no_expression == pytest.approx(row["no_expression"], abs=0.01)
    if row in ANSWERABLE:
        assert list(beam.prefixes[0].tokens) == output_ids(row)
        assert math.exp(beam.prefixes[0].log_probability) == pytest.approx(
            math.exp(row["log_probability"]), abs=0.03
        )


@each(REFERENCE)
def test_onnx_gives_the_reference_vector(row):
    mean = load_model().encode([row["search_ids"]]).mean(1)[0]
    assert mean[:4] == pytest.approx(row["mean_state_first_4"], abs=0.02)


@each(REFERENCE[:7])
def test_the_normal_form_of_plain_prose_is_the_search_input_of_training(row):
    assert load_model().tokenizer.stems([normalize(row["text"])], 160) == [row["search_ids"]]


@each(REFERENCE)
def test_pytorch_gives_the_reference_outputs(row, network):
    ids, positions = (torch.tensor([part]) for part in tokens_of(row))
    targets = torch.tensor([[*output_ids(row), 0]])
    with torch.inference_mode():
        scores = network.decoder(network.encode(ids), positions, targets)
        mean = network.encode(torch.tensor([row["search_ids"]])).mean(1)[0]
    assert scores.gather(2, targets[..., None]).sum().item() == pytest.approx(
        row["log_probability"], abs=0.02
    )
    assert scores[0, 0, 0].exp().item() == pytest.approx(row["no_expression"], abs=1e-3)
    assert mean[:4].tolist() == pytest.approx(row["mean_state_first_4"], abs=5e-3)


def test_padding_does_not_change_pytorchs_scores(network):
    problems = [tokens_of(row) for row in (REFERENCE[0], REFERENCE[4])]
    pad = torch.nn.utils.rnn.pad_sequence
    ids = pad([torch.tensor(problem.ids) for problem in problems], batch_first=True, padding_value=1)
    positions = pad([torch.tensor(problem.positions) for problem in problems], batch_first=True)
    targets = torch.tensor([[3, 44, 44]] * 2)
    with torch.inference_mode():
        batched = network.decoder(network.encode(ids, padding=ids == 1), positions, targets, ids == 1)
        short_ids, short_positions = (torch.tensor([part]) for part in problems[1])
        alone = network.decoder(network.encode(short_ids), short_positions, targets[:1])
    assert torch.allclose(batched[1, :, :45], alone[0], atol=1e-3)
    assert batched[1, :, 45:].isneginf().all()


def test_the_pair_heads_graph_agrees_with_pytorch(network):
    model = load_model()
    states = model.encode([REFERENCE[0]["search_ids"]])
    logits, projection = model.run("heads.onnx", {"states": states})
    with torch.inference_mode():
        assert np.allclose(logits, network.heads.judge(torch.tensor(states)), atol=0.05)
        assert np.allclose(projection, network.heads.project(torch.tensor(states).mean(1)), atol=0.01)
