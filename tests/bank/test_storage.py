import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mathkin.bank import AddReport, Bank, Ledger, intake
from mathkin.bank import bank as bank_module
from mathkin.errors import BankError, InputError
from mathkin.exercise import Exercise
from mathkin.model import Model, load_model
from mathkin.model.files import TOPICS

WHOLE = Exercise(
    ' <p>如图，求 $\\frac{1}{2}$ 的值。<img src="a.png"></p>\r\n',
    id="q'; DROP TABLE exercises; --",
    options=["0.5", "", "２"],
    answer="A",
    analysis="1÷2=0.5",
    concepts=["分数", "decimals"],
    tolerance="2%",
    extra={"grade": 5, "source": {"pages": [1, 2.5, None]}},
    pictures={"a.png": b"\x89PNG\x00\xff"},
)
PENS = Exercise("A pen costs 3 dollars. What do 4 pens cost?", id="pens", answer="12")
TRAIN = Exercise("A train goes 90 km in 2 hours. Find its speed.", id="train", answer="45")


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def ids(matches):
    return [match.exercise.id for match in matches]


def test_originals_come_back_whole(place):
    with Bank(place) as bank:
        assert bank.add([WHOLE, PENS]) == AddReport(added=2)
    with Bank(place, create=False) as bank:
        assert (len(bank), list(bank)) == (2, [WHOLE, PENS])
        assert (bank.get(WHOLE.id), bank.get("absent"), bank.get("\ud83d")) == (WHOLE, None, None)


def test_a_closed_bank_is_one_file(path):
    with Bank(path) as bank:
        bank.add([WHOLE])
    assert list(path.parent.iterdir()) == [path]


@settings(max_examples=30)
@given(text=st.text(min_size=1).filter(str.strip), texts=st.lists(st.text(), max_size=3))
@example(text="a\0\\u0000 '%s", texts=["\0"])
@example(text="".join(chr(ord("a") + n * n % 251 % 26) for n in range(5000)), texts=["9" * 3000])
def test_any_text_is_stored_unchanged(new_bank, text, texts):
    exercise = Exercise(text, id=text, options=texts, answer=text, concepts=texts, extra={text: texts})
    with new_bank() as bank:
        bank.add([exercise])
        assert bank.similar("1+1")[0].exercise == bank.get(text) == exercise


def test_adding_twice_changes_nothing(bank):
    exercises = [WHOLE, Exercise("1+1=?"), Exercise("1+1=?", answer="2"), Exercise("1+1=?")]
    assert bank.add(exercises) == AddReport(added=3, unchanged=1)
    before = list(bank)
    assert bank.add(exercises) == bank.add(exercises, replace=True) == AddReport(unchanged=4)
    assert list(bank) == before


def test_a_clashing_id_overwrites_only_on_request(bank):
    bank.add([WHOLE, PENS])
    assert ids(bank.similar(TRAIN.stem, 1)) == ["pens"]
    other = replace(TRAIN, id=WHOLE.id)

    (skipped,) = bank.add([PENS, other]).skipped
    assert (skipped.position, skipped.exercise) == (2, other)
    assert "different exercise" in skipped.cause
    assert list(bank) == [WHOLE, PENS]

    assert bank.add([other], replace=True) == AddReport(updated=1)
    assert list(bank) == [other, PENS]
    assert bank.similar(TRAIN.stem)[0].relation == "duplicate"


def test_within_one_add_the_first_use_of_an_id_stands(bank):
    report = bank.add([PENS, replace(TRAIN, id="pens")], replace=True)
    assert "earlier in this add" in report.skipped[0].cause
    assert list(bank) == [PENS]


def test_adds_that_share_a_ledger_do_not_overwrite_each_other_unless_one_failed(bank, monkeypatch):
    monkeypatch.setattr(bank_module, "_BATCH", 1)
    given = Ledger()
    bank.add([PENS], given=given)
    with pytest.raises(InputError):
        bank.add([replace(WHOLE, id="train"), "no exercise"], given=given)
    report = bank.add([replace(TRAIN, id="pens"), TRAIN], replace=True, given=given)
    assert (report.added, len(report.skipped), list(bank)) == (1, 1, [PENS, TRAIN])


def test_large_exercises_are_taken_a_few_at_a_time():
    large = replace(PENS, pictures={"a.png": bytes(5 * 10**6)})
    assert [len(batch) for batch in intake.in_batches([large] * 3 + [PENS] * 6, 4)] == [2, 4, 3]


