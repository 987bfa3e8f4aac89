"""Write a model card from the reports of the stages that made the model."""

from collections.abc import Iterable, Mapping, Sequence

from mathkin.training.calibration import NEVER
from mathkin.training.recipe.presets import Recipe
from mathkin.training.recipe.stages import Report

_NONE = "None"
# By the `source` of a problem, or the name of a file of exercises: its credit, and the terms that it states.
_TERMS = {
    "math23k": ("Math23K; Wang, Liu and Shi, 2017", _NONE),
    "math23k-en": ("Math23K, as translated in PCMG", _NONE),
    "ape": ("Ape210K; Zhao et al., 2020", _NONE),
    "mawps": ("MAWPS; Koncel-Kedziorski et al., 2016", _NONE),
    "mathqa": ("MathQA; Amini et al., 2019", _NONE),
    "cm17k": ("CM17K; Qin et al., 2021", _NONE),
    "hmwp": ("HMWP; Qin et al., 2020", _NONE),
    "ccf2020": ("The CCF BDCI 2020 word problem contest", _NONE),
    "unbiased": ("UnbiasedMWP; Yang et al., 2022, as copied in ATHENA", "Apache-2.0 (the copy)"),
    "gsm8k": ("GSM8K; Cobbe et al., 2021", "MIT"),
    "tal-saq": ("TAL-SAQ; TAL Education Group", "MIT"),
    "written": ("Model-written for mathkin", "Apache-2.0"),
    "synth": ("From model-written templates, for mathkin", "Apache-2.0"),
    "exercises/train-tal": ("TAL-SCQ5K and TAL-SAQ; TAL Education Group", "MIT"),
    "exercises/train-math": ("MATH; Hendrycks et al., 2021", "MIT"),
    "exercises/train-oatutor": ("OATutor; CAHLR, UC Berkeley, OpenStax and course authors", "CC BY 4.0"),
    "exercises/train-senior-zh": ("Conic10K; GAOKAO-Bench, by OpenLMLab", "MIT; Apache-2.0"),
}
_KINDS = {
    "given": "with their own equation",
    "reversed": "reversed",
    "step": "single steps of worked solutions",
    "spoiled": 'spoiled, as "no expression"',
    "algebra": 'of algebra, as "no expression"',
}


def model_card(recipe: Recipe, reports: Mapping[str, Report]) -> str:
    """Return the card, in Markdown. Every figure in it is a setting of the run or was measured by it."""
    built, calibration = reports["export"], reports["calibration"]
    sections = [
        f"# mathkin model {built['fingerprint']}",
        f"An encoder of {built['layers']} layers and width {built['width']}, with the GSF decoder and the "
        f"similarity heads: {built['parameters']:,} parameters, stored in 8 bits. `mathkin train recipe` "
        "made it for school mathematics in Chinese and English. Use it with `--model`.",
        "## Origin",
        f"The encoder's weights start from {f'the lowest {recipe.layers} layers of ' * bool(recipe.layers)}"
        f"`{recipe.encoder}`, and all others from random values (seed {recipe.seed}). "
        "None comes from the model that ships with mathkin."
        + (f" **This run took at most {recipe.rows:,} rows of each training file.**" if recipe.rows else ""),
        _table(["Stage", "What it did", "Seconds"], _stages(recipe, reports)),
        "The seconds of a stage that was interrupted are those of its last attempt.",
        "## Dev scores",
        "These chose the checkpoint, so they flatter it a little. For word problems, the share that the "
        "network alone gets right with greedy search; for banks, the precision at 5 of its vector alone."
        + (f" Each set was cut to {recipe.dev_rows} rows." if recipe.dev_rows else ""),
        _table(
            ["Set", "Score"],
            ([name, f"{score:.1%}"] for name, score in reports["joint"]["dev"].items() if name != "mean"),
        ),
        "## Calibration",
        *_calibration(calibration["threshold"], calibration["outcomes"]),
        "## Training data and its terms",
        f"Before the network was trained, every row that gave away one of the "
        f"{sum(reports['filter']['held_out'].values()):,} rows of these sets was removed: "
        f"{', '.join(reports['filter']['held_out'])}.",
        _table(
            ["File", "Rows", "Removed"],
            ([name, f"{n['rows']:,}", f"{n['removed']:,}"] for name, n in reports["filter"]["files"].items()),
        ),
        "Judge for yourself whether the terms of the encoder and of these sources suit your use.",
        _table(["Source", "Rows kept", "Credit", "Stated terms"], _sources(reports)),
    ]
    return "\n\n".join(sections) + "\n"


def _stages(recipe: Recipe, reports: Mapping[str, Report]) -> Iterable[list[str]]:
    words, labels, joint, topics = (reports[name] for name in ("vocabulary", "labels", "joint", "topics"))
    made = (f"{count:,} {_KINDS[kind]}" for kind, count in reports["augmentation"]["problems"].items())
    groups = ", ".join(f"{count:,} by {kind}" for kind, count in joint["groups"].items())
    done = {
        "vocabulary": f"Kept {words['after']:,} of {words['before']:,} tokens",
        "augmentation": f"Problems: {'; '.join(made)}",
        "pretraining": f"{_steps(reports['pretraining'], recipe.pretraining.batch_size)}; then guesses "
        f"{reports['pretraining']['dev']['accuracy']:.1%} of hidden tokens",
        "first-solver": _steps(reports["first-solver"], recipe.first_solver.batch_size),
        "labels": f"Expressions found for {labels['found']:,} of {labels['tried']:,} answers",
        "joint": f"{_steps(joint, recipe.joint.batch_size)}, as a moving average. Similarity: groups of "
        f"texts ({groups}), and {joint['pairs']:,} pairs for which a shared concept stands in for a teacher",
        "topics": f"Search's topic layer, on the frozen encoder, from {sum(topics['stems'].values()):,} "
        f"stems ({', '.join(topics['stems'])}); {topics['removed']:,} more were held out",
    }
    return ([name, text, f"{reports[name]['seconds']:,}"] for name, text in done.items())


def _steps(report: Report, batch_size: int) -> str:
    return (
        f"{report['steps']:,} steps of {batch_size} on {report['device']}; kept step {report['kept_step']:,}"
    )


def _calibration(threshold: float, outcomes: Sequence[Report]) -> list[str]:
    if threshold == NEVER:
        return [
            "**No confidence gave the precision required, so this model is unsure of every word problem.**"
        ]
    rows = (
        [o["name"], f"{o['problems']:,}", f"{o['coverage']:.1%}", f"{o['precision']:.1%}"] for o in outcomes
    )
    return [
        f"It answers from a confidence of {threshold}. Each problem below was judged by a fit without it.",
        _table(["Set", "Word problems", "Answered", "Right, of those"], rows),
    ]


def _sources(reports: Mapping[str, Report]) -> Iterable[list[str]]:
    counts = reports["augmentation"]["sources"] | {
        name: count["rows"] - count["removed"]
        for name, count in reports["filter"]["files"].items()
        if name.startswith("exercises/")
    }
    return (
        [name, f"{count:,}", *_TERMS.get(name, ("Not known", "Not known"))] for name, count in counts.items()
    )


def _table(heading: list[str], rows: Iterable[list[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(f"| {' | '.join(_cell(cell) for cell in line)} |" for line in lines)


def _cell(text: str) -> str:
    """Keep a name from the data inside its cell, and out of the markup."""
    return " ".join(text.split()).translate({ord(mark): f"\\{mark}" for mark in "\\|<[`"})
