"""The tasks that go through a whole bank: audit and export."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import mathkin
from benchmarks.speed.banks import bank_of
from benchmarks.speed.cases import Case, Result
from benchmarks.speed.inputs import WARM_UP, Inputs, scratch
from benchmarks.speed.serving import server
from benchmarks.speed.timing import time_call, time_command


def audit_cases(inputs: Inputs) -> Iterator[Case]:
    """Yield a small and a large bank of word problems, nearly all of which reach the network."""
    for size in (inputs.size(200, 5), inputs.size(2000, 20)):
        work, bank = f"{size:,} word problems", inputs.problem_bank(size)
        yield Case(work, "Python", partial(_audit, bank, size))
        yield Case(work, "CLI", partial(time_command, "audit", bank, "--json", count=size))
        yield Case(work, "HTTP", partial(_get, bank, "audit", size))


def export_cases(inputs: Inputs) -> Iterator[Case]:
    """Yield two banks as JSON lines, and two smaller ones as a workbook, which is far slower to write."""
    small, medium, large = inputs.size(1000, 60), inputs.size(10_000, 200), inputs.size(100_000, 200)
    for size, format in dict.fromkeys(
        [(medium, "jsonl"), (large, "jsonl"), (small, "xlsx"), (medium, "xlsx")]
    ):
        work, bank = f"{size:,} exercises as .{format}", bank_of(size, inputs)
        yield Case(work, "Python", partial(_export, bank, format, size))
        yield Case(work, "CLI", partial(_export_command, bank, format, size))
        yield Case(work, "HTTP", partial(_get, bank, f"export?format={format}", size))


def _audit(path: Path, size: int) -> Result:
    mathkin.solve_many([WARM_UP] * 2)
    with mathkin.Bank(path) as bank:
        return time_call(partial(mathkin.audit, bank), size)


def _export(path: Path, format: str, size: int) -> Result:
    with mathkin.Bank(path) as bank, scratch(f"bank.{format}") as file:
        return time_call(partial(mathkin.write_exercises, bank, file), size)


def _export_command(bank: Path, format: str, size: int) -> Result:
    with scratch(f"bank.{format}") as file:
        return time_command("export", bank, file, count=size)


def _get(bank: Path, route: str, size: int) -> Result:
    with server(bank) as client:
        client.post("solve-many", problems=[WARM_UP] * 2)
        return client.served(time_call(partial(client.get, route), size))
