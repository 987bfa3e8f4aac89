import os
import subprocess

import httpx
import pytest
from typer.testing import CliRunner

from mathkin import Bank, BankError, InputError
from mathkin.cli import app
from mathkin.web.server import listening

FILE = {"file": ("one.csv", "question\nWork out 3 + 7.\n")}


def test_the_sample_says_that_it_is_not_kept_and_leaves_nothing_behind(command, tmp_path):
    with command(stderr=subprocess.PIPE, env=os.environ | {"TMPDIR": str(tmp_path)}) as (process, started):
        assert started["url"].startswith("http://127.0.0.1:") and started["token"] is None
        status = httpx.get(f"{started['url']}api/status", trust_env=False, timeout=60).json()
        assert (status["bank"], status["exercises"]) == (None, 200)
        process.terminate()
        messages = process.communicate()[1]
    assert process.returncode == 0
    assert "LOST" in messages and "Traceback" not in messages
    assert not list(tmp_path.glob("mathkin-*"))


def test_a_named_bank_keeps_what_is_imported(command, tmp_path):
    path, token = tmp_path / "new.db", "a-token-for-the-tests"
    with command(str(path), env=os.environ | {"MATHKIN_TOKEN": token}) as (_, started):
        client = httpx.Client(base_url=started["url"], trust_env=False, timeout=60)
        assert client.post("/api/import", files=FILE).status_code == 401
        assert client.post("/api/import", files=FILE, headers={"Authorization": f"Bearer {token}"}).is_success
    with Bank(path, create=False) as bank:
        assert len(bank) == 1


def test_a_port_in_use_is_explained():
    with listening("127.0.0.1", 0) as taken, pytest.raises(InputError, match="choose another --port"):
        CliRunner().invoke(app, ["serve", "--port", str(httpx.URL(taken.url).port)], catch_exceptions=False)


def test_a_file_that_is_no_bank_is_refused(tmp_path):
    (path := tmp_path / "questions.csv").write_text(FILE["file"][1])
    with pytest.raises(BankError, match="not a mathkin bank"):
        CliRunner().invoke(app, ["serve", str(path), "--port", "0"], catch_exceptions=False)


def test_a_bank_in_no_folder_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="there is no folder"):
        CliRunner().invoke(app, ["serve", str(tmp_path / "no" / "bank.db")], catch_exceptions=False)
