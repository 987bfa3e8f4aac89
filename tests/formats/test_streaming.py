"""Large files are read and written a piece at a time, and give what small ones do."""

import gzip
import json
import os
import threading
import tracemalloc
from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkin import Exercise, InputError, read_exercises, write_exercises
from mathkin.formats import exporting, found, json_values, read_tables, record_lines, source, xml_tree

PADDING = "小明有苹果" * 200
# What opens a file, holds one question, stands between two, and closes the file.
LAYOUTS = {
    "a.jsonl": ("", '{{"stem": "{}"}}', "\n", ""),
    "array.json": ("[", '{{"stem": "{}"}}', ",", "]"),
    "wrapped.json": ('{\n"questions": [', '{{"stem": "{}"}}', ",", '], "title": "t"}'),
    "one-line.json": ('{"title": "t", "questions": [', '{{"stem": "{}"}}', ",", "]}"),
    "objects.json": ("", '{{\n"stem": "{}"\n}}', "\n", ""),
    "a.csv": ("A title\nstem,answer\n", '"{}",1', "\r\n", ""),
    "headless.tsv": ("", "{}\t1", "\n", ""),
    "a.csv.gz": ("stem\n", "{}", "\n", ""),
    "a.gift": ("", "{}{{=1}}", "\n\n", ""),
    "aiken.txt": ("", "{}\nA. 1\nB. 2\nANSWER: A", "\n", ""),
    "a.xml": (
        "<quiz>",
        '<question type="essay"><questiontext><text>{}</text></questiontext></question>',
        "\n",
        "</quiz>",
    ),
}


def save(path, stems, encoding="utf-8"):
    opening, question, between, closing = LAYOUTS[path.name]
    data = (opening + between.join(map(question.format, stems)) + closing).encode(encoding)
    path.write_bytes(gzip.compress(data, 1) if path.suffix == ".gz" else data)
    return path


def peak_of(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_file_is_not_held_in_memory(tmp_path, name):
    count = 2000
    path = save(tmp_path / name, [f"{PADDING * 2}{number}" for number in range(count)])
    next(read_exercises(path, encoding="utf-8"))  # Its reader is imported.

    def read():
        reading = read_exercises(path, encoding="utf-8")
        assert all(one.stem == f"{PADDING * 2}{number}" for number, one in enumerate(reading))
        assert len(reading.places) == count

    assert peak_of(read) < count * len(PADDING.encode())  # Half of the file.


@pytest.mark.parametrize("suffix", ["jsonl", "jsonl.gz", "csv.gz", "xml", "gift"])
def test_an_export_is_not_held_in_memory(tmp_path, suffix):
    def write(count):
        exercises = (Exercise(f"{PADDING * 10}{number}") for number in range(count))
        report = write_exercises(exercises, tmp_path / f"{count}.{suffix}")
        assert (report.written, report.notes) == (count, [])

    write(1)
    assert peak_of(lambda: write(450)) < peak_of(lambda: write(150)) + 2**20


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_megabytes_of_ascii_do_not_decide_the_encoding(tmp_path, encoding):
    stem = "小明有5个苹果，吃了2个，还剩几个？"
    reading = read_exercises(save(tmp_path / "a.csv", ["How many? " * 100] * 3000 + [stem] * 5, encoding))
    assert deque(reading, 1)[0].stem == stem and not reading.notes


@pytest.mark.parametrize("name", ["a.jsonl", "array.json", "a.csv", "a.gift", "a.xml"])
@pytest.mark.parametrize(("damage", "message"), [(b"\0", "has a NUL"), (b"\xff", "is not text")])
def test_a_fault_far_into_a_file_is_raised_when_it_is_reached(tmp_path, name, damage, message):
    path = save(tmp_path / name, [PADDING] * 1300)
    path.write_bytes(path.read_bytes() + damage)
    reading = read_exercises(path)
    with pytest.raises(InputError, match=message):
        deque(reading, 0)
    assert len(reading.places) > 1200


@pytest.mark.parametrize("name", LAYOUTS)
def test_one_question_has_a_limit_and_a_file_has_none(tmp_path, monkeypatch, name):
    for module in (source, record_lines, json_values, xml_tree):
        monkeypatch.setattr(module, "MAX_RECORD", 600_000)
    stems = ["1+1?"] * 4 + ["x" * 400_000] * 4
    assert len(list(read_exercises(save(tmp_path / name, stems)))) == 8
    with pytest.raises(InputError, match=f"{name}.*runs past the limit"):
        list(read_exercises(save(tmp_path / name, [*stems, "x" * 800_000])))


def test_what_is_read_whole_is_refused_over_its_limit(tmp_path):
    for name in ("a.md", "a.csv"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(source.MAX_TEXT_BYTES + 1)
    with pytest.raises(InputError, match=r"more than the limit.*CSV or JSON Lines"):
        list(read_exercises(tmp_path / "a.md"))
    with pytest.raises(InputError, match="more than the limit"):
        read_tables(tmp_path / "a.csv")
    (tmp_path / "a.md").write_text("1+1=\n" * (source.MAX_TEXT_LINES + 1))
    with pytest.raises(InputError, match=r"more than the limit of .* lines"):
        list(read_exercises(tmp_path / "a.md"))


def test_a_gzip_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "_GZIP_ALLOWANCE", 10_000)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(b"\n" * 10**6))
    with pytest.raises(InputError, match="200 times its size"):
        list(read_exercises(tmp_path / "a.jsonl.gz"))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(path := tmp_path / "a.csv")
    threading.Thread(target=path.write_text, args=["stem\n1+1?\n"], daemon=True).start()
    assert list(read_exercises(path)) == [Exercise("1+1?")]


