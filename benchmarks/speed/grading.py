"""One answer at a time, against Math-Verify, and a class's sheet."""

import json
import random
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import mathkin
from benchmarks.speed.cases import Case, Peer, Result
from benchmarks.speed.classes import QUESTIONS, class_file, response_to
from benchmarks.speed.inputs import Inputs, scratch
from benchmarks.speed.serving import server
from benchmarks.speed.timing import time_call, time_command, time_each

_Pair = dict[str, str]
_HOSTILE = [
    "9^" * 25 + "9",
    "(" * 10_000 + "1" + ")" * 10_000,
    "1+" * 500_000 + "1",
    "+".join(f"ln(x+{n})" for n in range(190)),
    ", ".join(f"√{n}" for n in range(2, 60)),
    "一共有三十二个人和 five of the " * 80,
]
_WARM_UP = {"key": r"\sqrt{50}", "response": r"5\sqrt{2}"}


def cases(inputs: Inputs) -> Iterator[Case]:
    """Yield single answers, then a small and a large class."""
    count = inputs.size(1000, 10)
    pairs = inputs.made(f"pairs-{count}.json", partial(_write_pairs, inputs, count))
    work = f"one answer, {count:,} times"
    yield Case(work, "Python", partial(_grade, pairs), Peer("Math-Verify", partial(_math_verify, pairs)))
    yield Case(work, "HTTP", partial(_post, pairs))
    yield Case(f"the slowest of {len(_HOSTILE)} hostile answers", "Python", _grade_hostile)
    for students in (inputs.size(40, 2), inputs.size(4000, 20)):
        file, answers = class_file(inputs, students), students * QUESTIONS
        for through, measure in (("Python", _mark), ("CLI", _mark_command), ("HTTP", _upload)):
            yield Case(f"a class's {answers:,} answers", through, partial(measure, file, answers))


def _write_pairs(inputs: Inputs, count: int, path: Path) -> None:
    """Take half from word problems, and half from two options of an exercise, which are mostly formulas."""
    chance = random.Random(0)
    choices = (one.options for one in inputs.exercises() if len(one.options) > 1)
    pairs = [{"key": options[0], "response": options[1]} for options in islice(choices, count // 2)]
    for one in inputs.problems()[: count - len(pairs)]:
        pairs.append({"key": one.answer, "response": response_to(one, chance), "problem": one.stem})
    path.write_text(json.dumps(pairs))


def _read(file: Path) -> list[_Pair]:
    return json.loads(file.read_text())


def _grade(file: Path) -> Result:
    mathkin.grade(**_WARM_UP)
    return time_each(lambda pair: mathkin.grade(**pair), _read(file))


def _grade_hostile() -> Result:
    mathkin.grade(**_WARM_UP)
    pairs = [pair for text in _HOSTILE for pair in (("21", text), (text, f"{text}+1"))]
    return max(
        (time_call(partial(mathkin.grade, *pair)) for pair in pairs), key=lambda result: result.seconds
    )


def _math_verify(file: Path) -> Result:
    from benchmarks.speed.math_verify_peer import accepts

    accepts(**_WARM_UP)
    return time_each(lambda pair: accepts(pair["key"], pair["response"]), _read(file))


def _post(file: Path) -> Result:
    with server() as client:
        client.post("grade", **_WARM_UP)
        return client.served(time_each(lambda pair: client.post("grade", **pair), _read(file)))


def _mark(file: Path, answers: int) -> Result:
    from mathkin.teaching import mark_class, write_marked_copy

    with scratch("marked.csv") as copy:
        return time_call(lambda: write_marked_copy(mark_class(file), copy), answers)


def _mark_command(file: Path, answers: int) -> Result:
    with scratch("marked.csv") as copy:
        return time_command("grade", "--file", file, "--output", copy, "--json", count=answers)


def _upload(file: Path, answers: int) -> Result:
    with server() as client:
        return client.served(time_call(partial(client.upload, "mark", file), answers))
