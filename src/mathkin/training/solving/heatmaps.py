"""The feedback gates and selection weights of a GSF decoder on one problem: the paper's figures 7 to 9."""

from dataclasses import dataclass
from os import PathLike

import numpy as np
import torch
from matplotlib.figure import Figure

from mathkin.errors import InputError, ModelError
from mathkin.evaluation.cases import example_of, story_of
from mathkin.model import ModelSource, load_model
from mathkin.solver.network.candidates import output_vocabulary
from mathkin.solver.reading.item import MAX_PLAIN_CHARACTERS
from mathkin.text.expression import UndefinedError, from_prefix, write, write_number
from mathkin.training.export import load_folder
from mathkin.training.networks.gsf import GsfDecoder
from mathkin.training.pictures import save_figure
from mathkin.training.solving.search import greedy

_SIGNS = {"*": "×", "/": "÷"}


@dataclass(frozen=True, slots=True)
class Trace:
    """A greedy decoding. Row k is the step after token k, and has a value for each of goals 0 to k.

    Attributes:
        expression: What was written, with its value; None if that is no expression.
        tokens: SOS, the expression in prefix order, and EOS. Goal i is the one that wrote token i.
        gates: How much of token k is fed back into each goal (equation 6). Empty without feedback.
        weights: How much the next goal takes from each (equation 8). Empty without selection.
    """

    expression: str | None
    tokens: list[str]
    gates: list[list[float]]
    weights: list[list[float]]


def trace(text: str, *, model: ModelSource = None) -> Trace:
    """Decode a problem greedily, and record the gates and weights of each step.

    Raises:
        InputError: The problem is empty, or past the model's limits.
        ModelError: The model's decoder is not GSF or one of its ablations.
    """
    if not 0 < len(text.strip()) <= MAX_PLAIN_CHARACTERS:
        raise InputError(
            f"Expected a problem of 1 to {MAX_PLAIN_CHARACTERS} characters, got {len(text.strip())}."
        )
    network = load_folder(load_model(model).folder)
    config, decoder = network.config, network.decoder
    if not isinstance(decoder, GsfDecoder):
        raise ModelError(f"A {config.solver.kind} decoder has no goal feedback or selection to show.")
    story = story_of(text)
    if (example := example_of(story, network.tokenizer, config)) is None:
        raise InputError(
            f"The model reads at most {config.max_text_tokens} tokens and {config.max_quantities} quantities."
        )
    gates: list[torch.Tensor] = []
    weights: list[torch.Tensor] = []
    if decoder.has_feedback:
        decoder.gate.register_forward_hook(lambda _, __, scores: gates.append(scores[0].sigmoid()))
    if decoder.has_selection:
        decoder.select.register_forward_hook(lambda _, __, scores: weights.append(scores[0].softmax(-1)))
    vocabulary = output_vocabulary(story, config)
    written = [vocabulary[token] for token in greedy(network, [example])[0]]
    try:
        tree = from_prefix(written)
        expression = f"{write(tree)} = {write_number(tree.value)}"
    except (UndefinedError, IndexError, ValueError):
        expression = None
    names = [_SIGNS.get(token, token) if isinstance(token, str) else token.text for token in written]
    rounded = ([[round(value, 4) for value in row.tolist()] for row in rows] for rows in (gates, weights))
    return Trace(expression, ["SOS", *names, "EOS"], *rounded)


def draw(traced: Trace, path: str | PathLike[str], *, overwrite: bool = False) -> None:
    """Draw the two heatmaps side by side, in a PNG, SVG or PDF file."""
    panels = [
        panel
        for panel in (
            ("Goal feedback: update gate", "token just written", traced.gates, 0),
            ("Goal selection: weight", "token that the new goal writes", traced.weights, 1),
        )
        if panel[2]
    ]
    side = 1.8 + 0.36 * len(panels[0][2])
    figure = Figure(figsize=(max(side, 3.6) * len(panels) + 0.8, side + 0.4), layout="constrained")
    figure.suptitle(traced.expression or "no expression", parse_math=False, wrap=True)
    all_axes = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, (title, meaning, rows, shift) in zip(all_axes, panels, strict=True):
        goals = len(rows[-1])
        image = axes.imshow(
            [row + [np.nan] * (goals - len(row)) for row in rows], cmap="Blues", vmin=0, vmax=1
        )
        axes.set(title=title, xlabel="goal, by the token that it wrote", ylabel=meaning, facecolor="0.88")
        axes.set_xticks(range(goals), traced.tokens[:goals], parse_math=False)
        for label in axes.get_xticklabels():  # only long ones are turned: a tilted + is a ×
            label.set_rotation(90 if len(label.get_text()) > 3 else 0)
        axes.set_yticks(range(len(rows)), traced.tokens[shift : shift + len(rows)], parse_math=False)
    figure.colorbar(image, ax=all_axes, shrink=0.8)
    save_figure(figure, path, overwrite=overwrite)
