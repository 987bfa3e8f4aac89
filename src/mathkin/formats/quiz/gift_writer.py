"""Writing GIFT."""

import base64
import io
import mimetypes
import re
from collections.abc import Iterable, Iterator

from mathkin.exercise import Exercise
from mathkin.formats.found import Found
from mathkin.formats.quiz.answers import FULL_CREDIT, Answer, write_number
from mathkin.formats.quiz.export import Shape, category_of, printable, shape_of, title_of
from mathkin.formats.quiz.gift import CATEGORY, REMAINDER, read_gift
from mathkin.formats.quiz.markup import rename_pictures, to_html
from mathkin.formats.remainder import remainder

_SPECIAL = re.compile(r"[\\:#={}~]")


def write_gift(exercises: Iterable[Exercise]) -> Iterator[str]:
    """Yield a GIFT file of exercises, piece by piece."""
    category = category_of(Exercise(""))
    for exercise in exercises:
        switch, question = f"{CATEGORY} {category_of(exercise)}\n\n", _question(exercise)
        for finding in read_gift(io.StringIO(switch + question, newline=""), ""):
            if isinstance(finding, Found) and (rest := remainder(exercise, finding.exercise)):
                question = f"{REMAINDER}{rest}\n{question}"
        if category != (category := category_of(exercise)):
            yield switch
        yield f"{question}\n\n"


def _question(exercise: Exercise) -> str:
    shape = shape_of(exercise)
    labels = [("id", exercise.id), *(("tag", concept) for concept in exercise.concepts)]
    comment = " ".join(_label(kind, value) for kind, value in labels if value)
    text = f"::{_escaped(title_of(exercise))}::[html]{_html(exercise.stem, exercise)}"
    if shape.kind != "description":
        lines = _answer_lines(shape, exercise)
        lines += [f"####{_html(exercise.analysis, exercise)}"] if exercise.analysis else []
        text += "{" + "".join(line if line == "#" else f"\n\t{line}" for line in lines) + "\n}"
    return f"// {comment}\n{text}" if comment else text


def _label(kind: str, value: str) -> str:
    escaped = " ".join(printable(value).split()).replace("]", r"\]")
    return f"[{kind}:{escaped}]"


def _answer_lines(shape: Shape, exercise: Exercise) -> list[str]:
    match shape.kind:
        case "multichoice":
            return [f"{_choice_mark(answer)}[html]{_html(answer.text, exercise)}" for answer in shape.answers]
        case "truefalse":
            return [shape.answers[0].text.upper()]
        case "numerical":
            return ["#", *(f"={answer.text}:{answer.tolerance}" for answer in shape.answers)]
        case _:
            # The weight and the format keep a key such as %5% or [html] from being taken for one.
            return [f"=%100%{'[plain]' * a.text.startswith('[')}{_escaped(a.text)}" for a in shape.answers]


def _choice_mark(answer: Answer) -> str:
    if answer.credit == FULL_CREDIT:
        return "="
    return f"~%{write_number(answer.credit)}%" if answer.credit else "~"


def _html(text: str, exercise: Exercise) -> str:
    """Write a text that Moodle shows. GIFT has no files, so pictures are inlined."""

    def inlined(name: str) -> str:
        if name not in exercise.pictures:
            return name
        kind = mimetypes.guess_type(name)[0] or "image/png"
        return f"data:{kind};base64,{base64.b64encode(exercise.pictures[name]).decode()}"

    return _escaped(rename_pictures(to_html(printable(text)), inlined))


def _escaped(text: str) -> str:
    # GIFT has no escape for the arrow that makes a question a matching one.
    return _SPECIAL.sub(r"\\\g<0>", printable(text)).replace("\n", r"\n").replace("->", "- >")
