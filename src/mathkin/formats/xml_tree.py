"""XML as trees with no namespaces, refusing entities and anything over stated limits."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain, dropwhile
from typing import cast
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLPullParser

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from mathkin.errors import InputError
from mathkin.formats.record_lines import too_long
from mathkin.formats.source import MAX_RECORD, Source

MAX_DEPTH = 100
"""The deepest that elements may be nested."""
MAX_ELEMENTS = 1_500_000
"""The most elements that are held at once: those of one question, or of one part of a Word file."""

_PROLOG = 2**11  # Characters, within which the root has usually opened.
_Events = list[tuple[str, Element]]


def parse_xml(source: Source, encoding: str | None = None) -> Element:
    """Return the root element, with everything in it. No DTD or other file is ever fetched.

    Raises:
        InputError: The file is not well-formed, declares an entity, or is over a limit.
    """
    *_, root = _subtrees(source, encoding, None)
    return root


def stream_xml(
    source: Source, encoding: str | None, wanted: Mapping[str, tuple[str, ...]]
) -> tuple[str, Iterator[Element]]:
    """Return the tag of the root, and the outermost elements of some tags, which are read one at a time.

    Args:
        source: The file, which is held to the same rules as in `parse_xml`.
        encoding: Its encoding, where the guess at it is wrong.
        wanted: For each root that is expected, the tags of the elements to give.
    """
    subtrees = _subtrees(source, encoding, wanted)
    return next(subtrees).tag, subtrees


def text_at(element: Element, path: str) -> str:
    """Return the text of the first element on a path, without surrounding space; "" if there is none."""
    for found in elements_at(element, path):
        return (found.text or "").strip()
    return ""


def elements_at(element: Element, path: str) -> list[Element]:
    """Return the elements on a path. A tag at a time, ElementTree finds them without compiling the path."""
    if "." in path or "[" in path:
        return element.findall(path)
    first, *others = path.split("/")
    found = element.findall(first)
    for tag in others:
        found = [child for parent in found for child in parent.findall(tag)]
    return found


def _subtrees(
    source: Source, encoding: str | None, wanted: Mapping[str, tuple[str, ...]] | None
) -> Iterator[Element]:
    """Yield the root as it opens, and then each wanted element as it closes. None wants the root itself."""
    path: list[Element] = []
    tags: tuple[str, ...] = ()
    held_at = held = characters = 0  # The depth of the wanted element that is open, and its size so far.
    for length, events in _events(source, encoding):
        characters += length
        if characters > MAX_RECORD and wanted is not None:
            raise too_long(source.name)
        for event, element in events:
            if event == "start":
                _drop_namespaces(element)
                if not path:
                    tags = (element.tag,) if wanted is None else wanted.get(element.tag, ())
                    yield element
                path.append(element)
                held += 1
                if len(path) > MAX_DEPTH or held > MAX_ELEMENTS:
                    raise InputError(
                        f"{source.name}: is over the limit for XML of {MAX_ELEMENTS:,} elements, "
                        f"{MAX_DEPTH} deep; split it"
                    )
                if not held_at and element.tag in tags:
                    held_at = len(path)
                continue
            if len(path) == held_at:
                held_at = 0
                yield element
            path.pop()
            if not held_at and path:
                path[-1].remove(element)
                held = characters = 0


def _events(source: Source, encoding: str | None) -> Iterator[tuple[int, _Events]]:
    """Yield the length of each piece of the text, and the elements that start and end in it."""
    # Decoded here because expat knows no Chinese encoding, and editors leave a declaration out of date.
    chunks = dropwhile(str.isspace, source.chunks(encoding))
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    # Entities are declared before the root, so the slow parser that refuses them need read no further.
    guard: DefusedXMLParser | None = DefusedXMLParser(target=TreeBuilder())
    try:
        for chunk in chain([next(chunks, "").lstrip()], chunks):
            for piece in (chunk[:_PROLOG], chunk[_PROLOG:]) if guard else (chunk,):
                if guard:
                    guard.feed(piece)
                parser.feed(piece)
                if events := cast(_Events, list(parser.read_events())):
                    guard = None
                yield len(piece), events
        if guard:
            guard.close()
        parser.close()
        yield 0, cast(_Events, list(parser.read_events()))
    except DefusedXmlException as error:
        raise InputError(f"{source.name}: declares an XML entity, which is refused as unsafe") from error
    except ParseError as error:
        raise InputError(f"{source.name}: is not well-formed XML: {error}") from error


def _drop_namespaces(element: Element) -> None:
    """Namespaces differ between the versions of a format, and between the programs that write it."""
    if "}" in element.tag:
        element.tag = _local(element.tag)
    if "}" in "".join(element.keys()):
        element.attrib = {_local(name): value for name, value in element.items()}


@lru_cache(maxsize=1024)  # The elements of a large tree then share their names.
def _local(name: str) -> str:
    return name.rpartition("}")[2]
