"""Time `mathkin.solve` against the GSF paper's configuration in PyTorch, on the same problems in one run.

python benchmarks/solve.py PROBLEMS [--count 300]

The paper's model is a base-size encoder with a decoder of width 768, searched greedily. Its weights are
random, so it is made to write as many tokens as mathkin's expression has, and its EOS. It is given mathkin's
tokens, which are fewer than the paper's one for each character, and is not charged for reading the text.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

import mathkin
from mathkin.model import load_model
from mathkin.model.config import DecoderConfig, ModelConfig
from mathkin.model.tokens import ProblemTokens
from mathkin.solver.api import stories_of
from mathkin.solver.network.beam import search
from mathkin.training.networks import JointNetwork
from mathkin.training.networks.decoder import State

BASE = {"hidden_size": 768, "intermediate_size": 3072}
ROUND = 25  # the two take turns, so that a busy moment of the machine falls on both


@torch.inference_mode()
def greedy(network: JointNetwork, problem: ProblemTokens, steps: int) -> None:
    """Decode one problem as the paper does."""
    memory, state = network.decoder.start(
        network.encode(torch.tensor([problem.ids])), torch.tensor([problem.positions])
    )
    for _ in range(steps):
        log_probabilities, goals, prediction = network.decoder.step(memory, state)
        state = State(goals, prediction, memory.tokens[0, log_probabilities.argmax(-1)])


def seconds(call: Callable[[], object]) -> float:
    """Time one call."""
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def main(path: Path, count: int) -> None:
    """Print the times for a random sample of a file's single-question word problems."""
    model = load_model()
    sizes = ModelConfig(encoder=model.config.encoder | BASE, width=768, decoder=DecoderConfig(width=768))
    paper = JointNetwork(sizes, model.tokenizer).eval()
    exercises = list(mathkin.read_exercises(path))
    random.Random(0).shuffle(exercises)
    texts, theirs = [], []
    for exercise in exercises:
        if (
            len(texts) < count
            and len(stories := stories_of(exercise)) == 1
            and mathkin.solve(exercise).expression
        ):
            tokens = model.tokenizer.problem(stories[0].words, stories[0].slots)
            texts.append(exercise.stem)
            theirs.append(partial(greedy, paper, tokens, len(search(model, tokens).prefixes[0].tokens) + 1))
    theirs[0]()

    times: dict[str, list[float]] = {"paper": [], "mathkin": []}
    for start in range(0, len(texts), ROUND):
        times["paper"] += map(seconds, theirs[start : start + ROUND])
        times["mathkin"] += (seconds(partial(mathkin.solve, text)) for text in texts[start : start + ROUND])
    print(f"{len(texts)} problems, {torch.get_num_threads()} threads")
    for name, average in {"mean": statistics.mean, "median": statistics.median}.items():
        paper_ms, our_ms = (1000 * average(times[side]) for side in ("paper", "mathkin"))
        print(f"{name}: paper {paper_ms:.1f} ms, mathkin {our_ms:.1f} ms, {paper_ms / our_ms:.1f}x")
    print(f"solve_many: {len(texts) / seconds(partial(mathkin.solve_many, texts)):.0f} problems a second")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("problems", type=Path)
    parser.add_argument("--count", type=int, default=300)
    arguments = parser.parse_args()
    main(arguments.problems, arguments.count)
