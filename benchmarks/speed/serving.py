"""A real `mathkin serve` on loopback, and a client that costs little beside it."""

import json
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.speed.cases import Result
from benchmarks.speed.inputs import scratch
from benchmarks.speed.timing import MATHKIN, peak_bytes


class Client:
    """One connection to a server. Each call returns the reply's bytes, and raises unless it succeeded."""

    def __init__(self, url: str, process: int) -> None:
        self._url, self._process = url, process
        self._connection = HTTPConnection(urlsplit(url).netloc)

    def another(self) -> "Client":
        """Return a client of the same server, with its own connection."""
        return Client(self._url, self._process)

    def get(self, route: str) -> bytes:
        """Ask for a route under /api."""
        return self._ask("GET", route, None, {})

    def post(self, route: str, **fields: object) -> bytes:
        """Send fields as JSON."""
        return self._ask("POST", route, json.dumps(fields).encode(), {"Content-Type": "application/json"})

    def upload(self, route: str, file: Path, **fields: str) -> bytes:
        """Send a file and fields as a form."""
        boundary = secrets.token_hex()
        parts = {f'name="{name}"': value.encode() for name, value in fields.items()}
        parts[f'name="file"; filename="{file.name}"'] = file.read_bytes()
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode() + data + b"\r\n"
            for names, data in parts.items()
        )
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return self._ask("POST", route, body + f"--{boundary}--\r\n".encode(), headers)

    def served(self, result: Result) -> Result:
        """Return a result with the server's peak memory in place of the client's."""
        return replace(result, peak_bytes=peak_bytes(self._process))

    def _ask(self, method: str, route: str, body: bytes | None, headers: dict[str, str]) -> bytes:
        self._connection.request(method, f"/api/{route}", body, headers)
        response = self._connection.getresponse()
        data = response.read()
        if response.status != 200:
            raise RuntimeError(f"{route}: {response.status} {data[:300]!r}")
        return data


@contextmanager
def server(bank: Path | str | None = None) -> Iterator[Client]:
    """Serve a bank, by default an empty one, and lend a client of it once it answers."""
    with scratch("empty.db") as empty, empty.with_name("messages").open("w+") as messages:
        command = [*MATHKIN, "serve", str(bank or empty), "--port", "0", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages) as process:
            try:
                if not (line := process.stdout.readline()):
                    raise RuntimeError(f"The server did not start: {Path(messages.name).read_text()}")
                client = Client(json.loads(line)["url"], process.pid)
                client.get("status")
                yield client.another()  # which connects when first used, so cannot have idled out
            finally:
                process.terminate()
