r"""LaTeX as exercises really have it, rewritten as LaTeX that a strict converter reads with the same meaning.

Banks hold formulas that were typed for MathJax, escaped as if they were text (`\textless`, `\&`), or stripped
of their spaces and row ends. TeX itself would drop the rest of `50%+3` as a comment.
"""

import re
from collections.abc import Callable

from mathkin.text.markup import commands
from mathkin.text.markup.latex import known_prefix
from mathkin.text.notation import OPEN_FUNCTIONS, RECURRING_DOT, is_word

GROUP = r"\{(?:\\.|[^{}\\]|" * 7 + r"(?!)" + r")*+\}" * 7
"""The pattern of balanced braces, up to seven deep."""

CIRCLED = re.compile(r"\\textcircled\{([1-9])\}")
DOTTED_DIGIT = re.compile(rf"(\d){RECURRING_DOT}")

_BLANK = r"\underline{\hspace{3em}}"
_ALIASES = {
    **dict.fromkeys(commands.TEXT_STYLES, r"\text"),
    **dict.fromkeys(("nicefrac", "sfrac"), r"\frac"),
    **dict.fromkeys(("bm", "bold", "pmb"), r"\boldsymbol"),
    **dict.fromkeys(("fbox", "framebox"), r"\boxed"),
    **dict.fromkeys(("overarc", "wideparen", "overparen"), r"\overset{\frown}"),
    **dict.fromkeys(("blank", "fillin"), _BLANK),
    **{"uline": r"\underline", "cr": r"\\", "ensuremath": "", "textsuperscript": "^", "textsubscript": "_"},
}
_ESCAPED = {"{": r"\{", "}": r"\}", "%": r"\%", "$": r"\$", "&": r"\&", "#": r"\#", "~": r"\sim", "_": r"\_"}
_SIGNS = {
    "%": r"\%", "#": r"\#", "√": r"\surd ", "<=": r"\le ", ">=": r"\ge ", "＝": "=", "＋": "+", "－": "-",
    "＜": "<", "＞": ">", "×": r"\times ", "÷": r"\div ", "·": r"\cdot ",
}  # fmt: skip


def circled(match: re.Match[str]) -> str:
    """Return the character for a match of `CIRCLED`."""
    return chr(ord("①") + int(match[1]) - 1)


# In order: each pattern, and what replaces it.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\\textbackslash(?:\{\})? ?\\textbackslash(?:\{\})?": r"\\\\",
        r"\\textbackslash(?:\{\})?(?=\\[%${}])": "",
        r"\\textasciitilde(?:\{\})?": "~",
        r"(?<=[\d%]) ?~ ?(?=\d)": r"\\sim ",
        r"(?<=\d),(?=\d{3}(?!\d))": "{,}",
        r"\{([\[\]])\}": r"\1",
        r"\\(left|right) *([{}])": r"\\\1\\\2",
        r"\\(left|right) *\\textbar": r"\\\1|",
        r"(?:\\_){3,}|_{2,}|\\(?:underline|uline) ?\{[\s~]*\}": lambda _: _BLANK,
        r"\\rule(?:\[[^\[\]]*\])?\{[^{}]*\}\{0?\.[^{}]*\}": lambda _: _BLANK,
        r"\\(?:boxed|fbox|framebox) ?\{\s*\}": r"\\square ",
        r"\\(?:renewcommand|setlength)\{[^{}]*\}\{[^{}]*\}|\\(?:label|vspace\*?)\{[^{}]*\}": "",
        r"\\operatorname\{([a-z]+)(_\w|_\{\w+\})\}": r"\\operatorname{\1}\2",
        r"(?<=\d) ?(?:\\circ(?![A-Za-z])|∘)(?! ?[\d(])": r"^\\circ ",
        # A set whose braces lost their backslashes.
        r"(^|=|\\in) *\{((?:[a-z] ?(?:\||\\textbar)|[-\w.]+ ?,)(?:[^{}]|\{[^{}]*\})*+)\}": r"\1\\{\2\\}",
        r"\\/|\\hspace\{0pt\}|\\(?:[hH]uge|[lL]arge|LARGE|small)(?![A-Za-z])": "",
        DOTTED_DIGIT.pattern: r"\\dot{\1}",
        r"\\cline\{[^{}]*\}": r"\\hline",
        CIRCLED.pattern: circled,
        r"\\root\s*(\w+|\{[^{}]*\})\s*\\of": r"\\sqrt[\1]",
        # Keyboard typing, which TeX would read as a raised bracket or minus and no more.
        r"([\^_]|\\sqrt)\(((?:[^()]|\([^()]*+\))++)\)": r"\1{\2}",
        r"\^(-(?:\d+|[a-z]))": r"^{\1}",
        r"\\(begin|end)\{(?:align|eqnarray|split)\*?\}": r"\\\1{aligned}",
        r"\\(begin|end)\{(?:gather|multline)\*?\}": r"\\\1{gathered}",
        r"\\(?:begin|end)\{(?:equation|displaymath|math)\*?\}": "",
        r"\\tag\*?\{([^{}]*)\}": r"\\quad\\text{(\1)}",
        rf"(?<=\\begin\{{array\}})(?:\[[a-z]\])?\s*({GROUP})": lambda match: _columns(match[1]),
    }.items()
]
_TOKEN = re.compile(
    rf"""(?P<kept>\\(?:begin|end|operatorname\*?|mathrm|hspace\*?|color|textcolor)\s*{GROUP}(?:(?<=array\}}){GROUP})?
           | \\[dtc]?(?:frac|binom)\s*\d\s*\d | [\^_]\s*\w)
       | \\(?P<style>{"|".join(commands.TEXT_STYLES)})\s*(?P<words>{GROUP})
       | \\(?P<command>[A-Za-z]+) | (?P<letters>[A-Za-z]{{2,}}) | \d\ +(?=\d) | \\. | [<>]= | \s{{2,}} | .""",
    re.VERBOSE | re.DOTALL,
)
_ROW_END_AND_LETTER = re.compile(r"\\[a-z]")  # `m=6 \\n=2`, after one decoding too many
_IN_WORDS = re.compile(r"\\([A-Za-z]+)(?:\{\})?|\\.|[%#&_^]")
_COLUMNS = re.compile(rf"[@<>!]{GROUP}|\* ?\{{?(\d\d?)\}}? ?\{{([lcr| ]{{1,9}})\}}")


