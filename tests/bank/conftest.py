from contextlib import contextmanager, nullcontext

import pytest

from mathkin.bank import Bank


@pytest.fixture(scope="session", params=["memory", "postgresql"])
def new_bank(request):
    """Gives a context that holds an empty bank, of each store in turn."""
    in_memory = request.param == "memory"
    place = (lambda: nullcontext(":memory:")) if in_memory else request.getfixturevalue("new_database")

    @contextmanager
    def new():
        with place() as address, Bank(address) as bank:
            yield bank

    return new


@pytest.fixture(scope="session")
def sample(new_bank):
    with Bank.sample() as source, new_bank() as bank:
        bank.add(source)
        yield bank


@pytest.fixture
def bank(new_bank):
    with new_bank() as bank:
        yield bank


@pytest.fixture
def path(tmp_path):
    return tmp_path / "题库 #1?.db"


@pytest.fixture(params=["path", "url"])
def place(request):
    """Where a bank can be opened more than once."""
    return request.getfixturevalue(request.param)
