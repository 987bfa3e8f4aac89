"""The body of a LaTeX paper as lines, with its questions, keys and solutions marked."""

import re
from dataclasses import replace

from mathkin.errors import InputError
from mathkin.formats.papers.latex import vocabulary as known
from mathkin.formats.papers.latex.lists import List, first_label
from mathkin.formats.papers.latex.macros import expand
from mathkin.formats.papers.latex.tokens import Stream, Token, tokenize, written
from mathkin.formats.papers.lines import Line, Paper, Role, joined
from mathkin.formats.papers.tables import table_lines
from mathkin.text.notation import BLANK

MAX_DEPTH = 30
"""The deepest that tables, solutions and the arguments of commands may be nested."""
MAX_CHARACTERS = 3_000_000
"""The longest file that is read."""

_FORMULAS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*)\}")
_POINTS = re.compile(r"(?:^|points\s*=\s*)(\d+(?:\.\d+)?)\s*(?:,|$)")


def read_latex(text: str, name: str) -> Paper:
    """Return the content of a LaTeX file, or of a fragment of one.

    Raises:
        InputError: It reads another file, leaves a group or a formula open, or is over a limit.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{name}: is longer than the limit for LaTeX of {MAX_CHARACTERS:,} characters; split it"
        )
    tokens = expand(Stream(tokenize(text), name))
    paper = Paper(is_typeset=True)
    paper.lines = _Reader(Stream(tokens, name), paper.losses).read()
    return paper


class _Reader:
    """One pass over some tokens. What is nested, such as a cell or a solution, gets a reader of its own."""

    def __init__(self, stream: Stream, losses: list[tuple[int, str]], depth: int = 0) -> None:
        self._stream, self._losses, self._depth = stream, losses, depth
        self._lines: list[Line] = []
        self._text: list[str] = []
        self._at = self._line_at = 1
        self._label = ""  # Waits for its item's first text, which may come after a paragraph break.
        self._lists: list[List] = []
        self._labels = list(known.ENUMERATE_LABELS)
        self._last_count = 0
        self._questions = 0
        self._in_question = depth > 0
        self._answers: list[str] = []

    def read(self) -> list[Line]:
        for text, at in self._stream:
            self._at = at
            if environment := _ENVIRONMENT.fullmatch(text):
                (self._begin if environment[1] == "begin" else self._end)(environment[2])
            elif text in _FORMULAS:
                self._formula(text)
            elif text in known.CHARACTERS:
                self._write(known.CHARACTERS[text])
            elif text[0] == "\\":
                self._command(text)
            elif text not in "{}":
                self._write(text)
        self._end_question()
        return self._lines

    def _write(self, text: str) -> None:
        if not self._text and text.strip():
            self._text, self._label, self._line_at = [self._label], "", self._at
        if self._text and not (text == " " and self._text[-1].endswith(" ")):
            self._text.append(text)

    def _break(self) -> None:
        if self._text:
            self._lines.append(Line("".join(self._text).strip(), self._line_at))
        self._text = []

    def _add(self, text: str, role: Role) -> None:
        self._break()
        self._lines.append(Line(text, self._at, role))

    def _inner(self, tokens: list[Token]) -> str:
        """Return the text of nested tokens. The keys of any blanks in it go to the present question."""
        if self._depth >= MAX_DEPTH:
            raise self._stream.error(f"is nested deeper than the limit of {MAX_DEPTH}")
        lines = _Reader(Stream(tokens, self._stream.name), self._losses, self._depth + 1).read()
        self._answers += [line.text for line in lines if line.role is Role.ANSWER]
        return joined(line.text for line in lines if line.role is not Role.ANSWER)

    def _command(self, name: str) -> None:
        stream = self._stream
        if name in known.BREAKS:
            if name == "\\\\":
                self._skip_arguments(0)
            self._break()
        elif name in known.QUESTION_COMMANDS:
            title = self._inner(stream.argument()) if name == r"\titledquestion" else ""
            self._question(title)
        elif name in known.FOUR_CHOICES or (name == r"\choice" and not self._lists):
            options = List("A.")
            for _ in range(4):
                self._add(f"{options.next_label()} {self._inner(stream.argument())}", Role.TEXT)
        elif name in known.ITEMS and self._lists:
            self._item(name)
        elif name in known.HEADINGS or name == r"\part":
            self._skip_arguments(0)
            self._end_question()
            self._add(self._inner(stream.argument()), Role.HEADING)
        elif name in known.LABEL_SETTINGS:
            self._set_label(known.LABEL_SETTINGS.index(name), first_label(written(stream.argument())))
        elif name == r"\setcounter":
            self._set_counter(written(stream.argument()), written(stream.argument()).strip())
        elif name in known.LAYOUT:
            if known.LAYOUT[name] or name in known.WITH_SETTINGS:
                self._skip_arguments(known.LAYOUT[name])
        else:
            self._write(self._inline(name))

    def _inline(self, name: str) -> str:
        """Return the text for a command within a line. One that is not known is kept, with its arguments."""
        stream = self._stream
        if name in known.BLANKS:
            return self._blank(name, stream)
        if name in known.RULES:
            return self._inner(stream.argument()).strip("_") or BLANK
        if name in known.SPACES:
            self._skip_arguments(name == r"\hspace")
            return "  "
        if name == r"\rule":
            self._skip_arguments(2)
            return BLANK
        if name in (r"\textsuperscript", r"\textsubscript"):
            tag = name[len(r"\text") :][:3]
            return f"<{tag}>{self._inner(stream.argument())}</{tag}>"
        if name == r"\ensuremath":
            return rf"\({written(stream.argument())}\)"
        if name == r"\includegraphics":
            self._skip_arguments(0)
            return f'<img src="{written(stream.argument()).strip()}">'
        if name in (r"\footnote", r"\marginpar"):
            self._skip_arguments(1)
            self._losses.append((self._at, "a footnote was left out"))
            return ""
        arguments = []
        while name[1:].isalpha() and stream.take("{"):
            arguments.append(f"{{{written(stream.until('}'))}}}")
        return name + "".join(arguments) + " " * (name[1:].isalpha() and not arguments)

    def _skip_arguments(self, count: int) -> None:
        """Pass over a star, any settings in square brackets, and some arguments."""
        self._stream.take("*")
        while self._stream.option() is not None:
            pass
        for _ in range(count):
            self._stream.argument()

    def _blank(self, name: str, stream: Stream) -> str:
        r"""Take the key of `\fillin[key][width]`, `\paren[key]` or `\fillin{key}`, and return the blank."""
        key, _ = stream.option(), stream.option()
        if stream.peek() == "{" and (key is None or re.match(r"[a-z-]+\s*=.*[a-z]{2}", written(key))):
            key = stream.argument()
        if text := self._inner(key or []):
            self._answers.append(text)
        return "（  ）" if name == r"\paren" else BLANK

    def _formula(self, opener: str) -> None:
        closer = _FORMULAS[opener]
        inside = Stream(self._stream.until(closer), self._stream.name)
        kept = [
            Token(self._blank(token.text, inside), token.at) if token.text in known.BLANKS else token
            for token in inside
        ]
        self._write(opener + written(kept).strip() + closer)

    def _begin(self, name: str) -> None:
        stream, end = self._stream, rf"\end{{{name}}}"
        if name in known.QUESTION_ENVIRONMENTS:
            self._question("")
        elif name in known.SOLUTION_ENVIRONMENTS or name in known.ANSWER_ENVIRONMENTS:
            stream.option()
            self._solution(stream.until(end), is_answer=name in known.ANSWER_ENVIRONMENTS)
        elif name in known.CHOICE_ENVIRONMENTS or name in known.LISTS:
            self._begin_list(name)
        elif name in known.TABLES:
            self._skip_arguments(known.TABLES[name])
            self._table(stream.until(end))
        elif name.rstrip("*") in known.DISPLAYS:
            inside = written(stream.until(end)).strip()
            self._write(
                rf"\[\begin{{aligned}}{inside}\end{{aligned}}\]"
                if "&" in inside or "\\\\" in inside
                else rf"\[{inside}\]"
            )
        elif name == "tikzpicture":
            self._write(rf"\begin{{{name}}}{written(stream.until(end))}{end}")
        elif name in known.HIDDEN_ENVIRONMENTS:
            stream.until(end)
        else:
            self._skip_arguments(known.ENVIRONMENT_ARGUMENTS.get(name, 0))
            self._break()

    def _end(self, name: str) -> None:
        self._break()
        if (name in known.CHOICE_ENVIRONMENTS or name in known.LISTS) and self._lists:
            ended = self._lists.pop()
            self._last_count = self._last_count if self._lists else ended.count
        elif name == "questions":
            self._end_question()
            self._questions = 0

    def _question(self, title: str) -> None:
        self._end_question()
        self._questions += 1
        self._in_question = True
        self._add(str(self._questions), Role.QUESTION)
        if points := _POINTS.search(written(self._stream.option() or [])):
            self._add(points[1], Role.MARKS)
        self._add(title, Role.TEXT)

    def _end_question(self) -> None:
        """Give the keys gathered so far to the question above: AC for choices, and "3; 5" for blanks."""
        self._break()
        if self._answers:
            are_letters = all(re.fullmatch("[A-J]", answer) for answer in self._answers)
            self._add(("" if are_letters else "; ").join(self._answers), Role.ANSWER)
        self._answers = []

    def _solution(self, tokens: list[Token], *, is_answer: bool) -> None:
        text = self._inner(tokens)
        if is_answer:
            self._answers.append(text)
        else:
            part = self._lists[-1].label if self._in_question and self._lists else ""
            self._add(f"{part} {text}".strip(), Role.ANALYSIS)

    def _begin_list(self, name: str) -> None:
        self._break()
        depth = len(self._lists) + self._in_question
        first = known.LISTS.get(name, "A.") or self._labels[min(depth, len(self._labels) - 1)]
        settings = written(self._stream.option() or [])
        if name == "tasks" and self._stream.take("("):
            self._stream.until(")")  # The number of columns.
        is_choices = name in known.CHOICE_ENVIRONMENTS
        self._lists.append(
            List(first) if is_choices else List.with_settings(settings, first, self._last_count)
        )

    def _item(self, name: str) -> None:
        self._break()
        if len(self._lists) == 1 and not self._in_question:
            self._end_question()
        label = self._lists[-1].next_label()
        # The brackets after \item hold its label, after \part its points, and after \choice an interval.
        option = None if "hoice" in name else self._stream.option()
        self._label = (self._inner(option) if option and name == r"\item" else label) + " "
        if name in known.RIGHT_CHOICES:
            self._answers.append(label.rstrip("."))

    def _set_label(self, depth: int, label: str) -> None:
        """Set the label of the list that has just begun, or else of all lists at a depth."""
        if self._lists and not self._lists[-1].count:
            self._lists[-1].first = label
        else:
            self._labels[depth] = label

    def _set_counter(self, counter: str, count: str) -> None:
        if not re.fullmatch("[0-9]{1,4}", count):
            return
        if counter == "question":
            self._questions = int(count)
        elif counter.startswith("enum") and self._lists:
            self._lists[-1].count = int(count)

    def _table(self, tokens: list[Token]) -> None:
        rows: list[list[list[Token]]] = [[[]]]
        stream = Stream(tokens, self._stream.name)
        for token in stream:
            if token.text == "&":
                rows[-1].append([])
            elif token.text == "\\\\":
                rows.append([[]])
            else:
                rows[-1][-1] += [token, *_enclosed(token, stream)]
        cells = [[self._inner(cell) for cell in row] for row in rows]
        self._break()
        lines = table_lines([row for row in cells if any(row)], self._at)
        if lines and self._label:
            lines[0], self._label = replace(lines[0], text=self._label + lines[0].text), ""
        self._lines += lines


def _enclosed(token: Token, stream: Stream) -> list[Token]:
    """Take the rest of a group or an environment that a token opens, whose cells and rows are its own."""
    closer = "}" if token.text == "{" else token.text.replace(r"\begin{", r"\end{")
    return [*stream.until(closer), Token(closer, token.at)] if closer != token.text else []
