"""Compare the server's throughput under 32 clients with the library's on the same work.

The work is, in turn, solving, searching for and grading each exercise of a bank. The library is timed with
one thread and with a thread for each core, before and after the server, and the best of the four counts.
The clients share the machine with the server.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlsplit

import mathkin
from mathkin.bank.bank import SAMPLE

CLIENTS = 32
Request = tuple[str, dict[str, str]]
Caller = Callable[[Request], bool]


def requests_for(bank: mathkin.Bank) -> list[Request]:
    """Return three requests for each of a bank's first 1,000 exercises."""
    return [
        request
        for exercise in islice(bank, 1000)
        for request in (
            ("solve", {"problem": exercise.stem}),
            ("similar", {"query": exercise.stem}),
            ("grade", {"key": exercise.answer, "response": "12", "problem": exercise.stem}),
        )
    ]


def library(bank: mathkin.Bank) -> Caller:
    """Return a caller of the Python API."""
    calls = {"solve": mathkin.solve, "similar": bank.similar, "grade": mathkin.grade}
    return lambda request: calls[request[0]](**request[1]) is not None


def client(url: str) -> Caller:
    """Return a caller of the HTTP API, over a connection of its own."""
    connection = HTTPConnection(urlsplit(url).netloc, timeout=60)

    def call(request: Request) -> bool:
        path, body = request
        try:
            connection.request("POST", f"/api/{path}", json.dumps(body), {"Content-Type": "application/json"})
            response = connection.getresponse()
            return json.load(response) is not None and response.status == 200
        except (OSError, HTTPException, ValueError):
            connection.close()
            return False

    return call


def measure(name: str, callers: list[Caller], requests: list[Request], seconds: float) -> float:
    """Keep each caller busy for a time, print how it went, and return the requests answered a second."""
    queue, start = cycle(requests), time.perf_counter()

    def work(call: Caller) -> list[tuple[bool, float]]:
        outcomes = []
        while (began := time.perf_counter()) < start + seconds:
            outcomes.append((call(next(queue)), time.perf_counter() - began))
        return outcomes

    with ThreadPoolExecutor(len(callers)) as pool:
        outcomes = [outcome for each in pool.map(work, callers) for outcome in each]
    answered = sum(is_answered for is_answered, _ in outcomes)
    rate = answered / (time.perf_counter() - start)
    cuts = statistics.quantiles((1000 * taken for _, taken in outcomes), n=100)
    print(
        f"{name}: {rate:.0f} a second, {len(outcomes) - answered} errors in {len(outcomes)}, "
        f"median {cuts[49]:.0f} ms, 99th percentile {cuts[98]:.0f} ms"
    )
    return rate


def serve_and_measure(path: Path, requests: list[Request], seconds: float) -> float:
    """Start `mathkin serve`, warm it up, and put it under load."""
    command = [sys.executable, "-m", "mathkin", "serve", str(path), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            all(map(client(url), requests))
            return measure(
                f"HTTP, {CLIENTS} clients", [client(url) for _ in range(CLIENTS)], requests, seconds
            )
        finally:
            server.terminate()


def main() -> None:
    """Print each throughput, and the server's share of the library's best."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file", nargs="?", default=SAMPLE, help="exercises for the bank; by default the sample"
    )
    parser.add_argument("--seconds", type=float, default=60, help="how long the server is under load")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, mathkin.Bank(path := Path(folder, "bank.db")) as bank:
        bank.add(mathkin.read_exercises(arguments.file))
        requests, call = requests_for(bank), library(bank)
        all(map(call, requests))

        def library_rates() -> list[float]:
            return [
                measure(f"Library, {threads} at a time", [call] * threads, requests, arguments.seconds / 6)
                for threads in (1, os.cpu_count() or 1)
            ]

        before = library_rates()
        served = serve_and_measure(path, requests, arguments.seconds)
        print(f"HTTP has {served / max(before + library_rates()):.0%} of the library's best throughput")


if __name__ == "__main__":
    main()