def test_an_add_that_would_skip_too_many_is_refused_whole(bank, monkeypatch):
    monkeypatch.setattr(intake, "MAX_SKIPPED", 2)
    with pytest.raises(InputError, match=r"Over 2 .* no question text"):
        bank.add([PENS, *[Exercise("")] * 3])
    assert len(bank) == 0


@pytest.mark.parametrize(
    ("stem", "cause"),
    [(" \n", "no question text"), ("1+" * 20_000, "limit is 20,000"), ("x\ud83d", "broken character")],
    ids=["empty", "long", "surrogate"],
)
def test_an_unusable_exercise_is_skipped_with_its_cause(bank, stem, cause):
    report = bank.add([Exercise(stem), PENS])
    assert (report.added, len(bank)) == (1, 1)
    assert cause in report.skipped[0].cause


def test_an_inlined_picture_does_not_count_towards_the_limit(bank):
    assert bank.add([Exercise(f'Find x. <img src="data:image/png;base64,{"QUJD" * 20_000}">')]).added == 1


@pytest.mark.parametrize(
    "exercises",
    ["bank.csv", PENS, ["1+1"], [Exercise("1+1", answer=2)], [Exercise("1+1", extra={"seen": {1}})]],
)
def test_wrong_types_are_refused(bank, exercises):
    with pytest.raises(InputError, match="got"):
        bank.add(exercises)


def test_an_add_that_fails_midway_leaves_no_trace(bank, monkeypatch):
    monkeypatch.setattr(bank_module, "_BATCH", 1)
    bank.add([PENS])

    def failing():
        yield TRAIN
        yield WHOLE
        bank.similar("speed")
        raise InputError("line 3")

    with pytest.raises(InputError, match="line 3"):
        bank.add(failing())
    assert list(bank) == [PENS]
    bank.add([WHOLE])
    assert sorted(ids(bank.similar(TRAIN.stem))) == sorted([PENS.id, WHOLE.id])


def test_a_process_killed_in_mid_add_leaves_the_bank_as_it_was(place):
    with Bank(place) as bank:
        bank.add([PENS])
    script = """if True:
        import os, sys
        from mathkin.bank import Bank, bank
        from mathkin.exercise import Exercise
        bank._BATCH = 1
        large = (Exercise(f"{n}+1", analysis="x" * 10**6) if n < 5 else os._exit(9) for n in range(6))
        Bank(sys.argv[1]).add(large)
    """
    assert subprocess.run([sys.executable, "-c", script, place]).returncode == 9
    with Bank(place) as bank:
        assert (list(bank), ids(bank.similar("1+1"))) == ([PENS], ["pens"])


@pytest.mark.skipif(sys.platform == "win32", reason="no limit on a file's size can be set there")
def test_a_full_disk_leaves_the_bank_sound_and_the_add_safe_to_rerun(path):
    with Bank(path) as bank:
        bank.add([PENS])
    script = """if True:
        import resource, sys
        from mathkin import Bank, Exercise
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))
        Bank(sys.argv[1]).add(Exercise(f"{n}+1", analysis="x" * 10**6) for n in range(5))
    """
    error = subprocess.run([sys.executable, "-B", "-c", script, path], capture_output=True).stderr
    assert b"BankError" in error
    assert b"disk may be full" in error
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with Bank(path) as bank:
        assert (list(bank), ids(bank.similar("1+1"))) == ([PENS], ["pens"])
        assert bank.add(Exercise(f"{n}+1", analysis="x" * 10**6) for n in range(5)).added == 5


def test_a_removed_exercise_is_gone_from_every_search(bank):
    copy = replace(WHOLE, id="copy")
    bank.add([WHOLE, PENS, copy])
    assert len(bank.similar("1+1")) == 3
    assert bank.remove([WHOLE.id, "pens", "pens"]) == 2
    assert (list(bank), ids(bank.similar(PENS.stem)), bank.duplicates()) == ([copy], ["copy"], [])
    assert (bank.search("pens"), bank.search(concept="分数")) == ([], [copy])
    assert bank.remove("copy") == 1
    assert (bank.similar("1+1"), bank.search("pens")) == ([], [])
    assert bank.add([WHOLE]).added == 1


def test_an_unknown_id_removes_nothing(bank):
    bank.add([PENS])
    with pytest.raises(InputError, match="'absent'; nothing was removed"):
        bank.remove(["pens", "absent"])
    assert list(bank) == [PENS]


