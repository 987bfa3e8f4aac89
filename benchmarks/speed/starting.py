"""Commands from a cold start, against merely importing PyTorch."""

import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.speed.cases import Case, Peer
from benchmarks.speed.inputs import WARM_UP, Inputs
from benchmarks.speed.timing import time_command, time_program


def cases(inputs: Inputs) -> Iterator[Case]:
    """Yield each command that answers one question."""
    runs = inputs.size(5, 1)
    torch = partial(time_program, sys.executable, "-c", "import torch", runs=runs)
    commands = [
        (["--help"], 2),
        (["grade", "1.5千米", "答：1500米。"], 2),
        (["normalize", rf"$\frac{{1}}{{2}}$ {WARM_UP}"], None),
        (["solve", WARM_UP], 1),
    ]
    for arguments, target in commands:
        peer = Peer('`python -c "import torch"`', torch, target) if target else None
        yield Case(f"`mathkin {arguments[0]}`", "CLI", partial(time_command, *arguments, runs=runs), peer)
