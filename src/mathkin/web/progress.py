"""Long tasks: run apart from other requests, report their progress, and stop when nobody is waiting."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from mathkin.errors import MathkinError
from mathkin.model.workers import usable_cores
from mathkin.web.replies import json_line, reply, told

Progress = Callable[[int, int], None]
"""Told how many items are done, and of how many."""

_LINES = "application/x-ndjson"
_TICK_SECONDS = 0.2
# Threads of their own, so that tasks waiting for the bank never use up those of quick requests.
_workers = ThreadPoolExecutor(4, "mathkin-task")
# More calls of the model at once only take each other's cores, and make the slowest three times as slow.
_model_workers = ThreadPoolExecutor(2 * usable_cores(), "mathkin-model")
# Apart from those, so that solving goes on while searches wait for a database that has vanished.
_search_workers = ThreadPoolExecutor(2 * usable_cores(), "mathkin-search")

PROGRESS: dict[int | str, dict[str, Any]] = {
    200: {
        "description": f'With `Accept: {_LINES}`, lines of {{"done", "total"}} while the work goes on, then '
        'one of {"result"} or, if it failed, {"detail"}. Closing the connection undoes the work.',
        "content": {_LINES: {"schema": {"type": "string"}}},
    }
}
"""The OpenAPI description of a `long_task`."""


class _StoppedError(MathkinError):
    """The client has gone, or the server is going."""

    def __init__(self) -> None:
        super().__init__("mathkin was stopped before it had finished. Nothing was changed")


class _Task:
    def __init__(self, request: Request, work: Callable[[Progress], object]) -> None:
        self._request = request
        self._state: dict[str, int | None] = {"done": 0, "total": None}
        self._is_abandoned = False
        self.outcome = asyncio.wrap_future(_workers.submit(work, self._report))

    def _report(self, done: int, total: int) -> None:
        if self._is_abandoned or self._request.app.state.is_stopping():
            raise _StoppedError
        self._state = {"done": done, "total": total}

    async def watch(self) -> AsyncIterator[dict[str, int | None]]:
        """Yield the progress at intervals, until the work ends or the client leaves."""
        try:
            while not self.outcome.done():
                if await self._request.is_disconnected():
                    raise _StoppedError
                yield self._state
                await asyncio.wait([self.outcome], timeout=_TICK_SECONDS)
        finally:
            self._is_abandoned = True
            self.outcome.cancel()


async def in_turn(work: Callable[[], Response]) -> Response:
    """Do work that takes much memory, or may wait for an import, without holding up quick requests."""
    return await asyncio.wrap_future(_workers.submit(work))


async def on_a_core(work: Callable[[], object], *, uses_bank: bool = False) -> Response:
    """Answer with the result of a short call of the model, in the order of asking."""
    workers = _search_workers if uses_bank else _model_workers
    return await asyncio.wrap_future(workers.submit(lambda: reply(work())))


async def long_task(request: Request, work: Callable[[Progress], object]) -> Response:
    """Answer with the result of some work, after lines of progress if the client accepts them."""
    if _LINES in request.headers.get("accept", ""):
        unbuffered = {"X-Accel-Buffering": "no"}  # or nginx holds the lines back until the end
        return StreamingResponse(_lines(request, work), media_type=_LINES, headers=unbuffered)
    task = _Task(request, work)
    async for _ in task.watch():
        pass
    return await asyncio.to_thread(reply, task.outcome.result())


async def _lines(request: Request, work: Callable[[Progress], object]) -> AsyncIterator[bytes]:
    task = _Task(request, work)
    try:
        async for state in task.watch():
            yield json_line(state)
        yield await asyncio.to_thread(json_line, {"result": task.outcome.result()})
    except MathkinError as error:
        yield json_line({"detail": told(error)})
