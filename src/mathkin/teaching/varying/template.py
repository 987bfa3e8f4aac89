"""A solved problem with gaps for its numbers: in its working, and in its stem as it was typed."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from fractions import Fraction

from mathkin.solver import Solution
from mathkin.teaching.varying.fixed import fixed_values
from mathkin.teaching.varying.numbers import Stated, stated_numbers
from mathkin.text.expression import Expression, Leaf, combine, leaves
from mathkin.text.markup import plain_text
from mathkin.text.quantities import find_quantities

Ratios = Mapping[int, Fraction]
"""For each gap, the factor by which its number changes."""

_RUN = re.compile(r"\d+")
_OWN = (3, 4)  # The solver brings such numbers of its own, for the sides of a square or the 1/3 of a cone.


@dataclass(frozen=True, slots=True)
class Template:
    """A problem whose numbers can be changed.

    Attributes:
        stem: As it was typed.
        plain: Its plain text.
        numbers: Each number of the text, and the same in the unit that it is worked in.
        tree: The working.
        gaps: For each value that may change, what else it could be. A leaf's `given` is its place here.
    """

    stem: str
    plain: str
    numbers: list[tuple[Stated, Leaf]]
    tree: Expression
    gaps: list[tuple[Fraction, list[Fraction]]]

    def filled(self, ratios: Ratios) -> str:
        """Return the stem with other numbers, in its own markup and punctuation where they can be kept."""
        edits = [
            edit
            for number, leaf in self.numbers
            if leaf.given is not None
            for edit in number.edits(number.value * ratios[leaf.given])
        ]
        plain = _edited(self.plain, edits)
        starts, ends = _places_in(self.stem, self.plain)
        if all(start in starts and end in ends for start, end, _ in edits):
            typed = _edited(self.stem, [(starts[start], ends[end], text) for start, end, text in edits])
            if plain_text(typed) == plain:
                return typed
        return plain


def template_of(stem: str, problem: str, solution: Solution, tree: Expression) -> Template:
    """Tie the numbers of a working to those of `problem`, which is the plain stem without its labels."""
    plain = plain_text(stem)
    if problem not in plain:
        stem = plain = problem
    numbers = stated_numbers(plain, plain.index(problem), plain.index(problem) + len(problem))
    worked = _worked_values(numbers, solution, plain)
    used = [leaf.value for leaf in leaves(tree)]
    fixed = fixed_values(problem, numbers, tree) | _untraceable(numbers, worked, used)
    needed = {number.value for number, value in zip(numbers, worked, strict=True) if value in used}
    gaps = []
    for value in sorted(needed - fixed):
        # Every mention of a value changes with it, so a choice must suit them all.
        if choices := set.intersection(*(set(one.choices()) for one in numbers if one.value == value)):
            gaps.append((value, sorted(choices)))
    places = {value: place for place, (value, _) in enumerate(gaps)}
    tied = [
        (number, Leaf(value or number.value, number.quantity.text, places.get(number.value)))
        for number, value in zip(numbers, worked, strict=True)
    ]
    given = {leaf.value: leaf.given for _, leaf in tied if leaf.given is not None}
    return Template(stem, plain, tied, _tied(tree, given), gaps)


def value_of(tree: Expression, ratios: Ratios) -> Fraction:
    """Work an expression out with other numbers in its gaps."""
    return _changed(tree, ratios).value


def _changed(tree: Expression, ratios: Ratios) -> Expression:
    if isinstance(tree, Leaf):
        return tree if tree.given is None else Leaf(tree.value * ratios[tree.given], "")
    return combine(tree.operator, _changed(tree.left, ratios), _changed(tree.right, ratios))


def _tied(tree: Expression, given: Mapping[Fraction, int]) -> Expression:
    if isinstance(tree, Leaf):
        return replace(tree, given=given.get(tree.value))
    return replace(tree, left=_tied(tree.left, given), right=_tied(tree.right, given))


def _worked_values(numbers: list[Stated], solution: Solution, plain: str) -> list[Fraction | None]:
    """Return each number as the working has it: 30 minutes may be 0.5. A piece of 2元5角 is None."""
    worked: list[Fraction | None] = [number.value / number.quantity.magnitude for number in numbers]
    for step in solution.steps:
        if len(step.sources) != 1 or not step.text.startswith(f"{step.sources[0]} = "):
            continue
        alone = len(list(find_quantities(step.sources[0]))) == 1 and not re.search("半|half", step.sources[0])
        for source in re.finditer(f"(?<![0-9.]){re.escape(step.sources[0])}", plain):
            for at, number in enumerate(numbers):
                if source.start() <= number.quantity.start < source.end():
                    worked[at] = step.value if alone else None
    return worked


def _untraceable(numbers: list[Stated], worked: list[Fraction | None], used: list[Fraction]) -> set[Fraction]:
    """Return the values whose part in the working is not plain. A leaf does not say where it came from."""
    sources: defaultdict[Fraction | None, set[Fraction]] = defaultdict(set)
    for number, value in zip(numbers, worked, strict=True):
        sources[value].add(number.value)
    return {
        stated
        for value, values in sources.items()
        for stated in values
        if value is None or len(values) > 1 or (value in _OWN and used.count(value) > worked.count(value))
    }


def _places_in(stem: str, plain: str) -> tuple[dict[int, int], dict[int, int]]:
    """Map where runs of digits start in the plain text to where they do in the stem, and likewise ends."""
    ours, theirs = list(_RUN.finditer(plain)), list(_RUN.finditer(stem))
    first, second = ([tuple(map(int, run[0])) for run in runs] for runs in (ours, theirs))
    blocks = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    pairs = [(ours[a + n], theirs[b + n]) for a, b, size in blocks for n in range(size)]
    return {one.start(): other.start() for one, other in pairs}, {
        one.end(): other.end() for one, other in pairs
    }


def _edited(text: str, edits: list[tuple[int, int, str]]) -> str:
    for start, end, written in sorted(edits, reverse=True):
        text = text[:start] + written + text[end:]
    return text
