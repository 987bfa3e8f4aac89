"""`solve` and `solve_many`: choose how a problem is to be solved."""

from collections.abc import Iterable, Iterator

from mathkin.errors import InputError
from mathkin.exercise import Exercise
from mathkin.model import ModelSource, load_model
from mathkin.solver.causes import Cause
from mathkin.solver.choices import choose
from mathkin.solver.exact import solve_exactly
from mathkin.solver.parts import solve_parts
from mathkin.solver.reading.item import Item, read_item
from mathkin.solver.reading.problem import Problem, read_problem
from mathkin.solver.reading.story import Story
from mathkin.solver.solution import Solution


def solve(problem: str | Exercise, *, model: ModelSource = None) -> Solution:
    """Solve a problem in Chinese or English, with its working.

    >>> solve("妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？").written
    '26元'

    Args:
        problem: Its text, which may hold LaTeX or HTML, or an exercise with its options.
        model: A model folder; by default the shipped one.

    Returns:
        A solution, whatever the text. Only one whose status is "solved" has an answer.

    Raises:
        InputError: `problem` is neither a text nor an exercise.
        ModelError: The model folder cannot be used.
    """
    exercise = Exercise(problem) if isinstance(problem, str) else problem
    if not isinstance(exercise, Exercise) or not all(
        isinstance(t, str) for t in (exercise.stem, *exercise.options)
    ):
        raise InputError(f"Expected a text or an Exercise to solve, got {problem!r:.60}")
    loaded = load_model(model)
    item = read_item(exercise)
    if isinstance(item, Solution):
        return item
    outcome = _exactly_or_read(item)
    return choose(
        outcome if isinstance(outcome, Solution) else solve_parts(outcome, loaded),
        item.options,
        item.language,
    )


def solve_many(problems: Iterable[str | Exercise], *, model: ModelSource = None) -> list[Solution]:
    """Solve problems side by side on the processor's cores. Each gets exactly what `solve` would give it."""
    return list(solve_each(problems, model=model))


def solve_each(problems: Iterable[str | Exercise], *, model: ModelSource = None) -> Iterator[Solution]:
    """Yield what `solve_many` returns, holding only a few problems at a time."""
    if isinstance(problems, str) or not isinstance(problems, Iterable):
        raise InputError(f"Expected a list of problems, got {problems!r:.60}")
    return load_model(model).map(lambda loaded, problem: solve(problem, model=loaded), problems)


def stories_of(exercise: Exercise) -> list[Story]:
    """Return what `solve` would put to the network for an exercise, for training and calibration."""
    item = read_item(exercise)
    problem = item if isinstance(item, Solution) else _exactly_or_read(item)
    if isinstance(problem, Solution):
        return []
    return [story for story in map(problem.story, problem.questions) if isinstance(story, Story)]


def _exactly_or_read(item: Item) -> Solution | Problem:
    """Settle an item without the network, or else read it as a word problem."""
    problem = solve_exactly(item.stem, item.language, item.options) or read_problem(item.stem, item.language)
    return problem.unsolvable(item.language) if isinstance(problem, Cause) else problem
