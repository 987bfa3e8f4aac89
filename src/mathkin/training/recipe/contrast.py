"""The loss that shapes the search vector: among a batch of texts, each must pick out its partner."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mathkin.exercise import Exercise
from mathkin.text.language import language_of
from mathkin.text.normal import normalize
from mathkin.training.matching.sources import texts_of
from mathkin.training.networks import JointNetwork
from mathkin.training.recipe.augmentation import TEMPLATES, Problem

_WIDEST = 400  # a concept or a method that more texts share does not say that two of them are alike
_RUN, _NEIGHBOURHOOD = 8, 400
_SHARES = {"concept": 0.55, "analysis": 0.25, "method": 0.2}
_MAX_TOKENS = 96
_SCALE = 20


class Partners(NamedTuple):
    """Two texts in normal form that belong together, and the number of the group that they share."""

    first: str
    second: str
    group: int


def with_narrow_concepts(exercises: Sequence[Exercise]) -> list[Exercise]:
    """Return exercises without the concepts that are too wide to say what is alike, such as "Algebra"."""
    sizes = Counter(concept for exercise in exercises for concept in exercise.concepts)
    return [replace(one, concepts=[c for c in one.concepts if sizes[c] <= _WIDEST]) for one in exercises]


class Groups:
    """Texts that belong together: stems of one concept, a stem and its analysis, problems of one method.

    Pairs are drawn afresh for each batch, since a fixed list of them is soon learnt by heart.
    """

    def __init__(self, exercises: Iterable[Exercise], problems: Iterable[Problem], fixed_tokens: int) -> None:
        kinds: dict[str, dict[Hashable, list[str]]] = {kind: defaultdict(list) for kind in _SHARES}
        for exercise in exercises:
            stem, analysis = normalize(exercise.stem), texts_of(exercise, True).analysis
            language = language_of(stem)
            for concept in exercise.concepts:
                kinds["concept"][language, concept].append(stem)
            if analysis:
                kinds["analysis"][language, *exercise.concepts[:1], stem] += [stem, analysis]
        for problem in problems:
            if problem.kind == "given" and problem.source != TEMPLATES:
                shape = tuple(min(token, fixed_tokens) for token in problem.example.target)
                kinds["method"][language_of(problem.stem), shape].append(normalize(problem.stem))
        self._members = {kind: members for kind, groups in kinds.items() if (members := _members(groups))}

    def counts(self) -> dict[str, int]:
        """Count the groups of each kind."""
        return {kind: len({member.group for member in members}) for kind, members in self._members.items()}

    def draw(self, size: int, rng: random.Random) -> list[Partners]:
        """Draw pairs of one kind, in runs from neighbouring groups, which are the hard ones to tell apart."""
        [kind] = rng.choices(list(self._members), [_SHARES[kind] for kind in self._members])
        members, drawn = self._members[kind], list[_Member]()
        while len(drawn) < size:
            start = rng.randrange(len(members))
            near = rng.sample(range(start, start + _NEIGHBOURHOOD), _RUN)
            drawn += [members[at % len(members)] for at in near]
        return [
            Partners(text, rng.choice([t for t in texts if t != text]), group)
            for text, group, texts in drawn[:size]
        ]


class _Member(NamedTuple):
    text: str
    group: int
    texts: Sequence[str]


def _members(groups: Mapping[Hashable, list[str]]) -> list[_Member]:
    """List the texts in the order of their groups' names, which puts sibling concepts side by side."""
    distinct = (list(dict.fromkeys(groups[name])) for name in sorted(groups, key=str))
    return [
        _Member(text, number, texts)
        for number, texts in enumerate(distinct)
        if 1 < len(texts) <= _WIDEST
        for text in texts
    ]


def mean_states(network: JointNetwork, normal_forms: Sequence[str], limit: int) -> Tensor:
    """Return the raw search vectors, [B, D], as `Model.embed` does."""
    ids, padding = network.pad(network.tokenizer.stems(normal_forms, limit))
    states = network.encode(ids, padding=padding).float().masked_fill(padding[..., None], 0)
    return states.sum(1) / (~padding).sum(1, keepdim=True)


def contrast_loss(network: JointNetwork, pairs: Sequence[Partners]) -> Tensor:
    """Return the cross-entropy of picking each text's partner, both ways. No text of its group is a rival."""
    texts = [pair.first for pair in pairs] + [pair.second for pair in pairs]
    first, second = network.heads.project(mean_states(network, texts, _MAX_TOKENS)).float().chunk(2)
    groups = torch.tensor([pair.group for pair in pairs])
    kin = (groups[:, None] == groups).fill_diagonal_(False).to(first.device)
    logits = (_SCALE * first @ second.T).float().masked_fill(kin, -torch.inf)
    partners = torch.arange(len(pairs), device=first.device)
    return (
        nn.functional.cross_entropy(logits, partners) + nn.functional.cross_entropy(logits.T, partners)
    ) / 2
