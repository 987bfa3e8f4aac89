"""Pictures, checked and sized for paper. They come from the exercise: no address is ever opened."""

import base64
import binascii
import io
import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import unquote, unquote_to_bytes
from xml.etree.ElementTree import Element, ParseError, register_namespace, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring
from PIL import Image, ImageOps

from mathkin.teaching.printing.content import Picture
from mathkin.text.markup.pictures import address_of

_WIDEST, _TALLEST = 400, 220  # points
_MAX_PIXELS, _MAX_SIDE = 50_000_000, 1600
_SCREEN_DPI = 96
# Left to itself, Pillow would also try formats that it hands to other programs, such as EPS.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "WMF")
_EMF_SIGNATURE = b"\x01\x00\x00\x00"
_SVG = "http://www.w3.org/2000/svg"
_DRAWING = frozenset(
    """svg g defs symbol use marker title desc style path rect circle ellipse line polyline polygon text tspan
    textPath clipPath mask pattern linearGradient radialGradient stop""".split()  # noqa: SIM905
)
_LEADS_OUTSIDE = re.compile(r"""url\((?!\s*['"]?#)|@import|\\""", re.IGNORECASE)
_LENGTH = re.compile(r"(\d{1,5}(?:\.\d+)?)(px|pt|mm|cm|in|)")
_WIDTH = re.compile(r"""(?<![\w-])width\s*[=:]\s*["']?([\w.%]+)""")
_POINTS = {"": 0.75, "px": 0.75, "pt": 1, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72}

register_namespace("xlink", "http://www.w3.org/1999/xlink")


def picture_of(match: re.Match[str], files: Mapping[str, bytes]) -> Picture | None:
    """Return the picture for a match of `PICTURE`, or None where there is none that can be shown."""
    address = address_of(match)
    if address is None:
        data = match[0].encode() if match.lastgroup == "svg" else None
    elif address.startswith("data:"):
        data = _inlined(address)
    else:
        data = files.get(address) or files.get(unquote(address))
    picture = _checked(data) if data else None
    asked = _WIDTH.search(match["tag"] or "")
    if picture and asked and (width := _points(asked[1])):
        return Picture(picture.data, picture.kind, *_fitted(width, width * picture.height / picture.width))
    return picture


def _inlined(address: str) -> bytes | None:
    heading, _, body = address.partition(",")
    try:
        return base64.b64decode(unquote(body)) if heading.endswith(";base64") else unquote_to_bytes(body)
    except (binascii.Error, ValueError):
        return None


@lru_cache(maxsize=32)
def _checked(data: bytes) -> Picture | None:
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return _drawing(data)
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            return _bitmap(image, data) if 0 < image.width * image.height <= _MAX_PIXELS else None
    except (OSError, ValueError, SyntaxError, ArithmeticError, Image.DecompressionBombError):
        return None


def _bitmap(image: Image.Image, data: bytes) -> Picture:
    """Encode a picture afresh, so that a damaged one fails here and a photograph is upright and small."""
    dpi = image.info.get("dpi", 0)
    dpi = float(dpi[0] if isinstance(dpi, tuple) else dpi)
    if image.format == "WMF":
        size = _fitted(image.width * 72 / dpi, image.height * 72 / dpi)
        return Picture(data, "emf" if data.startswith(_EMF_SIGNATURE) else "wmf", *size)
    is_photograph = image.format == "JPEG"
    image = ImageOps.exif_transpose(image)
    scale = 72 / (dpi if _SCREEN_DPI < dpi <= 1200 else _SCREEN_DPI)
    size = _fitted(image.width * scale, image.height * scale)
    image = image.convert("RGBA" if image.has_transparency_data and not is_photograph else "RGB")
    image.thumbnail((_MAX_SIDE, _MAX_SIDE))
    stream = io.BytesIO()
    image.save(stream, "JPEG" if is_photograph else "PNG", quality=90, icc_profile=None)
    return Picture(stream.getvalue(), "jpeg" if is_photograph else "png", *size)


def _drawing(data: bytes) -> Picture | None:
    """Take an SVG that only draws. One with a script, a link or another file inside it is not shown."""
    try:
        root: Element = fromstring(data)
    except (ParseError, DefusedXmlException, LookupError, ValueError):
        return None
    pending = [(root, 0)]
    while pending:
        element, depth = pending.pop()
        element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
        if depth > 50 or not _only_draws(element):
            return None
        # Editors keep their own notes in other namespaces.
        element[:] = [child for child in element if _is_svg(child) and not child.tag.endswith("metadata")]
        pending += [(child, depth + 1) for child in element]
    if root.tag != "svg":
        return None
    box = [_points(number) for number in re.split(r"[\s,]+", root.get("viewBox", "").strip())[2:4]]
    width, height = _points(root.get("width", "")), _points(root.get("height", ""))
    if not (width and height):
        width, height = box if len(box) == 2 and all(box) else (225, 112.5)
    root.attrib |= {"xmlns": _SVG, "width": f"{width / 0.75:g}", "height": f"{height / 0.75:g}"}
    return Picture(tostring(root, encoding="unicode").encode(), "svg", *_fitted(width, height))


def _is_svg(element: Element) -> bool:
    return not element.tag.startswith("{") or element.tag.startswith(f"{{{_SVG}}}")


def _only_draws(element: Element) -> bool:
    values = [*element.attrib.values(), (element.text or "") if element.tag == "style" else ""]
    return (
        element.tag in _DRAWING
        and not any(map(_LEADS_OUTSIDE.search, values))
        and not any(
            name.lower().startswith("on") or (name.endswith("href") and not value.startswith("#"))
            for name, value in element.attrib.items()
        )
    )


def _points(length: str) -> float:
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _POINTS[match[2]] if match else 0


def _fitted(width: float, height: float) -> tuple[float, float]:
    scale = min(1, _WIDEST / width, _TALLEST / height)
    return max(round(width * scale, 1), 1), max(round(height * scale, 1), 1)
