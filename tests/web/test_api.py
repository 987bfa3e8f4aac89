import base64
import io
import json
from urllib.parse import unquote

import pytest
from openpyxl import load_workbook

import mathkin
from mathkin.serial import to_json

APPLES = "妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？"
CLASS = """Name,Q1,Q2
Question,Ben buys 2 books at $7 each and pays with $20. How much change does he get?,Work out 1/2 + 1/4.
Key,$6,3/4
Ann,6 dollars,4-Mar
Bob,$14,0.75
Cy,$14,4-Mar
"""
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


@pytest.fixture
def post(client):
    def send(path, **body):
        response = client.post(f"/api/{path}", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    return send


@pytest.fixture
def upload(client):
    def send(path, name, text, **fields):
        data = text if isinstance(text, bytes) else text.encode()
        return client.post(f"/api/{path}", files={"file": (name, data)}, data=fields)

    return send


def ids(exercises):
    return [exercise["id"] for exercise in exercises]


def test_results_are_those_of_the_library(post, bank):
    assert post("solve", problem=APPLES) == json.loads(to_json(mathkin.solve(APPLES)))
    assert post("similar", query=APPLES, k=2) == json.loads(to_json(bank.similar(APPLES, 2)))
    assert [each["value"] for each in post("solve-many", problems=["1/2+1/4", {"id": "苹果"}])] == [0.75, 26]
    assert post("grade", key="1.5 km", response="1500 m")["verdict"] == "correct"
    assert post("grade", key={"id": "shop1"}, response="9", language="zh")["verdict"] == "wrong"
    assert post("normalize", text=r"$\frac{1}{2}$") == {"normal_form": "1/2"}


def test_quantities_are_placed_in_the_text_that_comes_with_them(post):
    found = post("quantities", text=r"<p>🍎 cost $\frac{3}{4}$ of 120 yuan</p>")
    assert [found["text"][each["start"] : each["end"]] for each in found["quantities"]] == ["3/4", "120"]


def test_search_filters_and_pages(post, client):
    assert ids(post("search", k=2, skip=1, concept="change")) == ["shop2", "shop3"]
    assert ids(post("search", where={"grade": [7, 8]})) == ["a/b", "copy"]
    assert ids(post("search", keywords="cakes")) == ["shop4"]
    assert "shop1" not in ids(match["exercise"] for match in post("similar", query={"id": "shop1"}))
    assert client.get("/api/contents").json()["columns"] == {"grade": ["3", "7", "8"]}


def test_an_exercise_comes_back_as_it_was_added(post, client, bank):
    exercise = {"id": "../图 1", "stem": 'Count: <img src="a.png">', "pictures": {"a.png": PIXEL}}
    assert post("add", exercises=[exercise])["added"] == 1
    assert bank.get("../图 1").pictures == {"a.png": base64.b64decode(PIXEL)}
    stored = client.get("/api/exercise", params={"id": "../图 1"}).json()
    assert stored.items() >= exercise.items()
    assert post("add", exercises=[stored])["unchanged"] == 1
    assert 'src="data:image/png;base64,' in post("render", exercises=[stored])[0]["stem"]
    assert post("remove", ids=["../图 1"]) == {"removed": 1}
    assert client.get("/api/exercise", params={"id": "../图 1"}).status_code == 404
    assert client.post("/api/reindex").json() == {"indexed": 7}


def test_an_import_reports_rows_by_the_users_file_name(upload, bank):
    text = "编号,题目,答案\nn1,一本书8元，买3本要多少元？,24元\nshop1,另一道题：5+5=?,10\nn3,,7\n"
    report = upload("import", r"C:\题库\三年级.CSV", text.encode("gbk"), encoding="gbk").json()
    assert (report["file"], report["added"]) == ("三年级.CSV", 1)
    assert [note["place"] for note in report["skipped"]] == ["三年级.CSV, line 3", "三年级.CSV, line 4"]
    assert upload("import", "again.csv", text, column="id=").json()["added"] == 2
    assert upload("import", "again.csv", text, replace="true").json()["updated"] == 1
    assert bank.get("shop1").answer == "10"


@pytest.mark.parametrize("format", ["xlsx", "csv", "jsonl", "xml", "gift"])
def test_an_export_imports_again_unchanged(client, upload, format):
    response = client.get("/api/export", params={"format": format})
    assert response.headers["content-disposition"].endswith(f"bank.{format}")
    assert upload("import", f"bank.{format}", response.content).json()["unchanged"] == 7


def test_an_import_says_when_its_encoding_is_a_guess(upload):
    (note,) = upload("import", "a.csv", "题目\n一本书8元，买3本要多少元？\n".encode("gbk")).json()["notes"]
    assert note["cause"].startswith("read as gb18030")


def test_a_paper_is_read_and_not_stored(upload, bank):
    paper = upload("read", "quiz.txt", "1. Work out 3 + 4.\n2. Work out 5 × 6.\n").json()
    assert [each["stem"] for each in paper["exercises"]] == ["Work out 3 + 4.", "Work out 5 × 6."]
    assert len(bank) == 7


def test_duplicates_and_the_audit_find_the_wrong_key(client):
    (group,) = client.get("/api/duplicates").json()
    assert (sorted(ids(group["exercises"])), group["keys_differ"]) == (["a/b", "copy"], True)
    assert client.get("/api/audit").json()[0]["exercise"]["id"] == "a/b"


def test_teaching_tasks(post):
    (counterpart,) = post("parallel", questions=[{"id": "shop1"}], seen=[{"id": "shop2"}])
    chosen = set(ids(match["exercise"] for match in counterpart["candidates"]))
    assert chosen and chosen <= {"shop3", "shop4"}
    assert len(post("practice", mistakes=[{"id": "shop1"}], each=2)["items"]) == 2
    assert post("worked-example", problem=APPLES.replace("50", "100"))["match"]["exercise"]["id"] == "苹果"
    (variant,) = post("variants", exercise={"id": "苹果"}, seed=1)["exercises"]
    assert variant["stem"] != APPLES
    assert post("grade", key=variant, response=mathkin.solve(variant["stem"]).written)["verdict"] == "correct"


def test_rulings_travel_with_each_request(upload):
    ruling = json.dumps([{"question": "Q2", "response": "4-Mar", "verdict": "correct"}])
    ruled = upload("mark", "7b.csv", CLASS, rulings=ruling).json()
    assert [student["score"] for student in ruled["sheets"][0]["students"]] == [2, 1, 1]
    assert ruled["file"] == "7b.csv"
    assert upload("mark", "7b.csv", CLASS).json()["sheets"][0]["tally"]["review"] == 2

    copy = load_workbook(io.BytesIO(upload("mark/copy", "7b.csv", CLASS, rulings=ruling).content))
    assert next(row for row in copy.active.values if row[0] == "Ann")[3] == 2
    practice = upload("mark/practice", "7b.csv", CLASS, rulings=ruling, each="1").json()
    assert [(each["student"], len(each["items"])) for each in practice] == [("Bob", 1), ("Cy", 1)]


def test_a_sheet_brings_its_notes_and_keeps_text_as_text(client):
    sheet = {"exercises": [{"id": "shop1"}, '看图：<img src="图.png">'], "title": "<script>1</script>"}
    response = client.post("/api/sheets", json={"sheets": [sheet]})
    assert "Maya buys" in response.text and "<script>" not in response.text
    assert response.headers["content-disposition"].startswith("attachment")
    notes = json.loads(unquote(response.headers["mathkin-notes"]))
    assert notes["count"] == 1 and "图.png" in notes["first"][0]


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("solve", "{", 422, "JSON"),
        ("solve", '{"problme": "1+1"}', 422, "problem: Field required"),
        ("solve", json.dumps({"problem": "1" * 20_001}), 422, "at most 20000 characters"),
        ("solve", r'{"problem": {"stem": "\ud800"}}', 422, "broken character"),
        ("solve", '{"problem": {"id": "nobody"}}', 404, "'nobody'"),
        ("solve-many", json.dumps({"problems": ["1"] * 1001}), 422, "at most 1000 items"),
        ("add", '{"exercises": [{"stem": "1+1", "extra": {"a": NaN}}]}', 422, "finite"),
        (
            "add",
            '{"exercises": [{"stem": "1", "extra": {"a": %s}}]}' % ("[" * 500 + "]" * 500),
            422,
            "nested",
        ),
        ("sheets", json.dumps({"sheets": [{"exercises": ["1"] * 700}] * 3}), 422, "at most 2,000 questions"),
        ("similar", '{"query": "?!"}', 422, "no words or numbers"),
    ],
)
def test_a_bad_request_gets_one_sentence(client, path, body, status, words):
    response = client.post(f"/api/{path}", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert words in response.json()["detail"]


@pytest.mark.parametrize(
    ("path", "name", "fields", "words"),
    [
        ("import", "scan.pdf", {}, "scan.pdf: cannot read .pdf files"),
        ("import", "broken.xlsx", {}, "broken.xlsx"),
        ("import", "a.csv", {"column": "stem"}, "FIELD=NAME"),
        ("import", "a.csv", {"encoding": "hex"}, "encoding"),
        ("mark", "a.csv", {"rulings": '[{"question": "Q1"}]'}, "rulings"),
        ("mark", "a.csv", {"rulings": "[Q1"}, "rulings: Invalid JSON"),
        ("mark", "a.csv", {"rulings": '[{"question": "Q9", "key": "1"}]'}, "Q9"),
    ],
)
def test_a_bad_upload_is_named_as_the_user_knows_it(upload, path, name, fields, words):
    response = upload(path, name, b"PK\x03\x04" if name.endswith("xlsx") else CLASS, **fields)
    assert response.status_code == 422
    assert words in response.json()["detail"] and "mathkin-" not in response.json()["detail"]


def test_a_number_that_json_lacks_is_sent_as_null(upload, client):
    upload("import", "gaps.jsonl", '{"id": "gap", "stem": "Work out 1 + 1.", "level": NaN}')
    assert "NaN" not in client.get("/api/exercise", params={"id": "gap"}).text


@pytest.mark.parametrize(
    ("path", "sent", "detail"),
    [
        ("solve", {"data": {"problem": "1+1"}}, "The body must be a JSON object, sent with Content-Type"),
        (
            "solve",
            {"content": "{'a'}", "headers": {"Content-Type": "application/json"}},
            "The body is not JSON",
        ),
        ("grade", {"json": {"key": 12, "response": "12"}}, "key: Input should be a valid string"),
        ("add", {"json": {"exercises": [{"stem": "1+1", "answer": 2}]}}, "exercises.0.answer: Input should"),
    ],
)
def test_a_fault_is_named_as_the_client_wrote_it(client, path, sent, detail):
    assert client.post(f"/api/{path}", **sent).json()["detail"].startswith(detail)


def test_removing_an_unknown_id_is_404_and_removes_nothing(client, bank):
    assert client.post("/api/remove", json={"ids": ["shop1", "nobody"]}).status_code == 404
    assert len(bank) == 7
