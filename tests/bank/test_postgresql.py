"""What only a shared database has. The other tests of this folder run on PostgreSQL too."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psycopg
import pytest

from mathkin import Bank, BankError, BankUnavailableError, Exercise, write_exercises
from mathkin.bank import AddReport
from mathkin.bank import bank as bank_module
from mathkin.bank.keywords import keywords
from mathkin.bank.postgres import schema, selection

SUMS = [Exercise(f"What is {n} plus 7?", id=str(n), extra={"rare": n % 50 == 0}) for n in range(300)]


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as db:
        cursor = db.execute(statement)
        return cursor.fetchall() if cursor.description is not None else None


def cut_connections(url):
    sql(
        url,
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE datname = current_database() AND pid <> pg_backend_pid()",
    )


def command(*arguments):
    return subprocess.Popen([sys.executable, "-m", "mathkin", *map(str, arguments)], stdout=subprocess.PIPE)


def at_once(url, lists, **options):
    """Add each list through its own connection, none ending before all have been read."""
    read = threading.Barrier(len(lists), timeout=60)

    def add(exercises):
        def waiting():
            yield from exercises
            read.wait()

        with Bank(url) as bank:
            return bank.add(waiting(), **options)

    with ThreadPoolExecutor(len(lists)) as threads:
        return list(threads.map(add, lists))


def test_both_stores_give_the_same_matches(url):
    with Bank.sample() as file, Bank(url) as shared:
        shared.add(file)
        for exercise in list(file)[::5]:
            for options in ({}, {"language": "en", "varied": True}, {"where": {"grade": [3, 8]}}):
                assert shared.similar(exercise, 10, **options) == file.similar(exercise, 10, **options)
        assert shared.duplicates(variants=True) == file.duplicates(variants=True)
        assert shared.contents() == file.contents()


def test_reading_creates_nothing(url):
    with Bank(url) as bank:
        assert (len(bank), bank.similar("1+1"), bank.reindex()) == (0, [], 0)
    with pytest.raises(BankError, match="no bank here"):
        Bank(url, create=False)
    assert sql(url, "SELECT FROM pg_tables WHERE schemaname = 'public'") == []


def test_adds_that_cross_neither_deadlock_nor_store_anything_twice(url, monkeypatch):
    monkeypatch.setattr(bank_module, "_BATCH", 10)
    reports = at_once(url, [SUMS[:60], SUMS[:60][::-1], SUMS[30:90]])
    assert [report.added + report.unchanged for report in reports] == [60] * 3
    assert sum(report.added for report in reports) == 90
    with Bank(url) as bank:
        assert sorted(bank, key=lambda each: int(each.id)) == SUMS[:90]
        assert len(bank.similar("What is 5 plus 7?", 200)) == 90


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_race_for_one_id_is_reported_like_any_clash(url, monkeypatch, overwrite):
    monkeypatch.setattr(bank_module, "_BATCH", 1)
    rivals = [Exercise("Find the area of the circle.", id="q"), Exercise("Solve 2x = 8.", id="q")]
    reports = at_once(url, [[each] for each in rivals], replace=overwrite)
    first = reports.index(AddReport(added=1))
    late = reports[1 - first]
    assert (late.added, late.updated, len(late.skipped)) == (0, overwrite, not overwrite)
    kept = rivals[1 - first if overwrite else first]
    with Bank(url) as bank:
        assert [(match.exercise, match.score) for match in bank.similar(kept.stem)] == [(kept, 1)]


def test_commands_load_at_once_and_move_a_bank_whole(url, tmp_path):
    odd = Exercise("图\0", id="odd", extra={"a": [1.5, None]}, pictures={"b.png": b"\0", "a.png": b""})
    for part in range(3):
        write_exercises([odd, *SUMS[part:90:3]], tmp_path / f"{part}.jsonl")
    loads = [command("add", url, tmp_path / f"{part}.jsonl", "--json") for part in range(3)]
    assert sum(json.loads(load.communicate()[0])["added"] for load in loads) == 91
    for step in (("export", url, tmp_path / "all.jsonl"), ("add", tmp_path / "a.db", tmp_path / "all.jsonl")):
        with command(*step) as process:
            assert process.wait() == 0
    with Bank(url) as shared, Bank(tmp_path / "a.db") as file:
        assert list(shared) == list(file)
        assert file.get("odd") == odd


def test_a_connection_lost_in_mid_add_changes_nothing_and_the_retry_works(url, monkeypatch):
    monkeypatch.setattr(bank_module, "_BATCH", 2)

    def interrupted():
        yield from SUMS[1:10]
        cut_connections(url)
        yield from SUMS[10:20]

    with Bank(url) as bank:
        bank.add(SUMS[:1])
        with pytest.raises(BankUnavailableError, match="safe to try again"):
            bank.add(interrupted())
        assert list(bank) == SUMS[:1]
        assert bank.add(SUMS[:20]) == AddReport(added=19, unchanged=1)


def test_a_connection_lost_while_idle_goes_unnoticed(url):
    with Bank(url) as bank:
        bank.add(SUMS[:3])
        cut_connections(url)
        assert len(bank.similar("What is 1 plus 7?")) == 3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_a_forked_process_leaves_the_connections_of_its_parent_alone(url):
    script = """if True:
        import os, sys
        from mathkin import Bank
        with Bank(sys.argv[1]) as bank:
            child = os.fork()
            id = "1" if child else "2"
            assert all(bank.get(id).id == id for _ in range(300))
        sys.exit(child and os.wait()[1] > 0)
    """
    with Bank(url) as bank:
        bank.add(SUMS[:3])
    assert subprocess.run([sys.executable, "-c", script, url], timeout=60).returncode == 0


@pytest.mark.parametrize(("graph_gives_up_at", "few"), [(20_000, 0), (1, 0), (1, 100)])
def test_filters_apply_before_the_cut_in_the_graph_too(url, monkeypatch, graph_gives_up_at, few):
    monkeypatch.setattr(schema, "EXACT_UP_TO", 100)
    monkeypatch.setattr(selection, "_FEW", few)
    narrow = f"SET LOCAL hnsw.ef_search = 2; SET LOCAL hnsw.max_scan_tuples = {graph_gives_up_at}"
    monkeypatch.setattr(selection, "SETTINGS", f"{selection.SETTINGS}; {narrow}; SET LOCAL enable_sort = off")
    graphs = "SELECT indexname FROM pg_indexes WHERE indexdef LIKE '%hnsw%'"
    with Bank(url) as bank:
        bank.add(SUMS[:100])
        assert sql(url, graphs) == []
        bank.add(SUMS[100:])
        for _ in range(2):
            assert sql(url, graphs) == [("mathkin_graph",)]
            found = bank.similar("Find the area of a circle.", 10, where={"rare": True})
            assert sorted(int(match.exercise.id) for match in found) == list(range(0, 300, 50))
            assert len(bank.search("plus", 250)) == 250
            assert bank.reindex() == 300


def test_searches_go_on_during_a_reindex(url, monkeypatch):
    with Bank(url) as bank, Bank(url) as other:
        bank.add(SUMS[:5])
        found, switch = [], schema.switch_to_next
        monkeypatch.setattr(
            schema, "switch_to_next", lambda db: (found.append(other.search("3")), switch(db))
        )
        bank.reindex()
        assert found == [other.search("3")] == [[SUMS[3]]]


def test_a_replaced_exercise_leaves_nothing_behind(url):
    with Bank(url) as bank:
        bank.add(SUMS[:3])
        bank.add([replace(SUMS[1], stem="Halve a dozen.")], replace=True)
        bank.remove(["0", "1", "2"])
    assert [sql(url, f"SELECT FROM mathkin_{table}") for table in schema.DERIVED] == [[]] * 4


def test_each_schema_holds_its_own_bank_beside_other_tables(url):
    sql(url, 'CREATE SCHEMA one; CREATE SCHEMA "t.wo"; CREATE TABLE one.exercises (id int)')
    urls = [f"{url}&options=-csearch_path%3D{name}" for name in ("one", "%22t.wo%22", "absent")]
    with Bank(urls[0]) as one, Bank(urls[1]) as two, Bank(urls[2]) as nowhere:
        one.add(SUMS[:2])
        assert len(two) == 0
        two.add(SUMS[2:3])
        two.reindex()
        assert (len(one.similar("7")), len(two.similar("7"))) == (2, 1)
        sql(url, "DROP SCHEMA one CASCADE")
        assert len(two.similar("7")) == 1
        with pytest.raises(BankError, match="no schema"):
            nowhere.add(SUMS[:1])


def test_removing_exercises_does_not_pass_a_common_keyword_off_as_rare(url):
    with Bank(url) as bank:
        bank.add(SUMS[:230])
        bank.remove("0")
        bank.add([replace(SUMS[1], answer="8")], replace=True)
        with bank._store.reading() as transaction:
            assert [len(found) for found in transaction.index.holders(keywords("plus 15 0"))] == [1, 0]


def test_a_reindex_keeps_grants_and_lets_searches_pass_while_it_waits_for_a_long_reader(url):
    rights = "SELECT DISTINCT has_table_privilege('pg_monitor', oid, 'SELECT') FROM pg_class"
    with Bank(url) as bank, ThreadPoolExecutor(2) as threads:
        bank.add(SUMS[:3])
        sql(url, "GRANT SELECT ON ALL TABLES IN SCHEMA public TO pg_monitor")
        with psycopg.connect(url) as dump:
            dump.execute("SELECT FROM mathkin_settings")
            reindex = threads.submit(bank.reindex)
            while not sql(url, "SELECT FROM pg_locks WHERE NOT granted"):
                assert not reindex.done()
            assert threads.submit(bank.get, "1").result(timeout=60) == SUMS[1]
        assert reindex.result() == 3
    assert sql(url, f"{rights} WHERE relkind = 'r' AND relname LIKE 'mathkin%'") == [(True,)]


def test_an_add_stands_though_the_indexes_cannot_be_built(url, monkeypatch, caplog):
    monkeypatch.setattr(schema, "EXACT_UP_TO", 1)
    monkeypatch.setattr(schema, "_SEARCH_INDEXES", "SELECT 1 / 0")
    with Bank(url) as bank:
        assert bank.add(SUMS[:3]).added == len(bank.similar("7")) == 3
    assert "The change is stored" in caplog.text


def test_a_newer_bank_is_refused(url):
    with Bank(url) as bank:
        bank.add(SUMS[:1])
    sql(url, "UPDATE mathkin_settings SET value = '2' WHERE name = 'format'")
    with pytest.raises(BankError, match="upgrade mathkin"):
        Bank(url)


def test_a_database_must_be_able_to_hold_chinese(new_database):
    exercise = Exercise("求三角形的面积。", id="一")
    with new_database("ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0") as url, Bank(url) as bank:
        bank.add([exercise])
        assert bank.search("三角形") == [exercise]
    latin = new_database("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")
    with latin as url, Bank(url) as bank, pytest.raises(BankError, match="LATIN1"):
        bank.add([exercise])


def test_a_read_only_connection_searches_and_cannot_write(url):
    with Bank(url) as bank:
        bank.add(SUMS[:2])
    with Bank(f"{url}&options=-cdefault_transaction_read_only%3Don") as bank:
        assert len(bank.similar("7")) == 2
        with pytest.raises(BankError, match="read-only"):
            bank.add(SUMS[2:3])
