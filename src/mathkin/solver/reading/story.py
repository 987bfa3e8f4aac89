"""A word problem as the network is given it, with what we know and it does not: values and units."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from mathkin.model.tokens import Slot
from mathkin.solver.reading.amounts import NO_UNIT, amount_of, in_context
from mathkin.solver.reading.clock_spans import with_clock_span
from mathkin.solver.reading.conversion import Converted, convert_units
from mathkin.solver.reading.questions import Question
from mathkin.text.expression import Leaf, write_number
from mathkin.text.instructions import Instructions
from mathkin.text.language import Language
from mathkin.text.quantities import Quantity, find_quantities
from mathkin.text.units import Unit, counted, whole_unit_at


@dataclass(frozen=True, slots=True)
class Given:
    """A quantity that an expression can use.

    Attributes:
        quantity: As it was read.
        leaf: As it stands in an expression. 6万 is 6 here, since by now its unit is the one worked in.
        unit: What it measures or counts, where that is written.
        per: The unit of which each has this much: the 千克 of 每千克8元.
        clause: The words around it.
    """

    quantity: Quantity
    leaf: Leaf
    unit: Unit | None
    per: Unit | None
    clause: str

    @property
    def kind(self) -> str:
        """The name of the marker that stands for it in the network's input."""
        if self.quantity.form != "number":
            return "pct" if self.quantity.form == "percentage" else "frac"
        return "one" if self.leaf.value == 1 else "int" if self.leaf.value.denominator == 1 else "dec"


@dataclass(frozen=True, slots=True)
class Story:
    """One question, ready for the network.

    Attributes:
        language: The language that it is in.
        instructions: What the problem demands of the answer's form.
        units: The question in uniform units, and how it got there.
        givens: Its quantities.
        words: The text before, between and after the givens.
        pi: The π to work with.
        leaves_remainder: Whether another question of the problem asks what is left over.
    """

    language: Language
    instructions: Instructions
    units: Converted
    givens: list[Given]
    words: list[str]
    pi: Leaf
    leaves_remainder: bool

    @property
    def text(self) -> str:
        """The whole problem."""
        return self.units.question.problem

    @property
    def question(self) -> str:
        """The clause or sentence that asks."""
        return self.units.question.text

    @property
    def scale(self) -> Fraction:
        """What turns an expression's value, in the unit worked in, into the unit asked for."""
        asked, working = self.units.asked, self.units.working
        return working.factor / asked.factor if asked and working else Fraction(1)

    @property
    def slots(self) -> list[Slot]:
        """What the network is told about the givens."""
        return [Slot(given.leaf.value, given.kind) for given in self.givens]


_CLAUSE_BREAK = re.compile(r"[,.](?![0-9])|[。;?!]| (?:and|but|while) ")
_EACH_BEFORE = re.compile(r"(?:每一?|一)(?![共些起样])|\b(?:each|every|an?|one) ", re.IGNORECASE)
_EACH_AFTER = re.compile(r"[^,.]{0,12}?\b(?:per|each|an?|every) ", re.IGNORECASE)
_SMALL_COUNT = re.compile("[两二三四五六七八九][列站艘架项题堆座盆盏门副册口幢场圈码季]")
_NOUN = re.compile(
    r" (?:(?:more|fewer|less|extra|new) )?([a-z]{2,}s)\b(?<!\bas)(?<!\bis)(?<!was)(?<!has)(?<!ss)"
)


def read_story(
    question: Question, language: Language, instructions: Instructions, pi: Leaf, leaves_remainder: bool
) -> Story:
    """Convert a question's units, and find its quantities."""
    question, elapsed = with_clock_span(question, language)
    units = convert_units(question)
    return story_in_units(
        replace(units, steps=elapsed + units.steps), language, instructions, pi, leaves_remainder
    )


def story_in_units(
    units: Converted, language: Language, instructions: Instructions, pi: Leaf, leaves_remainder: bool
) -> Story:
    """Find the quantities of a question whose units are settled."""
    text = units.question.problem
    quantities = [quantity for quantity in find_quantities(text) if not _stays_a_word(quantity, text)]
    givens = [_given(quantity, index, text) for index, quantity in enumerate(quantities)]
    # A magnitude word stays in the text, as it did in training.
    spans = [(q.start, q.end - (len(q.text) - len(_digits(q)))) for q in quantities]
    words = [text[start:end] for (_, start), (end, _) in pairwise([(0, 0), *spans, (len(text), 0)])]
    return Story(language, instructions, units, givens, words, pi, leaves_remainder)


def _stays_a_word(quantity: Quantity, text: str) -> bool:
    """Whether the network learnt to read this as a word, and to cover it with a constant if need be."""
    return quantity.idiomatic or bool(_SMALL_COUNT.match(text, quantity.start) and len(quantity.text) == 1)


def _digits(quantity: Quantity) -> str:
    return quantity.text.rstrip("万亿 ") if quantity.magnitude > 1 else quantity.text


def _given(quantity: Quantity, index: int, text: str) -> Given:
    value = quantity.value / quantity.magnitude
    amount = amount_of(quantity, text)
    unit = None if amount.unit is NO_UNIT else amount.unit
    if quantity.magnitude > 1:
        unit = whole_unit_at(text, quantity.start + len(_digits(quantity)))
    elif unit is None and quantity.form == "number" and (noun := _NOUN.match(text, quantity.end)):
        unit = counted(noun[1])
    start = max((match.end() for match in _CLAUSE_BREAK.finditer(text, 0, quantity.start)), default=0)
    end = _CLAUSE_BREAK.search(text, quantity.end)
    stop = end.start() if end else len(text)
    each = [*_EACH_BEFORE.finditer(text, start, quantity.start)]
    cue = each[-1] if each else _EACH_AFTER.match(text, amount.end, stop)
    per = whole_unit_at(text, cue.end()) if cue else None
    leaf = Leaf(value, _shown(quantity, value), index)
    return Given(quantity, leaf, unit, per and in_context(per, text), text[start:stop].strip())


def _shown(quantity: Quantity, value: Fraction) -> str:
    """Show a number as the problem writes it where that is in digits, and otherwise in digits."""
    digits = _digits(quantity).removeprefix("(").removesuffix(")")
    if re.fullmatch(r"-?[0-9][0-9.,/]*%?", digits) and digits.startswith("-") == (value < 0):
        return digits
    if quantity.form == "fraction" and value > 1 and value.denominator > 1:
        return f"{value // 1} {value % 1}"
    if quantity.form == "percentage":
        return f"{write_number(value * 100)}%"
    return write_number(value, as_fraction=quantity.form == "fraction")
