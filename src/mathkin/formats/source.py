"""A file's bytes and its text: whole within a limit, or piece by piece at any size."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, islice, pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TextIO

from mathkin.errors import InputError
from mathkin.formats.found import Note

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MAX_BYTES = 2**27
"""The largest file that is read whole."""
MAX_TEXT_BYTES = 2**24
"""The largest text that is read whole, as a paper or a class's marks is."""
MAX_TEXT_LINES = 250_000
"""The most lines of a paper."""
MAX_RECORD = 2**25
"""The most characters in one row, object or question of a file that is read piece by piece."""
MAX_RATIO = 200
"""How many times its own size a large packed file may unpack to."""
START = 2**18
"""How many characters are looked at to tell how a text is laid out."""

_ADVICE = "split it, or save a bank of exercises as CSV or JSON Lines, which are imported at any size"
_GZIP_ALLOWANCE = 2**30  # Repetitive rows pack very well, so the ratio counts only beyond this.
# What Excel, WPS and Notepad write in Chinese and English. With every codec to choose from, a short
# file is often taken for Korean or Cyrillic.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252")
_SURE_GUESS_BYTES = 500
_BLOCK, _SAMPLE_BLOCKS = 2**9, 2**11
_CHUNK = 2**16
_BOM = "\ufeff"
# What comes with a file that was copied from a chat. Its line break stays, so that lines keep their numbers.
_FENCED = re.compile(r"\s*+```\w*+(\r?\n(?:[^`]++|`(?!``))*+)```\s*+")


