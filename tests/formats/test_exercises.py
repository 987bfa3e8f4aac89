import csv
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.formats import read_exercises

CLEAN = [
    Exercise("Tom has 5 apples, and eats 2. How many are left?", id="1", answer="3", extra={"grade": "1"}),
    Exercise("一支笔2元，4支多少元？", id="2", answer="8元", extra={"grade": "3"}),
]
ROWS = f'1,"{CLEAN[0].stem}",3,1\n2,{CLEAN[1].stem},8元,3\n'


@pytest.fixture
def read(tmp_path):
    def read(text, name="bank.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return list(read_exercises(tmp_path / name))

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,stem,answer,grade\n" + ROWS,
        "\ufeffID, Question_Text* ,Correct Answer,grade\n" + ROWS,
        "编号,题干（必填）,参考答案,grade\n" + ROWS,
        "Questions\nMade by:,Ms Lee\n\n,,,\nid,stem,answer,grade\n" + ROWS,
        "id,stem,answer,grade,,\n" + ROWS.replace("\n", ",,\nid,stem,answer,grade,,\n"),
        f"id;stem;answer;grade\n1;{CLEAN[0].stem};3;1\n2;{CLEAN[1].stem};8元;3\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, text):
    assert read(text) == CLEAN


@pytest.mark.parametrize("header", ["", "stem\n", "Week 3\n题目\n"])
@pytest.mark.parametrize("name", ["bank.csv", "bank.txt"])
def test_a_single_column_is_not_split_at_its_commas(read, header, name):
    stems = ["If x = 2, y = 3, what is xy?", "Tom has 5, and eats 2. How many are left?", "What is |-1,200|?"]
    assert [exercise.stem for exercise in read(header + "\n".join(stems), name)] == stems


def test_stems_beside_keys_need_no_header(read):
    exercises = read("一本书8元，3本多少元？\t24\n一台电脑4000元，半价是多少？\t2,000\n", "bank.tsv")
    assert [exercise.answer for exercise in exercises] == ["24", "2,000"]


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ("A. 1  B. 2  C. x", ["1", "2", "x"]),
        ("A、甲；B、乙", ["甲", "乙"]),
        ("(a) 1, 2\n(b) 3", ["1, 2", "3"]),
        ("1|2|3", ["1", "2", "3"]),
        ("|x| | |y|", ["|x|", "|y|"]),
        ("1,000; 2,000;", ["1,000", "2,000"]),
        ('["A. (0,1)", "B. [0,1]"]', ["(0,1)", "[0,1]"]),
        (r'["\frac{1}{2}", "\\times", "\u4e00"]', [r"\frac{1}{2}", r"\times", "一"]),
        ('{"B": 2, "A": 1.5}', ["1.5", "2"]),
        (r"""['1, 2', "f'(x)", '\\pi']""", ["1, 2", "f'(x)", r"\pi"]),
        ('["a:b", "b:a"]', ["a:b", "b:a"]),
        ("", []),
    ],
)
def test_options_in_one_cell(read, cell, options):
    quoted = cell.replace('"', '""')
    assert read(f'stem,options\nPick one,"{quoted}"\n')[0].options == options


@pytest.mark.parametrize(
    "names", ["A,B,C,D", "选项A,选项B,选项C,选项D", "Option 1,Option 2,Option 3,Option 4"]
)
def test_options_in_columns_keep_their_letters(read, names):
    assert read(f"stem,{names}\nPick one,5,,7,\n") == [Exercise("Pick one", options=["5", "", "7"])]


@pytest.mark.parametrize(
    ("cell", "answer"), [('"""A"""', "A"), ('"[""A"",""C""]"', "A, C"), ('"[1,2]"', "[1,2]")]
)
def test_keys_exported_as_json_are_unwrapped_but_intervals_are_not(read, cell, answer):
    assert read(f"stem,answer\nPick,{cell}\n")[0].answer == answer


