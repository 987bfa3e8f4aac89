"""Share work among the processor's cores."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_LINGER = 0.1  # seconds; going back and forth between two copies of a graph would keep neither in the cache


class Crowd:
    """Wraps calls, and tells each whether calls have lately overlapped, as those of a busy server do."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._crowded_until = 0.0

    def __enter__(self) -> bool:
        now = time.monotonic()
        with self._lock:
            self._inside += 1
            if self._inside > 1:
                self._crowded_until = now + _LINGER
            return now < self._crowded_until

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1


def usable_cores() -> int:
    """Count the cores that this process may run on, which `taskset` or a container can make fewer."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_ahead(
    work: Callable[[_Item], _Result], items: Iterable[_Item], threads: int, ahead: int
) -> Iterator[_Result]:
    """Yield each item's result in order, from threads that are never more than `ahead` items ahead."""
    pending: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) == ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
