"""A million exercises in PostgreSQL: loading them, searching them, and two servers on them at once.

The bank is kept in the schema mathkin_benchmark, which the first case drops and refills.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import psycopg

from benchmarks.speed.banks import bank_of, fill
from benchmarks.speed.cases import Case, Result
from benchmarks.speed.inputs import WARM_UP, Inputs
from benchmarks.speed.searching import QUERIES, by_id, by_text, some_ids
from benchmarks.speed.serving import Client, server
from benchmarks.speed.timing import noted, peak_bytes, time_call, time_command, time_together
from mathkin import Bank, read_exercises

_SCHEMA = "mathkin_benchmark"
_LOADERS = 2
_CLIENTS = 4


def cases(inputs: Inputs) -> Iterator[Case]:
    """Yield the load first, since the others search what it has stored."""
    if inputs.postgresql is None:
        return
    url = f"{inputs.postgresql}{'&' if '?' in inputs.postgresql else '?'}options=-csearch_path%3D{_SCHEMA}"
    size, queries = inputs.size(1_000_000, 1500), inputs.size(QUERIES, 8)
    real, ids = bank_of(inputs.size(100_000, 200), inputs), some_ids(size, 10 * queries)
    yield Case(f"load {size:,}, from {_LOADERS} processes", "Python", partial(_load, url, real, size))
    yield Case("search by id", "Python", partial(by_id, url, ids[:queries]))
    yield Case("search by id in half", "Python", partial(by_id, url, ids[queries : 2 * queries], half=1))
    yield Case("search by id in 1%", "Python", partial(by_id, url, ids[2 * queries : 3 * queries], grade=7))
    yield Case("search by id in 5%", "Python", partial(by_id, url, ids[-queries:], grade=range(5)))
    yield Case("search by text", "Python", partial(by_text, url, inputs.problem_file(queries)))
    yield Case("search by id", "CLI", partial(time_command, "similar", url, "--id", ids[0], runs=3))
    for servers in (1, 2):
        asked = ids[3 * servers * queries :][: 3 * queries]
        work = f"search by id, {_CLIENTS} clients on {servers} server{'s' * (servers > 1)}"
        yield Case(work, "HTTP", partial(_served, url, asked, servers))
    more = inputs.size(2_000, 20)
    yield Case(
        f"add {more:,} more, encoder included", "Python", partial(_add, url, inputs.problem_file(more))
    )


def _load(url: str, real: Path, size: int) -> Result:
    peaks: list[int] = []

    def load() -> None:
        parts = [range(size * part // _LOADERS, size * (part + 1) // _LOADERS) for part in range(_LOADERS)]
        with ProcessPoolExecutor(_LOADERS) as loaders:
            peaks.extend(loaders.map(partial(_fill, url, real), parts))

    with psycopg.connect(url, autocommit=True) as db:
        db.execute(f"DROP SCHEMA IF EXISTS {_SCHEMA} CASCADE; CREATE SCHEMA {_SCHEMA}")
        result = replace(time_call(load, size), peak_bytes=max(peaks))
        db.execute("VACUUM")  # as the server would soon do by itself, in the middle of the searches
        ((total, graph),) = db.execute(
            "SELECT sum(pg_total_relation_size(oid)), "
            "coalesce(pg_relation_size(to_regclass('mathkin_graph')), 0) "
            "FROM pg_class WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace"
        )
    return noted(result, f"{total / 10**9:.1f} GB, of which the graph is {graph / 10**9:.1f}")


def _fill(url: str, real: Path, numbers: range) -> int:
    fill(url, real, numbers)
    return peak_bytes()


def _served(url: str, ids: list[str], servers: int) -> Result:
    def ask(client: Client, id: str) -> None:
        client.post("similar", query={"id": id})

    with ExitStack() as stack:
        started = [stack.enter_context(server(url)) for _ in range(servers)]
        for each in started:
            each.post("similar", query=WARM_UP)
        calls = [partial(ask, started[number % servers].another()) for number in range(_CLIENTS)]
        return started[0].served(time_together(calls, (ids[number::_CLIENTS] for number in range(_CLIENTS))))


def _add(url: str, file: Path) -> Result:
    exercises = [replace(exercise, id=f"more {exercise.id}") for exercise in read_exercises(file)]
    with Bank(url) as bank:
        result = time_call(lambda: bank.add(exercises), len(exercises))
        bank.remove(exercise.id for exercise in exercises)
    return result
