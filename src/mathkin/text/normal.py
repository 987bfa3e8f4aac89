"""The normal form: one readable spelling for every typing of an exercise."""

import re
from functools import lru_cache

from mathkin.errors import InputError
from mathkin.text.formula import FormulaError, parse_linear, write
from mathkin.text.formula.reader import MAX_LENGTH
from mathkin.text.language import HAN
from mathkin.text.markup import Pictures, length_without_pictures, resolve_markup
from mathkin.text.notation import OPEN_FUNCTIONS, respell
from mathkin.text.spacing import unify_spacing
from mathkin.text.synonyms import unify_terms

NORMAL_FORM_VERSION = 1
"""Goes up whenever `normalize` changes for some text, since banks store what they derive from it."""

MAX_CHARACTERS = 100_000
"""The longest text taken, not counting inlined pictures. It is five times a bank's longest stem."""

_MAX_PASSES = 6
_SHORT = 120  # Characters. Options and concepts, which are short, recur throughout a bank.
_FUNCTIONS = sorted(OPEN_FUNCTIONS | {"sqrt", "mod"}, key=lambda name: (-len(name), name))
_INITIALS = "".join(sorted({name[0] for name in _FUNCTIONS}))
_FUNCTION = f"(?=[{_INITIALS}])(?:{'|'.join(_FUNCTIONS)})"
_ENDS_FORMULA = rf'\s{HAN}【】《》「」①-⑳.?"\U000f0000-\U0010ffff'
# A formula runs to the next space, Chinese character or full stop, less the spaces that are part of it.
_FORMULA = re.compile(
    rf"""((?: [^{_ENDS_FORMULA}{_INITIALS}]++
            | {_FUNCTION}(?:[\^_](?:\w{{1,9}}|\([^()]{{1,20}}\))){{0,2}}\ (?![a-z]{{3}})
            | [{_INITIALS}] | \.\.\. | \.(?=\d)
            | \ (?: (?<=[,;]\ ) | (?<![:.?]\ )(?={_FUNCTION}(?![a-z]{{2}})) | (?<=\d\ )(?=\d+/\d) )
        )++)""",
    re.VERBOSE,
)
# Without one of these, a formula has only one spelling once its spaces are settled.
_STRUCTURE = re.compile(
    r"/|\^|√|∛|∜|;|_(?<!__)(?!_)|s(?:in|ec|qrt)|c(?:o[st]|sc|eil\()|tan|l[ngo]|r(?:oo)?t\(|abs\("
)
_DATE = re.compile(r"\d+/\d+/\d{4}|\d{4}/\d+/\d+")


def normalize(text: str) -> str:
    r"""Return the normal form of an exercise, or of any part of one.

    Typings of the same exercise share a normal form. Exercises that differ in a number, a sign, a bracket or
    a picture do not. The result is its own normal form. A formula that does not parse is kept whole.

    >>> normalize(r"$\sqrt[3x\text{-}10]{2\mathrm{x}+y-5}$")
    'root(2x+y-5, 3x-10)'

    Raises:
        InputError: The argument is not a text, or has more than `MAX_CHARACTERS`.
    """
    if not isinstance(text, str):
        raise InputError(f"Expected a text, but got {type(text).__name__}.")
    if (length := length_without_pictures(text)) > MAX_CHARACTERS:
        raise InputError(f"The text has {length:,} characters, and the limit is {MAX_CHARACTERS:,}.")
    return _settled_short(text) if len(text) <= _SHORT else _settled(text)


def _settled(text: str) -> str:
    # One rewriting can uncover another, as in text that was escaped twice. Nearly all need only the first.
    for _ in range(_MAX_PASSES):
        before, text = text, _one_pass(text)
        if text == before:
            break
    return text


_settled_short = lru_cache(maxsize=16_384)(_settled)


def _one_pass(text: str) -> str:
    pictures = Pictures()
    text = unify_terms(unify_spacing(respell(resolve_markup(pictures.set_aside(text)))))
    if _STRUCTURE.search(text):
        parts = _FORMULA.split(text)
        parts[1::2] = [_rewrite_run(run) if _STRUCTURE.search(run) else run for run in parts[1::2]]
        text = "".join(parts)
    return pictures.restore(text)


def _rewrite_run(run: str) -> str:
    formula = run.strip(" ,;:")
    return run.replace(formula, _rewrite(formula), 1) if len(formula) <= MAX_LENGTH else run


@lru_cache(maxsize=4096)
def _rewrite(formula: str) -> str:
    if _DATE.search(formula):
        return formula
    try:
        return write(parse_linear(formula))
    except FormulaError:
        return formula
