import random
from itertools import pairwise

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from mathkin import InputError
from mathkin.model import load_model
from mathkin.training.encoders import load_network
from mathkin.training.pretraining.masking import NOT_ASKED, mask_words, split_words
from mathkin.training.trimming import keep_layers, only_tokens

MASK = -1


def words_of(tokenizer, text):
    ids, starts = split_words(tokenizer, text, 100)
    return [[tokenizer.backend.id_to_token(id) for id in ids[start:end]] for start, end in pairwise(starts)]


def test_words_are_jiebas_in_chinese_and_whole_in_english(encoder):
    found = words_of(load_network(encoder).tokenizer, "现在一共有多少苹果 pens")
    assert found == [
        ["现", "在"],
        ["一", "共"],
        ["有"],
        ["多", "少"],
        ["苹", "果"],
        ["p", "##e", "##n", "##s"],
    ]


def test_sentencepiece_tokens_are_grouped_too():
    words = words_of(load_model().tokenizer, "平行四边形的面积 ____ parallelogram area")
    assert ["".join(word).strip("▁") for word in words] == [
        "平行四边形",
        "的",
        "面积",
        "_",
        "parallelogram",
        "area",
    ]
    assert len(words[0]) > 1 < len(words[4])


@given(
    st.text("三角形的面积是多少 abc12+.", min_size=1).filter(str.strip),
    st.integers(0, 99),
    st.integers(16, 40),
)
def test_a_word_is_hidden_whole_or_not_at_all(text, seed, limit):
    words = split_words(load_model().tokenizer, text, limit)
    ids, targets = mask_words(words, 0.15, MASK, [5], random.Random(seed))
    asked = [target != NOT_ASKED for target in targets]
    assert any(asked) and not asked[0] and not asked[-1]
    assert all(len(set(asked[start:end])) == 1 for start, end in pairwise(words.starts))
    assert [
        target if hidden else id for id, target, hidden in zip(ids, targets, asked, strict=True)
    ] == words.ids


def test_the_shares_are_berts():
    words = split_words(load_model().tokenizer, "一个平行四边形的底是8厘米, how many apples? " * 6, 160)
    rng = random.Random(0)
    spoilt = [
        id
        for _ in range(200)
        for id, target in zip(*mask_words(words, 0.15, MASK, [-2], rng), strict=True)
        if target != NOT_ASKED
    ]
    assert len(spoilt) / 200 / len(words.ids) == pytest.approx(0.15, abs=0.01)
    assert [spoilt.count(id) / len(spoilt) for id in (MASK, -2)] == pytest.approx([0.8, 0.1], abs=0.03)


@pytest.mark.parametrize("model_type", ["bert", "electra", "roberta"])
def test_trimming_keeps_the_lower_layers_and_every_embedding(tiny_encoder, model_type):
    network = load_network(tiny_encoder(model_type, num_hidden_layers=3))
    ids = torch.tensor([[2, 7, 8, 9, 3]])
    second = network.encoder(ids, output_hidden_states=True).hidden_states[2]
    table = network.encoder.get_input_embeddings().weight
    before = table.detach().clone()
    keep_layers(network, 2)
    with only_tokens(network, [7, 9]) as tokens:
        assert torch.allclose(network.encode(ids), second)
        tokens.rows.data += 1
    assert (table != before).any(1).nonzero().flatten().tolist() == [7, 9]
    assert network.config.encoder["num_hidden_layers"] == 2
    with pytest.raises(InputError, match="from 1 to 2 layers"):
        keep_layers(network, 3)
