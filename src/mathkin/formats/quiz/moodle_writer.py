"""Writing Moodle XML."""

import base64
import posixpath
from collections.abc import Iterable, Iterator
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mathkin.exercise import Exercise
from mathkin.formats.found import Found
from mathkin.formats.quiz.answers import NO_CREDIT, Answer, write_number
from mathkin.formats.quiz.export import category_of, printable, shape_of, title_of
from mathkin.formats.quiz.markup import picture_names, rename_pictures, to_html
from mathkin.formats.quiz.moodle import OWN_FILE, read_moodle
from mathkin.formats.remainder import NAME, remainder


def write_moodle(exercises: Iterable[Exercise]) -> Iterator[str]:
    """Yield a Moodle XML file of exercises, piece by piece."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n'
    category = category_of(Exercise(""))
    for exercise in exercises:
        switch, question = Element("question", type="category"), _question(exercise)
        _add_text(switch, "category", category_of(exercise))
        for finding in read_moodle([switch, question], ""):
            if isinstance(finding, Found) and (rest := remainder(exercise, finding.exercise)):
                SubElement(question, NAME).text = rest  # Moodle passes over elements that it does not know.
        if category != (category := category_of(exercise)):
            yield _written(switch)
        yield _written(question)
    yield "</quiz>\n"


def _written(element: Element) -> str:
    indent(element, level=1)
    return f"  {tostring(element, encoding='unicode')}\n"


def _question(exercise: Exercise) -> Element:
    shape = shape_of(exercise)
    question = Element("question", type=shape.kind)
    _add_text(question, "name", title_of(exercise))
    _add_html(question, "questiontext", exercise.stem, exercise)
    _add_html(question, "generalfeedback", exercise.analysis, exercise)
    SubElement(question, "idnumber").text = printable(exercise.id)
    answers = shape.answers
    if shape.kind == "multichoice":
        SubElement(question, "single").text = "false" if shape.takes_several else "true"
        # An analysis refers to the options by their letters.
        SubElement(question, "shuffleanswers").text = "false"
        SubElement(question, "answernumbering").text = "ABCD"
    elif shape.kind == "truefalse":
        answers = [
            answers[0] if answers[0].text == text else Answer(text, NO_CREDIT) for text in ("true", "false")
        ]
    for answer in answers:
        if shape.kind == "multichoice":
            part = _add_html(question, "answer", answer.text, exercise)
        else:
            part = _add_text(question, "answer", answer.text)
        part.set("fraction", write_number(answer.credit))
        if answer.tolerance:
            SubElement(part, "tolerance").text = answer.tolerance
    if shape.unit:
        unit = SubElement(SubElement(question, "units"), "unit")
        SubElement(unit, "multiplier").text, SubElement(unit, "unit_name").text = "1", shape.unit
        SubElement(question, "unitgradingtype").text, SubElement(question, "showunits").text = "0", "0"
    if exercise.concepts:
        tags = SubElement(question, "tags")
        for concept in exercise.concepts:
            _add_text(tags, "tag", concept)
    return question


def _add_text(parent: Element, tag: str, text: str) -> Element:
    part = SubElement(parent, tag)
    SubElement(part, "text").text = printable(text)
    return part


def _add_html(parent: Element, tag: str, text: str, exercise: Exercise) -> Element:
    """Add a text that Moodle shows, with the files of its pictures."""
    html = to_html(printable(text))
    names = [name for name in dict.fromkeys(picture_names(html)) if name in exercise.pictures]
    part = _add_text(
        parent, tag, rename_pictures(html, lambda name: OWN_FILE + quote(name) if name in names else name)
    )
    part.set("format", "html")
    for name in names:
        folder, file_name = posixpath.split(name)
        file = SubElement(
            part, "file", name=file_name, path=f"/{folder}/" if folder else "/", encoding="base64"
        )
        file.text = base64.b64encode(exercise.pictures[name]).decode()
    return part
