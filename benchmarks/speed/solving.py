"""Solving in Python, against the GSF paper's configuration in PyTorch."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import mathkin
from benchmarks.speed.cases import Case, Peer, Result
from benchmarks.speed.inputs import WARM_UP, Inputs, stems_in
from benchmarks.speed.timing import time_call, time_each


def cases(inputs: Inputs) -> Iterator[Case]:
    """Yield one problem at a time, then a file, and one ten times as long."""
    single, usual, large = inputs.size(300, 3), inputs.size(1000, 20), inputs.size(10_000, 40)
    file = _word_problems(inputs, single)
    peer = Peer("the paper's model", partial(_paper, file, batched=False), target=12)
    yield Case(f"one word problem, {single} times", "Python", partial(_one_by_one, file), peer)
    peer = Peer("the paper's model, batched", partial(_paper, _word_problems(inputs, usual), batched=True), 6)
    for count in (usual, large):
        file = _word_problems(inputs, count)
        yield Case(f"a file of {count:,} word problems", "Python", partial(_whole_file, file), peer)


def _word_problems(inputs: Inputs, count: int) -> Path:
    return inputs.made(
        f"word-problems-{count}.jsonl",
        lambda path: path.write_text("".join(islice(cycle(_lines(inputs)), count)), encoding="utf-8"),
    )


def _lines(inputs: Inputs) -> Iterator[str]:
    """Yield the problems that the network decodes once, each with its tokens and its expression's length."""
    from mathkin.model import load_model
    from mathkin.solver.api import stories_of
    from mathkin.solver.network.beam import search

    model = load_model()
    for problem in inputs.problems():
        stories = stories_of(mathkin.Exercise(problem.stem))
        if len(stories) == 1 and mathkin.solve(problem.stem).method == "network":
            tokens = model.tokenizer.problem(stories[0].words, stories[0].slots)
            written = len(search(model, tokens).prefixes[0].tokens)
            yield json.dumps({"stem": problem.stem, **tokens._asdict(), "written": written}) + "\n"


def _one_by_one(file: Path) -> Result:
    mathkin.solve(WARM_UP)
    return time_each(mathkin.solve, stems_in(file))


def _whole_file(file: Path) -> Result:
    count = len(stems_in(file))
    mathkin.solve_many([WARM_UP] * 20)
    return time_call(lambda: mathkin.solve_many(mathkin.read_exercises(file)), count)


def _paper(file: Path, batched: bool) -> Result:
    from benchmarks.speed.solving_peer import Paper, Problem

    rows = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    paper, problems = Paper(), [Problem(row["ids"], row["positions"], row["written"]) for row in rows]
    paper.solve(problems[:2])
    if batched:
        return time_call(partial(paper.solve_many, problems), len(problems))
    return time_each(lambda problem: paper.solve([problem]), problems)
