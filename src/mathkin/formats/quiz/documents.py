"""XML quizzes, loose or zipped with their pictures: which format each is, and where its pictures are."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from mathkin.errors import InputError
from mathkin.formats.archive import Archive, linked_name
from mathkin.formats.found import Found, Note
from mathkin.formats.quiz import qti1, qti2
from mathkin.formats.quiz.markup import picture_names
from mathkin.formats.quiz.moodle import read_moodle
from mathkin.formats.quiz.question import Question, findings
from mathkin.formats.source import Source
from mathkin.formats.xml_tree import parse_xml, stream_xml

_Pictures = Callable[[str], bytes | None]

_QTI = {"questestinterop": ("item", qti1.read_item), "assessmentItem": ("assessmentItem", qti2.read_item)}
_BANK_LINK = "sourcebank_ref"
_WANTED = {"quiz": ("question",), **{root: (tag, _BANK_LINK) for root, (tag, _) in _QTI.items()}}
_MANIFEST = "imsmanifest.xml"
_FILE_BASE = re.compile(r"(?:\$|%24)IMS[-_]CC[-_]FILE_?BASE(?:\$|%24)/?")


def read_xml(source: Source, encoding: str | None) -> Iterator[Found | Note]:
    """Yield the questions of a Moodle XML or QTI file. No other file is opened for its pictures."""
    root, parts = stream_xml(source, encoding, _WANTED)
    if root not in _WANTED:
        raise InputError(
            f"{source.name}: is neither Moodle XML nor QTI 1.2 or 2.1 questions: its root is <{root:.40}>"
        )
    return _read_root(root, parts, source.name, lambda _: None)


def read_package(source: Source, encoding: str | None) -> Iterator[Found | Note]:
    """Yield the questions of every QTI or Moodle XML file in a zip archive."""
    archive = Archive(source)
    for name in _documents(archive, source.name):
        member = Source(f"{source.name}, {name}", ".xml", archive.get(name) or b"")
        root, parts = stream_xml(member, encoding, _WANTED)
        if root in _WANTED:
            yield from _read_root(root, parts, member.name, partial(_packed_picture, archive, name))


def _documents(archive: Archive, file: str) -> list[str]:
    """Name the XML members, in the manifest's order where there is one."""
    names = [
        name
        for name in archive.names
        # macOS adds a ._ twin of each file that it zips.
        if name.lower().endswith((".xml", ".qti", ".dat")) and not PurePosixPath(name).name.startswith("._")
    ]
    listed: list[str] = []
    for name in names:
        if PurePosixPath(name).name == _MANIFEST:
            manifest = parse_xml(Source(f"{file}, {name}", ".xml", archive.get(name) or b""))
            listed += [linked_name(name, part.get("href", "")) for part in manifest.iter()]
    present = set(names)
    return [name for name in dict.fromkeys([*listed, *names]) if name in present]


def _packed_picture(archive: Archive, member: str, link: str) -> bytes | None:
    path = _FILE_BASE.sub("", link).partition("?")[0]
    for folder in (member, "", "web_resources/"):
        if (data := archive.get(linked_name(folder, path))) is not None:
            return data
    return None


def _read_root(root: str, parts: Iterator[Element], file: str, pictures: _Pictures) -> Iterator[Found | Note]:
    if root == "quiz":
        yield from read_moodle((question for part in parts for question in part.iter("question")), file)
        return
    tag, read = _QTI[root]
    numbers, draws_from_bank = count(1), False
    for part in parts:
        draws_from_bank |= next(part.iter(_BANK_LINK), None) is not None
        for item in part.iter(tag):
            place = f"{file}, question {next(numbers)}"
            yield from findings(place, partial(_with_pictures, read, item, pictures))
    if draws_from_bank:
        yield Note(file, "it draws some questions from a question bank, which is read only if it is included")


def _with_pictures(read: Callable[[Element], Question], item: Element, pictures: _Pictures) -> Question:
    question = read(item)
    for name in picture_names(" ".join(question.texts())):
        if (data := pictures(name)) is not None:
            question.pictures[name] = data
    return question
