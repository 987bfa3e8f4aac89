"""The decoders against plain loops written from their papers' equations."""

import pytest
import torch

from mathkin.model.config import DECODERS, DecoderConfig, ModelConfig
from mathkin.training.networks.gru import GruDecoder
from mathkin.training.networks.gsf import GsfDecoder
from mathkin.training.networks.gts import GtsDecoder
from mathkin.training.networks.transformer import TransformerDecoder

BASELINES = {"gts": GtsDecoder, "gru": GruDecoder, "transformer": TransformerDecoder}
POSITIONS = [[2, 4, 5], [1, 3]]
TARGETS = [[3, 1, 44, 2, 45, 11, 4, 46, 44, 0], [1, 44, 45, 0]]
TEXT_LENGTHS = [7, 5]


def decoder_of(kind, width=8, layers=2):
    torch.manual_seed(0)
    config = ModelConfig(
        encoder={}, width=width, decoder=DecoderConfig(kind=kind, width=width, layers=layers)
    )
    return BASELINES.get(kind, GsfDecoder)(config).eval()


def batched(decoder):
    """Return each problem's states, and its log-probabilities from one padded batch."""
    states = torch.randn(2, 7, 8)
    padding = torch.arange(7) >= torch.tensor(TEXT_LENGTHS)[:, None]
    positions, targets = (
        torch.tensor([POSITIONS[0], [*POSITIONS[1], 0]]),
        torch.tensor([TARGETS[0], TARGETS[1] + [0] * 6]),
    )
    scores = decoder(states, positions, targets, padding, [10, 4])
    assert scores[1, :4, 46].isneginf().all()
    return [(states[0], scores[0]), (states[1, :5], scores[1, :4, :46])]


def score(part, a, b, activation=torch.relu):
    matrix = torch.cat([part.query.weight, part.key.weight], 1)
    return part.v @ activation(matrix @ torch.cat([a, b]) + part.key.bias)


def mfn(net, p, g):
    if hasattr(net, "layers"):
        _, first, _, second, norm = net.layers
        return norm(second(first(torch.cat([p, g])).relu()))
    o = net.start(torch.cat([p, g])).relu()
    for k in range(len(net.supply)):
        s = net.supply[k](torch.cat([p, g])).relu()
        z = net.scale_gate[k](torch.cat([p, net.layer_norm[k](o), s])).relu()
        o = o - s * z
    return net.norm(o)


def weighted_sum(scores, vectors):
    return sum(s.exp() / sum(t.exp() for t in scores) * v for s, v in zip(scores, vectors, strict=True))


def plain_gsf(d, kind, states, positions, target):
    h = [d.input_norm(d.input(state)) for state in states]  # (2)
    e = [*d.tokens, *(h[at] for at in positions)]  # (3)
    q, y = [h[0]], d.sos
    u = d.main_norm(d.main(q[0]).relu())  # (5)
    for token in target:
        r = d.solution_norm(d.solution(torch.cat([q[0], u, y])).relu())  # (6)
        for i in range(len(q) if kind != "gsf-no-feedback" else 0):
            g = score(d.gate, r, q[i]).sigmoid()
            q[i] = (1 - g) * q[i] + g * mfn(d.feedback, q[i], r)  # (7)
        if kind == "gsf-no-selection":
            q.append(r)
        else:  # (8), (9)
            q.append(weighted_sum([score(d.select, r, qi) for qi in q], [mfn(d.subgoal, r, qi) for qi in q]))
        c = weighted_sum([score(d.context, q[-1], hi) for hi in h], h)  # (10)
        u = mfn(d.fuse, q[-1], c)  # (11)
        yield torch.stack([score(d.predict, u, ey) for ey in e]).log_softmax(0)  # (12)
        y = e[token]


@pytest.mark.parametrize("kind", [kind for kind in DECODERS if kind.startswith("gsf")])
@torch.no_grad()
def test_the_vectorised_gsf_step_equals_the_papers_equations(kind):
    decoder = decoder_of(kind, layers=3)
    for (states, scores), positions, target in zip(batched(decoder), POSITIONS, TARGETS, strict=True):
        assert torch.allclose(
            scores, torch.stack([*plain_gsf(decoder, kind, states, positions, target)]), atol=1e-5
        )


def recursive_gts(d, states, positions, target):
    h = [d.input_norm(d.input(state)) for state in states]
    e, tokens, rows = [*d.tokens, *(h[at] for at in positions)], iter(target), []

    def solve(q):
        c = weighted_sum([score(d.context, q, hi, torch.tanh) for hi in h], h)
        rows.append(torch.stack([score(d.predict, torch.cat([q, c]), ey, torch.tanh) for ey in e]))
        if (token := next(tokens)) > 10:
            return e[token]
        left = solve(d.left_goal(d.left_start(q, c, e[token])))
        right = solve(d.right_goal(d.right_start(q, c, e[token]), left))
        return d.subtree(left, right, e[token])

    solve(h[0])
    scores = torch.stack(rows)
    scores[1:, 0] = -torch.inf
    return scores.log_softmax(1)


@torch.no_grad()
def test_the_gts_stack_equals_its_recursion():
    decoder = decoder_of("gts")
    for (states, scores), positions, target in zip(batched(decoder), POSITIONS, TARGETS, strict=True):
        assert torch.allclose(scores[:-1], recursive_gts(decoder, states, positions, target), atol=1e-5)
        assert scores[-1, 0] == 0  # a complete tree can only end


@pytest.mark.parametrize("kind", ["gru", "transformer"])
@torch.no_grad()
def test_padding_changes_no_baselines_scores(kind):
    decoder = decoder_of(kind)
    states, scores = batched(decoder)[1]
    alone = decoder(states[None], torch.tensor(POSITIONS[1:]), torch.tensor(TARGETS[1:]))
    assert torch.allclose(scores, alone[0], atol=1e-5)


@pytest.mark.parametrize(
    ("kind", "layers", "millions"),
    [("gsf", 2, 27), ("gsf", 4, 44), ("transformer", 2, 19), ("transformer", 4, 38), ("transformer", 6, 57)],
)
def test_the_decoders_have_the_papers_sizes(kind, layers, millions):
    with torch.device("meta"):
        decoder = decoder_of(kind, 768, layers)
    # The paper's figures for both leave out the way in (equations 2, 3 and 5) and the way out (12).
    ends = ("input", "tokens", "sos", "main", "predict")
    size = sum(weights.numel() for name, weights in decoder.named_parameters() if not name.startswith(ends))
    assert round(size / 1e6) == millions


def test_the_papers_initialisation():
    decoder = decoder_of("gsf", 64)
    decoder.initialise_as_paper()
    for weights in (decoder.tokens, decoder.solution.weight, decoder.fuse.supply[1].weight):
        assert weights.std().item() == pytest.approx(0.5 / 8, rel=0.05)
