import csv
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from mathkin import Exercise, InputError, read_exercises, write_exercises

FORMATS = ["csv", "tsv", "xlsx", "jsonl", "jsonl.gz", "xml", "gift"]
ORDINARY = [
    Exercise(
        "Is a<b & b>c?\nSay why.", id="1", answer="True", analysis="a = 1: yes", concepts=["order", "logic"]
    ),
    Exercise(r"\(\frac{1}{2}\) of 8 = ?", id="007", options=["=4", "-x", "{4}"], answer="AC"),
    Exercise("圆周率约是多少？", id="3", answer="3.14", tolerance="0.01", extra={"category": "几何/圆"}),
    Exercise("@Ann: expand -(x-1).", id="4", answer="-x+1"),
]
AWKWARD = [
    Exercise(
        '看图<img src="图 1.png">',
        answer="8元",
        tolerance="2%",
        pictures={"图 1.png": bytes(range(256)) * 200},
    ),
    Exercise(
        " padded\x07 ", options=["A. 1", "B. 2"], answer="A", extra={"grade": 3, "stem": None, "A": [1]}
    ),
    Exercise("'=1+1", id="a]b", answer='"x->y"', concepts=["a, b"], extra={"mathkin": "x", "": "y"}),
    Exercise("stem", options=list("abcdefghijkl"), answer="L", pictures={"unused.png": b"1"}),
]


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_reads_back_the_same(tmp_path, suffix):
    report = write_exercises(ORDINARY + AWKWARD, tmp_path / f"a.{suffix}")
    assert (report.written, report.notes) == (8, [])
    assert list(read_exercises(tmp_path / f"a.{suffix}")) == ORDINARY + AWKWARD


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xml", "gift"])
def test_ordinary_exercises_need_only_the_formats_own_means(tmp_path, suffix):
    write_exercises(ORDINARY, tmp_path / f"a.{suffix}")
    assert "mathkin" not in (tmp_path / f"a.{suffix}").read_text("utf-8")


@pytest.mark.parametrize("suffix", ["csv", "xml", "gift"])
def test_an_edit_to_the_file_wins_over_the_remainder(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    write_exercises([Exercise("Half of $8$? ", answer="4", extra={"grade": 3})], path)
    path.write_bytes(path.read_bytes().replace(b"Half", b"Twice"))
    (exercise,) = read_exercises(path)
    assert exercise.stem.startswith("Twice") and exercise.extra["grade"] == 3


def test_no_cell_is_a_formula(tmp_path):
    exercises = [Exercise("=1+1", id="007", options=["@a", "-b"], answer="1/2", extra={"=name": "+c"})]
    for name in ("a.csv", "a.xlsx"):
        assert not write_exercises(exercises, tmp_path / name).notes
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(tuple("=+-@"))]
    sheet = load_workbook(tmp_path / "a.xlsx").active
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}


def test_moodle_gets_its_own_types_formulas_and_files_but_no_script(tmp_path):
    exercises = [
        Exercise(
            '<p onclick="x()">If a<b, find $a$.<script>x()</script><img src="f.png"></p>',
            answer="50 cm",
            tolerance="2%",
            pictures={"f.png": b"1"},
        ),
        Exercise("Which?", options=["1", "2", "3"], answer="A, C"),
    ]
    write_exercises(exercises, tmp_path / "a.xml")
    number, choice = ElementTree.parse(tmp_path / "a.xml").getroot()
    assert (
        number.findtext("questiontext/text")
        == r'<p>If a&lt;b, find \(a\).<img src="@@PLUGINFILE@@/f.png"></p>'
    )
    paths = ("questiontext/file", "answer/text", "answer/tolerance", "units/unit/unit_name")
    assert [number.get("type"), *map(number.findtext, paths)] == ["numerical", "MQ==", "50", "1", "cm"]
    assert [answer.get("fraction") for answer in choice.iter("answer")] == ["50", "-100", "50"]


def test_what_is_skipped_or_marked_differently_is_reported(tmp_path):
    exercises = [Exercise(" "), Exercise("Root of 2?", id="q", answer="√2", tolerance="0.01")]
    skipped, loss = write_exercises(exercises, tmp_path / "a.gift").notes
    assert skipped.skipped and skipped.place.endswith("exercise 1")
    assert loss.place.endswith("exercise q") and "tolerance" in loss.cause


def test_what_will_not_read_back_is_reported(tmp_path):
    # A workbook takes this for its own escape of a line break.
    (note,) = write_exercises([Exercise("a_x000A_b")], tmp_path / "a.xlsx").notes
    assert "its stem will not read back" in note.cause


@pytest.mark.parametrize("suffix", ["csv", "gift"])
def test_a_file_is_replaced_only_when_asked(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    path.write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        write_exercises(ORDINARY, path)
    assert path.read_text() == "mine"
    assert write_exercises(ORDINARY, path, overwrite=True).written == len(ORDINARY)


@pytest.mark.parametrize(
    ("exercises", "name", "message"),
    [
        (ORDINARY, "a.pdf", "ends in .csv"),
        ([], "a.csv", "no exercises"),
        (["1+1"], "a.csv", "Expected an Exercise"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, exercises, name, message):
    with pytest.raises(InputError, match=message):
        write_exercises(exercises, tmp_path / name)
    assert not list(tmp_path.iterdir())


PIECES = [
    *"{}=~#:\\\n\t%*1Ax ,;|\"'<>&$[]题",
    "::",
    "->",
    "//",
    "[html]",
    "<br>",
    "&lt;",
    "true",
    "A. ",
    "stem",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
EXERCISES = st.builds(
    Exercise,
    TEXTS.filter(str.strip),
    **dict.fromkeys(("id", "answer", "analysis", "tolerance"), TEXTS),
    **dict.fromkeys(("options", "concepts"), st.lists(TEXTS, max_size=3)),
    extra=st.dictionaries(
        TEXTS | st.sampled_from(["title", "category", "also accepted", "extra"]),
        TEXTS | st.integers(),
        max_size=2,
    ),
    pictures=st.dictionaries(TEXTS, st.binary(max_size=3), max_size=1),
)


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=40)
@given(st.lists(EXERCISES, min_size=1, max_size=3))
def test_any_exercises_read_back_the_same(tmp_path_factory, suffix, exercises):
    path = tmp_path_factory.getbasetemp() / f"any.{suffix}"
    write_exercises(exercises, path, overwrite=True)
    assert list(read_exercises(path)) == exercises
