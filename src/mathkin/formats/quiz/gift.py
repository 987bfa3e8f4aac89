"""Reading GIFT, Moodle's text format."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from mathkin.errors import InputError
from mathkin.formats.found import Found, Note
from mathkin.formats.quiz.answers import Answer, Gap, between, credit_if, matching, read_number, with_margin
from mathkin.formats.quiz.markup import from_html
from mathkin.formats.quiz.question import BLANK, Question, findings
from mathkin.formats.record_lines import RecordLines
from mathkin.formats.remainder import NAME

CATEGORY = "$CATEGORY:"
REMAINDER = f"// {NAME}: "

_ESCAPES = {"\\": "\\", ":": ":", "#": "#", "=": "=", "{": "{", "}": "}", "~": "~", "n": "\n"}
# While a question is cut up, each escape stands as a lone surrogate, which no decoded text holds.
_HIDDEN = {name: chr(0xD800 + number) for number, name in enumerate(_ESCAPES)}

_LABEL = re.compile(r"\[(id|tag):((?:\\\]|[^\]\[])++)\]")
_TITLE = re.compile(r"::(.*?)::", re.DOTALL)
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_TRUTH = re.compile(r"(T|TRUE|F|FALSE)\s*(?:#([^#]*))?(?:#(.*))?", re.DOTALL)
_ANSWER = re.compile(
    r"(?P<sign>[=~]?)\s*(?:%(?P<credit>-?\d+(?:\.\d+)?)%)?(?P<text>[^#]*)#?(?P<feedback>.*)", re.S
)
_SIGN_IN_EQUATION = re.compile(r"[^\s=~](?:=| += )")
_SURE_SIGN = re.compile(
    r"(?<![\\^_])\{\s*(?:[=~]|#\s*[-=\d]|(?:TRUE|FALSE)\s*[#}]|[TF]\s*\}\s*$)|^::.*::", re.M
)


def is_gift(text: str) -> bool:
    """Tell whether most of a text's paragraphs are GIFT questions."""
    paragraphs = _blocks(io.StringIO(text, newline=""), "")
    blocks = [body for _, lines in paragraphs if (body := _without_comments(lines))]
    return (
        2 * sum(bool(_SURE_SIGN.search(body)) or body.startswith(CATEGORY) for body in blocks)
        >= len(blocks)
        > 0
    )


def read_gift(source: Iterable[str], file: str) -> Iterator[Found | Note]:
    """Yield the questions in the lines of a GIFT file, and a note for each that is malformed."""
    category = ""
    for number, lines in _blocks(source, file):
        for line in lines:
            if line.lstrip().startswith(CATEGORY):
                category = line.strip().removeprefix(CATEGORY).strip()
        lines = [line for line in lines if not line.lstrip().startswith(CATEGORY)]
        if _without_comments(lines):
            yield from findings(f"{file}, line {number}", partial(_question, lines, category))


def _blocks(source: Iterable[str], file: str) -> Iterator[tuple[int, list[str]]]:
    lines = RecordLines(source, file)
    block: list[str] = []
    for line in chain(lines, ["\n"]):
        if not line.isspace():
            block.append(line.rstrip("\r\n"))
            continue
        if block:
            yield lines.first, block
        block = []
        lines.end_record()


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("//")


def _without_comments(lines: list[str]) -> str:
    return "\n".join(line.rstrip() for line in lines if not _is_comment(line)).strip()


def _question(lines: list[str], category: str) -> Question:
    question = Question(category=category)
    _read_comments(question, [line.strip() for line in lines if _is_comment(line)])
    text = _escapes_hidden(_without_comments(lines))
    if title := _TITLE.match(text):
        question.title, text = _text(title[1], "plain"), text[title.end() :]
    style = named[1] if (named := _FORMAT.match(text)) else "moodle"
    if (span := _answer_span(text)) is None:
        question.stem, question.extra = _text(text, style), {"type": "description"}
        return question
    before, answers, after = text[: span[0]], text[span[0] + 1 : span[1] - 1], text[span[1] :]
    question.stem = _text(f"{before.strip()} {BLANK} {after.strip()}" if after.strip() else before, style)
    answers, _, analysis = answers.rpartition("####") if "####" in answers else (answers, "", "")
    question.analysis = _text(analysis, style)
    question.gaps = _gaps(question, answers.strip(), style)
    return question


