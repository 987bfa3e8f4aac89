"""Files that pass between a request and the library, which reads and writes paths."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from fastapi import UploadFile

_SUFFIX = re.compile(r"(?:\.\w{1,10})?(?:\.gz)?\Z", re.IGNORECASE)
_NAME_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class Scratch(os.PathLike[str]):
    """A temporary file that messages call by the user's name for it."""

    name: str
    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self.name


@contextmanager
def scratch(name: str) -> Iterator[Scratch]:
    """Lend a path in an empty folder. Of `name`, only the extension reaches the disk."""
    suffix = _SUFFIX.search(name)
    with TemporaryDirectory(prefix="mathkin-") as folder:
        yield Scratch(name, Path(folder, f"file{suffix[0] if suffix else ''}"))


@dataclass(frozen=True, slots=True)
class Upload:
    """An uploaded file, which unlike the framework's may outlast its request."""

    name: str
    data: bytes

    @classmethod
    async def of(cls, file: UploadFile) -> Self:
        """Read a file of a form."""
        name = re.split(r"[/\\]", file.filename or "")[-1][-_NAME_CHARACTERS:]
        return cls(name or "upload", await file.read())

    @contextmanager
    def saved(self) -> Iterator[Scratch]:
        """Keep it on disk for as long as it is being read."""
        with scratch(self.name) as file:
            file.path.write_bytes(self.data)
            yield file
