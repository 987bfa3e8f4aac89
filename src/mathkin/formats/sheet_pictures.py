"""The pictures of a workbook, and the cells that they are in."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mathkin.formats.archive import SIGNATURE, Archive
from mathkin.formats.found import Note
from mathkin.formats.source import Source
from mathkin.formats.tables import Row, Table
from mathkin.formats.xlsx_parts import links, part, sheet_members
from mathkin.formats.xml_tree import text_at

_WPS_PICTURES = "xl/cellimages.xml"
_WPS_REFERENCE = re.compile(r'=?(?:_xlfn\.)?DISPIMG\("(\w+)",\s*\d\)')
_MEDIA = ("xl/media/", "Pictures/")
_PICTURE_SIGNATURES = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff[\xe0\xe1]")


@dataclass(slots=True)
class SheetPictures:
    """A workbook's pictures, handed out row by row, so that those left over can be reported."""

    file: str
    _floating: dict[tuple[str | None, int], list[tuple[int, str]]] = field(default_factory=dict)
    _in_cells: dict[str, str] = field(default_factory=dict)
    _media: dict[str, bytes] = field(default_factory=dict)
    _taken: set[str] = field(default_factory=set)
    _others: list[Note] = field(default_factory=list)

    @classmethod
    def read(cls, source: Source) -> "SheetPictures":
        """Find the pictures of an xlsx file. Those of other workbooks are only counted."""
        found = cls(source.name)
        if source.starts_with(SIGNATURE):
            found._read_archive(Archive(source, "a workbook"))
        elif _PICTURE_SIGNATURES.search(source.data()):
            found._others.append(Note(source.name, "its pictures are not read; save it as xlsx to keep them"))
        return found

    def take(self, table: Table, row: Row) -> tuple[list[str], list[tuple[int, str, bytes]]]:
        """Return a row's cells less WPS's formulas for pictures, and each picture's column, name and data."""
        placed = self._floating.pop((table.sheet, row.number), [])
        cells = list(row.cells)
        for column, cell in enumerate(cells if self._in_cells else ()):
            if (reference := _WPS_REFERENCE.fullmatch(cell)) and reference[1] in self._in_cells:
                placed.append((column, self._in_cells[reference[1]]))
                cells[column] = ""
        placed = [(column, member) for column, member in placed if member in self._media]
        self._taken.update(member for _, member in placed)
        return cells, [(column, posixpath.basename(member), self._media[member]) for column, member in placed]

    def left_over(self) -> Iterator[Note]:
        """Yield a note for whatever no row has taken."""
        yield from self._others
        reported = set(self._taken)
        for (sheet, row), placed in self._floating.items():
            reported.update(member for _, member in placed)
            yield Note(
                f"{self.file}, sheet {sheet}, row {row}", "left out a picture that is beside no question"
            )
        if count := len(self._media.keys() - reported):
            yield Note(
                self.file, f"left out {count} of its pictures; only those over the cells of an xlsx are read"
            )

    def _read_archive(self, archive: Archive) -> None:
        self._media = {
            name: data for name in archive.names if name.startswith(_MEDIA) and (data := archive.get(name))
        }
        if not self._media and not any(name.startswith("xl/drawings/") for name in archive.names):
            return
        for sheet, holder in sheet_members(archive).items():
            for member in links(archive, holder).values():
                if member.startswith("xl/drawings/") and member.endswith(".xml"):
                    self._read_drawing(archive, member, sheet)
        linked = links(archive, _WPS_PICTURES)
        for picture in part(archive, _WPS_PICTURES).iter("pic"):
            for properties, blip in zip(picture.iter("cNvPr"), picture.iter("blip"), strict=False):
                self._in_cells[properties.get("name", "")] = linked.get(blip.get("embed", ""), "")

    def _read_drawing(self, archive: Archive, member: str, sheet: str) -> None:
        linked = links(archive, member)
        for anchor in part(archive, member):
            row, column = text_at(anchor, ".//from/row"), text_at(anchor, ".//from/col")
            if not re.fullmatch(r"[0-9]{1,7},[0-9]{1,7}", f"{row},{column}"):
                continue
            members = [linked.get(blip.get("embed", ""), "") for blip in anchor.iter("blip")]
            if members and all(name in self._media for name in members):
                self._floating.setdefault((sheet, int(row) + 1), []).extend((int(column), m) for m in members)
            else:
                place = f"{self.file}, sheet {sheet}, row {int(row) + 1}"
                self._others.append(Note(place, "left out a shape, chart, equation or linked picture"))
