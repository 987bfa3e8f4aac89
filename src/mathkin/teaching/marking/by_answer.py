"""The layout with one row per answer."""

from collections import Counter, defaultdict
from collections.abc import Container
from fractions import Fraction
from itertools import filterfalse, islice
from typing import NamedTuple

from mathkin.errors import InputError
from mathkin.formats import Row
from mathkin.formats.asides import is_total
from mathkin.teaching.marking.grid import Answers, Entry, Grid, NoAnswersError, Question, made_unique
from mathkin.teaching.marking.headings import Role, read_marks, split_question

ANSWER_ROLES = (Role.RESPONSE, Role.KEY, Role.ANSWER)
"""A header with any of these has one row per answer."""

_SINGLE = (Role.QUESTION, Role.PROBLEM, Role.RESPONSE, Role.KEY, Role.MARKS)
_MISSING_NAMED = 20  # more than a note has room for


class _Asked(NamedTuple):
    """What one row says of its question."""

    id: str
    text: str
    key: str
    marks: Fraction | None

    @property
    def name(self) -> str:
        """What tells the question from others, if anything does."""
        return self.id or self.text


def read_by_answer(grid: Grid, bank_ids: Container[str] | None) -> Answers:
    """Read a table that has a column of responses."""
    rows = [row for row in grid.rows() if row.number > grid.header.number]
    _settle_answer_column(grid, has_bank=bank_ids is not None)
    _settle_id_column(grid, rows, has_bank=bank_ids is not None)
    _settle_question_columns(grid)
    columns = {role: _only_column(grid, role) for role in _SINGLE}

    def cell(row: Row, role: Role) -> str:
        return "" if (column := columns[role]) is None else row.cells[column]

    named = grid.marks_named((cell(row, Role.QUESTION) for row in rows), bank_ids or ())
    read: dict[tuple[str, ...], _Asked] = {}

    def asked_in(row: Row) -> _Asked:
        cells = tuple(cell(row, role) for role in (Role.QUESTION, Role.PROBLEM, Role.KEY, Role.MARKS))
        if cells not in read:
            read[cells] = _asked(
                (named.get(cells[0], cells[0]), *cells[1:]), bank_ids or (), grid.table.place(row)
            )
        return read[cells]

    # A footer or a remark has neither a response nor a key, and names no question beside a student.
    def holds_answer(row: Row) -> bool:
        key, response = cell(row, Role.KEY), cell(row, Role.RESPONSE)
        if _is_totals(row, grid.roles[0], key, response):
            return False
        return bool(
            response or key or (row.filled > 1 and (cell(row, Role.QUESTION) or cell(row, Role.PROBLEM)))
        )

    is_answer = {row.number: holds_answer(row) for row in rows}
    grid.note_rows(
        "rows that hold no answer are left unmarked", (n for n, found in is_answer.items() if not found)
    )
    rows = [row for row in rows if is_answer[row.number]]
    asked = _filled_in([asked_in(row) for row in rows])
    questions = _questions(grid, asked)
    rows = _with_names_carried_down(grid, rows, asked)
    students = grid.student_labels(rows) if grid.columns(Role.NAME, Role.STUDENT_ID) else [""] * len(rows)
    # Questions known only by their key may be different ones, so meeting one twice is no repeat.
    times = Counter(pair for pair in zip(students, asked, strict=True) if pair[0] and any(pair[1][:2]))
    entries = [
        Entry(student, questions[one], row.number, cell(row, Role.RESPONSE), times[student, one] > 1)
        for student, one, row in zip(students, asked, rows, strict=True)
    ]
    grid.note(
        "one name answers a question more than once, so those answers are at review; "
        "add a student id column, or delete the attempts that do not count",
        (entry.student for entry in entries if entry.repeated),
    )
    _note_missing_rows(grid, students, asked)
    return Answers("row per answer", list(questions.values()), entries)


def _is_totals(row: Row, first: Role | None, key: str, response: str) -> bool:
    """Tell a row of totals from an answer whose question, key or response is the word "total"."""
    if not is_total(row.cells[0]) or first is Role.RESPONSE:
        return False
    if first in (Role.QUESTION, Role.PROBLEM):
        return not key
    return first is not Role.KEY or response[:1].isdigit()


def _with_names_carried_down(grid: Grid, rows: list[Row], asked: list[_Asked]) -> list[Row]:
    """Give a row the student above it, unless it names another or answers one of their questions again."""
    columns = grid.columns(Role.NAME, Role.STUDENT_ID, Role.GROUP)
    above: dict[int, str] = {}
    answered: set[str] = set()
    filled = []
    for row, one in zip(rows, asked, strict=True):
        own = {at: row.cells[at] for at in columns if row.cells[at]}
        if not (one.name and own.items() <= above.items()) or one.name in answered:
            above, answered = own, set()
        answered.add(one.name)
        cells = row.cells if own == above else [above.get(at, cell) for at, cell in enumerate(row.cells)]
        filled.append(Row(row.number, cells))
    grid.note_rows(
        "rows with an empty name, id or class are taken for the student above",
        (row.number for row, new in zip(rows, filled, strict=True) if row.cells != new.cells),
    )
    return filled