@dataclass(frozen=True)
class Source:
    """The content of a file, unpacked if it was gzipped. It can be read any number of times.

    Every way of reading it raises an `InputError` that says why, if it cannot be read.

    Attributes:
        name: The path as the user gave it, for messages.
        suffix: Its extension in lower case, less any ".gz".
        content: Its bytes, or where they are.
        on_doubt: Is told if the encoding is only a guess.
    """

    name: str
    suffix: str
    content: bytes | Path
    on_doubt: Callable[[Note], None] = field(default=Note.log, repr=False, compare=False)

    @classmethod
    def at(cls, path: str | PathLike[str], on_doubt: Callable[[Note], None] = Note.log) -> "Source":
        """Return the file at a path."""
        file = Path(path)
        source = cls(str(path), Path(file.stem if _is_packed(file) else file).suffix.lower(), file, on_doubt)
        with source._named_errors():
            # A pipe can be read only once.
            return source if file.is_file() else cls(source.name, source.suffix, source.data(), on_doubt)

    def starts_with(self, signatures: bytes | tuple[bytes, ...]) -> bool:
        """Tell whether its first bytes are one of these."""
        with self._bytes() as stream:
            return stream.read(_BLOCK).startswith(signatures)

    def data(self) -> bytes:
        """Return all its bytes, if there are no more than `MAX_BYTES`."""
        self.check_size(MAX_BYTES)
        with self._bytes() as stream:
            data = stream.read(MAX_BYTES + 1)
        check_size(self.name, len(data), MAX_BYTES)
        return data

    def check_size(self, limit: int) -> None:
        """Refuse a file that has more bytes than this. A pipe's are not known until it has been read."""
        size = 0
        if isinstance(self.content, bytes):
            size = len(self.content)
        elif self.content.is_file():
            with self._bytes() as stream:
                size = sum(map(len, islice(iter(partial(stream.read, _CHUNK), b""), limit // _CHUNK + 1)))
        check_size(self.name, size, limit)

    def text(self, encoding: str | None = None) -> str:
        """Return all its text, in `encoding` or else in the likeliest of the usual ones."""
        self.check_size(MAX_TEXT_BYTES)
        text = "".join(self.chunks(encoding))
        if max(text.count("\n"), text.count("\r")) > MAX_TEXT_LINES:
            raise InputError(f"{self.name}: has more than the limit of {MAX_TEXT_LINES:,} lines; {_ADVICE}")
        return text

    def start(self, encoding: str | None) -> str:
        """Return the first `START` characters of its text."""
        return "".join(islice(self.chunks(encoding), START // _CHUNK))

    def chunks(self, encoding: str | None) -> Iterator[str]:
        """Yield its text in pieces of one length."""
        return self._pieces(encoding, lambda text: text.read(_CHUNK))

    def lines(self, encoding: str | None) -> Iterator[str]:
        """Yield its lines with their line breaks, cutting one that is just over `MAX_RECORD` characters."""
        return self._pieces(encoding, lambda text: text.readline(MAX_RECORD + 1))

    def _pieces(self, encoding: str | None, read: Callable[[TextIO], str]) -> Iterator[str]:
        with self._text(encoding) as text:
            start = text.read(_BLOCK)
            start += text.read(MAX_TEXT_BYTES) if start.removeprefix(_BOM).lstrip().startswith("```") else ""
            fenced = not text.read(1) and _FENCED.fullmatch(start.removeprefix(_BOM))
        with io.StringIO(fenced[1], newline="") if fenced else self._text(encoding) as text:
            text.read(start.startswith(_BOM) and not fenced)
            line = 1
            while piece := read(text):
                if "\0" in piece:
                    line += piece.count("\n", 0, piece.index("\0"))
                    raise InputError(
                        f"{self.name}, line {line}: has a NUL character; save the file as UTF-8 text"
                    )
                line += piece.count("\n")
                yield piece

    @contextmanager
    def _text(self, encoding: str | None) -> Iterator[TextIO]:
        try:
            with self._bytes() as stream:
                yield io.TextIOWrapper(stream, encoding or self._guess, newline="")
        except LookupError:
            raise InputError(f"{encoding!r} is not the name of an encoding; try utf-8 or gbk") from None
        except UnicodeError:
            raise InputError(
                f"{self.name}: is not text in {encoding or 'a known encoding'}; save it as UTF-8"
            ) from None

    @cached_property
    def _guess(self) -> str:
        import chardet

        with self._bytes() as stream:
            # Long runs of ASCII say nothing, and a file may open with megabytes of it. The block after one
            # that is not ASCII is kept, since a character may end in it.
            blocks = pairwise(chain([b"\xff"], iter(partial(stream.read, _BLOCK), b"")))
            telling = (block for before, block in blocks if not (before.isascii() and block.isascii()))
            sample = b"".join(islice(telling, _SAMPLE_BLOCKS + 1))
        name = chardet.detect(
            sample,
            include_encodings=_ENCODINGS,
            max_bytes=_BLOCK * _SAMPLE_BLOCKS,
            no_match_encoding="utf-8",
            compat_names=False,
        )["encoding"]
        # Windows-1252 fits almost any bytes, so no length makes that guess sure.
        is_unsure = name == "cp1252" or len(sample) < _SURE_GUESS_BYTES
        if name and not name.startswith("utf") and is_unsure and not sample.isascii():
            cause = f"read as {name}; if it looks garbled, name its encoding (--encoding)"
            self.on_doubt(Note(self.name, cause))
        return name or "utf-8"

    @contextmanager
    def _bytes(self) -> Iterator[BinaryIO]:
        if isinstance(self.content, bytes):
            yield io.BytesIO(self.content)
            return
        with self._named_errors(), self.content.open("rb") as stream:
            if _is_packed(self.content):
                yield io.BufferedReader(_Unpacked(stream, self.content.stat().st_size), _CHUNK)
            else:
                yield stream

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self.name}: cannot be read: {cause}") from error


def check_size(name: str, size: int, limit: int) -> None:
    """Refuse a file that must be read whole, if it is over a limit."""
    if size > limit:
        raise InputError(f"{name}: holds more than the limit of {limit >> 20} MB; {_ADVICE}")


def _is_packed(file: Path) -> bool:
    return file.suffix.lower() == ".gz"


class _Unpacked(io.RawIOBase):
    """The content of a gzipped file, as long as it is no bomb."""

    def __init__(self, packed: BinaryIO, size: int) -> None:
        self._stream = gzip.GzipFile(fileobj=packed)
        self._left = max(_GZIP_ALLOWANCE, MAX_RATIO * size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        count = self._stream.readinto(buffer)
        self._left -= count
        if self._left < 0:
            raise OSError(f"it unpacks to more than the limit of {MAX_RATIO} times its size; unpack it first")
        return count
