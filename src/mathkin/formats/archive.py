"""Zip archives, opened only if they unpack within stated limits."""

import io
import lzma
import posixpath
import zipfile
import zlib
from urllib.parse import unquote

from mathkin.errors import InputError
from mathkin.formats.source import MAX_RATIO, Source, check_size

SIGNATURE = b"PK\x03\x04"
MAX_MEMBERS = 100_000
"""The most files in an archive."""
MAX_UNPACKED = 160 << 20
"""The most bytes that an archive may unpack to."""
SMALL = 2**24
"""So many bytes are unpacked however small the archive. More are held to `MAX_RATIO`."""

# RuntimeError is how zipfile reports a password or an unknown method.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


class Archive:
    """The files of a zip archive, read in memory and never written to disk.

    Attributes:
        file: Its own name, for messages.
        data: Its own bytes.
        names: The names of its members.

    Raises:
        InputError: It is damaged, has a password, or is over a limit.
    """

    def __init__(self, source: Source, kind: str = "a zip archive") -> None:
        self.file, self.data = source.name, source.data()
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(self.data))
            _check_limits(source.name, len(self.data), self._zip.infolist())
            # The sizes are only the archive's word. A member that is longer than it says fails its checksum.
            if damaged := self._zip.testzip():
                raise zipfile.BadZipFile(f"{damaged} is damaged")
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{source.name}: is not {kind} that can be read: {error}") from error
        self.names = self._zip.namelist()

    def get(self, name: str) -> bytes | None:
        """Return a member's bytes, or None if there is no such member."""
        try:
            return self._zip.read(name)
        except KeyError:
            return None


def linked_name(member: str, link: str) -> str:
    """Return the name of the member that a link in another member points to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), unquote(link))).lstrip("/")


def _check_limits(file: str, packed: int, members: list[zipfile.ZipInfo]) -> None:
    size = sum(member.file_size for member in members)
    check_size(file, size, MAX_UNPACKED)
    if len(members) > MAX_MEMBERS:
        raise InputError(f"{file}: holds more than the limit of {MAX_MEMBERS:,} files; split it")
    if size > max(SMALL, MAX_RATIO * packed):
        raise InputError(f"{file}: unpacks to more than the limit of {MAX_RATIO} times its size")