def _note_missing_rows(grid: Grid, students: list[str], asked: list[_Asked]) -> None:
    names = dict.fromkeys(one.name for one in asked if one.name)
    answered: defaultdict[str, set[str]] = defaultdict(set)
    for student, one in zip(students, asked, strict=True):
        answered[student].add(one.name)
    # Where each student has their own questions, listing all that are missing would grow as the square.
    missing = {
        student: list(islice(filterfalse(own.__contains__, names), _MISSING_NAMED))
        for student, own in answered.items()
    }
    grid.note(
        'a question that a student has no row for is not in their "out of"; add an empty answer to count it',
        (f"{student} ({', '.join(lacking)})" for student, lacking in missing.items() if student and lacking),
    )


def _asked(cells: tuple[str, ...], bank_ids: Container[str], place: str) -> _Asked:
    question, problem, key, marks = cells
    label, text, tag = (question, "", "") if question in bank_ids else split_question(question)
    number, problem, problem_tag = split_question(problem)
    return _Asked(label or number, problem or text, key, read_marks(marks or tag or problem_tag, place))


def _settle_answer_column(grid: Grid, *, has_bank: bool) -> None:
    """Take "answer" for the key beside a response, and for the response beside a key or a bank."""
    has_key, has_response = Role.KEY in grid.roles, Role.RESPONSE in grid.roles
    for column in grid.columns(Role.ANSWER):
        heading = grid.header.cells[column]
        if has_response and has_key:
            grid.note("beside a key and a response, this column is not used", [heading])
        elif has_response:
            grid.roles[column] = Role.KEY
        elif has_key or has_bank:
            grid.roles[column] = Role.RESPONSE
            grid.note("this column is read as the students' responses", [heading])
        else:
            raise NoAnswersError(
                f'{grid.place}: the column "{heading}" could hold the keys or the students\' answers; '
                'name it "key" (标准答案) or "response" (学生答案)'
            )
    if Role.RESPONSE not in grid.roles:
        raise NoAnswersError(
            f"{grid.place}: found keys but no students' answers among the columns "
            f'{", ".join(grid.header.cells):.200}; name their column "response" (学生答案)'
        )


def _settle_id_column(grid: Grid, rows: list[Row], *, has_bank: bool) -> None:
    """Decide from its values whether a bare "id" is the question's, the student's, or a serial number."""
    for column in grid.columns(Role.ID):
        ids = {row.cells[column] for row in rows}
        people = {tuple(row.cells[at] for at in (column, *grid.columns(Role.NAME))) for row in rows}
        if Role.QUESTION not in grid.roles and (has_bank or Role.PROBLEM not in grid.roles):
            grid.roles[column] = Role.QUESTION
            grid.note("this column is read as the question's id", [grid.header.cells[column]])
        elif len(people) == len(ids) < len(rows):
            grid.roles[column] = Role.STUDENT_ID
            grid.note("this column is read as the student's id", [grid.header.cells[column]])


def _settle_question_columns(grid: Grid) -> None:
    """Of "question" and "question id" side by side, take the first for the text."""
    columns = grid.columns(Role.QUESTION)
    if len(columns) == 2 and Role.PROBLEM not in grid.roles:
        bare = [
            column for column in columns if grid.header.cells[column].casefold() in ("question", "exercise")
        ]
        if len(bare) == 1:
            grid.roles[bare[0]] = Role.PROBLEM


def _only_column(grid: Grid, role: Role) -> int | None:
    columns = grid.columns(role)
    if len(columns) > 1:
        headings = " and ".join(f'"{grid.header.cells[column]}"' for column in columns)
        raise InputError(f"{grid.place}: {headings} could each be the {role.name.lower()} column; rename one")
    return columns[0] if columns else None


def _filled_in(asked: list[_Asked]) -> list[_Asked]:
    """Give each row the text, key and marks that only other rows of its question state, if those agree."""
    versions: defaultdict[str, set[_Asked]] = defaultdict(set)
    for one in asked:
        versions[one.name].add(one)
    filled = {one: one for one in versions.pop("", ())}
    for group in versions.values():
        texts = {one.text for one in group if one.text}
        keys = {one.key for one in group if one.key}
        marks = {one.marks for one in group if one.marks is not None}
        for one in group:
            filled[one] = _Asked(
                one.id,
                min(texts) if len(texts) == 1 else one.text,
                # Where students have their own versions of a question, one's key is not another's.
                min(keys) if len(keys) == 1 and len(texts) < 2 else one.key,
                min(marks) if len(marks) == 1 else one.marks,
            )
    return [filled[one] for one in asked]


def _questions(grid: Grid, asked: list[_Asked]) -> dict[_Asked, Question]:
    distinct = list(dict.fromkeys(asked))
    labels = [one.name or one.key or "?" for one in distinct]
    grid.note(
        "rows of one question differ in its text, key or marks, so each is marked by its own",
        (label for label, count in Counter(labels).items() if count > 1),
    )
    seen: Counter[str] = Counter()
    versions = []
    for label in labels:
        seen[label] += 1
        versions.append(f"version {seen[label]}")
    return {
        one: Question(label, *one) for one, label in zip(distinct, made_unique(labels, versions), strict=True)
    }
