"""The t-SNE map of concepts (appendix E), and the gate's weights over training."""

import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from mathkin.bank.outline import outline
from mathkin.errors import InputError
from mathkin.exercise import LEVELS, Exercise
from mathkin.model import Model
from mathkin.text.language import language_of
from mathkin.training.networks.similarity import PAIR_TASKS
from mathkin.training.pictures import save_figure

_FEWEST, _MOST = 3, 60  # exercises of one concept
_LARGEST = 60  # concepts to choose among
_LONGEST_NAME = 48
_CHINESE_FONTS = (
    "Noto Sans CJK",
    "Noto Serif CJK",
    "Source Han Sans",
    "PingFang",
    "Microsoft YaHei",
    "WenQuanYi",
    "SimHei",
)


@dataclass(frozen=True, slots=True)
class Panel:
    """Two concepts on one map.

    Attributes:
        concepts: Their names.
        close: Whether they were chosen for sharing most of their route.
        separation: The share of their exercises whose nearest neighbour, before t-SNE, is of the same one.
    """

    concepts: tuple[str, str]
    close: bool
    separation: float


def draw_concepts(
    exercises: Sequence[Exercise], model: Model, path: Path, *, seed: int = 0, overwrite: bool = False
) -> list[Panel]:
    """Map a model's vectors for two pairs of close concepts and two of distant ones, drawn at random.

    Raises:
        InputError: The bank has too few concepts, or the file exists or cannot be written.
    """
    groups = _groups(exercises, random.Random(seed))
    chosen = _choose(groups, random.Random(seed))
    if not chosen:
        raise InputError(
            f"A map needs two concepts in one language, each with {_FEWEST} exercises of its own."
        )
    fonts = sorted(
        {font.name for font in font_manager.fontManager.ttflist if font.name.startswith(_CHINESE_FONTS)}
    )
    panels = []
    with rc_context({"font.family": ["DejaVu Sans", *fonts[:1]], "text.parse_math": False, "font.size": 9}):
        figure = Figure((9, 8), layout="constrained")
        for place, (names, close) in enumerate(chosen):
            vectors = model.embed([outline(exercise).form for name in names for exercise in groups[name]])
            labels = np.repeat([0, 1], [len(groups[name]) for name in names])
            vectors -= model.centre
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
            nearest = (vectors @ vectors.T - 2 * np.eye(len(vectors))).argmax(1)
            panels.append(Panel(names, close, float((labels[nearest] == labels).mean())))
            points = TSNE(
                perplexity=min(15, len(vectors) / 3), init="random", random_state=seed
            ).fit_transform(vectors)
            axes = figure.add_subplot(2, 2, place + 1, xticks=[], yticks=[])
            for label, name in enumerate(names):
                short = name.rpartition(LEVELS)[2].strip()[:_LONGEST_NAME]
                legend = f"C{label + 1}: {short}" if fonts or short.isascii() else f"C{label + 1}"
                across, up = points[labels == label].T
                axes.scatter(across, up, s=20, marker="o^"[label], label=legend)
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False)
            kind = "Close" if close else "Distant"
            axes.set_title(f"({'abcd'[place]}) {kind} concepts: {panels[-1].separation:.0%} separated")
        save_figure(figure, path, overwrite=overwrite)
    return panels


def draw_gate(metrics: Sequence[Mapping[str, float]], path: Path) -> None:
    """Plot each task's weight and loss, from the metrics of a run, over any earlier plot."""
    figure = Figure((9, 3.2), layout="constrained")
    for axes, kind in zip(figure.subplots(1, 2), ("weight", "loss"), strict=True):
        for number, task in enumerate(PAIR_TASKS, 1):
            key = f"{kind}_t{number}"
            lines = [line for line in metrics if key in line]
            axes.plot(
                [line["step"] for line in lines], [line[key] for line in lines], label=f"T{number}: {task}"
            )
        axes.set(xlabel="step", ylabel=kind, ylim=(0, 1 if kind == "weight" else None))
    figure.axes[0].legend(frameon=False)
    save_figure(figure, path, overwrite=True)


def _groups(exercises: Sequence[Exercise], rng: random.Random) -> dict[str, list[Exercise]]:
    """Return a sample of each of the largest concepts, from the exercises that have no other."""
    groups = defaultdict(list)
    for exercise in exercises:
        if len(exercise.concepts) == 1:
            groups[exercise.concepts[0]].append(exercise)
    largest = sorted(groups, key=lambda name: -len(groups[name]))[:_LARGEST]
    return {
        name: rng.sample(groups[name], min(_MOST, len(groups[name])))
        for name in largest
        if len(groups[name]) >= _FEWEST
    }


def _choose(groups: Mapping[str, list[Exercise]], rng: random.Random) -> list[tuple[tuple[str, str], bool]]:
    """Choose pairs of concepts within one language, since two languages lie apart whatever they say."""
    languages = {name: language_of(" ".join(one.stem for one in group)) for name, group in groups.items()}
    pairs = [(a, b) for a, b in combinations(groups, 2) if languages[a] == languages[b]]
    rng.shuffle(pairs)
    routes = {name: name.split(LEVELS) for name in groups}

    def shared(pair: tuple[str, str]) -> int:
        first, second = (routes[name] for name in pair)
        return sum(first[:depth] == second[:depth] for depth in range(1, len(first) + 1))

    siblings = [(a, b) for a, b in pairs if len(routes[a]) > 1 and routes[a][:-1] == routes[b][:-1]]
    close = sorted(siblings, key=shared, reverse=True)[:2]
    # Routes with no level in common may be two schemes' names for one topic, so they come last.
    distant = sorted((pair for pair in pairs if pair not in siblings), key=lambda p: shared(p) or math.inf)
    return [(pair, pair in close) for pair in (close + distant)[:4]]
