"""An exercise without the accidents of its typing, and the template that its variants share."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mathkin.bank.names import PRONOUN, find_names
from mathkin.exercise import Exercise
from mathkin.solver.labels import strip_labels
from mathkin.text.language import HAN
from mathkin.text.markup import plain_text
from mathkin.text.normal import normalize
from mathkin.text.options import split_options
from mathkin.text.quantities import find_quantities

_PICTURE = re.compile(r"\[picture: ([^\]]*)\]")
_ONE = re.compile(r"一(?!半)|\b[Oo]ne\b")
_OVER_POWER = re.compile(r"(\^[0-9]+)/")  # The 2/16 of x^2/16 is no fraction.
_NUMBER = re.compile(r"[0-9]+")
# A lone full stop may be a decimal point, and several say that something goes on.
_STOP = r"(?:[,?;:。、]|(?<!\.)\.(?![.0-9]))"
_PROSE_PUNCTUATION = re.compile(
    rf"(?:{_STOP}|_{{2,}}| )++$|(?<=[{HAN}])(?:{_STOP}| )++|(?:{_STOP}| )++(?=[{HAN}])|{_STOP}(?= [A-Za-z])"
)
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+|^A(?= [a-z]{3})")


class Template(NamedTuple):
    """A digest of an exercise with gaps for its numbers and names, and what stood in the gaps."""

    family: bytes
    numbers: list[str]
    names: list[str]


@dataclass(frozen=True, slots=True)
class Outline:
    """What decides whether two exercises are the same.

    Attributes:
        form: The stem's normal form, without its question number, marks and source.
        options: The options' normal forms, also where they were typed into the stem.
        pictures: Each picture's digest, or its address where the exercise does not hold the file.
        label: The numbers that went with the question number, marks and source.
    """

    form: str
    options: tuple[str, ...]
    pictures: tuple[str, ...]
    label: tuple[str, ...]

    @property
    def text(self) -> str:
        """The stem with its options, as the pair head reads an exercise."""
        return " ".join([self.form, *self.options])

    @property
    def identity(self) -> bytes:
        """A digest that every typing of the exercise shares, whatever its label."""
        return self._digest(self._texts())

    def template(self) -> Template:
        """Take out the numbers and names. Names are numbered, so swapping two roles makes another story."""
        text, numbers, pieces, position = _OVER_POWER.sub(r"\1÷", "\n".join(self._texts())), [], [], 0
        # 一 and "one" are often no quantity, but a variant may put one in their place. So they count wherever
        # another numeral, of the same length, would.
        for quantity in find_quantities(_ONE.sub(lambda one: "三" if one[0] == "一" else "six", text)):
            numbers.append(text[quantity.start : quantity.end])
            pieces.append(text[position : quantity.start])
            position = quantity.end
        text = "\0".join([*pieces, text[position:]])
        names: dict[str, str] = {}
        if found := find_names(text):
            anyone = "|".join(sorted(found, key=len, reverse=True))
            text = re.sub(
                f"(?<![A-Za-z])(?:{anyone})(?![a-z])",
                lambda name: names.setdefault(name[0], f"\1{len(names)}\1"),
                text,
            )
        return Template(self._digest(PRONOUN.sub("\2", text).split("\n")), numbers, list(names))

    def _texts(self) -> list[str]:
        return [_PICTURE.sub("[picture]", text) for text in (self.form, *self.options)]

    def _digest(self, texts: list[str]) -> bytes:
        plain = [_CAPITALISED.sub(lambda word: word[0].lower(), _PROSE_PUNCTUATION.sub("", t)) for t in texts]
        return hashlib.sha256(json.dumps([plain, self.pictures]).encode()).digest()[:16]


def outline(exercise: Exercise) -> Outline:
    """Return the outline of an exercise."""
    labelled, options = _stem_and_options(exercise)
    form = strip_labels(labelled)
    label = Counter(_NUMBER.findall(labelled)) - Counter(_NUMBER.findall(form))
    options = [normalize(option) for option in options]

    digests = dict(zip(sorted(exercise.pictures), picture_digests(exercise), strict=True))
    shown = _PICTURE.findall(" ".join([form, *options]))
    attached = [name for name in digests if name not in shown]
    pictures = tuple(digests.get(name, name) for name in shown + attached)
    return Outline(form, tuple(options), pictures, tuple(sorted(label.elements())))


def form_of(exercise: Exercise) -> str:
    """Return the `form` of an exercise's outline, without the work for the rest."""
    return strip_labels(_stem_and_options(exercise)[0])


def labels_agree(first: Outline, second: Outline) -> bool:
    """Say whether labels allow two exercises to be duplicates.

    What looks like a question number may be part of the question, and exercises that differ in a number
    must never be taken for the same.
    """
    return first.label == second.label or not (first.label and second.label)


def picture_digests(exercise: Exercise) -> list[str]:
    """Return a digest of each picture, in the order of their names."""
    return [hashlib.sha256(data).hexdigest() for _, data in sorted(exercise.pictures.items())]


def _stem_and_options(exercise: Exercise) -> tuple[str, Sequence[str]]:
    """Return the stem in normal form, and the options as they were typed."""
    # Options go first: the normal form could read "1/2 (B) 6" as one formula.
    stem, options = ("", exercise.options) if exercise.options else split_options(plain_text(exercise.stem))
    return normalize(stem if stem and options else exercise.stem), options
