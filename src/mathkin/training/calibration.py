"""Fit a model's confidence on problems that it was not trained on."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from mathkin.evaluation.accuracy import Share
from mathkin.evaluation.problems import WORKSHEETS
from mathkin.evaluation.solving import is_right
from mathkin.exercise import Exercise
from mathkin.formats import read_exercises
from mathkin.model import Model
from mathkin.model.files import SHIPPED
from mathkin.solver.api import stories_of
from mathkin.solver.network.answers import answer_of
from mathkin.solver.network.confidence import Calibration
from mathkin.solver.network.doubts import first_doubt
from mathkin.solver.network.evidence import Evidence
from mathkin.solver.network.word_problem import Attempt, attempt
from mathkin.solver.solution import Solution
from mathkin.training.spoiling import spoil

NEVER = 1.01
"""The threshold of a model that cannot be trusted: it is unsure of every word problem."""

_FOLDS = 10
_INVERSE_PENALTY = 0.5
_SPOILED_SHARE = 0.25
# The rules around the network were written with the dev sets in view, which cross-validation cannot undo.
_MARGIN = 0.0025
_THRESHOLDS: list[float] = np.arange(0.5, 1, 0.005).round(3).tolist()
_FEW_PROBLEMS = 300  # fewer cannot fit the weights of forty signs, nor tell 90% right from 95%
_UNMEASURED_THRESHOLD = 0.95


@dataclass(frozen=True)
class DevSet:
    """Problems with keys. `precision` is the share of default answers that must be right on them, if any."""

    name: str
    exercises: Sequence[Exercise]
    precision: float | None = None


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a set's word problems fare at the threshold, each judged by a fit that never saw it."""

    name: str
    problems: int
    precision: float
    coverage: float

    @property
    def answers(self) -> Share:
        """The precision as counts, with its interval."""
        total = round(self.coverage * self.problems)
        return Share.of(round(self.precision * total), total)


class _Row(NamedTuple):
    """One candidate of one problem."""

    dev_set: int
    problem: int
    origin: int  # shared by a problem and its spoiled copy, which must fall in the same fold
    evidence: Evidence
    right: bool
    doubted: bool


def calibrate(model: Model, dev_sets: Sequence[DevSet], seed: int = 0) -> tuple[Calibration, list[Outcome]]:
    """Fit the weights of the evidence, and choose the lowest threshold that gives each set its precision.

    Spoiled copies of some problems, which have no right candidate, join the fit but not the choice. Where
    no threshold will do, or there is too little to fit, the threshold is `NEVER`.
    """
    rows = list(_rows(model, dev_sets, random.Random(seed)))
    fitted, confidence = _fit(rows)
    aims = [dev_set.precision for dev_set in dev_sets]

    def is_enough(outcomes: list[Outcome]) -> bool:
        return all(
            aim is None or got.precision >= aim + _MARGIN for got, aim in zip(outcomes, aims, strict=True)
        )

    threshold, outcomes = _choose_threshold(rows, confidence, dev_sets, fitted.threshold, is_enough)
    return replace(fitted, threshold=threshold), outcomes


def calibrate_cautiously(
    model: Model, dev: Sequence[Exercise], precision: float, parent: Calibration | None = None
) -> tuple[Calibration, list[Outcome]]:
    """Calibrate on a user's dev problems, however few, together with the worksheets that come with mathkin.

    The worksheets show what a model does outside its training data. A threshold must give `precision` on
    both sets, and on the two together at the low end of its 95% interval, so that a lucky few prove nothing.

    Args:
        model: The model as it is served.
        dev: Problems with keys that it was not trained on.
        precision: The share of answers that must be right.
        parent: The calibration of the model that it was fine-tuned from. Its threshold is never lowered,
            and with few dev problems its weights are kept, and may only be made less sure.
    """
    keyed = [exercise for exercise in dev if exercise.answer]
    dev_sets = [DevSet("dev", keyed), DevSet("worksheets", list(read_exercises(WORKSHEETS)))]
    parent = parent if parent and parent.threshold < NEVER else None
    rows = list(_rows(model, dev_sets, random.Random(0)))
    is_few = len({row.problem for row in rows if row.dev_set == 0}) < _FEW_PROBLEMS
    fitted, confidence = _temper(parent, rows) if parent and is_few and _can_fit(rows) else _fit(rows)
    lowest = max(fitted.threshold, parent.threshold if parent else 0, _UNMEASURED_THRESHOLD if is_few else 0)

    def is_enough(outcomes: list[Outcome]) -> bool:
        own, general = (outcome.answers for outcome in outcomes)
        together = Share.of(own.right + general.right, own.total + general.total)
        # Among a few, one wrong key must not silence the model: they need only not disprove the aim.
        worse = min(own.high if is_few else own.share, general.share if general.total else 1)
        return min(worse, together.low) >= precision

    threshold, outcomes = _choose_threshold(rows, confidence, dev_sets, lowest, is_enough)
    return replace(fitted, threshold=threshold), outcomes


