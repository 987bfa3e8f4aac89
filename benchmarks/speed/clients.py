"""Many clients of one server at once, beside the library on the same work."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat
from pathlib import Path

import mathkin
from benchmarks.speed.banks import bank_of
from benchmarks.speed.cases import Case, Result
from benchmarks.speed.inputs import WARM_UP, Inputs
from benchmarks.speed.serving import server
from benchmarks.speed.timing import noted, time_together
from mathkin.model.workers import usable_cores

_CLIENTS = 32
_Caller = Callable[..., object]


def cases(inputs: Inputs) -> Iterator[Case]:
    """Yield calls that in turn solve, search for and grade each problem of a file."""
    count, size = inputs.size(300, 10), inputs.size(10_000, 200)
    bank, file, cores = bank_of(size, inputs), inputs.problem_file(count), usable_cores()
    work = f"{3 * count:,} calls, bank of {size:,}"
    yield Case(f"{work}, {cores} threads", "Python", partial(_library, bank, file, cores))
    yield Case(f"{work}, {_CLIENTS} clients", "HTTP", partial(_served, bank, file))


def _library(path: Path, file: Path, threads: int) -> Result:
    with mathkin.Bank(path) as bank:
        calls = {"solve": mathkin.solve, "similar": bank.similar, "grade": mathkin.grade}
        return _load([lambda route, **fields: calls[route](**fields)] * threads, file)


def _served(bank: Path, file: Path) -> Result:
    with server(bank) as client:
        return client.served(_load([client.another().post for _ in range(_CLIENTS)], file))


def _requests(problem: mathkin.Exercise) -> list[tuple[str, dict[str, str]]]:
    return [
        ("solve", {"problem": problem.stem}),
        ("similar", {"query": problem.stem}),
        ("grade", {"key": problem.answer, "response": "12", "problem": problem.stem}),
    ]


def _load(callers: list[_Caller], file: Path) -> Result:
    """Keep every caller busy until the requests run out."""
    queue = iter([request for problem in mathkin.read_exercises(file) for request in _requests(problem)])
    for request in _requests(mathkin.Exercise(WARM_UP, answer="26")):
        _ask(callers[0], request)
    result = time_together([partial(_ask, caller) for caller in callers], repeat(queue))
    return noted(result, f"{1 / result.each:.0f} a second")


def _ask(caller: _Caller, request: tuple[str, dict[str, str]]) -> None:
    route, fields = request
    caller(route, **fields)
