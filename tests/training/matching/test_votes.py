import json
import random
import subprocess
import sys

import openpyxl
import pytest

from mathkin import Exercise, InputError
from mathkin.formats import read_tables
from mathkin.formats.writing import Sheet, write_tables
from mathkin.training.matching.pairs import Pair
from mathkin.training.matching.votes import Tally, read_votes, write_pairs

BANK = [Exercise(f"question {name}", id=name) for name in "abcde"]


def sheet(folder, text, name="votes.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def test_the_majority_decides_and_agreement_is_reported(tmp_path):
    text = "seed id,candidate id,Ann,王老师,Cy,comment\na,b,1,是,Yes,\n"
    text += "a,c,１,不相似,n,hard\na,d,1,0,?,\na,e,,,,\nb,c,0.00,n/a,,\n"
    votes = read_votes([sheet(tmp_path, text)], BANK)
    assert votes.pairs == [Pair(0, 1, True), Pair(0, 2, False), Pair(1, 2, False)]
    agreement, by_chance = (1 + 1 / 3 + 0) / 3, (11 / 18) ** 2 + (7 / 18) ** 2
    kappa = (agreement - by_chance) / (1 - by_chance)
    assert votes.tally == Tally(1, 2, 1, 1, pytest.approx(agreement), pytest.approx(kappa))


def test_kappa_is_zero_for_teachers_who_guess(exercises, tmp_path):
    rng = random.Random(0)
    rows = [
        [a.id, b.id, *(int(rng.random() < 0.2) for _ in range(3))]
        for a in exercises[:40]
        for b in exercises[40:]
    ]
    write_tables(tmp_path / "a.csv", [Sheet("", [["seed id", "candidate id", "A", "B", "C"], *rows])])
    tally = read_votes([tmp_path / "a.csv"], exercises).tally
    assert (tally.agreement, tally.kappa) == (pytest.approx(0.68, abs=0.03), pytest.approx(0, abs=0.05))


def test_each_teacher_may_return_a_file_of_their_own(tmp_path):
    files = [
        sheet(tmp_path, "seed id,candidate id,teacher 1\na,b,1\n", "ann.csv"),
        sheet(tmp_path, "Seed ID;Candidate ID;teacher 1\na;b;0\n", "bo.csv"),
        sheet(tmp_path, json.dumps({"seed_id": "a", "candidate_id": "b", "similar": True}), "cy.jsonl"),
    ]
    assert read_votes(files, BANK).pairs == [Pair(0, 1, True)]
    assert read_votes(files[:1], BANK).tally.agreement is None
    with pytest.raises(InputError, match="once"):
        read_votes([*files, files[0]], BANK)


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.xlsx"])
def test_a_written_sheet_reads_back_whatever_became_of_its_ids(tmp_path, name):
    bank = [
        Exercise("=1+2 is what?", id="007"),
        Exercise("-3 or 求面积?", options=["1", "2"]),
        Exercise("@x", id="-a"),
    ]
    assert write_pairs(bank, tmp_path / name, teachers=2) == 6
    header, *rows = (row.cells for row in read_tables(tmp_path / name)[0].rows)
    voted = [[cells[0].lstrip("0"), *cells[1:4], 1, 1] for cells in rows]
    write_tables(tmp_path / f"voted-{name}", [Sheet("", [header, *voted])])
    expected = [Pair(a, b, True) for a in range(3) for b in range(3) if a != b]
    assert read_votes([tmp_path / f"voted-{name}"], bank).pairs == expected


def test_a_sheet_runs_no_formula_and_overwrites_no_votes(tmp_path):
    write_pairs([Exercise("=SUM(1)", id="=1+1"), *BANK], tmp_path / "a.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row if cell.value]
    assert "=1+1" in {cell.value for cell in cells}
    assert {cell.data_type for cell in cells} == {"s"}
    assert all(cell.alignment.wrap_text for cell in cells)
    with pytest.raises(InputError, match="already exists"):
        write_pairs(BANK, tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,b,,maybe", r"line 2: expected 1, 0 or nothing under 'Ann', got 'maybe'"),
        ("a,z,,1", "line 2: the candidate 'z' is not in the bank"),
        ("a,b,another question,1", "the seed 'a' has another text in the bank"),
        ("a,a,,1", "with itself"),
        (",b,,1", 'expected a "seed id"'),
        ("a,b,,", "1 have no votes"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        read_votes([sheet(tmp_path, f"seed id,candidate id,seed,Ann\n{row}\n")], BANK)


def test_sheets_and_their_scoring_need_no_pytorch():
    code = "import sys, mathkin.training.matching.scoring; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