def repaired(latex: str, is_known: Callable[[str], bool]) -> str:
    """Rewrite a formula for a converter that knows the commands for which `is_known` holds."""
    for pattern, replacement in _REWRITES:
        latex = pattern.sub(replacement, latex)  # type: ignore[call-overload]
    escaped_cells = "&" not in latex.replace(r"\&", "")
    lost_row_ends = r"\\" not in latex
    parts: list[str] = []
    braces: list[int] = []  # For each open environment, the braces that are open inside it.
    for match in _TOKEN.finditer(latex):
        token = match[0]
        if token.startswith(r"\begin"):
            braces.append(0)
        elif token.startswith(r"\end"):
            del braces[-1:]
        elif token in ("{", "}") and braces:
            braces[-1] += 1 if token == "{" else -1
        elif token == r"\&" and braces and escaped_cells:
            token = "&"
        elif token == r"\\" and not braces and r"\substack" not in latex:
            token = r"\qquad "  # The converter would drop it, and join two lines' numbers.
        elif (
            token.isspace() and len(token) > 1 and "\n" not in token and lost_row_ends and braces[-1:] == [0]
        ):
            token = r"\\ "
        elif _ROW_END_AND_LETTER.fullmatch(token) and lost_row_ends and braces[-1:] == [0]:
            token = rf"\\ {token[1]}"
        else:
            token = _token(match, is_known)
        parts.append(token)
    return "".join(parts)


def _token(match: re.Match[str], is_known: Callable[[str], bool]) -> str:
    token = match[0]
    if match["words"]:
        return r"\text" + _IN_WORDS.sub(_in_words, match["words"])
    if name := match["command"]:
        return _command(name, is_known)
    if token in OPEN_FUNCTIONS:
        return _command(token, is_known)
    if match["letters"] and _stands_as_word(match):
        before, after = match.string[: match.start()].endswith(" "), match.string.startswith(" ", match.end())
        return rf"\text{{{' ' * before}{token}{' ' * after}}}"
    if token[0].isdigit() and token[-1] == " ":
        return token[0] + r"\ "
    return _SIGNS.get(token, token)


def _stands_as_word(match: re.Match[str]) -> bool:
    """Tell the `or` of `x=1 or x=2`, which TeX would run into its neighbours, from the `by` of `ax + by`."""
    before = match.string[: match.start()]
    return is_word(match[0]) and (len(match[0]) > 3 or (before[-1:] == " " and before[-2:-1].isalnum()))


def _command(name: str, is_known: Callable[[str], bool]) -> str:
    if is_known(name) and name not in _ALIASES and not name.startswith("text"):
        return f"\\{name} "
    if name in _ALIASES:
        return _ALIASES[name] + " "
    if name in commands.SYMBOLS:
        return _ESCAPED.get(symbol := commands.SYMBOLS[name], symbol) + " "
    if name in commands.NAMES:
        return rf"\operatorname{{{name}}}"
    if known := known_prefix(name):
        rest = name[len(known) :]
        return _command(known, is_known) + (_command(rest, is_known) if rest in commands.NAMES else rest)
    return f"\\{name} "


def _in_words(match: re.Match[str]) -> str:
    if symbol := commands.SYMBOLS.get(match[1] or ""):
        return "～" if symbol == "~" else _ESCAPED.get(symbol, symbol)
    return _ESCAPED.get(match[0], match[0])


def _columns(specification: str) -> str:
    return _COLUMNS.sub(lambda match: match[2] * int(match[1]) if match[1] else "", specification)
