"""HTML, rewritten as LaTeX.

An HTML parser would take `a<b and c>d` for a tag and drop the middle of it, so tags are recognised here, and
strictly: a known name, attributes that have values and, for a one-letter name, an end tag.
"""

# Long lists of names read best unquoted.
# ruff: noqa: SIM905

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from mathkin.text.markup import mathml
from mathkin.text.notation import ORDINAL_ENDINGS

_MAX_DEPTH = 100
_ATTRIBUTE = re.compile(r"""([\w:-]++)\s*=\s*+("[^"]*+"|'[^']*+'|[^\s"'<>]++)""", re.ASCII)
_TAG = re.compile(
    rf"""<(?P<end>/?)(?P<prefix>[a-z]+:)?(?P<name>[a-z][a-z\d-]*+)
         (?P<attributes>(?:\s++(?:{_ATTRIBUTE.pattern}|nowrap|hidden|border))*+)\s*+(?P<empty>/?)>
      | <!--(?:(?!<!--|-->).)*+--> | <[!?](?:doctype|xml|\[if|\[endif)[^<>]*+>""",
    re.ASCII | re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_ENTITY = re.compile(r"&#?\w{1,32};", re.ASCII)

_VOID = frozenset("br hr wbr col meta link input".split())
_HIDDEN = frozenset("style script head title".split())
_CELLS = ("td", "th")
BLOCKS = frozenset(
    """p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 blockquote pre center section article figure
    figcaption caption body html table""".split()
)
_INLINE = frozenset(
    """a b i u s em strong span font sup sub small big ins del strike mark code var tt label nobr tr
    thead tbody tfoot colgroup""".split()
)
_NAMES = _VOID | _HIDDEN | BLOCKS | _INLINE | mathml.ELEMENTS | set(_CELLS)


@dataclass(slots=True)
class Element:
    """An element whose children have been rewritten already."""

    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list[str] = field(default_factory=list)


Rewrite = Callable[[Element], str | None]


def html_to_latex(text: str) -> str:
    """Resolve tags and entities. Scripts, blanks and MathML become LaTeX, and a table `a | b; c | d`."""
    return rewrite_html(text, element_to_latex)


def rewrite_html(text: str, rewrite: Rewrite) -> str:
    """Resolve entities, and replace each element, innermost first, by what `rewrite` makes of it."""
    if "<" not in text:
        return _unescape(text)
    tags = list(_TAG.finditer(text))
    ended = {tag["name"].lower() for tag in tags if tag["end"]}
    stack, position = [Element("")], 0
    for tag in tags:
        if tag["name"] and not _is_tag(tag, ended):
            continue
        _add_text(stack[-1], text[position : tag.start()])
        position = tag.end()
        if tag["end"]:
            _close(stack, tag["name"].lower(), rewrite)
        elif tag["name"]:
            _open(stack, tag, rewrite)
    _add_text(stack[-1], text[position:])
    while len(stack) > 1:
        _close(stack, stack[-1].name, rewrite)
    return "".join(stack[0].children)


def _is_tag(tag: re.Match[str], ended: set[str]) -> bool:
    name = tag["name"].lower()
    if name not in _NAMES:
        return bool(tag["prefix"]) and (name in ended or bool(tag["empty"]))
    if len(name) > 1 or name in ended or tag["empty"]:
        return True
    return name == "p" and not tag.string[tag.start() - 1 : tag.start()].isalnum()


def _unescape(text: str) -> str:
    # Only with the semicolon: the row `a&times b` of a LaTeX table holds no entity.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _add_text(element: Element, text: str) -> None:
    # White space between the cells of a row or the parts of a fraction is no child.
    if text.strip() or (text and element.name != "tr" and element.name not in mathml.LAYOUTS):
        element.children.append(_unescape(text))


def _open(stack: list[Element], tag: re.Match[str], rewrite: Rewrite) -> None:
    name = tag["name"].lower()
    # The end tags of cells, rows, items and paragraphs are optional.
    if name in (*_CELLS, "tr") and stack[-1].name in _CELLS:
        _close(stack, stack[-1].name, rewrite)
    if name in ("tr", "li", "p") and stack[-1].name == name:
        _close(stack, name, rewrite)
    if len(stack) < _MAX_DEPTH:
        attributes = {key.lower(): _unescape(raw.strip("\"'")) for key, raw in _ATTRIBUTE.findall(tag[0])}
        stack.append(Element(name, attributes))
        if tag["empty"] or name in _VOID:
            _close(stack, name, rewrite)


def _close(stack: list[Element], name: str, rewrite: Rewrite) -> None:
    """Close the innermost element of this name, if there is one, and whatever is still open inside it."""
    if any(element.name == name for element in reversed(stack)):
        while True:
            element = stack.pop()
            if (latex := rewrite(element)) is not None:
                stack[-1].children.append(latex)
            if element.name == name:
                return


def element_to_latex(element: Element) -> str | None:
    """Rewrite one element. None stands for one that shows nothing."""
    name, attributes = element.name, element.attributes
    if name in mathml.ELEMENTS:
        return mathml.element_to_latex(name, attributes, element.children)
    content = "".join(element.children)
    style = attributes.get("style", "").replace(" ", "").lower()
    if name == "script" and attributes.get("type", "").startswith("math/tex"):
        return rf"\({content}\)"
    # KaTeX writes each formula twice: as MathML, and as a drawing that it hides from screen readers.
    if name in _HIDDEN or "display:none" in style or attributes.get("aria-hidden") == "true":
        return None
    if name == "tr":
        return " | ".join(cell.strip() for cell in element.children) + "; "
    if name == "table":
        return f" {content.strip().removesuffix(';')} "
    if name == "sup" or "vertical-align:super" in style:
        return content if content in ORDINAL_ENDINGS else f"^{{{content}}}"
    if name == "sub" or "vertical-align:sub" in style:
        return f"_{{{content}}}"
    if name == "input" or ((name == "u" or "underline" in style) and not content.strip()):
        return r"\underline{}"
    return f" {content} " if name in BLOCKS else content
