"""Find the formulas that have no delimiters: LaTeX among words, and fractions, powers and roots as typed."""

import re

from mathkin.teaching.printing.reading.keyboard import keyboard_to_latex
from mathkin.teaching.printing.reading.repairs import GROUP
from mathkin.text.markup import commands
from mathkin.text.markup.delimiters import BEGIN, END
from mathkin.text.markup.latex import is_line_break, known_prefix
from mathkin.text.notation import FUNCTIONS, is_word

_MASK = "█"
_LETTERS = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\\\|(\\?)([A-Za-z]+)")
_OPERATORS = r"\-+−×÷*·/=<>≠≤≥≈±^"
_RUN = re.compile(
    rf"""\\begin\{{(?P<name>\w+\*?)\}}(?:(?!\\(?:begin|end)\{{(?P=name)\}}).){{0,4000}}+\\end\{{(?P=name)\}}
       | (?: \\(?:left|right)\ ?\. | \\begin\{{(?P<inner>\w+)\}}.{{0,4000}}?\\end\{{(?P=inner)\}}
           | \\[A-Za-z]+(?:\ (?=[\w(\[{{\\]))? | \\[{{}}|%,;!] | (?<!{_MASK}){GROUP}
           | [A-Za-z\d{_OPERATORS}α-ωΑ-Ω√()\[\]|'°%∞∠△] | (?<=[\w}})])_(?!_) | (?<=[\d)n])!
           | \.(?=\d|\\dot|\\overline) | (?<=[\d}}]):(?=[\d\\])
           | ,(?=\d{{3}}) | ,\ ?(?=[^()\[\]\n{_MASK}]{{1,60}}[)\]])
           | \ (?: (?=[{_OPERATORS})\]]|\\right) | (?<=[{_OPERATORS}(\[]\ ) | (?<=[\d}}]\ )(?=\d+/\d|[\\{{])
                 | (?<=[b-zA-HJ-Z)]\ )(?=\\) )
         )+""",
    re.VERBOSE | re.DOTALL,
)
_MAY_HOLD_FORMULA = re.compile(r"[\\/^√_]|sqrt")
_KEYBOARD = re.compile(r"[/^√]|sqrt")
_COMMAND = re.compile(r"\\(?!text\b)[A-Za-z]")
# A lone script, as in cm^{2}, is set as text.
_SCRIPTED = re.compile(r"(?=.*[\^_]\{)(?:.*[-+=<>]|.*?[\^_].*[\^_])", re.DOTALL)
_FRACTION_OF_UNIT = re.compile(r"((?:\d+ )?\d+/\d+)(?:[kcdm]?m|[km]?g|m?L|h|min)(?:\^[23])?")
_BRACES = re.compile(
    rf"\\(?P<command>[A-Za-z]+) ?(?:\[[^\[\]]*\])?(?P<arguments>(?: ?{GROUP})*)"
    rf"|\\.|[\^_]{GROUP}|(?P<group>{GROUP})(?![\^_])"
)
_ONLY_GROUPS = re.compile(r"\{,?\}|\{\\(?:rm|bf|it|displaystyle)\b|.*\\(?:over|choose)\b", re.DOTALL)
_PART_NUMBER = re.compile(r"\((?:\d|[a-h]|i+)\) ?(?=[\w(\\])")
_UNGROUPED = re.compile(r"([\^_]|\\sqrt ?)(\d+(?:\.\d+)?)")
_ARE_TEXT = frozenset(
    {name for name, symbol in commands.SYMBOLS.items() if not symbol.strip() or name.startswith("text")}
    | (commands.TEXT_STYLES - {"text"})
    | {
        "uline",
        "underline",
        "fillin",
        "blank",
        "ldots",
        "dots",
        "hspace",
        "vspace",
        "rule",
        "textsuperscript",
    }
    | {"textsubscript", "textcircled", "textbackslash"}
)


def mark_bare_formulas(prose: str) -> str:
    """Put each formula of a text that has no delimiters between `BEGIN` and `END`, as LaTeX."""
    if not _MAY_HOLD_FORMULA.search(prose):
        return prose
    parts, done = [], 0
    for run in _RUN.finditer(_LETTERS.sub(_masked, prose)):
        start, end = _trimmed(prose, *run.span())
        if latex := _as_latex(prose[start:end]):
            parts += [prose[done:start], BEGIN, latex, END]
            done = end
    return "".join(parts) + prose[done:]


def _masked(match: re.Match[str]) -> str:
    """Hide a word, or a command for text, so that a formula ends there."""
    backslash, letters = match.groups()
    if not letters:
        return match[0]
    if backslash:
        known = letters in commands.SYMBOLS or known_prefix(letters)
        hidden = letters in _ARE_TEXT or (not known and is_line_break(letters))
    else:
        text, (start, end) = match.string, match.span()
        in_sum = text[max(start - 2, 0) : start].strip()[-1:] in ("+", "=", "^", "*")
        glued = in_sum or text.startswith(("^", "+", "=", "_{"), end)
        long = len(letters) > 2 and not letters.isupper() and not text[start - 1 : start].isdigit()
        hidden = letters not in FUNCTIONS and (is_word(letters) or long) and not (glued and len(letters) < 4)
    return _MASK * len(match[0]) if hidden else match[0]


def _trimmed(prose: str, start: int, end: int) -> tuple[int, int]:
    """Leave out what belongs to the sentence: a part's number, a lone bracket, an empty pair of them."""
    if number := _PART_NUMBER.match(prose, start, end):
        start = number.end()
    if amount := _FRACTION_OF_UNIT.fullmatch(prose, start, end):
        return amount.span(1)
    run = prose[start:end]
    surplus = run.count("(") + run.count("[") - run.count(")") - run.count("]")
    if surplus > 0 and run[0] == "(":
        start += 1
    elif surplus < 0 and run[-1] == ")":
        end -= 1
    run = prose[start:end]
    kept = run.rstrip(" (,").removesuffix("( )").removesuffix("()").rstrip()
    return start + len(kept) - len(kept.lstrip(" ),")), start + len(kept)


def _as_latex(run: str) -> str | None:
    if _COMMAND.search(run) or _SCRIPTED.match(run):
        # Outside delimiters, x^12 is typed for x to the 12th, and {1,2} for a set.
        return _BRACES.sub(_with_sets, _UNGROUPED.sub(r"\1{\2}", run))
    if _KEYBOARD.search(run) and not any(mark in run for mark in "{\\"):
        return keyboard_to_latex(run)
    return None


def _with_sets(match: re.Match[str]) -> str:
    part = "arguments" if commands.SYMBOLS.get(match["command"]) else "group"
    group = (match[part] or "").lstrip()
    if not re.fullmatch(GROUP, group) or _ONLY_GROUPS.match(group):
        return match[0]
    return rf"{match[0].removesuffix(group)}\{{{group[1:-1]}\}}"
