import json

import pytest
from typer.testing import CliRunner

from mathkin import Bank, Exercise, InputError
from mathkin.cli import app

EXERCISES = {
    "ducks": ("There are 12 ducks on a pond. 5 of them swim away. How many ducks are left?", "7"),
    "geese": ("There are 20 geese on a lake. 6 of them fly away. How many geese are left?", "14"),
    "frogs": ("There are 15 frogs on a log. 4 of them hop away. How many frogs are left on the log?", "11"),
    "swans": ("There are 19 swans on a pond. 3 of them swim away. How many swans are left?", "61"),
    "proof": ("Prove that the diagonals of a rhombus are perpendicular.", ""),
}


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("bank") / "bank.db")
    with Bank(path) as bank:
        bank.add(Exercise(stem, id=id, answer=key) for id, (stem, key) in EXERCISES.items())
    return path


@pytest.fixture
def sheet(bank, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, ["sheet", bank, "-o", "sheet.html", *arguments])


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_audit(bank):
    shown = CliRunner().invoke(app, ["audit", bank])
    assert "[swans]" in shown.stdout
    assert "19 - 3 = 16" in shown.stdout
    assert "1 of 5" in shown.stderr
    [finding] = records(CliRunner().invoke(app, ["audit", bank, "--json"]))
    assert (finding["exercise"]["id"], finding["kind"]) == ("swans", "solver")


def test_questions_as_they_are_with_the_key_apart(sheet, tmp_path):
    result = sheet("swans", "--text", "What is 6 × 7?", "--key", "key.html")
    assert result.stdout == "sheet.html: 2 exercises; the key is in key.html\n"
    assert result.stderr.startswith("Note: Check the key of swans: the solver gets 16")
    questions, key = ((tmp_path / name).read_text(encoding="utf-8") for name in ("sheet.html", "key.html"))
    assert "19 swans" in questions
    assert ">61<" in key
    assert ">61<" not in questions


def test_a_parallel_paper_says_what_it_leaves_out_and_swaps(sheet):
    first = sheet("proof", "ducks", "--parallel", "--json")
    assert "Question 1 (proof) is left out" in first.stderr
    gap, chosen = records(first)
    _, other = records(sheet("proof", "ducks", "--parallel", "--json", "--swap", "2", "--overwrite"))
    assert gap["match"] is None
    assert {one["match"]["exercise"]["id"] for one in (chosen, other)} == {"geese", "frogs"}


def test_practice_leaves_out_a_file_of_seen_questions(sheet, tmp_path):
    (tmp_path / "homework.txt").write_text(f"1. {EXERCISES['geese'][0]}\n2. {EXERCISES['swans'][0]}\n")
    [found] = records(sheet("ducks", "--practice", "--seen", "homework.txt", "--json"))
    assert [item["exercise"]["id"] for item in found["items"]] == ["frogs"]


def test_a_class_gets_a_sheet_for_each_student_with_a_mistake(sheet, tmp_path):
    (tmp_path / "class.csv").write_text("Name,ducks\nAnna,7\nBoris,17\nCyril,\n")
    assert sheet("--class", "class.csv").stdout == "sheet.html: 4 exercises on 2 sheets\n"
    page = (tmp_path / "sheet.html").read_text(encoding="utf-8")
    assert [name in page for name in ("Anna", "Boris", "Cyril")] == [False, True, True]


def test_answers_at_review_are_said_to_get_no_practice(sheet, tmp_path):
    (tmp_path / "class.csv").write_text("Name,ducks\nAnna,4-Mar\n")
    assert "Answers at review get no practice: 1." in sheet("--class", "class.csv").stderr


def test_a_note_is_in_one_language(sheet):
    assert "Note: 第1题已略去：题库中" in sheet("--text", "证明：菱形的对角线互相垂直。", "--parallel").stderr


def test_variants(sheet):
    result = sheet("ducks", "swans", "--variants", "--each", "3")
    assert result.stdout == "sheet.html: 3 exercises\n"
    assert "Question 2 (swans) is left out: The solver does not arrive at its key" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nobody"], "no exercise with the id"),
        (["proof", "--parallel"], "nothing to print"),
        (["ducks", "--key", "sheet.html"], "named twice"),
        (["ducks", "--key", "key.txt"], "key.txt"),
        (["ducks", "--key", "old.html"], "exists"),
    ],
)
def test_a_refusal_writes_nothing(sheet, tmp_path, arguments, message):
    (tmp_path / "old.html").write_text("mine")
    error = sheet(*arguments).exception
    assert isinstance(error, InputError)
    assert message in str(error)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.html", "mine")]


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["ducks", "--parallel", "--variants"],
        ["ducks", "--swap", "1"],
        ["ducks", "--class", "a"],
        ["--text", "1+1", "--variants"],
    ],
)
def test_options_that_do_not_go_together(sheet, arguments):
    assert sheet(*arguments).exit_code == 2
