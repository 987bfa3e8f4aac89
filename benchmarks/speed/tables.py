"""The results as Markdown."""

import os
import platform
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.cases import Case, Result
from benchmarks.speed.inputs import Inputs


@dataclass(frozen=True, slots=True)
class Row:
    """A case of a feature, with its result and its peer's."""

    feature: str
    case: Case
    result: Result
    peer: Result | None


def report(inputs: Inputs, rows: list[Row]) -> Iterator[str]:
    """Yield the lines that say where and on what it ran, the comparisons, and a table for each feature."""
    yield f"Machine: {_machine()}."
    for kind, files in (("Problems", inputs.problem_files), ("Exercises", inputs.exercise_files)):
        yield f"{kind}: {', '.join(file.name.partition('.')[0] for file in files)}."
    if inputs.quick:
        yield "These are toy sizes, which only show that every case runs."
    if compared := [row for row in rows if row.peer]:
        yield "\n### Against peers\n"
        yield "| Work | Each | Peer | Its time | Its memory | Ratio | Target |\n|---|--:|---|--:|--:|--:|---|"
        yield from map(_comparison, compared)
    for feature in dict.fromkeys(row.feature for row in rows):
        yield f"\n### {feature.capitalize().replace('Postgresql', 'PostgreSQL')}\n"
        yield "| Work | Through | In all | Each | Peak memory | |\n|---|---|--:|--:|--:|---|"
        yield from (line(row) for row in rows if row.feature == feature)


def line(row: Row) -> str:
    """Return a case's line of its feature's table."""
    result = row.result
    spread = {"median": result.median, "p99": result.p99}
    remarks = [f"{name} {_time(seconds)}" for name, seconds in spread.items() if seconds] + [result.note]
    each = _time(result.each) if result.count > 1 else ""
    work = (row.case.work, row.case.through)
    return _cells(*work, _time(result.seconds), each, _memory(result), ", ".join(filter(None, remarks)))


def _comparison(row: Row) -> str:
    peer, ratio = row.case.peer, row.peer.each / row.result.each
    target = f"{peer.target:g}x, {'met' if ratio >= peer.target else '**missed**'}" if peer.target else ""
    name = f"{peer.name} ({row.peer.note})" if row.peer.note else peer.name
    ours = (f"{row.feature.capitalize()}: {row.case.work}", _time(row.result.each))
    return _cells(*ours, name, _time(row.peer.each), _memory(row.peer), f"{ratio:.1f}x", target)


def _cells(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _time(seconds: float) -> str:
    value, unit = (seconds, "s") if seconds >= 1 else (1000 * seconds, "ms")
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def _memory(result: Result) -> str:
    return f"{result.peak_bytes / 1e6:,.0f} MB"


def _machine() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (
        f"{len(os.sched_getaffinity(0))} cores of {processor[1] if processor else platform.machine()}, "
        f"{memory / 2**30:.0f} GiB of memory, {platform.system()}, Python {platform.python_version()}"
    )
