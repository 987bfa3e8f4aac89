"""The XML parts of an xlsx file, and the links between them."""

import posixpath
from xml.etree.ElementTree import Element

from mathkin.formats.archive import Archive, linked_name
from mathkin.formats.source import Source
from mathkin.formats.xml_tree import parse_xml

WORKBOOK = "xl/workbook.xml"


def sheet_members(archive: Archive) -> dict[str, str]:
    """Return the member that holds each sheet, by the sheet's name."""
    members = links(archive, WORKBOOK)
    return {
        sheet.get("name", ""): members.get(sheet.get("id", ""), "")
        for sheet in part(archive, WORKBOOK).iter("sheet")
    }


def links(archive: Archive, member: str) -> dict[str, str]:
    """Return the members that one links to, by the ids of the links."""
    folder, name = posixpath.split(member)
    found = part(archive, f"{folder}/_rels/{name}.rels")
    return {link.get("Id", ""): linked_name(member, link.get("Target", "")) for link in found}


def part(archive: Archive, member: str) -> Element:
    """Return a member's root element, which is empty if there is no such member."""
    data = archive.get(member)
    return parse_xml(Source(f"{archive.file}, {member}", ".xml", data)) if data else Element("missing")
