"""Importing, finding similar exercises and finding duplicates, in an SQLite bank."""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.speed import search_peers
from benchmarks.speed.banks import bank_of
from benchmarks.speed.cases import Case, Peer, Result
from benchmarks.speed.exact import recall
from benchmarks.speed.inputs import WARM_UP, Inputs, scratch, stems_in
from benchmarks.speed.serving import server
from benchmarks.speed.timing import noted, time_call, time_command, time_each
from mathkin import Bank, read_exercises, write_exercises

QUERIES = 300


def import_cases(inputs: Inputs) -> Iterator[Case]:
    """Yield the whole import of a file into a new bank."""
    small, large = inputs.size(1_000, 20), inputs.size(10_000, 100)
    encode = partial(search_peers.sentence_transformers, inputs.exercise_file(small))
    peer = Peer("sentence-transformers, encoding the stems", encode, target=1.2)
    for count in (small, large):
        file, work = inputs.exercise_file(count), f"{count:,} exercises"
        yield Case(work, "Python", partial(_add, file, count), peer)
        if count == small:
            yield Case(work, "HTTP", partial(_upload, file, count))
        yield Case(work, "CLI", partial(_add_by_command, file, count))
    size = inputs.size(10**9, 10**6)
    file = inputs.made(f"pictures-{size}.jsonl", partial(_with_pictures, inputs.exercise_file(small), size))
    yield Case(
        f"{small:,} with pictures, {size / 10**6:,.0f} MB", "CLI", partial(_add_by_command, file, small)
    )


def similar_cases(inputs: Inputs) -> Iterator[Case]:
    """Yield searches of a bank of the usual size, and of one 35 times as large."""
    texts = inputs.problem_file(inputs.size(QUERIES, 5))
    for size in (inputs.size(10_000, 200), inputs.size(350_000, 1500)):
        bank, ids, of = bank_of(size, inputs), some_ids(size, inputs.size(QUERIES, 5)), f"of {size:,}"
        exact = partial(search_peers.exact_search, bank, ids)
        peer = Peer(f"bm25s and float32 vectors, {of}", exact, target=2 if size > 10_000 else None)
        yield Case(f"open and first search, {of}", "Python", partial(_first_search, bank, ids[0]))
        yield Case(f"by id, {of}", "Python", partial(by_id, str(bank), ids), peer)
        yield Case(f"by id in half, {of}", "Python", partial(by_id, str(bank), ids, half=1))
        yield Case(f"by text, {of}", "Python", partial(by_text, str(bank), texts))
        yield Case(f"by id, {of}", "HTTP", partial(_served_by_id, bank, ids))
        yield Case(f"by id, {of}", "CLI", partial(time_command, "similar", bank, "--id", ids[0], runs=3))


def duplicates_cases(inputs: Inputs) -> Iterator[Case]:
    """Yield listing all the duplicates of a bank."""
    for size in (inputs.size(10_000, 60), inputs.size(100_000, 200)):
        bank, work = bank_of(size, inputs), f"in {size:,}"
        peer = Peer(f"semhash, {work}", partial(search_peers.semhash, bank), 2 if size > 10_000 else None)
        yield Case(work, "Python", partial(_duplicates, bank, size), peer)
        yield Case(work, "HTTP", partial(_served_duplicates, bank, size))
        yield Case(work, "CLI", partial(time_command, "duplicates", bank, "--json", count=size))


def some_ids(size: int, count: int) -> list[str]:
    """Return ids from all over a bank."""
    return [f"q{number}" for number in random.Random(1).sample(range(size), count)]


def by_id(address: str, ids: list[str], **where: int | range) -> Result:
    """Time fetching each exercise and finding its like, with reasons, and then measure recall."""
    with Bank(address) as bank:
        bank.similar(bank.get("q0"), where=where)
        result = time_each(lambda id: bank.similar(bank.get(id), where=where), ids)
        queries = [bank.get(id) for id in ids]
    return noted(result, recall(address, queries, **where))


def by_text(address: str, texts: Path) -> Result:
    """Time finding the like of each text."""
    with Bank(address) as bank:
        bank.similar(WARM_UP)
        return time_each(bank.similar, stems_in(texts))


def _with_pictures(source: Path, size: int, path: Path) -> None:
    exercises, chance = list(read_exercises(source)), random.Random(0)
    each = size * 3 // 4 // len(exercises)  # as base64 will be a third longer
    write_exercises((replace(one, pictures={"a.png": chance.randbytes(each)}) for one in exercises), path)


def _add(file: Path, count: int) -> Result:
    with scratch("bank.db") as path, Bank(path) as bank:
        bank.model.embed([WARM_UP])
        return time_call(lambda: bank.add(read_exercises(file)), count)


def _add_by_command(file: Path, count: int) -> Result:
    with scratch("bank.db") as path:
        return time_command("add", path, file, count=count)


def _upload(file: Path, count: int) -> Result:
    with server() as client:
        return client.served(time_call(lambda: client.upload("import", file), count))


def _first_search(path: Path, id: str) -> Result:
    def search() -> None:
        with Bank(path) as bank:
            bank.similar(bank.get(id))

    return time_call(search)


def _served_by_id(bank: Path, ids: list[str]) -> Result:
    with server(bank) as client:
        client.post("similar", query=WARM_UP)
        return client.served(time_each(lambda id: client.post("similar", query={"id": id}), ids))


def _duplicates(path: Path, size: int) -> Result:
    groups = []
    with Bank(path) as bank:
        result = time_call(lambda: groups.extend(bank.duplicates()), size)
    return noted(result, f"{len(groups):,} groups")


def _served_duplicates(bank: Path, size: int) -> Result:
    with server(bank) as client:
        return client.served(time_call(lambda: client.get("duplicates"), size))
