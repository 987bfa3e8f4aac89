"""Where a server listens, what it then requires, and the bank that it serves when none is named."""

import secrets
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import uvicorn
from fastapi import FastAPI

from mathkin.bank import Bank
from mathkin.bank.bank import SAMPLE
from mathkin.errors import InputError
from mathkin.formats import read_exercises
from mathkin.model import ModelSource
from mathkin.web.guard import is_loopback
from mathkin.web.uploads import scratch

_SHORTEST_TOKEN = 16
_STOPPING_SECONDS = 30
_IDLE_SECONDS = 75  # longer than proxies' usual 60, so that none sends a request just as we hang up


def token_for(host: str, given: str | None, *, is_shared: bool = False) -> str | None:
    """Return the token that a server on this address requires: the one given, or off loopback a new one.

    None is made for a bank that servers share, since each would refuse the others' tokens.
    """
    if given is None and is_loopback(host):
        return None
    if given is None and is_shared:
        raise InputError("Give every server of a PostgreSQL bank the same token, in MATHKIN_TOKEN or --token")
    if given is None:
        return secrets.token_urlsafe(24)
    if len(given) < _SHORTEST_TOKEN or not all("!" <= character <= "~" for character in given):
        raise InputError(f"A token must be {_SHORTEST_TOKEN} or more ASCII characters, without spaces")
    return given


@contextmanager
def sample_copy(model: ModelSource) -> Iterator[Bank]:
    """Lend the sample bank in a temporary file. In memory, an import would hold up every search."""
    with scratch("sample.db") as file, Bank(file, model) as bank:
        bank.add(read_exercises(SAMPLE, encoding="utf-8"))
        yield bank


@dataclass(frozen=True, slots=True)
class Listener:
    """An address that is already taking connections, which wait until `run` answers them."""

    socket: socket.socket
    url: str

    def run(self, app: FastAPI) -> None:
        """Serve until Ctrl+C or SIGTERM, and then unwind, so that the caller closes its bank."""
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        config = uvicorn.Config(
            app,
            log_level="warning",
            server_header=False,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_STOPPING_SECONDS,
        )
        server = uvicorn.Server(config)
        app.state.is_stopping = lambda: server.should_exit
        server.run([self.socket])


@contextmanager
def listening(host: str, port: int) -> Iterator[Listener]:
    """Take an address. Port 0 takes any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. If mathkin is not already running there, "
            "choose another --port or --host"
        ) from error
    # asyncio sets this only on sockets that name their protocol. Without it, each reply waits 40 ms.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    with bound:
        yield Listener(bound, f"http://{name}:{bound.getsockname()[1]}/")
