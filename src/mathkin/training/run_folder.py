"""What a run keeps in its folder, so that it can be resumed and told from any other."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from mathkin.errors import InputError

SETTINGS = "run.json"
METRICS = "metrics.jsonl"
CHECKPOINT = "checkpoint.safetensors"
_SHOWN = 4
_PARTIAL = ".partial"


def digest(rows: Iterable[object]) -> str:
    """Name a data set by the `repr` of its rows, for a run's settings."""
    found = hashlib.sha256()
    for row in rows:
        found.update(repr(row).encode(errors="backslashreplace"))
    return found.hexdigest()[:16]


def weights_digest(module: nn.Module) -> str:
    """Name a module's weights by a spread of the values of each."""
    flat = (parameter.detach().flatten() for parameter in module.parameters())
    return digest(values[:: 1 + len(values) // 61].tolist() for values in flat)


def check_folder(folder: Path, settings: Mapping[str, object], *, partly: bool = False) -> None:
    """Raise an `InputError` unless a folder is new, empty, or holds a run with these very settings.

    With `partly`, the run may have more settings than these, so that a mistake is found before slow work.
    """
    try:
        if (folder / SETTINGS).exists():
            before, now = dict(json.loads((folder / SETTINGS).read_bytes())), json.loads(_json(settings))
            names = now if partly else now | before
            if changed := [name for name in names if before.get(name) != now.get(name)]:
                changes = "; ".join(
                    f"{name} was {before.get(name)}, is {now.get(name)}" for name in changed[:_SHOWN]
                )
                changes += f"; {len(changed) - _SHOWN} more" * (len(changed) > _SHOWN)
                raise InputError(
                    f"{folder} holds a run with other settings ({changes}). Name another folder."
                )
        elif folder.exists() and any(file.suffix != _PARTIAL for file in folder.iterdir()):
            raise InputError(f"{folder} is not empty, and holds no run to resume. Name a new folder.")
    except InputError:
        raise
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{folder} cannot be used for a run: {error}") from error


def claim_folder(folder: Path, settings: Mapping[str, object]) -> None:
    """Make a folder that of the run with these settings, after `check_folder`."""
    check_folder(folder, settings)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_json(folder / SETTINGS, settings)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}") from error


def write_json(path: Path, value: object) -> None:
    """Write a file whole or not at all."""
    partial = path.with_suffix(_PARTIAL)
    partial.write_text(_json(value) + "\n", encoding="utf-8")
    _commit(partial, path)


def append_metrics(folder: Path, line: Mapping[str, object]) -> None:
    """Add a line to the run's metrics."""
    with (folder / METRICS).open("a", encoding="utf-8") as metrics:
        metrics.write(json.dumps(line) + "\n")


def rewrite_metrics(folder: Path, lines: Iterable[Mapping[str, object]]) -> None:
    """Put the metrics back to a checkpoint's, since the steps after it will be made again."""
    (folder / METRICS).write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")


def save_checkpoint(folder: Path, tensors: Mapping[str, Tensor], progress: Mapping[str, object]) -> None:
    """Save a run's state. It is one file, replaced in one step, so a kill leaves the old one or the new."""
    partial = (folder / CHECKPOINT).with_suffix(_PARTIAL)
    on_host = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    try:
        save_file(on_host, partial, {"progress": json.dumps(progress)})
        _commit(partial, folder / CHECKPOINT)
    except (OSError, SafetensorError) as error:
        raise InputError(f"{folder} cannot be written: {error}") from error


def read_checkpoint(folder: Path) -> tuple[dict[str, Tensor], dict[str, Any]] | None:
    """Return what `save_checkpoint` last saved, if anything."""
    if not (folder / CHECKPOINT).exists():
        return None
    try:
        with safe_open(folder / CHECKPOINT, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name).clone() for name in names}, json.loads(
                file.metadata()["progress"]
            )
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder / CHECKPOINT} is damaged; remove it to start the run again.") from error


def _json(value: object) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False, default=os.fspath)


def _commit(partial: Path, path: Path) -> None:
    with partial.open("rb+") as file:
        os.fsync(file.fileno())
    partial.replace(path)
