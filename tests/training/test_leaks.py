import random

import pytest

from mathkin import Exercise
from mathkin.training.leaks import HeldOut

APPLES = "妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？"
TRAIN = "A train covers 120 miles in 2 hours and then rests. At this speed, how far does it go in 5 hours?"
HELD_OUT = HeldOut(
    {
        "dev": [Exercise(APPLES), Exercise("Find the value of x."), Exercise("1+2+3+4+5+6+7+8+9=")],
        "test": [Exercise(TRAIN)],
    }
)


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        (APPLES, "dev"),
        ("3. 妈妈买了$$\\frac{1}{2}$$千克苹果 每千克六元．付了20元，应找回多少元", "dev"),
        ("<p>小明的妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？</p>", "dev"),
        (APPLES + " A. 26 B. 24 C. 42 D. 39", "dev"),
        (TRAIN.upper().replace("120", "ninety"), "test"),
        (TRAIN.replace("train", "truck"), "test"),
        (f"Read with care, and show all your working in the space below the picture. {TRAIN} Why?", "test"),
        ("find the value of $x$", "dev"),
        ("妈妈买了3千克苹果，一共24元，每千克多少元？", None),
        ("If 3x+1=7, find the value of x.", None),
        ("1+2+3+4+5+6+7+8+9-4=", None),
        ("", None),
    ],
)
def test_a_leak_is_known_whatever_its_typing_and_numbers(stem, name):
    assert HELD_OUT.leaked_from(Exercise(stem)) == name


def test_filtering_keeps_the_order_and_counts_by_set():
    rows = [Exercise(stem) for stem in ("One more?", APPLES, TRAIN, "And another?", TRAIN)]
    assert HELD_OUT.filter(rows) == ([rows[0], rows[3]], {"dev": 1, "test": 2})


def test_the_index_finds_a_long_text_whichever_word_is_changed():
    rng = random.Random(0)
    words = ["".join(rng.choices("bcdfgkpq", k=5)) for _ in range(60)]
    texts = [rng.sample(words, 25) for _ in range(30)]
    held_out = HeldOut({"dev": [Exercise(" ".join(text)) for text in texts]})
    for text in texts:
        text[rng.randrange(25)] = "changed"
        assert held_out.leaked_from(Exercise(" ".join(text))) == "dev"
        assert held_out.leaked_from(Exercise(" ".join(rng.sample(words, 25)))) is None
