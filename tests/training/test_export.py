import numpy as np
import pytest
import torch

import mathkin
from mathkin.model.config import DECODERS, DecoderConfig
from mathkin.model.folder import Decoding
from mathkin.model.tokens import ProblemTokens
from mathkin.training.blocks import dequantize, quantize
from mathkin.training.encoders import load_network
from mathkin.training.export import export
from mathkin.training.kernels import quantize_matrix, restore_matrix

STEMS = ["小明有3本书，又买了5本，现在有多少本？", "Ann has 7 beads.", "每盒有12支笔"]


def test_quantising_twice_loses_nothing_more():
    matrix = torch.randn(32, 128, generator=torch.Generator().manual_seed(0))
    once = dequantize(*quantize(matrix))
    assert (once - matrix).abs().max() < matrix.abs().max() / 200
    assert torch.equal(dequantize(*quantize(once)), once)


@pytest.mark.parametrize("width", [384, 168, 51])
def test_a_rotated_matrix_is_restored_and_rounds_the_same_again(width):
    matrix = torch.randn(32, width, generator=torch.Generator().manual_seed(0))
    matrix[3] = 0
    levels, scales = quantize_matrix(matrix)
    restored = restore_matrix(levels, scales)
    assert (restored - matrix).norm() < matrix.norm() / 100
    assert torch.equal(quantize_matrix(restored)[0], levels)


@pytest.mark.parametrize(
    ("model_type", "sizes"), [("bert", {"width": 232}), ("roberta", {"type_vocab_size": 1}), ("mpnet", {})]
)
def test_an_encoder_without_a_decoder_serves_vectors_and_pairs(tiny_encoder, tmp_path, model_type, sizes):
    network = load_network(tiny_encoder(model_type, **sizes))
    network.set_heads(16)
    network.heads.tasks.weight.data *= 10
    model = export(network, tmp_path, STEMS)

    pair = model.tokenizer.pair(STEMS[0], STEMS[1], 256)
    for candidate in (network, load_network(tmp_path)):
        with torch.inference_mode():
            mean = candidate.encode(torch.tensor(model.tokenizer.stems(STEMS[:1], 256))).mean(1)
            judged = candidate.heads.judge(candidate.encode(*(torch.tensor([part]) for part in pair)))
        assert np.allclose(model.embed(STEMS[:1]), mean, atol=0.02)
        assert model.pair_scores([STEMS[:2]]) == pytest.approx(judged[:, 0].sigmoid(), abs=0.02)
    assert np.allclose(model.centre, model.embed([*map(mathkin.normalize, STEMS)]).mean(0), atol=1e-4)
    with pytest.raises(mathkin.ModelError, match="no decoder"):
        mathkin.solve(STEMS[0], model=tmp_path)


@pytest.mark.parametrize("kind", DECODERS)
def test_a_decoder_runs_the_same_after_export(tiny_encoder, tmp_path, kind):
    network = load_network(tiny_encoder())
    # Only at width 168 are matrices large enough to be rounded to 8 bits.
    network.set_decoder(DecoderConfig(kind=kind, width=168 if kind == "gsf" else 24))
    model = export(network, tmp_path, STEMS)

    problem = ProblemTokens([2, 50, 60, 7, 61, 30, 3], [2, 4])
    targets = torch.tensor([[3, 1, 44, 2, 45, 11, 44, 0], [1, 44, 3, 45, 2, 44, 45, 0]])
    decoding = Decoding(model, problem)
    exported = [decoding.predict().repeat(2, 0)]
    for at, tokens in enumerate(targets.T[:-1].tolist()):
        decoding.extend([0, 1] if at else [0, 0], tokens)
        exported.append(decoding.predict())
    ids, positions = (torch.tensor([part] * 2) for part in problem)
    for candidate in (network.eval(), load_network(tmp_path)):
        with torch.inference_mode():
            expected = candidate.decoder(candidate.encode(ids), positions, targets)
        found, allowed = np.stack(exported, 1), expected.isfinite().numpy()
        assert (found[~allowed] == -np.inf).all()
        errors = np.abs(found[allowed] - expected.numpy()[allowed])
        assert errors.max() < (0.15 if kind == "gsf" else 1e-4)
        assert errors.mean() < 0.015
    with pytest.raises(mathkin.ModelError, match="no pair head"):
        model.pair_scores([("a", "b")])
