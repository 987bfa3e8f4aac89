"""Find numbers for a template's gaps that break no rule."""

import random
from collections.abc import Iterator
from fractions import Fraction

from mathkin.teaching.varying.rules import Rule
from mathkin.teaching.varying.template import Ratios, Template, value_of
from mathkin.text.expression import UndefinedError, leaves

_TRIES = (
    2500  # Numbers tried in the search for one filling. Counting them, and not time, keeps it repeatable.
)
_RESTART = 250  # An unlucky first number must not use them all up.


class Search:
    """Fills the gaps one by one at random, checking each rule as soon as its numbers are there."""

    def __init__(self, template: Template, rules: list[Rule], chance: random.Random) -> None:
        self._tree, self._chance = template.tree, chance
        self._answers = {template.tree.value}
        # The gap with the most choices comes last, where it can best make a division come out.
        self._gaps = sorted(
            ((gap, [other / value for other in others]) for gap, (value, others) in enumerate(template.gaps)),
            key=lambda pair: len(pair[1]),
        )
        depths = {gap: depth for depth, (gap, _) in enumerate(self._gaps)}
        self._rules: list[list[Rule]] = [[] for _ in self._gaps]
        for rule in rules:
            if needed := [depths[leaf.given] for leaf in leaves(rule.tree) if leaf.given is not None]:
                self._rules[max(needed)].append(rule)

    def fillings(self) -> Iterator[Ratios]:
        """Yield fillings with different answers: first those in which every number is new, then others."""
        for may_stay in (False, True)[: len(self._gaps)]:
            while ratios := self._find(may_stay=may_stay):
                yield ratios

    def _find(self, *, may_stay: bool) -> Ratios | None:
        left = _TRIES
        while left > 0:
            ratios: dict[int, Fraction] = {}
            tried = 0
            for tried, complete in enumerate(self._tries(ratios, 0, may_stay=may_stay), 1):
                if complete and (answer := value_of(self._tree, ratios)) not in self._answers:
                    self._answers.add(answer)
                    return ratios
                if tried >= _RESTART + len(self._gaps[-1][1]):
                    break
            else:
                return None  # Every filling has been tried.
            left -= tried
        return None

    def _tries(self, ratios: dict[int, Fraction], depth: int, *, may_stay: bool) -> Iterator[bool]:
        """Put numbers into `ratios`, and after each say whether it now holds a whole, sound filling."""
        gap, choices = self._gaps[depth]
        choices = choices + [Fraction(1)] * may_stay
        for ratios[gap] in self._chance.sample(choices, len(choices)):
            sound, last = _all_hold(self._rules[depth], ratios), depth == len(self._gaps) - 1
            yield sound and last
            if sound and not last:
                yield from self._tries(ratios, depth + 1, may_stay=may_stay)


def _all_hold(rules: list[Rule], ratios: Ratios) -> bool:
    try:
        return all(rule.holds(value_of(rule.tree, ratios)) for rule in rules)
    except UndefinedError:
        return False
