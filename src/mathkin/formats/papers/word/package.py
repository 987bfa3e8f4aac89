"""The parts of a .docx file, and the links between them."""

from xml.etree.ElementTree import Element

from mathkin.errors import InputError
from mathkin.formats.archive import Archive, linked_name
from mathkin.formats.source import Source
from mathkin.formats.xml_tree import parse_xml

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Package:
    """A Word file. Its XML is given without namespaces.

    Attributes:
        body: The body of its main document.

    Raises:
        InputError: It is no Word file, is damaged, or is over a limit.
    """

    def __init__(self, source: Source) -> None:
        if source.starts_with(_COMPOUND_FILE):
            raise InputError(
                f"{source.name}: is an old .doc file or has a password; save it from Word as a plain .docx"
            )
        self._name = source.name
        self._archive = Archive(source, "a Word file")
        main = _of_kind(self._links("", "_rels/.rels"), "officeDocument") or "word/document.xml"
        body = self._xml(main).find("body")
        if body is None:
            raise InputError(f"{source.name}: is a zip archive with no Word document in it")
        self.body = body
        folder, _, file = main.rpartition("/")
        self._linked = self._links(main, f"{folder}/_rels/{file}.rels".lstrip("/"))

    def part(self, kind: str) -> Element:
        """Return the document's "styles", "numbering" or "footnotes", which is empty if it has none."""
        return self._xml(_of_kind(self._linked, kind))

    def file(self, link: str) -> tuple[str, bytes] | None:
        """Return the name and the content of a linked file, if it is inside the package."""
        _, name = self._linked.get(link, ("", ""))
        data = self._archive.get(name)
        return None if data is None else (name, data)

    def _links(self, owner: str, member: str) -> dict[str, tuple[str, str]]:
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                linked_name(owner, link.get("Target", "")),
            )
            for link in self._xml(member)
            if link.get("TargetMode") != "External"
        }

    def _xml(self, member: str) -> Element:
        data = self._archive.get(member)
        if data is None:
            return Element("absent")
        encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
        return parse_xml(Source(f"{self._name}, {member}", ".xml", data), encoding)


def value(element: Element | None, path: str) -> str | None:
    """Return a property's value: None if it is not set, and "" if it is set with no value."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "")


def is_on(element: Element | None, path: str) -> bool:
    """Tell whether a property such as underlining is set, and not set to off."""
    return value(element, path) not in (None, "0", "false", "off", "none")


def _of_kind(links: dict[str, tuple[str, str]], kind: str) -> str:
    return next((name for link_kind, name in links.values() if link_kind == kind), "")
