import json
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
import uvicorn
from fastapi.testclient import TestClient

from mathkin import Bank, Exercise
from mathkin.web import create_app
from mathkin.web.server import listening

SHOPPING = [
    ("Maya buys 4 notebooks at $3 each and pays with $20. How much change does she get?", "$8"),
    ("Tom buys 3 pencils at $2 each and pays with a $10 note. How much change does he get?", "$4"),
    ("Lena buys 5 tickets at $6 each. She pays with $50. How much change should she get?", "$20"),
    ("Omar bought 6 cakes for $4 each and paid with $30. How much change did he get back?", "$6"),
]
OTHERS = [
    Exercise(
        "妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？", id="苹果", answer="26元", concepts=["购物"]
    ),
    Exercise("Solve $2x + 1 = 7$.", id="a/b", answer="x = 4", concepts=["equations"], extra={"grade": 7}),
    Exercise("<p>Solve 2x+1=7.</p>", id="copy", answer="3", extra={"grade": 8}),
]


@pytest.fixture(scope="session")
def small_bank(tmp_path_factory):
    path = tmp_path_factory.mktemp("bank") / "small.db"
    with Bank(path) as bank:
        bank.add(
            Exercise(stem, id=f"shop{number}", answer=key, concepts=["change"], extra={"grade": 3})
            for number, (stem, key) in enumerate(SHOPPING, 1)
        )
        bank.add(OTHERS)
    return path


@pytest.fixture
def bank(small_bank, tmp_path):
    with Bank(shutil.copy(small_bank, tmp_path)) as opened:
        yield opened


@pytest.fixture
def client(bank):
    return TestClient(create_app(bank), base_url="http://127.0.0.1:8000")


@pytest.fixture
def live(bank):  # Asks for the bank so as to stop before that is closed.
    """Serve apps on free loopback ports, for what needs a real connection. Each call returns a URL."""

    def start(app):
        listener = stack.enter_context(listening("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
        thread = threading.Thread(target=server.run, args=[[listener.socket]])
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        return listener.url

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="session")
def command():
    """Run `mathkin serve` on a free loopback port."""

    @contextmanager
    def serving(*arguments, **options):
        line = [sys.executable, "-m", "mathkin", "serve", "--port", "0", "--json", *arguments]
        with subprocess.Popen(line, stdout=subprocess.PIPE, encoding="utf-8", **options) as process:
            try:
                yield process, json.loads(process.stdout.readline())
            finally:
                process.terminate()

    return serving


@pytest.fixture
def held(bank, monkeypatch):
    """Hold an import in mid-transaction, reporting progress, until `release` is set."""
    state = SimpleNamespace(inside=threading.Event(), release=threading.Event(), ended=threading.Event())
    add = bank.add

    def slow_add(exercises, *, replace, progress):
        def wait(done):
            state.inside.set()
            progress(done)
            while not state.release.wait(0.01):
                progress(done)

        try:
            return add(exercises, replace=replace, progress=wait)
        finally:
            state.ended.set()

    monkeypatch.setattr(bank, "add", slow_add)
    yield state
    state.release.set()
