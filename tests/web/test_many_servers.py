"""Servers share nothing but their bank."""

from itertools import cycle

import httpx

from mathkin.errors import BankUnavailableError

TOKEN = "a-token-for-the-tests"
QUESTIONS = {"file": ("new.csv", "id,question,answer\nten,Work out 3 + 7.,10\n")}
ANSWERS = {"file": ("class.csv", "Name,ten\nAnn,10\nBo,11\n")}


def test_each_request_may_go_to_another_server(command, bank):
    options = {"headers": {"Authorization": f"Bearer {TOKEN}"}, "trust_env": False, "timeout": 60}
    with command(bank.path, "--token", TOKEN) as (_, one), command(bank.path, "--token", TOKEN) as (_, other):
        urls = cycle([one["url"], other["url"]])

        def post(route, **given):
            return httpx.post(f"{next(urls)}api/{route}", **given, **options).raise_for_status()

        def nearest():
            return post("similar", json={"query": "Work out 3 + 7."}).json()[0]["exercise"]["id"]

        assert "ten" not in (nearest(), nearest())
        post("import", files=QUESTIONS)
        assert nearest() == "ten"
        marks = post("mark", files=ANSWERS, data={"use_bank": "true"}).json()
        assert marks["sheets"][0]["tally"]["correct"] == 1
        ruling = '[{"question": "ten", "response": "11", "verdict": "correct"}]'
        copy = post("mark/copy", files=ANSWERS, data={"use_bank": "true", "rulings": ruling, "format": "csv"})
        assert "Bo,11,1,1" in copy.text
        assert "Work out" in post("sheets", json={"sheets": [{"exercises": [{"id": "ten"}]}]}).text
        post("remove", json={"ids": ["ten"]})
        assert nearest() != "ten"


def test_a_lost_database_asks_for_a_retry(client, bank, monkeypatch, caplog):
    def lost(*_, **__):
        raise BankUnavailableError("the connection was lost")

    monkeypatch.setattr(bank, "similar", lost)
    monkeypatch.setattr(bank, "add", lost)
    for response in (
        client.post("/api/similar", json={"query": "3"}),
        client.post("/api/import", files=QUESTIONS),
    ):
        assert response.status_code == 503
        assert "try again" in response.text and "was lost" not in response.text and "was lost" in caplog.text
        assert response.headers["retry-after"].isdecimal()


def test_two_servers_share_a_bank_in_postgresql_and_keep_its_password(command, url):
    address, headers = f"{url}&sslpassword=secret", {"Authorization": f"Bearer {TOKEN}"}
    with command(address, "--token", TOKEN) as (_, one), command(address, "--token", TOKEN) as (_, other):
        first, second = (
            httpx.Client(base_url=f"{each['url']}api", headers=headers, trust_env=False, timeout=60)
            for each in (one, other)
        )
        assert second.get("status").json()["exercises"] == 0
        first.post("import", files=QUESTIONS).raise_for_status()
        assert second.post("similar", json={"query": "3 + 7"}).json()[0]["exercise"]["id"] == "ten"
        told = f"{one} {first.get('status').text} {first.post('remove', json={'ids': ['absent']}).text}"
    assert "mathkin_test" in told and "secret" not in told and TOKEN not in told
