"""Reading Moodle XML."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from mathkin.errors import InputError
from mathkin.formats.found import Found, Note
from mathkin.formats.quiz.answers import (
    Answer,
    Gap,
    matching,
    read_number,
    with_margin,
    write_number,
    write_tolerance,
)
from mathkin.formats.quiz.cloze import take_gaps
from mathkin.formats.quiz.formulas import calculate, fill_in
from mathkin.formats.quiz.markup import from_html, rename_pictures
from mathkin.formats.quiz.question import Question, findings
from mathkin.formats.remainder import NAME
from mathkin.formats.xml_tree import elements_at, text_at

OWN_FILE = "@@PLUGINFILE@@/"

_NOMINAL_TOLERANCE = "2"
_SIGNIFICANT_FIGURES = "2"
_MOST_DIGITS = 15


def read_moodle(elements: Iterable[Element], file: str) -> Iterator[Found | Note]:
    """Yield the exercise of each <question>, or a note of why it cannot be one."""
    category, number = "", 0
    for element in elements:
        if element.get("type") == "category":
            category = text_at(element, "category/text")
        else:
            number += 1
            yield from findings(f"{file}, question {number}", partial(_question, element, category))


def _question(element: Element, category: str) -> Question:
    question = Question(
        id=text_at(element, "idnumber"),
        title=text_at(element, "name/text"),
        category=category,
        concepts=[name for tag in elements_at(element, "tags/tag") if (name := text_at(tag, "text"))],
        remainder=text_at(element, NAME),
    )
    question.stem = _text(question, element.find("questiontext"))
    question.analysis = _text(question, element.find("generalfeedback"))
    if hints := [hint for part in element.findall("hint") if (hint := _text(question, part))]:
        question.extra["hints"] = hints
    if guide := _text(question, element.find("graderinfo")):
        question.extra["marking guide"] = guide
    _read_answers(question, element)
    return question


def _read_answers(question: Question, element: Element) -> None:
    parts = element.findall("answer")
    kind = element.get("type", "")
    answers = [_answer(question, part, is_shown=kind in ("multichoice", "calculatedmulti")) for part in parts]
    choices = partial(Gap, is_choice=True, takes_several=text_at(element, "single") in ("false", "0"))
    match kind:
        case "multichoice":
            question.gaps = [choices(answers)]
        case "truefalse":
            question.gaps = [Gap([replace(answer, text=answer.text.capitalize()) for answer in answers])]
        case "shortanswer":
            question.gaps = [Gap(list(filter(None, map(question.typed_answer, answers))))]
        case "numerical":
            numbers = [
                with_margin(answer.text, text_at(part, "tolerance"), answer.credit, answer.feedback)
                for answer, part in zip(answers, parts, strict=True)
            ]
            question.gaps = [_with_unit(question, element, numbers)]
        case "calculated" | "calculatedsimple":
            values = _use_first_values(question, element)
            numbers = [_calculated(*pair, values) for pair in zip(answers, parts, strict=True)]
            question.gaps = [_with_unit(question, element, numbers)]
        case "calculatedmulti":
            values = _use_first_values(question, element)
            texts = [fill_in(a.text, values, partial(_shown, p)) for a, p in zip(answers, parts, strict=True)]
            question.gaps = [choices([replace(a, text=text) for a, text in zip(answers, texts, strict=True)])]
        case "matching" | "match":
            pairs = element.iterfind("subquestion")
            question.gaps = matching(
                [(_text(question, pair), text_at(pair, "answer/text")) for pair in pairs]
            )
        case "cloze" | "multianswer":
            take_gaps(question)
        case "description":
            question.extra["type"] = kind
        case "essay":
            pass
        case _:
            raise InputError(f"questions of the type {kind!r:.40} are not read")


def _answer(question: Question, part: Element, *, is_shown: bool) -> Answer:
    text = _text(question, part) if is_shown else text_at(part, "text")
    return Answer(
        text, read_number(part.get("fraction") or "0"), feedback=_text(question, part.find("feedback"))
    )


def _text(question: Question, part: Element | None) -> str:
    """Return the text of a part of a question, and give the question its files."""
    if part is None:
        return ""
    names = {}
    for file in part.findall("file"):
        name = path = (file.get("path", "") + file.get("name", "")).lstrip("/")
        try:
            data = base64.b64decode(file.text or "")
        except ValueError:
            continue  # It is reported as a picture that is missing.
        # Each part has a folder of its own, so that every option may have an "image.png".
        if question.pictures.get(name, data) != data:
            name = f"{len(question.pictures)}-{path}"
        question.pictures[name], names[OWN_FILE + path] = data, name
    text = text_at(part, "text")
    if (holder := part.find("text")) is not None and len(holder):
        raise InputError("its text has HTML that is neither escaped nor in a CDATA section")
    text = rename_pictures(text, lambda link: names.get(unquote(link.partition("?")[0]), link))
    return text if part.get("format") in ("plain_text", "markdown") else from_html(text)


def _with_unit(question: Question, element: Element, answers: list[Answer]) -> Gap:
    units = {
        text_at(unit, "unit_name"): text_at(unit, "multiplier") for unit in elements_at(element, "units/unit")
    }
    units.pop("", None)
    if not units:
        return Gap(answers)
    unit, *others = units  # Moodle's answers are in its first unit.
    if others:
        question.extra["unit multipliers"] = units
        question.losses.append(
            f"{', '.join(others)} convert to {unit} as usual, not by the file's multipliers"
        )
    if text_at(element, "unitgradingtype") not in ("", "0"):
        question.losses.append("its penalty for leaving out the unit is not applied")
    before, after = (unit, "") if text_at(element, "unitsleft") == "1" else ("", f" {unit}")
    return Gap([a if a.text == "*" else replace(a, text=before + a.text + after) for a in answers])


def _use_first_values(question: Question, element: Element) -> dict[str, str]:
    """Put the first set of values into a calculated question's texts, and return it."""
    values = {}
    for wildcard in element.iterfind("dataset_definitions/dataset_definition"):
        name, value = text_at(wildcard, "name/text"), text_at(wildcard, "dataset_items/dataset_item/value")
        if not value:
            raise InputError(f"it has no values for its wildcard {{{name}}}")
        values[name] = write_number(read_number(value))
    question.stem = fill_in(question.stem, values, write_number)
    question.analysis = fill_in(question.analysis, values, write_number)
    question.losses.append("it is a calculated question, kept with its first set of values only")
    return values


def _calculated(answer: Answer, part: Element, values: Mapping[str, str]) -> Answer:
    if answer.text == "*":
        return answer
    margin = read_number(text_at(part, "tolerance") or "0")
    # A geometric tolerance differs from a relative one only by the square of the margin, at its lower end.
    is_relative = text_at(part, "tolerancetype") != _NOMINAL_TOLERANCE
    tolerance = write_tolerance(100 * margin if is_relative else margin, is_percentage=is_relative)
    return replace(answer, text=write_number(calculate(answer.text, values)), tolerance=tolerance)


def _shown(part: Element, value: Decimal) -> str:
    """Round a calculated choice to the decimal places or the significant figures that its author set."""
    digits = min(abs(int(read_number(text_at(part, "correctanswerlength") or "2"))), _MOST_DIGITS)
    if text_at(part, "correctanswerformat") == _SIGNIFICANT_FIGURES:
        return f"{Context(max(digits, 1), ROUND_HALF_UP).plus(value):f}"
    return f"{value.scaleb(digits).to_integral_value(ROUND_HALF_UP).scaleb(-digits):.{digits}f}"
