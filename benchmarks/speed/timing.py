"""Timing calls and commands, and the peak memory of a process."""

import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

from benchmarks.speed.cases import Result

_Item = TypeVar("_Item")

MATHKIN = (sys.executable, "-m", "mathkin")

# A child's peak memory starts at its parent's, so a command is started by a process that has next to none.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print([time.perf_counter() - start, 1024 * usage.ru_maxrss])
sys.exit(status != 0)
"""


def peak_bytes(process: int | str = "self") -> int:
    """Return the most resident memory that a running process has had, as Linux counts it."""
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0])


def time_call(call: Callable[[], object], count: int = 1) -> Result:
    """Time one call, which does `count` items."""
    start = time.perf_counter()
    call()
    return Result(time.perf_counter() - start, count, peak_bytes())


def time_each(call: Callable[[_Item], object], items: Iterable[_Item]) -> Result:
    """Time a call on each item."""
    return _summary(_times(call, items))


def time_together(calls: Sequence[Callable[[_Item], object]], shares: Iterable[Iterable[_Item]]) -> Result:
    """Time each call on its share of the items, all in threads at once."""
    start = time.perf_counter()
    with ThreadPoolExecutor(len(calls)) as threads:
        times = list(chain.from_iterable(threads.map(_times, calls, shares)))
    seconds = time.perf_counter() - start
    return replace(_summary(times), seconds=seconds)


def _times(call: Callable[[_Item], object], items: Iterable[_Item]) -> list[float]:
    times = []
    for item in items:
        start = time.perf_counter()
        call(item)
        times.append(time.perf_counter() - start)
    return times


def _summary(times: list[float]) -> Result:
    p99 = statistics.quantiles(times, n=100)[-1] if len(times) >= 100 else None
    return Result(sum(times), len(times), peak_bytes(), statistics.median(times), p99)


def time_program(*command: object, count: int = 1, runs: int = 1) -> Result:
    """Time a program from its start to its end, and give the middle one of several runs."""
    results = []
    for _ in range(runs):
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        ended = subprocess.run(launch, capture_output=True, text=True, check=False)
        if ended.returncode:
            raise RuntimeError(f"{command} failed: {ended.stderr}")
        seconds, peak = json.loads(ended.stdout)
        results.append(Result(seconds, count, peak))
    return sorted(results, key=lambda result: result.seconds)[runs // 2]


def time_command(*arguments: object, count: int = 1, runs: int = 1) -> Result:
    """Time a `mathkin` command, which does `count` items."""
    return time_program(*MATHKIN, *arguments, count=count, runs=runs)


def noted(result: Result, note: str) -> Result:
    """Return a result with a note."""
    return replace(result, note=note)