def test_no_cell_is_lost_to_a_blank_or_repeated_name(read):
    (exercise,) = read(",question,题干,note,note,知识点\n0,7,1+1=?,a,b,加法；口算\n")
    assert (exercise.stem, exercise.concepts) == ("1+1=?", ["加法", "口算"])
    assert exercise.extra == {"column 1": "0", "question": "7", "note": "a", "note (column 5)": "b"}


def test_a_row_without_a_stem_is_passed_on(read):
    assert read("stem,answer\n1+1=?,2\n,3\n")[1] == Exercise("", answer="3")


def test_json_in_lines_in_an_array_and_gzipped(read, tmp_path):
    record = {
        "ID": 7,
        "Question": "1\u2028+1",
        "answer": 2.5,
        "analysis": None,
        "tags": ["a, b"],
        "level": [1],
    }
    expected = [Exercise("1\u2028+1", id="7", answer="2.5", concepts=["a, b"], extra={"level": [1]})]
    line = json.dumps(record, ensure_ascii=False)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(line.encode()))
    assert (
        read(f"\ufeff{line}\r\n\r\n", "a.jsonl") == read(json.dumps([record], indent=2), "a.json") == expected
    )
    assert list(read_exercises(tmp_path / "a.jsonl.gz")) == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.csv",
            "stem,answer\n1+1=?,2\nIf x=2, find 3x,6\n",
            "line 3: has 3 cells, but the header on line 1 has 2",
        ),
        ("a.csv", "Aufgabe,Lösung\nWas ist 1+1?,2\n", "line 2: found no question among the columns Aufgabe"),
        ("a.csv", "stem,answer\n", "has no rows of data"),
        ("a.jsonl", "", "has no rows of data"),
        ("a.jsonl", '{"stem": "a"}\n{"stem": "b"\n', "line 2, character 13: is not JSON"),
        ("a.jsonl", '{"stem": "a"}\n"b"\n', "line 2: expected a JSON object"),
        ("a.jsonl", '{"stem": {"zh": "a"}}', "line 1: expected text or a number"),
        ("a.jsonl", '{"stem": "a", "stem": "b"}', "line 1: 'stem' is given two different values"),
        ("a.json", "[" * 100_000, "line 1: maximum recursion"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_place(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


CELLS = st.text(st.sampled_from('ab1 ,;|\t\n"\\$苹果，'), min_size=1, max_size=12).map(
    lambda text: f"x{text}x"
)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_reads_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("题目", "答案"), *rows])
    assert [(exercise.stem, exercise.answer) for exercise in read_exercises(path)] == rows


PIECES = st.sampled_from(
    [*'\n\r,;\t"[]{}:1', "stem", "options", '"stem"', "A.", "B.", "sep=", "题", "\\", " "]
)


@given(
    st.lists(PIECES, max_size=25).map("".join).map(str.encode) | st.binary(),
    st.sampled_from(["csv", "jsonl"]),
)
def test_any_bytes_give_exercises_or_an_error_that_names_the_file(tmp_path_factory, content, suffix):
    path = tmp_path_factory.getbasetemp() / f"any.{suffix}"
    path.write_bytes(content)
    try:
        assert list(read_exercises(path))
    except InputError as error:
        assert path.name in str(error)


def test_rows_of_units_and_totals_are_no_exercises(tmp_path):
    (tmp_path / "a.csv").write_text("id,stem,answer,marks\n,,(cm),-\n1,(x+y),2,3\nTotal,,2,3\n")
    reading = read_exercises(tmp_path / "a.csv")
    assert [exercise.stem for exercise in reading] == ["(x+y)"]
    assert [note.cause.split()[-1] for note in reading.notes if note.skipped] == ["units", "totals"]


@pytest.mark.parametrize("text", ["answer\n2\n5\n", "第一单元\n答案\nA\n3\n"])
def test_a_column_of_keys_alone_is_not_read_as_questions(read, text):
    with pytest.raises(InputError, match="found no question among the columns"):
        read(text)