def test_places_are_all_kept_and_notes_are_counted_past_their_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(found, "MAX_NOTES", 2)
    reading = read_exercises(path := save(tmp_path / "a.csv", ["1+1?"] * 2500 + ["Total"] * 5))
    deque(reading, 0)
    assert list(reading.places) == [f"{path}, line {line}" for line in range(3, 2503)]
    assert reading.places[-1:] == [reading.places[2499]]
    assert [note.skipped for note in reading.notes] == [True, True, False]
    assert reading.notes[-1].cause == "3 more skipped questions are not listed"


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text('a"\\\n题😀', max_size=30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=2), inner, max_size=3),
    max_leaves=6,
)


@given(
    st.lists(VALUES, max_size=5),
    st.sampled_from([None, 1]),
    st.integers(1, 9),
    st.integers(1, 200),
    st.sampled_from(["", *'",:]x']),
)
def test_an_array_reads_as_python_reads_it_wherever_its_pieces_end(values, indent, size, at, junk):
    text = json.dumps(values, indent=indent)
    text = text[:at] + junk + text[at:]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "_CHUNK", size)
        items = json_values.json_values(source.Source("a.json", ".json", text.encode()), "utf-8")
        try:
            expected = json.loads(text)
        except json.JSONDecodeError as error:
            with pytest.raises(InputError, match=rf"line {error.lineno}, character \d+: is not JSON"):
                list(items)
        else:
            assert [value for _, value in items] == expected


def test_a_failed_export_leaves_nothing_and_replaces_nothing(tmp_path):
    def exercises():
        yield Exercise("1+1?")
        assert not (tmp_path / "new.jsonl").exists()
        raise KeyboardInterrupt

    (tmp_path / "old.csv").write_text("mine")
    for name, overwrite in (("new.jsonl", False), ("old.csv", True)):
        with pytest.raises(KeyboardInterrupt):
            write_exercises(exercises(), tmp_path / name, overwrite=overwrite)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_workbook_is_refused_past_excels_last_row(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "MAX_ROWS", 3)
    assert write_exercises([Exercise("1+1?")] * 2, tmp_path / "a.xlsx").written == 2
    with pytest.raises(InputError, match=r"no more than 2 exercises; write \.csv or \.jsonl"):
        write_exercises([Exercise("1+1?")] * 3, tmp_path / "b.xlsx")
    assert not (tmp_path / "b.xlsx").exists()
