"""The clients here call the app in this process: an address only says what the app is told."""

import asyncio
import re

import httpx
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from mathkin import InputError
from mathkin.web import create_app
from mathkin.web.limits import LIMITS
from mathkin.web.server import token_for

TOKEN = "a-token-for-the-tests"
SCHOOL = "http://192.0.2.7:8000"


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_names_are_served(client, host):
    assert client.get("/api/status", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:8000"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "localhost:8000@other.example"},
        {"Host": ""},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
        {"Origin": "http://other.example", "X-Forwarded-Host": "other.example"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused(client, bank, headers):
    assert client.post("/api/remove", json={"ids": ["shop1"]}, headers=headers).status_code == 403
    assert client.get("/api/export", headers=headers).status_code == 403
    assert bank.get("shop1")


def test_a_link_from_another_site_opens_the_page(client):
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


def test_without_a_token_no_other_address_is_served_whatever_its_host(bank):
    client = TestClient(create_app(bank), base_url=SCHOOL)
    assert client.get("/api/status", headers={"Host": "localhost"}).status_code == 403


def test_with_a_token_every_route_needs_it(bank):
    client = TestClient(create_app(bank, token=TOKEN), base_url=SCHOOL)
    document = client.get("/openapi.json").json()
    assert document["security"] == [{"token": []}]
    for path, methods in document["paths"].items():
        assert {client.request(method, path).status_code for method in methods} == {401}
    for wrong in (f"Bearer {TOKEN}x", "Bearer", f"Basic {TOKEN}", "Bearer 口令".encode()):
        assert client.get("/api/status", headers={"Authorization": wrong}).status_code == 401
    right = {"Authorization": f"Bearer {TOKEN}"}
    assert client.get("/api/status", headers=right).status_code == 200
    assert client.get("/api/status", headers=right | {"Origin": "http://other.example"}).status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://maths.example", "Host": "maths.example"}, 200),
        ({"Origin": "https://maths.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://maths.example:81", "X-Forwarded-Host": "maths.example:81, inner.example"}, 200),
        ({"Origin": "http://other.example", "X-Forwarded-Host": "maths.example"}, 403),
        ({"Origin": "https://other.example", "Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_behind_a_proxy_only_our_own_page_is_served(bank, headers, status):
    client = TestClient(create_app(bank, token=TOKEN), base_url=SCHOOL)
    assert (
        client.get("/api/status", headers=headers | {"Authorization": f"Bearer {TOKEN}"}).status_code
        == status
    )
    assert client.get("/api/status", headers=headers).status_code == (401 if status == 200 else 403)


def test_the_health_check_needs_neither_token_nor_bank(bank):
    client = TestClient(create_app(bank, token=TOKEN), base_url=SCHOOL)
    bank.close()
    assert (client.get("/health").text, client.head("/health").status_code) == ("ok\n", 200)


def test_servers_of_a_shared_bank_must_be_given_their_token():
    assert token_for("127.0.0.1", None, is_shared=True) is None
    assert token_for("0.0.0.0", TOKEN, is_shared=True) == TOKEN
    with pytest.raises(InputError, match="the same token"):
        token_for("0.0.0.0", None, is_shared=True)


def test_the_token_is_needed_where_the_app_is_mounted_under_a_prefix(bank):
    site = FastAPI()
    site.mount("/maths", create_app(bank, token=TOKEN))
    client = TestClient(site, base_url=SCHOOL)
    assert [client.get(f"/maths/{path}").status_code for path in ("", "api/status")] == [200, 401]


def test_any_address_but_loopback_gets_a_token():
    assert [token_for(host, None) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    made = {token_for(host, None) for host in ("0.0.0.0", "::", "", "192.0.2.7", "school.example")}
    assert len(made) == 5 and all(len(token) >= 32 for token in made)
    assert token_for("127.0.0.1", TOKEN) == TOKEN
    for weak in ("", "1234", "口令" * 10):
        with pytest.raises(InputError, match="A token must be"):
            token_for("0.0.0.0", weak)


@pytest.mark.parametrize("is_declared", [True, False])
@pytest.mark.parametrize(
    ("path", "media_type", "limit"),
    [
        ("/api/solve", "application/json", LIMITS.request_bytes),
        ("/api/import", "multipart/form-data; boundary=b", LIMITS.upload_bytes),
    ],
)
def test_a_body_is_read_no_further_than_its_limit(bank, path, media_type, limit, is_declared):
    megabytes = 0

    async def endless():
        nonlocal megabytes
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
        while True:
            megabytes += 1
            yield b"1" * 2**20

    async def send():
        headers = {"Content-Type": media_type} | ({"Content-Length": str(limit + 1)} if is_declared else {})
        async with httpx.AsyncClient(transport=httpx.ASGITransport(create_app(bank))) as client:
            return await client.post(f"http://127.0.0.1:8000{path}", content=endless(), headers=headers)

    response = asyncio.run(send())
    assert (response.status_code, megabytes) == (413, 0 if is_declared else limit >> 20)
    assert f"{limit >> 20} MB" in response.json()["detail"]


@pytest.mark.parametrize("path", ["/", "/docs", "/page/main.js", "/api/status", "/missing"])
def test_every_reply_forbids_outside_resources(client, path):
    response = client.get(path)
    policy = response.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy
    assert not re.search(r"https?://", response.text)
