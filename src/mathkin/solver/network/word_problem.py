"""Solve one word problem with the network."""

import re
from dataclasses import dataclass

from mathkin.model import Model
from mathkin.solver.causes import Cause
from mathkin.solver.inflection import agreeing
from mathkin.solver.network.answers import answer_of
from mathkin.solver.network.beam import search
from mathkin.solver.network.candidates import Candidate, find_candidates
from mathkin.solver.network.confidence import Calibration
from mathkin.solver.network.doubts import first_doubt
from mathkin.solver.network.evidence import Evidence, evidence
from mathkin.solver.network.steps import steps_of
from mathkin.solver.reading.relevance import gives_nothing_on
from mathkin.solver.reading.story import Story
from mathkin.solver.solution import Alternative, Solution
from mathkin.text.expression import write
from mathkin.text.quantities import find_quantities

_DOUBTED = 0.5  # calibration knows nothing of a text that was not understood, so it may claim no more
_ALGEBRA = re.compile(r"(?<![A-Za-z])[a-z] ?[-+=^<>≤≥]|[-+=0-9] ?[xy]\b|sqrt|函数|方程|equation|function")
_BY_ZERO = re.compile(r"(?:[÷/]|除以|divided by|among|between|into|分给|分成) ?0(?![0-9.]?[0-9])")


@dataclass(frozen=True, slots=True)
class Attempt:
    """The network's candidates, and the evidence on each."""

    candidates: list[Candidate]
    evidence: list[Evidence]


def attempt(story: Story, model: Model) -> Attempt | Cause:
    """Run the network on a story, or say why it has no answer."""
    config = model.config
    if _BY_ZERO.search(story.text):
        return Cause.DIVISION_BY_ZERO
    if len(story.givens) > config.max_quantities:
        return Cause.TOO_MANY_QUANTITIES
    if story.givens and gives_nothing_on(story):
        return Cause.NOTHING_GIVEN
    tokens = model.tokenizer.problem(story.words, story.slots, config.solver.plain_numbers)
    if len(tokens.ids) > config.max_text_tokens:
        return Cause.TOO_LONG
    if not (story.givens or any(find_quantities(story.text))):
        return Cause.MISSING_QUANTITY if story.units.question.before else Cause.NOT_ARITHMETIC
    beam = search(model, tokens)
    if not beam.prefixes:
        return Cause.NOT_ARITHMETIC if _ALGEBRA.search(story.text) else Cause.MISSING_QUANTITY
    candidates = find_candidates(beam, story, config)
    if not candidates:
        return (
            Cause.DIVISION_BY_ZERO
            if any(given.leaf.value == 0 for given in story.givens)
            else Cause.NOT_ARITHMETIC
        )
    return Attempt(candidates, evidence(candidates, beam.no_expression, story))


def solve_story(story: Story, model: Model) -> Solution:
    """Return the best candidate as a solution, which is "solved" only where it can be trusted."""
    tried = attempt(story, model)
    if isinstance(tried, Cause):
        return tried.unsolvable(story.language)
    calibration = Calibration.load(model.folder)
    scored = zip(map(calibration.confidence, tried.evidence), tried.candidates, strict=True)
    ranked = sorted(scored, key=lambda pair: -pair[0])
    confidence, best = ranked[0]
    doubt = first_doubt(best, story)
    if doubt:
        confidence = min(confidence, _DOUBTED)
    elif confidence < calibration.threshold:
        doubt = Cause.LOW_CONFIDENCE
    answers = [answer_of(candidate, story) for _, candidate in ranked]
    alternatives = [
        Alternative(answer.written, answer.value, write(candidate.expression), min(score, confidence))
        for answer, (score, candidate) in zip(answers, ranked, strict=True)
    ]
    solution = Solution(
        status="solved",
        answer=answers[0].number,
        unit=answers[0].unit and agreeing(answers[0].unit, answers[0].number),
        written=answers[0].written,
        value=answers[0].value,
        expression=alternatives[0].expression,
        steps=steps_of(best, answers[0], story),
        confidence=confidence,
        alternatives=alternatives if doubt else alternatives[1:],
        method="network",
    )
    return doubt.doubt(solution, story.language) if doubt else solution
