"""Plant re-typings and one-number changes among real exercises, and count which are called duplicates.

python benchmarks/duplicates.py FILE [FILE ...] [--failures]
"""

import argparse
import random
import re
from collections.abc import Callable
from dataclasses import replace

from opencc import OpenCC

from mathkin.bank import Bank
from mathkin.formats import read_exercises

REAL, PLANTED = 10_000, 500

_FORMULA = re.compile(r"(?<!\\)(\$\$?)((?:[^$\\]|\\.)+)\1", re.DOTALL)
_DRAWING = re.compile(r"\[asy\]|<img|\\includegraphics")
# The width of a space, as in \hspace{2mm}, is no number of the exercise.
_NUMBER = re.compile(r"(?<![0-9])[0-9]++(?![0-9.]*(?:mm|cm|pt|em|ex|in)\})")
_SIGNS = {r"\times": "×", r"\div": "÷", r"\pi": "π", r"\leqslant": "≤", r"\geqslant": "≥", r"\angle": "∠"}


def in_formulas(change: Callable[[str], str]) -> Callable[[str], str]:
    """Apply a change to the inside of each formula."""
    return lambda text: _FORMULA.sub(lambda m: m[1] + change(m[2]) + m[1], text)


def in_prose(change: Callable[[str], str]) -> Callable[[str], str]:
    """Apply a change to the text between formulas."""

    def retype(text: str) -> str:
        parts = _FORMULA.split(text)
        formulas = [mark + body + mark for mark, body in zip(parts[1::3], parts[2::3], strict=True)]
        return "".join(change(prose) + f for prose, f in zip(parts[::3], [*formulas, ""], strict=True))

    return retype


RETYPINGS: list[Callable[[str], str]] = [
    in_formulas(lambda f: f.replace(r"\frac", r"\dfrac")),
    in_formulas(lambda f: re.sub(r"\\(?:left|right)(?=[()\[\]])", "", f)),
    in_formulas(lambda f: re.sub(r"([+=])", r" \1 ", f)),
    in_formulas(lambda f: re.sub(r"([\^_])\{(\w)\}", r"\1\2 ", f)),
    in_formulas(lambda f: re.sub(r"\^\{?2\}?(?![\d}])", "²", f) if "^{2}" in f and "{2}}" not in f else f),
    in_formulas(lambda f: re.sub(r"\\[a-z]+", lambda m: _SIGNS.get(m[0], m[0]), f)),
    in_prose(lambda t: t.translate(str.maketrans("，？：（）．", ",?:()."))),
    in_prose(lambda t: t.translate(str.maketrans("0123456789", "０１２３４５６７８９"))),
    in_prose(lambda t: t.replace("．", "。").replace(". ", ".  ")),
    in_prose(OpenCC("s2t").convert),
    lambda text: _FORMULA.sub(lambda m: rf"\({m[2]}\)", text),
    lambda text: _FORMULA.sub(lambda m: f" {m[2]} " if m[2].isdigit() else m[0], text),
    lambda text: text.rstrip("。．.？? "),
    lambda text: f"<p>{text}</p>",
]


def retyped(stem: str) -> str:
    """Apply about half of the re-typings, and at least one that changes something."""
    text = stem
    while text == stem:
        for retype in RETYPINGS:
            text = retype(text) if random.random() < 0.5 else text
    return text


def renumbered(stem: str) -> str:
    """Add one to one run of digits."""
    number = random.choice(list(_NUMBER.finditer(stem)))
    return f"{stem[: number.start()]}{int(number[0]) + 1}{stem[number.end() :]}"


def main() -> None:
    """Build the bank, and look for each planted copy in a group with its original."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--failures", action="store_true", help="list the pairs that were judged wrongly")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random.seed(arguments.seed)
    exercises = [exercise for file in arguments.files for exercise in read_exercises(file)]
    real = [replace(e, id=str(n)) for n, e in enumerate(random.sample(exercises, REAL))]
    # Re-typing the source of a drawing would make another drawing.
    usable = [e for e in real if _NUMBER.search(e.stem) and not _DRAWING.search(e.stem)]
    planted = {
        kind: [
            (e, replace(e, id=f"{kind} {e.id}", stem=change(e.stem))) for e in random.sample(usable, PLANTED)
        ]
        for kind, change in (("re-typings", retyped), ("one-number changes", renumbered))
    }
    with Bank(":memory:") as bank:
        bank.add([*real, *(copy for pairs in planted.values() for _, copy in pairs)])
        group_of = {e.id: n for n, group in enumerate(bank.duplicates()) for e in group.exercises}
    for kind, pairs in planted.items():
        found = [group_of.get(original.id, -1) == group_of.get(copy.id) for original, copy in pairs]
        print(f"{kind}: {sum(found)} of {PLANTED} are duplicates")
        for (original, copy), same in zip(pairs, found, strict=True):
            if arguments.failures and same != (kind == "re-typings"):
                print(f"  {original.stem!r}\n  {copy.stem!r}\n")


if __name__ == "__main__":
    main()
