"""A file's bytes and its text, within stated limits."""

import gzip
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import chardet

from mathkin.errors import InputError
from mathkin.formats.found import Note

MAX_BYTES = 2**30
"""The largest file that is read, before and after unpacking."""

# What Excel, WPS and Notepad write in Chinese and English. With every codec to choose from, a short
# file is often taken for Korean or Cyrillic.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252")
_SURE_GUESS_BYTES = 500
# What comes with a file that was copied from a chat. Its line break stays, so that lines keep their numbers.
_FENCED = re.compile(r"\s*+```\w*+(\r?\n(?:[^`]++|`(?!``))*+)```\s*+")


@dataclass(frozen=True, slots=True)
class Source:
    """The content of a file, unpacked if it was gzipped.

    Attributes:
        name: The path as the user gave it, for messages.
        suffix: Its extension in lower case, less any ".gz".
        data: Its bytes.
        on_doubt: Is told if the encoding is only a guess.
    """

    name: str
    suffix: str
    data: bytes
    on_doubt: Callable[[Note], None] = field(default=Note.log, repr=False, compare=False)
    _texts: dict[str | None, str] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def read(cls, path: str | PathLike[str], on_doubt: Callable[[Note], None] = Note.log) -> "Source":
        """Read a file, or raise an `InputError` that says why it cannot be read."""
        file = Path(path)
        packed = file.suffix.lower() == ".gz"
        try:
            check_size(str(path), file.stat().st_size)
            with gzip.open(file) if packed else file.open("rb") as stream:
                data = stream.read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}"
            ) from error
        check_size(str(path), len(data))
        return cls(str(path), Path(file.stem if packed else file).suffix.lower(), data, on_doubt)

    def text(self, encoding: str | None = None) -> str:
        """Decode the bytes, in `encoding` or else in the likeliest of the usual ones."""
        if encoding not in self._texts:  # Telling a file's kind and reading it share one guess and warning.
            self._texts[encoding] = self._decode(encoding)
        return self._texts[encoding]

    def _decode(self, encoding: str | None) -> str:
        name = (
            encoding
            or chardet.detect(
                self.data,
                include_encodings=_ENCODINGS,
                max_bytes=len(self.data) + 1,
                no_match_encoding="utf-8",
                compat_names=False,
            )["encoding"]
        )
        try:
            text = self.data.decode(name or "utf-8").removeprefix("\ufeff")
        except LookupError:
            raise InputError(f"{encoding!r} is not the name of an encoding; try utf-8 or gbk") from None
        except UnicodeError:
            raise InputError(
                f"{self.name}: is not text in {encoding or 'a known encoding'}; save it as UTF-8"
            ) from None
        if (nul := text.find("\0")) >= 0:
            line = text.count("\n", 0, nul) + 1
            raise InputError(f"{self.name}, line {line}: has a NUL character; save the file as UTF-8 text")
        # Windows-1252 fits almost any bytes, so no length makes that guess sure.
        is_unsure = name == "cp1252" or len(self.data) < _SURE_GUESS_BYTES
        if name and not encoding and not name.startswith("utf") and is_unsure and not text.isascii():
            cause = f"read as {name}; if it looks garbled, name its encoding (--encoding)"
            self.on_doubt(Note(self.name, cause))
        return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text


def check_size(name: str, size: int) -> None:
    """Refuse a file whose content is over the limit."""
    if size > MAX_BYTES:
        raise InputError(f"{name}: holds more than the limit of {MAX_BYTES >> 20} MB; split it")
