"""Where the solver and a key disagree, how likely it is that the key is the one at fault.

Most keys are right, so a disagreement is usually the solver's error. The two err differently, though: a
wrong key tends to look like the right answer, and a wrong solution does not. The factors below multiply the
odds that the solver is right. They are rounded from counts on the dev sets with one key in twenty corrupted.
"""

import re
from fractions import Fraction

from mathkin.exercise import Exercise
from mathkin.solver import Solution
from mathkin.teaching.keys import key_number
from mathkin.text.expression import write_number
from mathkin.text.quantities import Quantity, quantities

FLAGGED_FROM = 1 / 3
MOST = 0.99

_SLIP = 0.5  # The key is the solver's answer but for a digit, a point or a carry.
_UNRELATED = 0.05
_CONSIDERED = 0.005  # The key is another of the solver's candidates.
_WITNESS = 10  # A worked solution or a duplicate takes a side. This one is a judgement, not a count.
_CARRIES = (1, 2, 10)
_CERTAIN = 0.9999
_TRUSTED_CAUSES = (None, "low_confidence")
_ANALYSIS_READ = 4000  # Characters, from the end.


def suspicion(exercise: Exercise, solution: Solution, *, seconded: bool) -> float:
    """Return the chance that a key is wrong, given a solution that differs and whether a duplicate agrees."""
    if solution.cause not in _TRUSTED_CAUSES:
        return 0
    confidence = min(solution.confidence, _CERTAIN)
    odds = confidence / (1 - confidence) * (_WITNESS**2 if seconded else 1)
    key, value = key_number(exercise), solution.value
    if key is None or value is None:
        odds *= _UNRELATED
    else:
        considered = any(candidate.value == key.value for candidate in solution.alternatives)
        odds *= _CONSIDERED if considered else _SLIP if _is_slip(key, value) else _UNRELATED
        worked = _results_in_analysis(exercise)
        odds *= 1 / _WITNESS if key.value in worked else _WITNESS if value in worked else 1
    return min(MOST, round(odds / (1 + odds), 3))


def _is_slip(key: Quantity, value: Fraction) -> bool:
    shown = write_number(value * 100 if key.form == "percentage" else value, as_fraction="/" in key.text)
    ours, theirs = (re.sub("[^0-9]", "", text) for text in (shown, key.text))
    if ours.strip("0") == theirs.strip("0") or abs(key.value - value) in _CARRIES:
        return True
    if len(ours) != len(theirs) or len(ours) == 1:
        return False
    return sorted(ours) == sorted(theirs) or sum(map(str.__ne__, ours, theirs)) == 1


def _results_in_analysis(exercise: Exercise) -> set[Fraction]:
    """Return the numbers that the worked solution has and the stem has not."""
    if not exercise.analysis:
        return set()
    worked, stated = quantities(exercise.analysis[-_ANALYSIS_READ:]), quantities(exercise.stem)
    return {number.value for number in worked} - {number.value for number in stated}
