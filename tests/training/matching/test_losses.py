import pytest
import torch

from mathkin.training.encoders import load_network
from mathkin.training.matching.losses import ThreeTaskLoss, judge, start_pair_head
from mathkin.training.matching.pairs import Pair
from mathkin.training.matching.tasks import three_tasks


@pytest.fixture
def examples(exercises):
    return three_tasks(exercises, [Pair(0, 1, True), Pair(0, 30, False), Pair(50, 70, False)])


@pytest.fixture
def network(encoder, examples):
    torch.manual_seed(0)
    network = load_network(encoder)
    network.set_heads(8)
    start_pair_head(network, examples)
    return network.requires_grad_(False)


def test_without_a_gate_a_pair_weighs_the_tasks_that_it_has_equally(network, examples):
    def losses(cases):
        labels = torch.tensor([float(case.label) for case in cases])
        return (-(judge(network, cases).logits.sigmoid() - 1 + labels).abs().log()).tolist()

    whole, lone = examples[0], examples[1][:1]
    t1, t2, right, wrong = losses(whole)
    figures = ThreeTaskLoss(32, None)(network, [whole, lone])
    expected = ((t1 + t2 + (right + wrong) / 2) / 3 + losses(lone)[0]) / 2
    assert figures["loss"].item() == pytest.approx(expected, abs=1e-4)
    assert figures["loss_t2"].item() == pytest.approx(t2, abs=1e-4)


def test_padding_does_not_change_a_score(network, examples):
    case = examples[0][0]._replace(second="ab")
    alone, padded = (judge(network, cases).logits[0].item() for cases in ([case], [case, *examples[1]]))
    assert alone == pytest.approx(padded, abs=1e-4)


@pytest.mark.parametrize(("balance", "least", "most"), [(0, 0.99, 1), (1, 0.4, 0.8)])
def test_the_gate_gives_all_to_the_easiest_task_unless_it_is_balanced(
    network, examples, balance, least, most
):
    examples = examples[1:]
    network.heads.tasks.bias += torch.tensor([2, -9, 0])  # on dissimilar pairs, T2 is now always right
    loss = ThreeTaskLoss(32, 16, balance)
    optimizer = torch.optim.Adam(loss.parameters(), 0.02)
    assert loss(network, examples)["weight_t1"].item() == pytest.approx(1 / 3)
    for _ in range(60):
        optimizer.zero_grad()
        (figures := loss(network, examples))["loss"].backward()
        optimizer.step()
    weights = [figures[f"weight_t{task}"].item() for task in (1, 2, 3)]
    assert sum(weights) == pytest.approx(1)
    assert least <= weights[1] <= most
    assert (min(weights) > 0.1) == bool(balance)