def test_another_connection_sees_updates_and_removals(place):
    with Bank(place) as writer, Bank(place) as reader:
        writer.add([PENS, WHOLE])
        assert len(reader.similar("1+1")) == 2
        moved = replace(TRAIN, id="pens", concepts=["speed"])
        writer.add([moved], replace=True)
        writer.remove(WHOLE.id)
        assert [(m.exercise, m.score) for m in reader.similar(TRAIN.stem)] == [(moved, 1)]
        assert (reader.search("dollars"), reader.search("train", concept="speed")) == ([], [moved])


def test_a_bank_can_be_added_to_from_itself(bank):
    bank.add([PENS, TRAIN])
    assert bank.add(replace(exercise, id=f"{exercise.id} 2") for exercise in bank).added == 2


def test_reading_a_missing_path_creates_nothing(path):
    with Bank(path) as bank:
        assert (bank.similar("1+1"), len(bank), list(bank), bank.get("a"), bank.reindex()) == (
            [],
            0,
            [],
            None,
            0,
        )
    with pytest.raises(BankError, match="no bank here"):
        Bank(path, create=False)
    assert not list(path.parent.iterdir())


def test_a_missing_folder_is_named(tmp_path):
    with Bank(tmp_path / "absent" / "a.db") as bank, pytest.raises(BankError, match="folder exists"):
        bank.add([PENS])


@pytest.mark.parametrize("kind", ["text", "database", "newer"])
def test_a_foreign_or_newer_file_is_refused_unharmed(path, kind):
    if kind == "text":
        path.write_text("stem,answer\n1+1,2\n")
    elif kind == "database":
        execute(path, "CREATE TABLE exercises (id)")
    else:
        with Bank(path) as bank:
            bank.add([PENS])
        execute(path, "PRAGMA user_version = 2")
    before = path.read_bytes()
    with pytest.raises(BankError, match="upgrade mathkin" if kind == "newer" else "not a mathkin bank"):
        Bank(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_another_model_needs_a_reindex_and_the_exercises_stay_readable(place, tmp_path):
    with Bank(place) as bank:
        bank.add([PENS, TRAIN])
        before = bank.similar("speed of a car")
    other = Model(shutil.copytree(load_model().folder, tmp_path / "other", ignore=lambda *_: [TOPICS]))
    other.config = replace(other.config, fingerprint="retrained")
    with Bank(place, other) as bank:
        for call in (
            bank.search,
            bank.duplicates,
            lambda: bank.similar("speed"),
            lambda: bank.add([WHOLE]),
            lambda: bank.remove("pens"),
        ):
            with pytest.raises(BankError, match="mathkin reindex"):
                call()
        assert list(bank) == [PENS, TRAIN]
        assert bank.reindex() == 2
        assert [m.exercise for m in bank.similar("speed of a car")] == [m.exercise for m in before]


def test_a_version_1_bank_still_opens(path):
    shutil.copy(Path(__file__).with_name("version-1.sqlite"), path)
    with Bank(path) as bank:
        assert list(bank)[:2] == [WHOLE, PENS]
        bank.reindex()
        # Its third exercise had no id, and the id derived for it must not have changed.
        assert bank.add([replace(TRAIN, id="")]) == AddReport(unchanged=1)
        assert bank.similar(TRAIN.stem)[0].relation == "duplicate"


def test_others_read_during_an_add_and_then_see_it(place, monkeypatch):
    monkeypatch.setattr(bank_module, "_BATCH", 1)
    with Bank(place) as writer, Bank(place) as reader, ThreadPoolExecutor(1) as thread:
        writer.add([PENS])

        def exercises():
            yield TRAIN
            yield WHOLE
            for bank in (reader, writer):
                assert ids(thread.submit(bank.similar, TRAIN.stem).result()) == ["pens"]

        writer.add(exercises())
        assert ids(reader.similar(TRAIN.stem, 1)) == ["train"]


def test_threads_share_a_bank(place):
    bank = Bank(place)

    def add_and_find(number):
        exercise = Exercise(f"What is {number} plus 7?", id=str(number))
        bank.add([exercise])
        return bank.similar(exercise.stem, 1)[0].exercise.id

    with bank, ThreadPoolExecutor(4) as threads:
        assert list(threads.map(add_and_find, range(24))) == [str(number) for number in range(24)]


def test_a_closed_bank_says_so(bank):
    bank.close()
    with pytest.raises(BankError, match="closed"):
        len(bank)
