import json
from http.client import HTTPConnection

import httpx
import pytest

from mathkin.web import create_app

FILE = {"file": ("sums.csv", "question\n" + "\n".join(f"Work out {n} + 7." for n in range(5)))}
LINES = {"Accept": "application/x-ndjson"}


def test_an_import_shows_progress_and_blocks_nothing(live, bank, held):
    with (
        httpx.Client(base_url=live(create_app(bank)), trust_env=False, timeout=60) as client,
        client.stream("POST", "/api/import", files=FILE, headers=LINES) as response,
    ):
        lines = map(json.loads, response.iter_lines())
        assert {"done": 5, "total": 5} in lines
        assert client.get("/api/status").json()["exercises"] == 7
        assert client.post("/api/similar", json={"query": "Work out 3 + 7."}).status_code == 200
        assert client.post("/api/solve", json={"problem": "3 + 7"}).json()["answer"] == "10"
        held.release.set()
        assert list(lines)[-1]["result"]["added"] == 5
    assert len(bank) == 12


@pytest.mark.parametrize("headers", [LINES, {}])
def test_an_import_whose_client_leaves_is_undone(live, bank, held, headers):
    url = httpx.URL(live(create_app(bank)))
    request = httpx.Request("POST", url, files=FILE, headers=headers)
    connection = HTTPConnection(url.host, url.port)
    connection.request("POST", "/api/import", request.read(), dict(request.headers))
    assert held.inside.wait(60)
    connection.close()
    assert held.ended.wait(60)
    assert len(bank) == 7


def test_a_stopping_server_undoes_an_import_and_says_so(client, bank):
    client.app.state.is_stopping = lambda: True
    assert "Nothing was changed" in client.post("/api/import", files=FILE).json()["detail"]
    assert len(bank) == 7


def test_a_failure_ends_the_lines(client):
    response = client.post("/api/import", files={"file": ("a.pdf", b"%PDF")}, headers=LINES)
    assert "cannot read .pdf files" in json.loads(response.text.splitlines()[-1])["detail"]