def _read_comments(question: Question, comments: list[str]) -> None:
    for comment in comments:
        if comment.startswith(REMAINDER):
            question.remainder = comment.removeprefix(REMAINDER)
            continue
        for kind, escaped in _LABEL.findall(comment):
            value = escaped.strip().replace(r"\]", "]")
            if kind == "tag":
                question.concepts.append(value)
            else:
                question.id = question.id or value


def _answer_span(text: str) -> tuple[int, int] | None:
    """Find the braces that hold the answers. Moodle takes the first, even those of an unescaped fraction."""
    spans, depth, start = [], 0, 0
    for brace in re.finditer(r"[{}]", text):
        start = start if depth else brace.start()
        depth += 1 if brace[0] == "{" else -1
        if depth < 0:
            break
        if not depth:
            spans.append((start, brace.end()))
    if depth:
        raise InputError(
            r"its braces do not pair up; leave no empty line inside a question, and write \{ for {"
        )
    plain = [(a, b) for a, b in spans if _is_plainly_answers(text[a + 1 : b - 1].strip())]
    if len(plain or spans) > 1:
        raise InputError(r"it has several { }; put an empty line between questions, and write \{ for {")
    return next(iter(plain or spans), None)


def _is_plainly_answers(text: str) -> bool:
    return not text or text[0] in "=~#" or bool(_TRUTH.fullmatch(text))


def _gaps(question: Question, text: str, style: str) -> list[Gap]:
    if not text:
        return []
    if text.startswith("#"):
        return [Gap([_numerical(answer) for answer in _answers(text[1:], style)])]
    if truth := _TRUTH.fullmatch(text):
        right, wrong = ("True", "False") if truth[1][0] == "T" else ("False", "True")
        if_wrong, if_right = (_text(feedback or "", style) for feedback in truth.groups()[1:])
        return [Gap([Answer(right, feedback=if_right), Answer(wrong, credit_if(False), feedback=if_wrong)])]
    if text.count("=") > 1 and _SIGN_IN_EQUATION.search(text):
        question.losses.append(r"each = starts a new answer, as in Moodle; within an answer, write \= for =")
    if "~" in text:
        choices = _answers(text, style)
        if len(choices) < 2:
            raise InputError("a multiple-choice question needs at least two options")
        return [Gap(choices, is_choice=True, takes_several="=" not in text)]
    if "=" in text and "->" in text:
        pairs = [pair.partition("->") for pair in text.split("=") if pair.strip()]
        if not all(arrow for _, arrow, _ in pairs):
            raise InputError("each pair of a matching question needs a -> between its halves")
        return matching([(_text(item, style), _text(match, "plain")) for item, _, match in pairs])
    return [Gap(list(filter(None, map(question.typed_answer, _answers(text, "plain")))))]


def _answers(text: str, style: str) -> list[Answer]:
    return [
        Answer(
            _text(parts["text"], style),
            read_number(parts["credit"]) if parts["credit"] else credit_if(parts["sign"] != "~"),
            feedback=_text(parts["feedback"], style),
        )
        for piece in re.split(r"(?=[=~])", text)
        if piece.strip() and (parts := _ANSWER.match(piece.strip()))
    ]


def _numerical(answer: Answer) -> Answer:
    if not answer.text and not answer.credit:
        return replace(answer, text="*")
    if ".." in answer.text:
        low, high = map(read_number, answer.text.split("..", 1))
        return between(low, high, answer.credit, answer.feedback)
    number, _, margin = answer.text.partition(":")
    return with_margin(number, margin, answer.credit, answer.feedback)


def _escapes_hidden(text: str) -> str:
    for name, stand_in in _HIDDEN.items():  # The escaped backslash goes first, since it escapes nothing.
        text = text.replace("\\" + name, stand_in)
    return text


def _escapes_undone(text: str) -> str:
    for name, stand_in in () if text.isascii() else _HIDDEN.items():
        text = text.replace(stand_in, _ESCAPES[name])
    return text


def _text(text: str, style: str) -> str:
    """Undo a text's escapes, and join its wrapped lines unless their breaks are markup."""
    if named := _FORMAT.match(text):
        style, text = named[1], text[named.end() :]
    if style in ("moodle", "plain"):
        text = " ".join(line.strip() for line in text.split("\n"))
    text = _escapes_undone(text).strip()
    return from_html(text) if style == "html" else text
