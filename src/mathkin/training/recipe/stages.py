"""The stages of a run as they are kept in its folder."""

import json
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from mathkin.errors import InputError
from mathkin.formats.writing import write_file
from mathkin.serial import to_json
from mathkin.training.loop import report
from mathkin.training.run_folder import claim_folder

Report = dict[str, Any]
"""What a stage did, as JSON values."""


class Stages:
    """The folder `stages` of a run. A stage's report is written last, so it marks the stage as done.

    Attributes:
        reports: Those of the stages run or passed over so far, by name.

    Raises:
        InputError: The folder holds something other than a run with these settings.
    """

    def __init__(self, folder: Path, settings: Mapping[str, object]) -> None:
        claim_folder(folder, settings)
        self._folder = folder / "stages"
        self._folder.mkdir(exist_ok=True)
        self.reports: dict[str, Report] = {}

    def __truediv__(self, name: str | Path) -> Path:
        return self._folder / name

    def run(self, name: str, work: Callable[[], Report], *outputs: str | Path) -> None:
        """Do a stage's work, unless its report and its outputs are there already."""
        kept = f"{name}.json"
        if all((self / path).exists() for path in (kept, *outputs)) and self.read(kept):
            report(f"== {name}: done before")
        else:
            report(f"== {name}")
            (self / kept).unlink(missing_ok=True)
            started = time.monotonic()
            self.write(kept, [work() | {"seconds": round(time.monotonic() - started)}])
        [self.reports[name]] = self.read(kept)

    def write(self, name: str, rows: Iterable[Mapping[str, object]]) -> None:
        """Keep rows for later stages as JSON lines, whole or not at all."""
        text = "".join(to_json(row) + "\n" for row in rows)
        write_file(self / name, text.encode(errors="backslashreplace"), overwrite=True)

    def read(self, name: str) -> list[Any]:
        """Return what `write` kept."""
        try:
            return [json.loads(line) for line in (self / name).read_bytes().splitlines()]
        except (OSError, ValueError) as error:
            raise InputError(f"{self / name} is damaged; remove it to run its stage again.") from error
