"""Pictures, kept as references that no rewriting touches."""

import html
import re
import zlib

# Stand-ins come from the two private-use planes, which exercises have no use for.
_FIRST_STAND_IN, _LAST_STAND_IN = 0xF0000, 0x10FFFF
_STAND_IN = re.compile(f"[{chr(_FIRST_STAND_IN)}-{chr(_LAST_STAND_IN)}]")
PICTURE = re.compile(
    r"""\[picture:\ (?P<reference>[^\[\]]*+)\]
      | <(?i:img)\s(?P<tag>(?:"[^"]*+"|[^<>"])*+)>
      | !\[[^\[\]]*+\]\((?P<markdown>[^()]*+)\)
      | \\includegraphics\*?(?:\[[^\[\]]*+\])?\{(?P<latex>[^{}]*+)\}
      | \[asy\](?P<drawing>(?:(?!\[/?asy\]).)*+)\[/asy\]
      | <svg\b(?P<svg>(?:(?!</?svg\b).)*+)</svg>
      | \\begin\{tikzpicture\}(?P<tikz>(?:(?!\\(?:begin|end)\{tikzpicture\}).)*+)\\end\{tikzpicture\}
    """,
    re.VERBOSE | re.DOTALL,
)
_INLINED_DATA = re.compile(r"data:image/[\w.+-]{1,20};base64,[\w+/=]+")
_SOURCE = re.compile(r"""(?<![\w-])src\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", re.IGNORECASE)


def length_without_pictures(text: str) -> int:
    """Count the characters of a text, less those of the pictures inlined in it as `data:` addresses."""
    if "data:" not in text:
        return len(text)
    return len(text) - sum(data.end() - data.start() for data in _INLINED_DATA.finditer(text))


class Pictures:
    """The pictures of one text, each replaced by a single character while the rest is rewritten."""

    def __init__(self) -> None:
        self._names: list[str] = []

    def set_aside(self, text: str) -> str:
        """Replace each picture (HTML, Markdown, LaTeX, a drawing's source, a reference) by a stand-in."""
        if "[" not in text and "<" not in text and "\\" not in text:
            return text
        return PICTURE.sub(self._stand_in, text if text.isascii() else _STAND_IN.sub("", text))

    def restore(self, text: str) -> str:
        """Replace each stand-in by `[picture: name]`."""
        if not self._names:
            return text
        return _STAND_IN.sub(self._reference, text)

    def _stand_in(self, match: re.Match[str]) -> str:
        code = _FIRST_STAND_IN + len(self._names)
        if code > _LAST_STAND_IN:
            return match[0]
        self._names.append(_name(match))
        return f" {chr(code)} "

    def _reference(self, match: re.Match[str]) -> str:
        index = ord(match[0]) - _FIRST_STAND_IN
        return f"[picture: {self._names[index]}]" if index < len(self._names) else ""


def address_of(picture: re.Match[str]) -> str | None:
    """Return the address in a match of `PICTURE`, or None where the match is a drawing's source."""
    kind = str(picture.lastgroup)
    if kind == "tag" and (source := _SOURCE.search(picture[kind])):
        return html.unescape(source[1] or source[2] or source[3] or "")
    return None if kind in ("drawing", "svg", "tikz") else picture[kind]


def _name(match: re.Match[str]) -> str:
    """Name a picture by its address, or by a checksum where its content is in the text."""
    address = address_of(match)
    if address is None or address.startswith("data:"):
        content = address or match[str(match.lastgroup)]
        return f"{zlib.crc32(''.join(content.split()).encode(errors='replace')):08x}"
    return " ".join(address.split()).replace("[", "%5B").replace("]", "%5D")