def _can_fit(rows: Sequence[_Row]) -> bool:
    """Whether every fold will have right and wrong candidates to learn from."""
    return all(len({row.origin for row in rows if row.right == right}) >= _FOLDS for right in (True, False))


def _fit(rows: Sequence[_Row]) -> tuple[Calibration, NDArray[np.float64]]:
    """Return a fit with the lowest threshold to try, and each row's confidence by a fit that never saw it."""
    if not _can_fit(rows):
        # Candidates keep the network's order, and none is called likely.
        weights = dict.fromkeys(Calibration.load(SHIPPED).weights, 0.0) | {"log_odds": 0.1}
        return Calibration(-3.0, weights, NEVER), np.zeros(len(rows))
    names = list(rows[0].evidence)
    features = np.array([[row.evidence[name] for name in names] for row in rows], dtype=float)
    right = np.array([row.right for row in rows])
    # Yes-or-no signs stay as they are, so that the penalty holds a rare one close to zero.
    scale = np.where(np.ptp(features, axis=0) <= 1, 1, features.std(0))
    classifier = LogisticRegression(C=_INVERSE_PENALTY, max_iter=2000)
    held_out = cross_val_predict(
        classifier,
        features / scale,
        right,
        groups=[row.origin for row in rows],
        cv=GroupKFold(_FOLDS),
        method="predict_proba",
    )[:, 1]
    classifier.fit(features / scale, right)
    weights = dict(zip(names, (classifier.coef_[0] / scale).round(4).tolist(), strict=True))
    return Calibration(round(float(classifier.intercept_[0]), 4), weights, _THRESHOLDS[0]), held_out


def _temper(parent: Calibration, rows: Sequence[_Row]) -> tuple[Calibration, NDArray[np.float64]]:
    """Fit only a scale and a shift of a calibration's score, neither of which may raise a high confidence."""
    before = np.clip([parent.confidence(row.evidence) for row in rows], 1e-9, 1 - 1e-9)
    scores = np.log(before / (1 - before))
    line = LogisticRegression().fit(scores[:, None], [row.right for row in rows])
    scale, shift = min(max(float(line.coef_[0, 0]), 0.0), 1.0), min(float(line.intercept_[0]), 0.0)
    weights = {name: round(weight * scale, 4) for name, weight in parent.weights.items()}
    tempered = Calibration(round(parent.bias * scale + shift, 4), weights, parent.threshold)
    return tempered, np.array([tempered.confidence(row.evidence) for row in rows])


def _rows(model: Model, dev_sets: Sequence[DevSet], rng: random.Random) -> Iterator[_Row]:
    exercises = [
        (number, exercise) for number, dev_set in enumerate(dev_sets) for exercise in dev_set.exercises
    ]
    for origin, (dev_set, exercise) in enumerate(exercises):
        for evidence, right, doubted in _judged(model, exercise):
            yield _Row(dev_set, origin, origin, evidence, right, doubted)
        equation = exercise.extra.get("equation")
        if equation and rng.random() < _SPOILED_SHARE and (spoiled := spoil(exercise.stem, equation, rng)):
            for evidence, right, doubted in _judged(model, Exercise(spoiled)):
                yield _Row(-1, len(exercises) + origin, origin, evidence, right, doubted)


def _judged(model: Model, exercise: Exercise) -> Iterator[tuple[Evidence, bool, bool]]:
    """Yield each candidate's evidence, whether it is right, and whether a doubt would withhold it anyway."""
    stories = stories_of(exercise)
    tried = attempt(stories[0], model) if len(stories) == 1 else None
    if isinstance(tried, Attempt):
        for candidate, evidence in zip(tried.candidates, tried.evidence, strict=True):
            answer = answer_of(candidate, stories[0])
            right = is_right(Solution(status="solved", answer=answer.number, value=answer.value), exercise)
            yield evidence, right, first_doubt(candidate, stories[0]) is not None


def _choose_threshold(
    rows: Sequence[_Row],
    confidence: NDArray[np.float64],
    dev_sets: Sequence[DevSet],
    lowest: float,
    is_enough: Callable[[list[Outcome]], bool],
) -> tuple[float, list[Outcome]]:
    best = {rows[index].problem: index for index in np.argsort(confidence)}
    for threshold in (*(threshold for threshold in _THRESHOLDS if threshold >= lowest), NEVER):
        outcomes = []
        for number, dev_set in enumerate(dev_sets):
            tried = [index for index in best.values() if rows[index].dev_set == number]
            answers = [rows[i].right for i in tried if confidence[i] >= threshold and not rows[i].doubted]
            precision = sum(answers) / max(1, len(answers))
            outcomes.append(Outcome(dev_set.name, len(tried), precision, len(answers) / max(1, len(tried))))
        if is_enough(outcomes):
            break
    return threshold, outcomes
