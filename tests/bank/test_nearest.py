import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkin.bank.sqlite import nearest
from mathkin.bank.sqlite.nearest import Codes, encode
from mathkin.bank.vectors import unit


@pytest.fixture(scope="module")
def vectors():
    """Vectors that vary in few directions, as a model's do, and in a width that fills no whole word."""
    random = np.random.default_rng(0)
    return unit((random.normal(size=(40_000, 24)) @ random.normal(size=(24, 300))).astype(np.float32))


@pytest.fixture(scope="module")
def codes(vectors):
    codes = Codes()
    for start in range(0, len(vectors), 700):
        block = vectors[start : start + 700]
        codes.extend(3 * np.arange(start + 1, start + 1 + len(block)), encode(block))
    return codes


@pytest.mark.parametrize("step", [1, 7, 500])
def test_the_shortlist_holds_the_nearest_of_those_that_pass(vectors, codes, step):
    rows = np.arange(0, len(vectors), step)
    for query in vectors[:20]:
        found = codes.nearest(query, 20, None if step == 1 else codes.rows(3 * (rows + 1)))
        exact = 3 * (rows[np.argsort(-vectors[rows] @ query)] + 1)
        assert set(exact[:12]) <= set(found) <= set(exact[:28])


def test_equal_vectors_come_oldest_first(vectors):
    codes = Codes()
    codes.extend(range(1, 5001), encode(vectors[[0] * 5000]))
    assert codes.nearest(vectors[0], 3) == [1, 2, 3]
    assert Codes().nearest(vectors[0], 3) == []


@given(st.lists(st.integers(0, 5), min_size=1, max_size=300), st.integers(1, 40))
def test_sampling_never_changes_which_are_least(distances, count):
    distances = np.array(distances, np.uint16)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nearest, "_SAMPLED", 16)
        assert list(nearest._least(distances, count)) == sorted(np.argsort(distances, kind="stable")[:count])
