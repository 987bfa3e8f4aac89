"""From marked-up text to what a person would have typed on one line.

HTML, MathML and Unicode scripts are all rewritten as LaTeX first, so that one reader decides where the linear
form needs brackets. Every step accepts any input, takes linear time, and keeps what it does not understand.
"""

import re
from functools import lru_cache

from mathkin.text.markup.characters import unify_characters
from mathkin.text.markup.digits import resolve_digit_marks
from mathkin.text.markup.html import html_to_latex
from mathkin.text.markup.latex import latex_to_linear
from mathkin.text.markup.pictures import Pictures, length_without_pictures
from mathkin.text.notation import BLANK

__all__ = ["Pictures", "length_without_pictures", "plain_text", "resolve_markup"]

_BOLD = re.compile(r"\*\*(?<![A-Za-z\d)*]\*\*)([^\s*][^*]{0,500}+)\*\*(?![A-Za-z\d(*])")
# Empty brackets, a line of underscores, or one underscore that is no subscript.
_BLANK = re.compile(
    r"\([ ~_]*+\)|\[ \]|__+|_(?: _(?!\w))++|_(?<![A-Za-z\d)\]}|'α-ωΑ-Ω∑∏∫△∁]_)(?![A-Za-z\d(α-ω△∠+-])"
)


def plain_text(text: str) -> str:
    r"""Resolve HTML, MathML and LaTeX, and unify characters, blanks and white space.

    Formulas become linear (`\frac{3}{7}` is `3/7`, `4⅓` is `4 1/3`, `m³` is `m^3`), blanks become `____` and
    pictures `[picture: name]`. Words, letter case, units and thousands separators stay as written.
    """
    pictures = Pictures()
    return pictures.restore(resolve_markup(pictures.set_aside(text)))


@lru_cache(maxsize=8)  # A text's normal form is often asked for just after its plain text.
def resolve_markup(text: str) -> str:
    """Do the work of `plain_text` on a text whose pictures have been set aside."""
    text = latex_to_linear(unify_characters(html_to_latex(resolve_digit_marks(text))))
    if "**" in text:
        text = _BOLD.sub(r"\1", text)
    return _BLANK.sub(_blank, " ".join(text.split()))


def _blank(match: re.Match[str]) -> str:
    # Two blanks in a row must not fuse into one.
    return BLANK + " " if match.string.startswith(("_", "()", "( )"), match.end()) else BLANK
